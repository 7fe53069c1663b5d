"""Asked whenever the viewer shows a version, so the window can import it without the rest of clean-up."""

import json

from inspector.formats.blobs import UnreadableError, load_json
from inspector.model.address import StoreAddress
from inspector.sources.opened import Sources


def can_put_back(sources: Sources, address: StoreAddress, data: bytes) -> bool:
    """Whether the Store can be changed, and holds something else than this version, or nothing."""
    if not (sources.store and sources.store.writable):
        return False
    item = sources.store.get(address.namespace, address.key)
    return item is None or not (item.data == data or (item.file is None and _is_same_json(item.value, data)))


def _is_same_json(value: object, data: bytes) -> bool:
    """A record's versions are pretty JSON, which is not how it is stored."""
    try:
        return json.dumps(load_json(data), sort_keys=True) == json.dumps(value, sort_keys=True)
    except UnreadableError:
        return False
