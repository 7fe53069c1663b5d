"""Asked whenever the viewer shows a version, so the window can import it without the rest of clean-up."""

from inspector.model.address import StoreAddress
from inspector.sources.opened import Sources


def can_put_back(sources: Sources, address: StoreAddress, data: bytes) -> bool:
    """Whether the Store can be changed, and holds something else than this version, or nothing."""
    if not (sources.store and sources.store.writable):
        return False
    item = sources.store.get(address.namespace, address.key)
    return item is None or item.data != data
