"""The Store's namespaces as a tree. Counts come from the database; items are read a span at a time."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise

from inspector.analysis.memories.rows import item_row
from inspector.analysis.tree.flatten import entry_node
from inspector.model.address import Address, StoreAddress
from inspector.model.store import Item, ItemQuery, dotted
from inspector.model.tree import FolderId, Node, Span, Totals
from inspector.sources.protocols import Store


class StoreTree:
    root: FolderId = ()

    def __init__(self, store: Store, text: str = "") -> None:
        self._store = store
        everything = store.namespaces()
        wanted = text.casefold()
        self._counts = [it for it in everything if wanted in dotted(it.namespace).casefold()] if text else everything
        self._folders: dict[FolderId, tuple[list[int], int]] = {}
        self._items: dict[tuple[FolderId, int, int], list[Node]] = {}
        self._found: dict[StoreAddress, Node | None] = {}
        self.totals = Totals(
            sum(count.items for count in self._counts),
            expired=sum(count.expired for count in self._counts),
            namespaces=len(everything),
        )

    def children(self, folder: FolderId, span: Span) -> tuple[Sequence[Node], int]:
        bounds, own_items = self._below(folder)
        folders = len(bounds) - 1
        shown = pairwise(bounds[span.offset : span.offset + span.limit + 1])
        nodes = [self._namespace_node(len(folder) + 1, start, end) for start, end in shown]
        offset, limit = max(0, span.offset - folders), span.limit - len(nodes)
        if own_items and limit:
            if (folder, offset, limit) not in self._items:
                items = self._store.items(ItemQuery(folder, exact=True), offset, limit)
                self._items[folder, offset, limit] = [self._item_node(item) for item in items]
            nodes = nodes + self._items[folder, offset, limit]
        return nodes, folders + own_items

    def find(self, folder: FolderId, child: FolderId | Address) -> Node | None:
        if not isinstance(child, StoreAddress):
            start, end = self._range(child) if isinstance(child, tuple) else (0, 0)
            return self._namespace_node(len(folder) + 1, start, end) if start < end else None
        if child not in self._found:  # Each step of a replay asks again.
            item = self._store.get(child.namespace, child.key)
            self._found[child] = self._item_node(item) if item else None
        return self._found[child]

    def _range(self, namespace: FolderId) -> tuple[int, int]:
        """Where the counts of a namespace and of all below it begin and end."""
        depth = len(namespace)
        start = bisect_left(self._counts, namespace, key=lambda count: count.namespace)
        return start, bisect_right(self._counts, namespace, start, key=lambda count: count.namespace[:depth])

    def _below(self, folder: FolderId) -> tuple[list[int], int]:
        """Where each namespace directly below one begins and the last ends, and how many items it holds itself."""
        if folder not in self._folders:
            start, end = self._range(folder)
            below = bisect_right(self._counts, folder, start, end, key=lambda count: count.namespace)
            own, start, depth = sum(count.items for count in self._counts[start:below]), below, len(folder)
            labels = [count.namespace[depth] for count in self._counts[start:end]]
            changes = [start + at for at, label in enumerate(labels) if not at or label != labels[at - 1]]
            self._folders[folder] = [*changes, end], own
        return self._folders[folder]

    def _namespace_node(self, depth: int, start: int, end: int) -> Node:
        counts, namespace = self._counts[start:end], self._counts[start].namespace[:depth]
        items, expired = sum([count.items for count in counts]), sum([count.expired for count in counts])
        return Node(namespace, "folder", namespace[-1], entries=items, expired_count=expired)

    def _item_node(self, item: Item) -> Node:
        node = entry_node(StoreAddress(item.namespace, item.key), item.unread or len(item.data), item.problem)
        if self._store.has_ttl:
            node = node._replace(
                lifetime="expired" if item.expired else "expiring" if item.expires_at else "no_ttl",
                expires_at=item.expires_at,
            )
        return node if item.file else node._replace(kind="value", preview=item_row(item, reveal=False).preview)
