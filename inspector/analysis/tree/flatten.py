"""The rows of a tree that are in view, with an overlay drawn over them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Protocol

from inspector.model.address import Address, StoreAddress
from inspector.model.errors import SourceError
from inspector.model.files import overflow_folder
from inspector.model.tree import FolderId, Listing, Mark, Node, Span, Totals, TreeRequest, folder_of

_ROWS_AT_FIRST = 14
_DEEPEST = 200


class Tree(Protocol):
    root: FolderId
    totals: Totals

    def children(self, folder: FolderId, span: Span) -> tuple[Sequence[Node], int]:
        """Those in the span, folders first, and how many there are in all."""

    def find(self, folder: FolderId, child: FolderId | Address) -> Node | None: ...


def flatten(tree: Tree, request: TreeRequest) -> Listing:
    view = _View(tree, request)
    if request.opened is None:
        view.open_first_folders()
    for address in request.unfold:
        folder = folder_of(address)
        for depth in range(len(tree.root) + 1, len(folder) + 1):
            view.opened.setdefault(folder[:depth], Span())
    return Listing(tuple(view.rows(tree.root, 0)), view.opened, view.totals)


def entry_node(address: Address, size: int | None = None, note: str | None = None) -> Node:
    name = address.key if isinstance(address, StoreAddress) else address.path.rpartition("/")[2] or address.path
    overflow = isinstance(address, StoreAddress) and overflow_folder(address.key) is not None
    return Node(address, "file", name, size=size, overflow=overflow, note=note)


def folder_node(folder: FolderId, count: int | None, top: int = 0) -> Node:
    """`top` is how many leading names of the id aren't part of a path."""
    path = "/".join((*folder[top:], "file"))
    inside = "/".join((*folder[top:-1], "file"))
    overflow = overflow_folder(path) is not None and overflow_folder(inside) is None
    return Node(folder, "folder", folder[-1], entries=count, overflow=overflow)


def in_order(nodes: Sequence[Node]) -> list[Node]:
    return sorted(nodes, key=lambda node: (node.overflow, node.kind != "folder", node.name.casefold(), node.name))


class _View:
    def __init__(self, tree: Tree, request: TreeRequest) -> None:
        self.opened = dict(request.opened or {})
        self._tree = tree
        self._marks = request.marks
        self._wanted: defaultdict[FolderId, dict[FolderId | Address, None]] = defaultdict(dict)
        self._patched_folders: set[FolderId] = set()
        for address, mark in request.marks.items():
            if not _hidden(mark):
                self._want(address, patched=True)
        self.totals = tree.totals
        self._gained: Counter[FolderId] = Counter()
        for address, mark in request.marks.items():
            self._count(address, mark)
        if request.reveal:
            self._want(request.reveal, patched=False)

    def open_first_folders(self) -> None:
        """Level by level, as long as the rows still fit a pane."""
        level = [node for node in self._children(self._tree.root)[0] if node.kind == "folder"]
        rows = len(self._children(self._tree.root)[0])
        while level and rows < _ROWS_AT_FIRST:
            node = level.pop(0)
            if isinstance(node.id, tuple) and not node.overflow and not node.name.startswith("."):
                children = self._children(node.id)[0]
                if rows + len(children) <= _ROWS_AT_FIRST:
                    rows += len(children)
                    self.opened[node.id] = Span()
                    level += (child for child in children if child.kind == "folder")

    def rows(self, folder: FolderId, depth: int) -> Iterator[Node]:
        children, remaining = self._children(folder)
        if offset := self.opened.get(folder, Span()).offset:
            yield Node(folder, "earlier", depth=depth, entries=offset)
        in_overflow = False
        for node in children:
            if node.overflow and not in_overflow:
                in_overflow = True
                yield Node(folder, "overflow", depth=depth)
            is_open = node.kind == "folder" and node.id in self.opened and depth < _DEEPEST
            yield node._replace(depth=depth, open=is_open)
            if is_open and isinstance(node.id, tuple):
                yield from self.rows(node.id, depth + 1)
        if remaining > 0:
            yield Node(folder, "more", depth=depth, entries=remaining)

    def _count(self, address: Address, mark: Mark) -> None:
        """The counts follow the overlay, as the rows do. An entry that is listed as deleted isn't counted."""
        folder = folder_of(address)
        try:
            real = self._tree.find(folder, address)
        except SourceError:  # Its folder's row says why.
            return
        real = None if real is None or real.change == "deleted" else real
        gain = (mark.size is not None or (mark.unknown and mark.change != "deleted")) - (real is not None)
        size = self.totals.size
        size = None if size is None else size + (mark.size or 0) - ((real and real.size) or 0)
        self.totals = replace(self.totals, entries=self.totals.entries + gain * (not self.totals.partial), size=size)
        for depth in range(len(folder)):
            self._gained[folder[: depth + 1]] += gain

    def _want(self, address: Address, *, patched: bool) -> None:
        folder = folder_of(address)
        self._wanted[folder][address] = None
        for depth in range(len(folder)):
            self._wanted[folder[:depth]][folder[: depth + 1]] = None
            if patched:
                self._patched_folders.add(folder[: depth + 1])

    def _children(self, folder: FolderId) -> tuple[list[Node], int]:
        span = self.opened.get(folder, Span())
        try:
            listed, total = self._tree.children(folder, span)
        except SourceError as error:
            if folder == self._tree.root:
                raise
            return [Node(folder, "problem", str(error))], 0
        nodes = {node.id: node for node in listed}
        for child in [child for child in self._wanted.get(folder, ()) if child not in nodes][: span.limit]:
            if found := (self._tree.find(folder, child) if total > len(listed) else None) or self._invent(child):
                nodes[child] = found
        patched = filter(None, map(self._patch, nodes.values()))
        return in_order(list(patched)), total - span.offset - len(listed)

    def _invent(self, child: FolderId | Address) -> Node | None:
        """What only the overlay holds."""
        if isinstance(child, tuple):
            return Node(child, "folder", child[-1]) if child in self._patched_folders else None
        return entry_node(child) if child in self._marks else None

    def _patch(self, node: Node) -> Node | None:
        if isinstance(node.id, tuple):
            gain = self._gained[node.id]
            return node._replace(entries=node.entries + gain) if gain and node.entries is not None else node
        mark = self._marks.get(node.id)
        if mark is None:
            return node
        if _hidden(mark):
            return None
        return node._replace(size=mark.size, change=mark.change, patched=True, unknown=mark.unknown)


def _hidden(mark: Mark) -> bool:
    return mark.size is None and not mark.unknown and mark.change != "deleted"
