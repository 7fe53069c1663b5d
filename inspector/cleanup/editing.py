"""Opening one item for editing, and saving a previewed change to its contents or its TTL."""

import hashlib
import json
import re
from datetime import UTC, datetime, timedelta
from typing import Any

from inspector.cleanup.json_values import indented
from inspector.cleanup.kept_vectors import kept_vectors
from inspector.cleanup.recording import Recording
from inspector.cleanup.stored_values import expiry_value, time_value
from inspector.cleanup.targets import sql_store, target_of
from inspector.cleanup.undo_records import Batch
from inspector.model.address import StoreAddress
from inspector.model.cleanup import Action
from inspector.model.editing import Draft, Edit, EditPreview, Raced, Saved
from inspector.model.errors import BadInputError
from inspector.model.language import tr
from inspector.model.secrets import is_env_file, mask_values
from inspector.model.store import Item, ItemQuery
from inspector.sources.database import Row
from inspector.sources.opened import Sources
from inspector.sources.sql.candidates import Key
from inspector.sources.sql.file_items import some_files
from inspector.sources.sql.store import SqlStore
from inspector.sources.writable.writer import RawText, TableRows, Writer


def open_draft(sources: Sources, address: StoreAddress) -> Draft:
    store = sql_store(sources)
    return draft_of(store, address, find_item(store, address))


def find_item(store: SqlStore, address: StoreAddress) -> Item | None:
    names = "".join((*address.namespace, address.key))
    item = None
    if not re.search("[\ud800-\udfff]" if store.database.dialect == "sqlite" else "[\0\ud800-\udfff]", names):
        item = store.get(address.namespace, address.key)
    if item is None and re.search("[\0\ud800-\udfff]", names):
        raise BadInputError(tr("A namespace or key can't hold a NUL or bytes that aren't text; choose another."))
    return item


def draft_of(store: SqlStore, address: StoreAddress, item: Item | None) -> Draft:
    if item is None:
        has_items = any(store.items(ItemQuery(address.namespace, exact=True), limit=1))
        return Draft(address, None, b"", not has_items or bool(some_files(store, [address.namespace])), store.has_ttl)
    is_file = bool(item.file and not item.file.problem)
    data = item.data if is_file or item.problem else indented(item.raw)
    secret = is_env_file(item.key) or (not is_file and mask_values(item.value) != item.value)
    return Draft(address, _version(item.raw), data, is_file, store.has_ttl, item.expires_at, secret)


def apply_edit(sources: Sources, preview: EditPreview) -> Saved | Raced:
    """Stores the very value that was previewed. Only the row's times are of this moment."""
    store, target, edit = sql_store(sources), target_of(sources, "store"), preview.edit
    item = find_item(store, edit.address)
    if _version(item and item.raw) != edit.base:
        return Raced(draft_of(store, edit.address, item))
    now = datetime.now(UTC)
    values = ttl_values(store, edit, now)
    if preview.value:
        values |= {"value": preview.value.text, "updated_at": time_value(store, now)}
    if item is None:
        values["created_at"] = values["updated_at"]
    action: Action = "add" if item is None else "edit" if preview.value else "ttl"
    key = store.prefix(edit.address.namespace), edit.address.key
    with Recording(sources, target, action, "item", edit.address.label) as recording:
        recording.commit(lambda: _write(recording, store, key, item, values))
        undo_id = recording.undo_id
    return Saved(undo_id) if undo_id else Raced(open_draft(sources, edit.address))


def _write(recording: Recording, store: SqlStore, key: Key, item: Item | None, values: dict[str, Any]) -> Batch:
    writer, (items, *vectors) = recording.writer, recording.tables
    before = [writer.read(rows, [key]) for rows in recording.tables]
    stored = before[0][0][items.columns.index("value")] if before[0] else None
    if _version(stored) != _version(item and item.raw):
        return Batch((), (), ())
    if "value" in values:
        new = json.loads(values["value"])
        for rows, held in zip(vectors, before[1:], strict=True):
            names = [row[rows.columns.index("field_name")] for row in held]
            _keep_only(writer, rows, key, held, kept_vectors(store, names, item, new))
        if store.table.has("embedding") and not kept_vectors(store, ["$"], item, new):
            values = values | {"embedding": None}
        if store.database.dialect == "sqlite" and not isinstance(stored, str):
            values = values | {"value": values["value"].encode()}
    if before[0]:
        writer.update(items, key, values)
    else:
        writer.insert(TableRows(items.table, items.keys, (*items.keys, *values)), [(*key, *values.values())])
    return Batch([key], before, [writer.read(rows, [key]) for rows in recording.tables])


def _keep_only(writer: Writer, vectors: TableRows, key: Key, held: list[Row], kept: dict[str, str]) -> None:
    """Leaves the vectors that `kept` names, each under the name that it gives."""
    at = vectors.columns.index("field_name")
    staying = [(*row[:at], kept[row[at]], *row[at + 1 :]) for row in held if row[at] in kept]
    if staying != held:
        writer.delete(vectors, [key], len(held))
        if staying:
            writer.insert(vectors, staying)


def ttl_values(store: SqlStore, edit: Edit, now: datetime) -> dict[str, Any]:
    if edit.ttl == "keep":
        return {}
    if not store.table.has("expires_at", "ttl_minutes"):
        raise BadInputError(tr("The Store in {0} has no TTL; clean it up by age instead.").format(store.label))
    if not isinstance(edit.ttl, timedelta):
        return {"expires_at": None, "ttl_minutes": None}
    minutes = edit.ttl / timedelta(minutes=1)
    if store.database.dialect == "postgres" and not minutes.is_integer():
        raise BadInputError(tr("PostgreSQL keeps a TTL in whole minutes; give one like 90m or 7d."))
    if minutes <= 0:
        raise BadInputError(tr("A TTL of zero would expire the item at once; give a longer one, or delete the item."))
    return {
        "expires_at": expiry_value(now + edit.ttl),
        "ttl_minutes": int(minutes) if minutes.is_integer() else minutes,
    }


def _version(value: object) -> str | None:
    """Of the value alone: an agent that only read and so renewed the item has not raced with an edit."""
    if value is None:
        return None
    data = value.data if isinstance(value, RawText) else value if isinstance(value, bytes) else str(value).encode()
    return hashlib.sha256(data).hexdigest()
