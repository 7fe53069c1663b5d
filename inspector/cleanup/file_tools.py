"""What a new value would do to the agent's file tools, which read every item in and below their namespace."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from inspector.cleanup.file_values import file_kind
from inspector.formats.files import stored_file
from inspector.model.address import StoreAddress
from inspector.model.errors import BadInputError
from inspector.model.language import tr
from inspector.model.store import Item, ItemQuery, dotted
from inspector.model.text import one_line
from inspector.sources.writable.protocols import WritableStore

_NEIGHBOURS = 20
# deepagents loads these before the model's first turn, so one that isn't a file stops every new thread.
_LOADED_AT_START = ("AGENTS.md", "SKILL.md")
_LABEL = re.compile(r"[A-Za-z0-9_.@+:~-]+")


def check_record(
    target: WritableStore, address: StoreAddress, item: Item | None, value: dict[str, Any]
) -> Iterator[str]:
    """Refuses a whole value that would break the file tools. Yields a warning where it only won't serve them."""
    is_path = address.key.startswith("/")
    file = stored_file(address.key, value)
    if is_path and file is None and ((item and item.file) or posixpath.basename(address.key) in _LOADED_AT_START):
        said = tr('The agent reads {0} as a file, and would fail on a value with no text in "content"; add that.')
        raise BadInputError(said.format(address.label))
    if is_path and file and file.problem:
        raise BadInputError(tr('Its "encoding" says base64, but its "content" isn\'t; correct one of them.'))
    if is_path and file and value.get("encoding") == "base64" and file_kind(address.key) == "text":
        said = tr('The agent reads {0} as text, and can\'t read base64; give the text, with "encoding": "utf-8".')
        raise BadInputError(said.format(address.label))
    if _breaks_grep(value):
        above = [address.namespace[:length] for length in range(1, len(address.namespace) + 1)]
        if not (files := target.store.some_files(above)) and not is_path:
            return
        home = dotted(files[0].namespace if files else address.namespace)
        if not (item and _breaks_grep(item.value)) and (is_path or not _breaking_neighbour(target, address)):
            said = tr(
                "A \"content\" that isn't text would make the agent's grep and glob fail for all files in {0};"
                " rename that field, or use another namespace."
            )
            raise BadInputError(said.format(home))
        yield _grep_fails(home, address.key)
    elif is_path and file is None:
        yield tr("Its key is a path, but it has no \"content\", so the agent's file tools can't read it.")


def new_file_warnings(target: WritableStore, address: StoreAddress) -> Iterator[str]:
    key = address.key
    if not key.startswith("/"):
        yield tr("Its key has no leading slash, so the agent's file tools won't find it.")
    elif key != posixpath.normpath(key.strip()) or re.search(r"//|[\\\n]", key):
        yield tr("Its key is not a plain path like /notes/a.md, so the agent's file tools may not find it.")
    if odd := next((label for label in address.namespace if not _LABEL.fullmatch(label)), None):
        said = tr('deepagents refuses the label "{0}", so no agent\'s file tools can open this namespace.')
        yield said.format(one_line(odd))
    if record := _breaking_neighbour(target, address):
        yield _grep_fails(dotted(address.namespace), record.key)


def keeps_lines(target: WritableStore, address: StoreAddress, item: Item | None) -> bool:
    """A new file follows its neighbours, since the release that wrote them may read no other shape."""
    if item and item.file:
        return isinstance(item.value["content"], list)
    for namespace in (address.namespace, ()):
        if files := [near for near in target.store.items(ItemQuery(namespace), limit=_NEIGHBOURS) if near.file]:
            return all(isinstance(near.value["content"], list) for near in files)
    return False


def _breaks_grep(value: Any) -> bool:
    return isinstance(value, dict) and value.get("content") is not None and stored_file("", value) is None


def _breaking_neighbour(target: WritableStore, address: StoreAddress) -> Item | None:
    neighbours = target.store.items(ItemQuery(address.namespace, exact=True), limit=_NEIGHBOURS)
    return next((near for near in neighbours if near.key != address.key and _breaks_grep(near.value)), None)


def _grep_fails(home: str, key: str) -> str:
    said = tr("The agent's grep and glob fail in {0} while it holds records like {1}, whose \"content\" isn't text.")
    return said.format(home, one_line(key))
