"""Turning an edit into the value that will be stored, with its diff and what else it changes. Nothing is written."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from inspector.cleanup.editing import action_of, draft_of, find_item
from inspector.cleanup.embedding import new_vectors
from inspector.cleanup.file_tools import check_record, keeps_lines, new_file_warnings
from inspector.cleanup.file_values import file_contents, file_kind, file_value
from inspector.cleanup.json_values import checked_json, checked_value, exact_value, indented
from inspector.cleanup.kept_vectors import kept_vectors
from inspector.formats.files import stored_file
from inspector.model.address import StoreAddress
from inspector.model.editing import Edit, EditPreview, NewValue, Raced
from inspector.model.errors import BadInputError, NotFoundError
from inspector.model.language import tr
from inspector.model.recall import RunningEmbedder
from inspector.model.secrets import is_env_file, mask_values
from inspector.model.store import Item
from inspector.model.text import one_line
from inspector.settings.text_files import decode_text
from inspector.sources.opened import Sources
from inspector.sources.writable.opening import writable_store, write_refusal
from inspector.sources.writable.protocols import WritableStore


def preview_edit(sources: Sources, edit: Edit, embedder: RunningEmbedder | None = None) -> EditPreview | Raced:
    target, address = writable_store(sources, action_of(edit)), edit.address
    item = find_item(target, address)
    current = draft_of(target, address, item)
    if current.version != edit.base:
        return Raced(current)
    if edit.ttl != "keep":
        target.check_ttl(edit.ttl)
    if isinstance(edit.ttl, timedelta) and edit.ttl <= timedelta():
        raise BadInputError(tr("A TTL of zero would expire the item at once; give a longer one, or delete the item."))
    value, vectors, notes = None, None, list[str]()
    if edit.data is not None:
        if item is None:
            _check_address(target, address)
        text, notes = (_file_text if edit.is_file else _record_text)(target, address, item, edit.data)
        target.check_item(address.namespace, text)
        value = _new_value(target, edit, item, text)
        if embedder:
            vectors, said = new_vectors(target.store, embedder, address, json.loads(target.as_stored(text)))
            notes += said
        else:
            notes += _vector_notes(target, item, text)
    elif item is None:
        raise NotFoundError(tr("There is no item {0}; `items` lists those that exist.").format(address.label))
    elif edit.ttl == "keep":
        raise BadInputError(tr("The item already has these contents, so nothing would change; edit them, or its TTL."))
    if item and item.expired and edit.ttl == "keep":
        notes.append(tr("It has expired, so the next sweep deletes it unless you also set or clear its TTL."))
    if item and item.file and value:
        notes.append(tr("Threads that have already loaded it as memory keep the old text in their prompt."))
    return EditPreview(edit, value, target.name, current, tuple(notes), write_refusal(sources), vectors)


def _check_address(target: WritableStore, address: StoreAddress) -> None:
    if not address.namespace or "" in (*address.namespace, address.key):
        raise BadInputError(tr("An item needs a namespace and a key, like users.alice.memories and /notes.md."))
    if address.key == "/":
        raise BadInputError(tr("A file with the key / would hide all others from the agent's grep; choose another."))
    if any(target.separator in label for label in address.namespace) or address.namespace[0] == "langgraph":
        raise BadInputError(
            tr("The Store refuses a label with a dot in it, and langgraph as the first; choose another.")
        )


def _file_text(target: WritableStore, address: StoreAddress, item: Item | None, data: bytes) -> tuple[str, list[str]]:
    """The JSON that holds a file with these contents, and what to say of it."""
    old = item if item and item.file else None
    contents = file_contents(address.key, data, old.data if old else None)
    lines = keeps_lines(target, address, item)
    value = file_value(address.key, contents, exact_value(old.raw) if old else None, datetime.now(UTC), lines=lines)
    notes = [] if old else [*new_file_warnings(target, address)]
    if item and not old:
        notes.append(tr("It is a JSON record, and this replaces all of it with a file."))
    if contents != data:
        notes.append(tr("The text is saved as UTF-8 with no byte-order mark, which is what the agent reads."))
    if value.get("encoding") == "base64" and file_kind(address.key) != "media":
        notes.append(tr("It is not UTF-8 text, so it is saved as binary, which the agent can't read or edit as text."))
    # Checked like typed JSON, since the fields that stay may hold anything.
    return checked_json(checked_value(value, target.json_limits), target.json_limits), notes


def _record_text(target: WritableStore, address: StoreAddress, item: Item | None, data: bytes) -> tuple[str, list[str]]:
    text = checked_json(decode_text(data, tr("the new contents")), target.json_limits)
    return text, [*check_record(target, address, item, json.loads(text))]


def _new_value(target: WritableStore, edit: Edit, item: Item | None, text: str) -> NewValue:
    """Shows contents alone only for what is and stays a file. Anything else shows as all of its JSON."""
    key = edit.address.key
    if edit.is_file and (item.file and not item.problem if item else key.startswith("/")):
        file = stored_file(key, json.loads(text))
        assert file
        return NewValue(text, item.data if item else None, file.data, as_file=True, holds_secrets=is_env_file(key))
    after = indented(target.as_stored(text).encode())
    secret = is_env_file(key) or bool(item and mask_values(item.value) != item.value)
    return NewValue(text, indented(item.raw) if item else None, after, as_file=False, holds_secrets=secret)


def _vector_notes(target: WritableStore, item: Item | None, text: str) -> Iterator[str]:
    if item is None:
        if target.has_vectors():
            yield tr("It gets no embedding, so search by meaning won't find it until the agent writes it again.")
        return
    names = target.vector_names(item)
    kept = kept_vectors(target, names, item, json.loads(text))
    dropped = [name for name in names if name not in kept]
    if dropped and not kept:
        yield tr(
            "Its embedding would be out of date, so it is dropped. Search by meaning won't"
            " find this item until the agent writes it again."
        )
    elif dropped:
        yield tr(
            "Embeddings dropped, since their text changes: {0}. Search by meaning won't find the new"
            " text until the agent writes the item again."
        ).format(one_line(", ".join(dropped)))
    if kept:
        said = tr("Embeddings kept, since their text is unchanged: {0}.")
        yield said.format(one_line(", ".join(name for name in names if name in kept)))
