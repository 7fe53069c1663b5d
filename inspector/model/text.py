"""Stored text, made safe and short enough to show."""

import re
import unicodedata

# Control characters, lone surrogates (names that aren't UTF-8), and marks that reorder the text around them.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")
# What Python counts as printable, and fonts draw as nothing: fillers, the blank Braille cell, variation selectors.
_BLANK = re.compile("[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]")
_ODD_SPACES = re.compile(r"\A +| +\Z| {2,}")
_SPACE_MARK = "␣"


def printable(text: str) -> str:
    """Spell out whatever a terminal or a label would act on. Tabs and line feeds stay."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def one_line(text: str, limit: int = 200) -> str:
    line = printable(" ".join(text[: limit * 4].split()))
    return line if len(line) <= limit and len(text) <= limit * 4 else line[: limit - 1] + "…"


def visible_name(name: str, *, mark_spaces: bool = True) -> str:
    """A key, path or id, written so that it can't be taken for one that differs in what doesn't show.

    An ordinary name stays as it is. Any other is quoted, with its invisible characters spelled out, and `␣` for each
    space that leads, trails or is repeated. In a terminal's table spaces can be counted, so they need no mark.
    """
    composed = unicodedata.is_normalized("NFC", name)
    shows = composed and name.isprintable() and not _BLANK.search(name)
    if shows and not name.startswith('"') and not _ODD_SPACES.search(name):
        return name

    def spelled(letter: str) -> str:
        if letter in '"\\':
            return "\\" + letter
        hidden = not letter.isprintable() or _BLANK.match(letter) or (not composed and unicodedata.combining(letter))
        return ascii(letter)[1:-1] if hidden or letter == _SPACE_MARK else letter

    text = "".join(map(spelled, name))
    if mark_spaces:
        text = _ODD_SPACES.sub(lambda found: _SPACE_MARK * len(found[0]), text)
    return f'"{text}"'


def short_id(identifier: str) -> str:
    """An id to show: a UUID by its first group, and any other whole."""
    return visible_name(identifier[:8] if len(identifier) == 36 and identifier.count("-") == 4 else identifier)


def as_text(data: bytes) -> str | None:
    """The bytes as text, or None if they aren't UTF-8."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        return None


def size_text(size: int) -> str:
    amount = float(size)
    for unit in ("B", "KB", "MB", "GB"):
        if amount < 999.5 or unit == "GB":
            break
        amount /= 1000
    return f"{amount:.1f} {unit}" if unit != "B" and amount < 9.95 else f"{amount:.0f} {unit}"
