"""Plain text and patterns, and the clues by which a database can narrow down where they may be."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Protocol

from inspector.model.errors import BadInputError
from inspector.model.language import tr
from inspector.model.search import Query

Span = tuple[int, int]

_PATTERN_SECONDS = 1.0
_PATTERN_SECONDS_PER_CHARACTER = 2e-7
_LONGEST_PIECE, _MOST_PIECES = 60, 6
# ASCII that other letters fold to: ß is ss, ﬁ is fi, İ is i and a mark. A stored text may hold either.
_FOLDED_FROM_ELSEWHERE = re.compile(r"[fks]|(?<=f)[il]|(?<=s)t|^[ilnt]|(?<=ʼ)n|[ahijtwy](?![\0-\x7f])")
# White space may be a break in a list of lines or JSON's layout, and JSON may escape the others.
_RESPELLED = ' "\\/'


class TextMatcher(Protocol):
    def line_numbers(self, text: str) -> Iterator[int]:
        """The lines on which a match starts, from 1, each once."""

    def span(self, line: str) -> Span | None:
        """The first match in a line."""


def make_matcher(query: Query) -> TextMatcher:
    return _Pattern(query) if query.is_pattern else _Plain(query)


def spellings(text: str) -> list[str]:
    """An accent can be stored with its letter or after it."""
    return list(dict.fromkeys([text, unicodedata.normalize("NFC", text), unicodedata.normalize("NFD", text)]))


def clues(text: str) -> list[list[str]]:
    """For each spelling, pieces that every stored match holds as they are, but for ASCII case and `\\u` escapes."""
    found = []
    for spelling in spellings(text):
        folded = _FOLDED_FROM_ELSEWHERE.sub(" ", spelling.casefold())
        pieces = "".join(letter if _is_stable(letter) else " " for letter in folded).split()
        kept = sorted(pieces, key=len)[-_MOST_PIECES:]
        found.append([piece[:_LONGEST_PIECE] for piece in pieces if piece in kept][:_MOST_PIECES])
    return [clue for index, clue in enumerate(found) if clue not in found[:index]]


def string_clues(text: str) -> list[list[str]]:
    """`clues` for values that are stored in binary, where a call's numbers and JSON's own words aren't text."""

    def is_stored(piece: str) -> bool:
        word = piece.strip(",:[]{}")
        return bool(word.strip("0123456789.+-e")) and word not in "true false null nan -infinity"

    return [list(filter(is_stored, clue)) for clue in clues(text)]


def ascii_clue(text: str) -> list[str]:
    """A sharper clue, for stored text in plain ASCII: `clues` must allow for ß as ss, and for an escaped slash."""
    letters = text.casefold()[:_LONGEST_PIECE]
    return "".join(letter if _is_stable(letter) or letter == "/" else " " for letter in letters).split()


def _is_stable(letter: str) -> bool:
    if letter.isascii():
        return letter.isprintable() and letter not in _RESPELLED
    return unicodedata.category(letter) in ("Lo", "So", "Po", "Nd") and letter.upper() == letter == letter.lower()


class _Plain:
    def __init__(self, query: Query) -> None:
        self._match_case = query.match_case
        self._needles = list(dict.fromkeys(map(self._fold, spellings(query.text))))

    def line_numbers(self, text: str) -> Iterator[int]:
        text = self._fold(text)
        needles = [needle for needle in self._needles if needle in text]
        if not needles:
            return
        starts = (found.start() for found in re.finditer("|".join(map(re.escape, needles)), text))
        yield from _lines_of(text, starts)

    def span(self, line: str) -> Span | None:
        folded = self._fold(line)
        for needle in self._needles:
            if (start := folded.find(needle)) >= 0:
                end = start + len(needle)
                return (start, end) if len(folded) == len(line) else (_unfold(line, start), _unfold(line, end))
        return None

    def _fold(self, text: str) -> str:
        return text if self._match_case else text.casefold()


def _unfold(line: str, position: int) -> int:
    """Where a position in the folded line is in the line itself."""
    for index, letter in enumerate(line):
        if position <= 0:
            return index
        position -= len(letter.casefold())
    return len(line)


class _Pattern:
    """`re` can't be stopped once it runs away. `regex` takes a time limit, and lets other threads run meanwhile."""

    def __init__(self, query: Query) -> None:
        import regex

        self._text = query.text
        if re.search(r"\{\d{5,}|\{\d{3,}[^}]*\}.*\)\{\d{3,}", query.text):  # Compiling would unroll it.
            raise BadInputError(
                tr("The pattern {0!r} repeats too often; use * or + in place of the count.").format(query.text)
            )
        try:
            self._pattern = regex.compile(query.text, regex.MULTILINE | (0 if query.match_case else regex.IGNORECASE))
        except (regex.error, RecursionError, OverflowError, ValueError, KeyError) as error:
            raise BadInputError(
                tr("{0!r} is not a valid pattern ({1}); correct it, or search for it as plain text.").format(
                    query.text, error
                )
            ) from None

    def line_numbers(self, text: str) -> Iterator[int]:
        text = text.replace("\r\n", "\n")  # so that `$` fits both kinds of line end
        return _lines_of(text, iter([start for start, _ in self._spans(text)]))

    def span(self, line: str) -> Span | None:
        return next(self._spans(line), None)

    def _spans(self, text: str) -> Iterator[Span]:
        limit = _PATTERN_SECONDS + len(text) * _PATTERN_SECONDS_PER_CHARACTER
        try:
            for found in self._pattern.finditer(text, concurrent=True, timeout=limit):
                yield found.span()
        except (TimeoutError, MemoryError):
            raise BadInputError(
                tr(
                    "The pattern {0!r} takes too long on one entry, so the search stopped; avoid"
                    " repeats within repeats, such as (a+)+."
                ).format(self._text)
            ) from None


def _lines_of(text: str, starts: Iterator[int]) -> Iterator[int]:
    number, counted, reported = 1, 0, 0
    for start in starts:
        number += text.count("\n", counted, start)
        counted = start
        if number != reported:
            yield (reported := number)
