"""A Store value as JSON text, and back. What JSON lacks, such as a date, is spelled as MongoDB's tools spell it."""

import json
from collections.abc import Iterator
from typing import Any

from bson import json_util

_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=json_util.default)


def to_json(value: object) -> bytes:
    return _ENCODER.encode(value).encode()


def from_json(text: str, replaced: object) -> Any:
    """An edited value. What `replaced` held as a date or the like stays one; no other `$` field means anything."""
    special = {to_json(part): part for part in _special_parts(replaced)}
    return json.loads(text, object_hook=(lambda fields: special.get(to_json(fields), fields)) if special else None)


def has_special_parts(value: object) -> bool:
    return any(True for _ in _special_parts(value))


def _special_parts(value: object) -> Iterator[object]:
    if isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _special_parts(part)
    elif not isinstance(value, str | int | float | None):
        yield value
