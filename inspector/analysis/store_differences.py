"""Which items differ between two namespaces, of one Store or of two. Only values count, not times or vectors."""

import hashlib
import json
from collections.abc import Iterator

from inspector.formats.blobs import UnreadableError, load_json
from inspector.formats.plain import jsonable
from inspector.model.copying import ItemDifference, rebased
from inspector.model.language import tr
from inspector.model.progress import track
from inspector.model.store import Item, ItemQuery, Namespace, is_within
from inspector.sources.protocols import Store

# The order of fields means nothing. Unlike `==`, this tells `true` from `1`.
_ENCODER = json.JSONEncoder(sort_keys=True, separators=(",", ":"), default=jsonable)


def same_value(first: bytes, second: bytes) -> bool:
    """Whether two JSON texts say the same, however they are spelled."""
    try:
        return first == second or _ENCODER.encode(load_json(first)) == _ENCODER.encode(load_json(second))
    except UnreadableError:
        return False


def item_differences(
    first: Store, namespace: Namespace, second: Store, other_namespace: Namespace
) -> tuple[list[ItemDifference], int]:
    """Sorted, with the number of items that are the same. Databases sort differently, so one side is digested."""
    waiting: dict[Namespace, dict[str, bytes]] = {}
    for item in _items(first, namespace, other_namespace if first is second else None):
        waiting.setdefault(item.namespace, {})[item.key] = _digest(item)
    found, same = [], 0
    for item in _items(second, other_namespace, namespace if first is second else None):
        labels = rebased(item.namespace, other_namespace, namespace)
        digest = waiting.get(labels, {}).pop(item.key, None)
        if digest == _digest(item):
            same += 1
        else:
            found.append(ItemDifference(labels, item.key, "added" if digest is None else "modified"))
    found += (ItemDifference(labels, key, "deleted") for labels, keys in waiting.items() for key in keys)
    return sorted(found), same


def _items(store: Store, namespace: Namespace, other_side: Namespace | None) -> Iterator[Item]:
    """Without the other side, if that lies within this one, as a backup beside its original may."""
    inner = other_side if other_side and other_side != namespace and is_within(other_side, namespace) else None
    for item in track(store.items(ItemQuery(namespace)), tr("Reading {0}").format(store.label)):
        if is_within(item.namespace, namespace) and not (inner and is_within(item.namespace, inner)):
            yield store.whole(item)


def _digest(item: Item) -> bytes:
    is_unreadable = item.value is None and item.problem
    return hashlib.blake2b(item.raw if is_unreadable else _ENCODER.encode(item.value).encode(), digest_size=12).digest()
