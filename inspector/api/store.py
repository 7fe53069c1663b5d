"""The Store's namespaces and items."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from inspector.model.errors import NotFoundError
from inspector.model.language import tr
from inspector.model.store import Item, ItemQuery, Namespace, NamespaceCount, dotted, is_within
from inspector.sources.opened import Sources
from inspector.sources.protocols import Store

_ITEMS_PER_PART = 2_000
_BYTES_PER_PART = 8_000_000


def list_namespaces(sources: Sources, under: Namespace = ()) -> list[NamespaceCount]:
    counts = sources.need_store().namespaces()
    return (
        [count for count in counts if is_within(_as_typed(count.namespace), _as_typed(under))] if under else [*counts]
    )


def list_items(sources: Sources, query: ItemQuery, limit: int | None = None) -> Iterator[Item]:
    store = sources.need_store()
    items = store.items(query, limit=limit)
    return chain.from_iterable(with_embedded(store, part) for part in iter(lambda: _next_part(items), []))


def with_embedded(store: Store, items: Sequence[Item]) -> Sequence[Item]:
    fields = store.embedded_fields(items)
    if fields is None:
        return items
    return [replace(item, embedded=tuple(names)) for item, names in zip(items, fields, strict=True)]


def _next_part(items: Iterator[Item]) -> list[Item]:
    part, size = [], 0
    for item in islice(items, _ITEMS_PER_PART):
        part.append(item)
        if (size := size + len(item.raw)) > _BYTES_PER_PART:
            break
    return part


def get_item(sources: Sources, namespace: Namespace, key: str) -> Item:
    store = sources.need_store()
    if item := store.get(namespace, key):
        return with_embedded(store, [item])[0]
    # Agents' keys start with a slash, which is easy to leave out.
    near = list(store.items(ItemQuery(namespace, keys=(key, "/" + key.lstrip("/"))), limit=100))
    here = [item for item in near if dotted(item.namespace) == dotted(namespace)]
    if len(same := [item for item in here if item.key == key]) == 1:
        return with_embedded(store, same)[0]
    hint = tr("did you mean {0!r}?").format(here[0].key) if here and not same else tr("`items` lists those that exist.")
    raise NotFoundError(tr("There is no key {0!r} in the namespace {1!r}; {2}").format(key, dotted(namespace), hint))


def _as_typed(namespace: Namespace) -> Namespace:
    """Labels may hold dots in the third-party Store, and a typed namespace can't say which dots those are."""
    return tuple(dotted(namespace).split("."))
