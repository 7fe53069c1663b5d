"""The Store's namespaces as a tree. Counts come from the database; items are read a span at a time."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import groupby, takewhile

from inspector.analysis.tree.flatten import entry_node
from inspector.model.address import Address, StoreAddress
from inspector.model.store import Item, ItemQuery, NamespaceCount, dotted
from inspector.model.tree import FolderId, Node, Span, Totals
from inspector.sources.protocols import Store


class StoreTree:
    root: FolderId = ()

    def __init__(self, store: Store, text: str = "") -> None:
        self._store = store
        everything = store.namespaces()
        wanted = text.casefold()
        self._counts = [it for it in everything if wanted in dotted(it.namespace).casefold()] if text else everything
        self._folders: dict[FolderId, tuple[list[Node], int]] = {}
        self._items: dict[tuple[FolderId, int, int], list[Node]] = {}
        self.totals = Totals(
            sum(count.items for count in self._counts),
            expired=sum(count.expired for count in self._counts),
            namespaces=len(everything),
        )

    def children(self, folder: FolderId, span: Span) -> tuple[Sequence[Node], int]:
        folders, own_items = self._below(folder)
        nodes = folders[span.offset : span.offset + span.limit]
        offset, limit = max(0, span.offset - len(folders)), span.limit - len(nodes)
        if own_items and limit:
            if (folder, offset, limit) not in self._items:
                items = self._store.items(ItemQuery(folder, exact=True), offset, limit)
                self._items[folder, offset, limit] = [self._item_node(item) for item in items]
            nodes = nodes + self._items[folder, offset, limit]
        return nodes, len(folders) + own_items

    def find(self, folder: FolderId, child: FolderId | Address) -> Node | None:
        if not isinstance(child, StoreAddress):
            return next((node for node in self._below(folder)[0] if node.id == child), None)
        item = self._store.get(child.namespace, child.key)
        return self._item_node(item) if item else None

    def _below(self, folder: FolderId) -> tuple[list[Node], int]:
        """The namespaces directly below one, and how many items it holds itself."""
        if folder not in self._folders:
            depth = len(folder)
            start = bisect_left(self._counts, folder, key=lambda count: count.namespace)
            within = takewhile(lambda count: count.namespace[:depth] == folder, self._counts[start:])
            groups = {name: list(group) for name, group in groupby(within, lambda it: it.namespace[: depth + 1])}
            own = sum(count.items for count in groups.pop(folder, []))
            self._folders[folder] = [_namespace_node(name, counts) for name, counts in groups.items()], own
        return self._folders[folder]

    def _item_node(self, item: Item) -> Node:
        node = entry_node(StoreAddress(item.namespace, item.key), len(item.data), item.problem)
        if self._store.has_ttl:
            node = node._replace(
                lifetime="expired" if item.expired else "expiring" if item.expires_at else "no_ttl",
                expires_at=item.expires_at,
            )
        return node if item.file else node._replace(kind="value")


def _namespace_node(namespace: FolderId, counts: Sequence[NamespaceCount]) -> Node:
    items, expired = sum(count.items for count in counts), sum(count.expired for count in counts)
    return Node(namespace, "folder", namespace[-1], entries=items, expired_count=expired)
