"""An entry's matching lines, fit to be shown."""

import json
import re
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import Any

from inspector.analysis.search.matching import TextMatcher
from inspector.analysis.secrets.masking import mask_text
from inspector.analysis.secrets.shapes import key_blocks
from inspector.formats.plain import pretty_json
from inspector.model.messages import Message
from inspector.model.search import Line
from inspector.model.secrets import MASK, is_env_file, mask_values

_LONGEST_LINE, _LEAD = 400, 60
_MASKED_AROUND = 10_000
_JSON_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"')


def text_of(data: bytes) -> str | None:
    """None for binary data. Text in another encoding is still searched for its ASCII."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        return None if b"\0" in data[:8192] or data.startswith((b"\x89PNG", b"%PDF")) else data.decode(errors="replace")


def json_lines(value: Any) -> list[str]:
    """The lines of the indented JSON, with what its strings say in place of how JSON spells it."""
    try:
        return [_unescaped(line) for line in pretty_json(value).split("\n")]
    except RecursionError:
        return []


class LineFinder:
    """Each method gives at most `limit` lines, and how many more there are."""

    def __init__(self, matcher: TextMatcher, limit: int | None) -> None:
        self._matcher = matcher
        self._limit = limit

    def in_names(self, names: Iterable[str]) -> list[Line]:
        return next(([Line(None, name, span)] for name in names if (span := self._matcher.span(name))), [])

    def in_file(self, path: str, data: bytes) -> tuple[list[Line], int]:
        text = text_of(data)
        numbers = list(self._matcher.line_numbers(text)) if text else []
        if not text or not numbers:
            return [], 0
        return self._shown(numbers, _masked_as_a_whole(text, path).split("\n"))

    def in_value(self, key: str, value: Any) -> tuple[list[Line], int]:
        lines = json_lines(value)
        numbers = [number for number, line in enumerate(lines, 1) if next(self._matcher.line_numbers(line), None)]
        for number in numbers[: self._limit]:
            lines[number - 1] = _masked_as_a_whole(lines[number - 1], key)
        return self._shown(numbers, lines)

    def in_message(self, message: Message, is_secret: bool) -> tuple[list[Line], int]:
        """The lines of its text, and then of its calls. Nothing is shown of a text that `is_secret`."""
        text, calls = message.text, message.tool_calls
        numbers = list(self._matcher.line_numbers(text)) if text else []
        count = text.count("\n") + 1 if text else 0
        in_calls = [[call.name, *json_lines(call.args)] for call in calls]
        numbered = enumerate(chain.from_iterable(in_calls), count + 1)
        numbers += (number for number, line in numbered if next(self._matcher.line_numbers(line), None))
        if not numbers:
            return [], 0
        lines = [MASK] * count if is_secret or not text else _masked_as_a_whole(text, "").split("\n")
        for call, plain in zip(calls, in_calls, strict=True):
            masked = [call.name, *(_masked_as_a_whole(line, "") for line in json_lines(mask_values(call.args)))]
            lines += masked if len(masked) == len(plain) else [MASK] * len(plain)
        return self._shown(numbers, lines)

    def _shown(self, numbers: Sequence[int], lines: Sequence[str]) -> tuple[list[Line], int]:
        shown = [self._line(number, lines[number - 1]) for number in islice(numbers, self._limit)]
        return shown, len(numbers) - len(shown)

    def _line(self, number: int, text: str) -> Line:
        # Masking comes before the final cut, which could leave a part of a secret that no longer looks like one.
        text = self._around_match(text.removesuffix("\r"), _MASKED_AROUND, 2 * _MASKED_AROUND)
        text = mask_text(text, "")
        text = self._around_match(text, _LEAD, _LONGEST_LINE)
        return Line(number, text, self._matcher.span(text) or (0, 0))

    def _around_match(self, text: str, lead: int, length: int) -> str:
        if len(text) <= length:
            return text
        start = max(0, (self._matcher.span(text) or (0, 0))[0] - lead)
        return ("…" if start else "") + text[start : start + length] + ("…" if start + length < len(text) else "")


def _masked_as_a_whole(text: str, path: str) -> str:
    """Where one line doesn't show that it is secret."""
    return mask_text(text, path) if is_env_file(path) or any(key_blocks(text)) else text


def _unescaped(line: str) -> str:
    return _JSON_STRING.sub(lambda found: f'"{json.loads(found[0])}"', line) if "\\" in line else line
