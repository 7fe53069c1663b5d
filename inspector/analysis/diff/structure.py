"""JSON compared by what it holds: neither spacing nor the order of keys counts."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from inspector.model.files import ChangeKind


class FieldChange(NamedTuple):
    """`path` leads to the field by keys and list positions. A side that lacks the field holds None."""

    path: tuple[str | int, ...]
    change: ChangeKind
    before: Any
    after: Any

    @property
    def name(self) -> str:
        return "".join(f"[{it}]" if isinstance(it, int) else f".{it}" for it in self.path).removeprefix(".") or "$"


class _Number(str):
    """A number as it was written. A float would round away a change in its last digits."""

    __slots__ = ()


def field_changes(before: Any, after: Any, path: tuple[str | int, ...] = ()) -> Iterator[FieldChange]:
    """The innermost fields that differ. A list that changed its length is one field."""
    if isinstance(before, dict) and isinstance(after, dict):
        for key in sorted(before.keys() | after.keys(), key=str):
            if key in before and key in after:
                yield from field_changes(before[key], after[key], (*path, key))
            else:
                yield FieldChange((*path, key), "added" if key in after else "deleted", before.get(key), after.get(key))
    elif isinstance(before, list) and isinstance(after, list) and len(before) == len(after):
        for number, (old, new) in enumerate(zip(before, after, strict=True)):
            yield from field_changes(old, new, (*path, number))
    elif type(before) is not type(after) or before != after:
        yield FieldChange(path, "modified", before, after)


def parse_structure(data: bytes) -> Any:
    """The object or list that the bytes hold. None for anything else, and where a repeated key would be lost."""
    if data.lstrip()[:1] not in (b"{", b"["):
        return None
    try:
        return json.loads(data.decode(), parse_int=_Number, parse_float=_Number, object_pairs_hook=_sorted_object)
    except (ValueError, RecursionError):
        return None


def canonical(value: Any) -> str:
    """What `parse_structure` read, as JSON again."""
    if isinstance(value, dict):
        return "{" + ",".join([f"{canonical(key)}:{canonical(entry)}" for key, entry in value.items()]) + "}"
    if isinstance(value, list):
        return "[" + ",".join([canonical(entry) for entry in value]) + "]"
    return value if isinstance(value, _Number) else json.dumps(value, ensure_ascii=False)


def _sorted_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(sorted(pairs, key=lambda pair: pair[0]))
    if len(found) < len(pairs):
        raise ValueError("repeated key")
    return found
