"""The Store's namespaces and items."""

from collections.abc import Iterator

from inspector.model.errors import NotFoundError
from inspector.model.language import tr
from inspector.model.store import Item, ItemQuery, Namespace, NamespaceCount, dotted, is_within
from inspector.sources.opened import Sources


def list_namespaces(sources: Sources, under: Namespace = ()) -> list[NamespaceCount]:
    counts = sources.need_store().namespaces()
    return (
        [count for count in counts if is_within(_as_typed(count.namespace), _as_typed(under))] if under else [*counts]
    )


def list_items(sources: Sources, query: ItemQuery, limit: int | None = None) -> Iterator[Item]:
    return sources.need_store().items(query, limit=limit)


def get_item(sources: Sources, namespace: Namespace, key: str) -> Item:
    store = sources.need_store()
    if item := store.get(namespace, key):
        return item
    # Agents' keys start with a slash, which is easy to leave out.
    near = list(store.items(ItemQuery(namespace, keys=(key, "/" + key.lstrip("/"))), limit=100))
    here = [item for item in near if dotted(item.namespace) == dotted(namespace)]
    if len(same := [item for item in here if item.key == key]) == 1:
        return same[0]
    hint = tr("did you mean {0!r}?").format(here[0].key) if here and not same else tr("`items` lists those that exist.")
    raise NotFoundError(tr("There is no key {0!r} in the namespace {1!r}; {2}").format(key, dotted(namespace), hint))


def _as_typed(namespace: Namespace) -> Namespace:
    """Labels may hold dots in the third-party Store, and a typed namespace can't say which dots those are."""
    return tuple(dotted(namespace).split("."))
