"""Which change, made through the inspector, left a Store item as it is."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime, timedelta

from inspector.cleanup.recognising import made_in
from inspector.cleanup.undo_file import UndoFile, undo_ids
from inspector.formats.blobs import UnreadableError, load_json
from inspector.model.address import StoreAddress
from inspector.model.errors import InspectorError
from inspector.model.store import Item
from inspector.model.writes import OwnChange
from inspector.sources.opened import Sources
from inspector.sources.writable.opening import writable_store
from inspector.sources.writable.protocols import Key, WritableStore

_CLOCK_SLACK = timedelta(minutes=5)  # the database has a clock of its own


def changes_that_left(sources: Sources, items: Mapping[StoreAddress, Item | None]) -> dict[StoreAddress, OwnChange]:
    """For each item that has the value which a change gave it, or is absent as that left it. Undo files tell."""
    change_ids = undo_ids()
    if not (change_ids and items and sources.store and sources.store.writable):
        return {}
    target, found = writable_store(sources), dict[StoreAddress, OwnChange]()
    addresses = {target.key(address): address for address in items}
    for change_id in change_ids:
        with suppress(InspectorError, UnreadableError), UndoFile.open(change_id) as undo:
            if undo.header.action == "ttl" or undo.header.noun != "item" or not made_in(target, undo.header):
                continue
            change = OwnChange(change_id, datetime.fromisoformat(undo.header.made_at))
            for address, value in _left_by(undo, target, addresses):
                is_latest = address not in found or found[address].at < change.at
                if is_latest and _is_as_left(items[address], value, change):
                    found[address] = change
    return found


def _left_by(
    undo: UndoFile, target: WritableStore, addresses: Mapping[Key, StoreAddress]
) -> Iterator[tuple[StoreAddress, str | bytes | None]]:
    """The JSON that the change left under each of these keys, unless it was undone."""
    not_undone = undo.left()
    for batch in undo.batches():
        if keys := [it for it in batch.keys if it in addresses and (not_undone is None or it in not_undone)]:
            after = target.saved_items(undo.header.tables, batch._replace(before=batch.after))
            values = {key: value for key, value, _ in after}
            yield from ((addresses[key], values.get(key)) for key in keys)


def _is_as_left(item: Item | None, value: object, change: OwnChange) -> bool:
    if item is None or not isinstance(value, str | bytes):
        return item is None and value is None
    is_recent = item.updated_at is None or item.updated_at > change.at - _CLOCK_SLACK
    return is_recent and load_json(value) == item.value
