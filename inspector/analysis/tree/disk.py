"""The workspaces as a tree. With several, each root is a folder of its own."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice

from inspector.analysis.tree.flatten import entry_node, folder_node, in_order
from inspector.model.address import Address, DiskAddress
from inspector.model.disk import DiskEntry
from inspector.model.tree import FolderId, Node, Span, Totals, folder_of
from inspector.sources.protocols import Workspace

# Counts are a nicety, and not worth walking a whole `node_modules` for.
_MOST_COUNTED = 2_000


class DiskTree:
    def __init__(self, workspaces: Sequence[Workspace]) -> None:
        self._workspaces = {workspace.root: workspace for workspace in workspaces}
        self.root: FolderId = tuple(self._workspaces) if len(self._workspaces) == 1 else ()
        self._children: dict[FolderId, list[Node]] = {}
        self._by_id: dict[FolderId, dict[FolderId | Address, Node]] = {}
        walked = ((root, entry) for root, workspace in self._workspaces.items() for entry in workspace.walk())
        files = [(root, entry) for root, entry in islice(walked, _MOST_COUNTED + 1) if entry.kind != "folder"]
        partial = len(files) > _MOST_COUNTED
        self.totals = Totals(min(len(files), _MOST_COUNTED), sum(entry.size for _, entry in files), partial=partial)
        folders = (folder_of(DiskAddress(root, entry.path)) for root, entry in files)
        self._counts = None if partial else Counter(it[: depth + 1] for it in folders for depth in range(len(it)))

    def children(self, folder: FolderId, span: Span) -> tuple[Sequence[Node], int]:
        nodes = self._listed(folder)
        return nodes[span.offset : span.offset + span.limit], len(nodes)

    def find(self, folder: FolderId, child: FolderId | Address) -> Node | None:
        if folder not in self._by_id:
            self._by_id[folder] = {node.id: node for node in self._listed(folder)}
        return self._by_id[folder].get(child)

    def _listed(self, folder: FolderId) -> list[Node]:
        if not folder:
            return [
                Node((root,), "folder", it.label, entries=self._count((root,))) for root, it in self._workspaces.items()
            ]
        if folder not in self._children:
            workspace, path = self._workspaces.get(folder[0]), "/" + "/".join(folder[1:])
            # An overlay can hold folders that the disk doesn't.
            if workspace is None or (len(folder) > 1 and workspace.entry(path) is None):
                return []
            self._children[folder] = in_order([self._node(folder, entry) for entry in workspace.entries(path)])
        return self._children[folder]

    def _count(self, folder: FolderId) -> int | None:
        return None if self._counts is None else self._counts[folder]

    def _node(self, folder: FolderId, entry: DiskEntry) -> Node:
        if entry.kind == "folder":
            return folder_node((*folder, entry.name), self._count((*folder, entry.name)), top=1)
        size = entry.size if entry.kind == "file" and not entry.problem else None
        node = entry_node(DiskAddress(folder[0], entry.path), size, entry.problem or entry.link_target)
        return node._replace(kind=entry.kind)
