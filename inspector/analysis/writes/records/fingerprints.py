"""Texts as hashes, which can be found in a record without being kept. Case and punctuation don't count."""

import re
from collections.abc import Iterator, Sequence
from hashlib import blake2b
from typing import Any, NamedTuple

from inspector.model.secrets import CLASS_KEY

FieldPath = tuple[str | int, ...]

OPENING_WORDS = 3
START_WORDS = (5, 8, 12, 20, 32)
TELLING_LETTERS = 12
"""A shorter text may be in a record by chance."""

_MOST_LETTERS = 20_000
# Chinese and Japanese have no spaces, so each character counts as a word.
_WORD = re.compile(r"[^\W_\u3040-\u9fff]+|[\u3040-\u9fff]")
_BREAK = re.compile(r"""\\n|[\n\t"'`\[\]{}()<>|;:=,]|\. | - """)
_ID = re.compile(r"(?=.*\d)[\w.:/-]{6,}|[a-f]{8,}")


class TextPrint(NamedTuple):
    """`opening` finds it in a longer text, `whole` confirms it, and `starts` confirm one that was cut short."""

    whole: int
    opening: int
    starts: tuple[int, ...]
    words: int
    letters: int


def words_of(text: str) -> list[str]:
    return _WORD.findall(text[:_MOST_LETTERS].casefold())


def hash_words(words: Sequence[str]) -> int:
    return int.from_bytes(blake2b(" ".join(words).encode(errors="replace"), digest_size=7).digest())


def hash_text(text: str) -> int:
    return hash_words(words_of(text))


def fingerprint(text: str) -> TextPrint | None:
    if not (words := words_of(text)):
        return None
    whole, count = hash_words(words), len(words)
    opening = whole if count <= OPENING_WORDS else hash_words(words[:OPENING_WORDS])
    starts = tuple(hash_words(words[:size]) for size in START_WORDS if size < count)
    return TextPrint(whole, opening, starts, count, sum(map(len, words)))


def phrases(text: str) -> Iterator[int]:
    """The stretches between quotes, brackets and the like: the same in a record and in any listing of it."""
    for piece in _BREAK.split(text[:_MOST_LETTERS]):
        if len(piece) >= 8 and len(words := words_of(piece)) > 1:
            yield hash_words(words)


def looks_generated(key: str) -> bool:
    """Like a UUID or `note-0042`, which nothing names by chance."""
    return _ID.fullmatch(key) is not None


def leaves(value: Any, path: FieldPath = (), *, numbers: bool = True) -> Iterator[tuple[FieldPath, str]]:
    """The texts and numbers in a value."""
    if isinstance(value, str):
        yield path, value
    elif isinstance(value, dict):
        for name, inner in value.items():
            if name != CLASS_KEY:
                yield from leaves(inner, (*path, name), numbers=numbers)
    elif isinstance(value, list | tuple):
        for number, inner in enumerate(value):
            yield from leaves(inner, (*path, number), numbers=numbers)
    elif numbers and isinstance(value, int | float) and not isinstance(value, bool):
        yield path, str(value).removesuffix(".0")
