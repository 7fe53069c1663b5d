"""A record as the lines of a tree."""

import json
from collections.abc import Iterator
from itertools import islice
from typing import Any

from inspector.model.content import Ink, RecordLine
from inspector.model.text import printable, visible_name

_MOST_LINES = 2_000
_LONGEST_VALUE = 3_000


def record_lines(text: str) -> tuple[RecordLine, ...] | None:
    """None for what a tree would not show whole: JSON that is damaged, very long, or not an object or a list."""
    try:
        # Numbers keep their spelling, and a name that is given twice both its values.
        value = json.loads(text, object_pairs_hook=tuple, parse_int=_Number, parse_float=_Number)
        lines = tuple(islice(_lines(value, 0), _MOST_LINES + 1))
    except (ValueError, RecursionError):
        return None
    fits = 0 < len(lines) <= _MOST_LINES and all(len(line.text) <= _LONGEST_VALUE for line in lines)
    return lines if fits else None


class _Number(str):
    __slots__ = ()


def _lines(value: Any, depth: int) -> Iterator[RecordLine]:
    entries = value if type(value) is tuple else enumerate(value) if type(value) is list else ()
    for name, entry in entries:
        label = visible_name(name) if type(name) is str else str(name)
        if type(entry) in (tuple, list):
            brackets = "{{{0}}}" if type(entry) is tuple else "[{0}]"
            yield RecordLine(depth, label, brackets.format(len(entry) or ""), Ink.PUNCTUATION, bool(entry))
            yield from _lines(entry, depth + 1)
        elif type(entry) is str:
            yield RecordLine(depth, label, printable(entry) or '""', Ink.PLAIN)
        elif type(entry) is _Number:
            yield RecordLine(depth, label, str(entry), Ink.NUMBER)
        else:
            yield RecordLine(depth, label, json.dumps(entry), Ink.KEYWORD)
