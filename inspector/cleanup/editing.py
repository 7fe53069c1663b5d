"""Adding or editing one item, or changing its TTL."""

import hashlib
import json
import re
from datetime import UTC, datetime, timedelta
from typing import Any

from inspector.cleanup.recording import Recording
from inspector.cleanup.stored_values import checked_json, expiry_value, file_value, indented, time_value
from inspector.cleanup.targets import Target, sql_store, target_of, write_refusal
from inspector.cleanup.undo_records import Batch
from inspector.model.address import StoreAddress
from inspector.model.cleanup import Action
from inspector.model.editing import Draft, Edit, EditPreview, Raced, Saved
from inspector.model.errors import BadInputError, NotFoundError
from inspector.model.language import tr
from inspector.model.secrets import is_env_file, mask_values
from inspector.model.store import Item, ItemQuery
from inspector.sources.opened import Sources
from inspector.sources.sql.candidates import Key
from inspector.sources.sql.store import SqlStore
from inspector.sources.sql.vectors import has_embedding
from inspector.sources.writable.writer import RawText, Rows

_ESCAPED_NUL = re.compile(r"(?<!\\)(?:\\\\)*\\u0000")
_NEIGHBOURS = 20


def open_draft(sources: Sources, address: StoreAddress) -> Draft:
    store = sql_store(sources)
    return _draft(store, address, store.get(address.namespace, address.key))


def preview_edit(sources: Sources, edit: Edit) -> EditPreview | Raced:
    store, target = sql_store(sources), target_of(sources, "store")
    item = store.get(edit.address.namespace, edit.address.key)
    current = _draft(store, edit.address, item)
    if current.version != edit.base:
        return Raced(current)
    _new_values(store, edit, item)
    notes = []
    if item and edit.data is not None and has_embedding(store, item.namespace, item.key):
        notes.append(
            tr(
                "Its embedding would be out of date, so it is dropped. Search by meaning won't"
                " find this item until the agent writes it again."
            )
        )
    elif item is None and (len(target.tables) > 1 or store.table.has("embedding")):
        notes.append(tr("It gets no embedding, so search by meaning won't find it until the agent writes it again."))
    if item and item.expired and edit.ttl == "keep":
        notes.append(tr("It has expired, so the next sweep deletes it unless you also set or clear its TTL."))
    if item and edit.data is not None:
        notes.append(tr("Threads that have already loaded it as memory keep the old text in their prompt."))
    if item is None and edit.is_file and not edit.address.key.startswith("/"):
        notes.append(tr("Its key has no leading slash, so the agent's file tools won't find it."))
    return EditPreview(target.name, current, tuple(notes), write_refusal(sources))


def apply_edit(sources: Sources, edit: Edit) -> Saved | Raced:
    store, target = sql_store(sources), target_of(sources, "store")
    item = store.get(edit.address.namespace, edit.address.key)
    if _version(item and item.raw) != edit.base:
        return Raced(_draft(store, edit.address, item))
    values = _new_values(store, edit, item)
    action: Action = "add" if item is None else "ttl" if edit.data is None else "edit"
    key = store.prefix(edit.address.namespace), edit.address.key
    with Recording(sources, target, action, "item", edit.address.label) as recording:
        recording.commit(lambda: _write(recording, target, key, edit, values))
        undo_id = recording.undo_id
    return Saved(undo_id) if undo_id else Raced(open_draft(sources, edit.address))


def _write(recording: Recording, target: Target, key: Key, edit: Edit, values: dict[str, Any]) -> Batch:
    writer, (items, *vectors) = recording.writer, recording.tables
    before = [writer.read(rows, [key]) for rows in recording.tables]
    stored = before[0][0][items.columns.index("value")] if before[0] else None
    if _version(stored) != edit.base:
        return Batch((), (), ())
    if "value" in values:
        if target.database.dialect == "sqlite" and not isinstance(stored, str):
            values = values | {"value": values["value"].encode()}
        for rows, held in zip(vectors, before[1:], strict=True):
            if held:
                writer.delete(rows, [key], len(held))
    if before[0]:
        writer.update(items, key, values)
    else:
        writer.insert(Rows(items.table, items.keys, (*items.keys, *values)), [(*key, *values.values())])
    return Batch([key], before, [writer.read(rows, [key]) for rows in recording.tables])


def _new_values(store: SqlStore, edit: Edit, item: Item | None) -> dict[str, Any]:
    now = datetime.now(UTC)
    values = _ttl_values(store, edit, now)
    if edit.data is None:
        if item is None:
            raise NotFoundError(tr("There is no item {0}; `items` lists those that exist.").format(edit.address.label))
        if not values:
            raise BadInputError(
                tr("The item already has these contents, so nothing would change; edit them, or its TTL.")
            )
        return values
    if edit.is_file:
        old = item.value if item and item.file else {}
        value = file_value(edit.data, old, now, as_lines=_keeps_lines(store, edit.address, item))
        text = checked_json(json.dumps(value, separators=(",", ":")).encode())
    else:
        text = checked_json(edit.data)
    if store.database.dialect == "postgres" and _ESCAPED_NUL.search(text):
        raise BadInputError(tr("PostgreSQL can't store a NUL character in JSON; remove it and try again."))
    values |= {"value": text, "updated_at": time_value(store, now)}
    if item is None:
        _check_address(store, edit.address)
        values["created_at"] = values["updated_at"]
    if store.table.has("embedding"):
        values["embedding"] = None
    return values


def _ttl_values(store: SqlStore, edit: Edit, now: datetime) -> dict[str, Any]:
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


def _check_address(store: SqlStore, address: StoreAddress) -> None:
    names = (*address.namespace, address.key)
    if not address.namespace or "" in names:
        raise BadInputError(tr("An item needs a namespace and a key, like users.alice.memories and /notes.md."))
    if any(store.separator in label for label in address.namespace) or address.namespace[0] == "langgraph":
        raise BadInputError(
            tr("The Store refuses a label with a dot in it, and langgraph as the first; choose another.")
        )
    if any(re.search("[\0\ud800-\udfff]", name) for name in names):
        raise BadInputError(tr("A namespace or key can't hold a NUL or bytes that aren't text; choose another."))


def _keeps_lines(store: SqlStore, address: StoreAddress, item: Item | None) -> bool:
    """A new file follows its neighbours, since the release that wrote them may read no other shape."""
    if item and item.file:
        return isinstance(item.value["content"], list)
    for namespace in (address.namespace, ()):
        if files := [near for near in store.items(ItemQuery(namespace), limit=_NEIGHBOURS) if near.file]:
            return all(isinstance(near.value["content"], list) for near in files)
    return False


def _draft(store: SqlStore, address: StoreAddress, item: Item | None) -> Draft:
    if item is None:
        return Draft(address, None, b"", True, store.has_ttl)
    is_file = bool(item.file and not item.file.problem)
    data = item.data if is_file or item.problem else indented(item.raw)
    secret = is_env_file(item.key) or (not is_file and mask_values(item.value) != item.value)
    return Draft(address, _version(item.raw), data, is_file, store.has_ttl, item.expires_at, secret)


def _version(value: object) -> str | None:
    """Of the value alone: an agent that only read and so renewed the item has not raced with an edit."""
    if value is None:
        return None
    data = value.data if isinstance(value, RawText) else value if isinstance(value, bytes) else str(value).encode()
    return hashlib.sha256(data).hexdigest()
