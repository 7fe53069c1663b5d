"""The Store as a table: its namespaces, a page of the items that match a filter, and whose they are."""

from collections.abc import Iterator, Mapping, Sequence

from inspector.analysis.memories import namespaces
from inspector.analysis.memories.rows import item_row, ranked_fields
from inspector.api.store import with_embedded
from inspector.api.users import ownership
from inspector.api.versions import entry_history
from inspector.api.writes import record_authors
from inspector.model.address import StoreAddress
from inspector.model.item_filter import ItemFilter, ItemOrder, Pattern
from inspector.model.item_table import Author, ItemTable, NamespaceRow, Origins, Owner
from inspector.sources.opened import Sources


def namespace_tree(
    sources: Sources, opened: Mapping[Pattern, int] | None, reading: int
) -> tuple[list[NamespaceRow], dict[Pattern, int]]:
    """The rows in view, and the open branches. The counts are kept until `reading` changes."""
    counts = sources.cache.get(namespace_tree, reading, sources.need_store().namespaces)
    branches = namespaces.first_opened(counts) if opened is None else dict(opened)
    return list(namespaces.namespace_rows(counts, branches)), branches


def item_table(
    sources: Sources, wanted: ItemFilter, order: ItemOrder, offset: int, limit: int, reveal: bool = False
) -> ItemTable:
    store = sources.need_store()
    items = store.item_page(wanted, order, offset, limit + 1)
    rows = tuple(item_row(item, reveal=reveal) for item in with_embedded(store, items[:limit]))
    return ItemTable(rows, len(items) > limit, *ranked_fields(rows))


def count_items(sources: Sources, wanted: ItemFilter) -> int:
    return sources.need_store().count_matching(wanted)


def item_origins(sources: Sources, addresses: Sequence[StoreAddress]) -> Iterator[Origins]:
    """The owners first, and then the authors as they are found."""
    owners = ownership(sources).namespaces
    found = ((address.namespace, owners.get(address.namespace)) for address in addresses)
    yield Origins({name: Owner(it.user, it.basis not in ("pattern", "route")) if it else None for name, it in found})
    if sources.checkpoints is None:
        return
    records = record_authors(sources, addresses)
    yield Origins(authors={name: Author(it.write, bool(it.rivals), bool(it.change)) for name, it in records.items()})
    for address in addresses:
        if address not in records:
            history = entry_history(sources, address)
            write = None if (last := history.current()) is None else history.revisions[last].write
            is_found = last is not None and history.revisions[last].kind == "found"
            yield Origins(authors={address: Author(write, write is None and (is_found or bool(history.possible)))})
