"""A thread's files at one moment, as a tree."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from inspector.analysis.steps import agent_of, step_number
from inspector.analysis.tree.flatten import entry_node, folder_node, in_order
from inspector.model.address import Address, StateAddress
from inspector.model.files import File, FileChange
from inspector.model.subjects import Moment
from inspector.model.threads import ROOT
from inspector.model.tree import FolderId, Node, Span, Totals, folder_of
from inspector.sources.protocols import Checkpoints


class ThreadTree:
    root: FolderId = ()

    def __init__(self, thread_id: str, files: Mapping[str, File], changes: Sequence[FileChange] = ()) -> None:
        self.totals = Totals(len(files), sum(len(file.data) for file in files.values()))
        changed = {change.path: change.change for change in changes}
        self._children: defaultdict[FolderId, list[Node]] = defaultdict(list)
        counts: Counter[FolderId] = Counter()
        for path in files.keys() | changed.keys():
            address, file = StateAddress(thread_id, path), files.get(path)
            folder = folder_of(address)
            node = entry_node(address, file.size, file.problem) if file else entry_node(address)
            self._children[folder].append(node._replace(change=changed[path]) if path in changed else node)
            for depth in range(len(folder)):
                counts[folder[: depth + 1]] += file is not None
        for folder, count in counts.items():
            self._children[folder[:-1]].append(folder_node(folder, count))

    def children(self, folder: FolderId, span: Span) -> tuple[Sequence[Node], int]:
        nodes = in_order(self._children.get(folder, ()))
        return nodes[span.offset : span.offset + span.limit], len(nodes)

    def find(self, folder: FolderId, child: FolderId | Address) -> Node | None:
        return next((node for node in self._children.get(folder, ()) if node.id == child), None)


def thread_tree(checkpoints: Checkpoints, moment: Moment) -> ThreadTree:
    """Marks what the checkpoint changed or, for now, what is still pending."""
    if moment.checkpoint_id is None:
        now = checkpoints.files(moment.thread_id)
        tree = ThreadTree(moment.thread_id, now.files, now.pending)
        tree.totals = replace(
            tree.totals, step=now.step, node=now.node, pending=len(now.pending), problems=now.problems
        )
        return tree
    log = checkpoints.log(moment.thread_id)
    ancestry = log.ancestry(moment.checkpoint_id)
    here = ancestry[-1]
    basis = max((number for number, step in enumerate(ancestry) if step.stores_files), default=0)
    problems = tuple(problem for step in ancestry[basis:] for problem in step.problems)
    files, node = log.files_at(here.checkpoint_id), None
    if not files and here.ns == ROOT and log.has_agent_nodes:
        snapshot = checkpoints.files(moment.thread_id, here.checkpoint_id)
        files, node = dict(snapshot.files), snapshot.node
    tree = ThreadTree(moment.thread_id, files, here.changes)
    tree.totals = replace(
        tree.totals, step=step_number(log, here), agent=agent_of(log, here), node=node, problems=problems
    )
    return tree
