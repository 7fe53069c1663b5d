"""Opening one item for editing, and saving a previewed change to its contents or its TTL."""

import hashlib
import json
import re
from dataclasses import replace
from functools import partial

from inspector.cleanup.json_values import indented
from inspector.cleanup.kept_vectors import kept_vectors, none_kept
from inspector.cleanup.recording import Recording
from inspector.model.address import StoreAddress
from inspector.model.cleanup import Action, ChosenItems
from inspector.model.editing import Draft, Edit, EditPreview, Raced, Saved
from inspector.model.errors import BadInputError
from inspector.model.language import tr
from inspector.model.secrets import is_env_file, mask_values
from inspector.model.store import Item, ItemQuery
from inspector.sources.opened import Sources
from inspector.sources.writable.opening import open_writer, writable_store
from inspector.sources.writable.protocols import ItemChange, StoreWriter, WritableStore

_NEIGHBOURS = 20


def open_draft(sources: Sources, address: StoreAddress) -> Draft:
    target = writable_store(sources)
    item = find_item(target, address)
    near = [item] if item else list(target.store.items(ItemQuery(address.namespace, exact=True), limit=_NEIGHBOURS))
    return replace(draft_of(target, address, item), among_vectors=any(target.store.embedded_fields(near) or ()))


def find_item(target: WritableStore, address: StoreAddress) -> Item | None:
    names = "".join((*address.namespace, address.key))
    item = target.store.get(address.namespace, address.key) if target.can_look_up(names) else None
    if item is None and re.search("[\0\ud800-\udfff]", names):
        raise BadInputError(tr("A namespace or key can't hold a NUL or bytes that aren't text; choose another."))
    return item and target.store.whole(item)


def draft_of(target: WritableStore, address: StoreAddress, item: Item | None) -> Draft:
    store = target.store
    if item is None:
        has_items = any(store.items(ItemQuery(address.namespace, exact=True), limit=1))
        is_file = not has_items or bool(target.store.some_files([address.namespace]))
        return Draft(address, None, b"", is_file, store.has_ttl, why_no_ttl=target.why_not("ttl"))
    is_file = bool(item.file and not item.file.problem)
    data = item.data if is_file or item.problem else indented(item.raw)
    secret = is_env_file(item.key) or (not is_file and mask_values(item.value) != item.value)
    return Draft(address, _version(item), data, is_file, store.has_ttl, item.expires_at, secret, target.why_not("ttl"))


def action_of(edit: Edit) -> Action:
    return "ttl" if edit.data is None else "add" if edit.base is None else "edit"


def apply_edit(sources: Sources, preview: EditPreview) -> Saved | Raced:
    """Stores the very value that was previewed. Only the item's times are of this moment."""
    edit, text = preview.edit, preview.value.text if preview.value else None
    target = writable_store(sources, action_of(edit))
    item = find_item(target, edit.address)
    if _version(item) != edit.base:
        return Raced(draft_of(target, edit.address, item))
    kept = partial(kept_vectors, target, item=item, new=text and json.loads(text))
    change = ItemChange(target.key(edit.address), item.raw if item else None, text, edit.ttl, kept)
    if preview.vectors is not None:
        change = change._replace(kept_vectors=none_kept, vectors=preview.vectors)
    with (
        open_writer(sources, target, "item") as writer,
        Recording(target, writer.tables, action_of(edit), "item", ChosenItems((edit.address,))) as recording,
    ):
        assert isinstance(writer, StoreWriter)
        recording.commit(partial(writer.put, [change]))
        undo_id = recording.undo_id
    return Saved(undo_id) if undo_id else Raced(open_draft(sources, edit.address))


def _version(item: Item | None) -> str | None:
    """Of the value alone: an agent that only read and so renewed the item has not raced with an edit."""
    return hashlib.sha256(item.raw).hexdigest() if item else None
