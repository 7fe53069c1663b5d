"""A record's versions as texts to compare and blame, a field to a line. The Store keeps only the last."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from inspector.analysis.viewing.display import TEXT_BYTES, decoded, pretty_printed
from inspector.analysis.writes.records.fingerprints import FieldPath, leaves
from inspector.formats.files import stored_file
from inspector.model.evidence import Reason
from inspector.model.store import Item
from inspector.model.writes import ABSENT, UNKNOWN, Version, Write


def record_version(item: Item) -> Version:
    """As the viewer shows it."""
    return Version(item.data if item.file else _pretty(item.raw))


def with_versions(writes: Iterable[tuple[Write, Item | None]]) -> Iterator[Write]:
    """The writes again, with what is known of their texts. They come oldest first, each with the item that it left."""
    histories: dict[object, list[tuple[Write, Item | None]]] = defaultdict(list)
    for write, item in writes:
        histories[write.address or write.key or write.id].append((write, item))
    for history in histories.values():
        last, item = history[-1]
        before = UNKNOWN
        for write, left in history:
            after = record_version(left) if left else write.after
            if after == UNKNOWN and item:
                after = _rebuilt(write, last, item)
            before = ABSENT if write.before == ABSENT else before
            yield replace(write, before=before, after=after, reasons=(*write.reasons, *_notes(before, after)))
            # Something unseen may have changed it in between.
            before = after if after.data is None else Version(after.data, "rebuilt")


def _rebuilt(write: Write, last: Write, item: Item) -> Version:
    """The record with an earlier call's texts where the last call's are, if those are most of it."""
    if write.tool is None or write.tool != last.tool:
        return UNKNOWN
    old, new, fields = _texts(write.arguments), _texts(last.arguments), _texts(item.value)
    places = {path: argument for path, text in fields.items() for argument in new if new[argument] == text}
    names = {name for path in fields for name in path}
    # An argument that names a field moves the others to another place.
    moved = any(text in names and old.get(argument) != text for argument, text in new.items())
    share = sum(len(fields[path]) for path in places)
    if moved or not old.keys() >= set(places.values()) or 2 * share < sum(map(len, fields.values())):
        return UNKNOWN
    value = _with_texts(item.value, {path: old[argument] for path, argument in places.items()})
    file = stored_file(item.key, value)
    return Version(
        file.data if file else _pretty(json.dumps(value, ensure_ascii=False).encode(errors="replace")), "rebuilt"
    )


def _texts(value: Any) -> dict[FieldPath, str]:
    return dict(leaves(value, numbers=False))


def _with_texts(value: Any, texts: dict[FieldPath, str], path: FieldPath = ()) -> Any:
    if isinstance(value, dict):
        return {name: _with_texts(inner, texts, (*path, name)) for name, inner in value.items()}
    if isinstance(value, list):
        return [_with_texts(inner, texts, (*path, number)) for number, inner in enumerate(value)]
    return texts.get(path, value)


def _pretty(raw: bytes) -> bytes:
    pretty = pretty_printed(decoded(raw)[0]) if len(raw) <= TEXT_BYTES else None
    return pretty.encode(errors="surrogateescape") if pretty else raw


def _notes(before: Version, after: Version) -> Iterator[Reason]:
    if after == UNKNOWN:
        yield Reason("texts_unknown", "store")
    elif before == UNKNOWN:
        yield Reason("before_unknown", "store")
    elif before.data is not None:
        yield Reason("before_rebuilt", "store")
