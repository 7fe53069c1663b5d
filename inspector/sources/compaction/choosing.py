"""Which checkpoints stay, and what the oldest of them must store to stand without their parents."""

from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import islice, takewhile

from inspector.formats.blobs import Packed
from inspector.formats.times import time_of_id
from inspector.model.threads import MEMORY_CHANNEL, ROOT, callers_of, is_within_tool, nodes_of
from inspector.sources.compaction.folding import snapshot_of
from inspector.sources.compaction.history import GraphHistory
from inspector.sources.replay.channels import FILES
from inspector.sources.replay.nodes import SENDS
from inspector.sources.writable.compacting import UnsafeThreadError

# A step that is unfinished after this long has crashed, or stands at a breakpoint.
LONGEST_STEP = timedelta(hours=1)
_TRIGGERS = ("branch:", "start:", "__start__")


@dataclass
class Cut:
    """`starts` are the kept checkpoints that lose their parents, each with the snapshots that it gains, by channel.

    `kept_for` are the channels that can't be folded, for whose writes more checkpoints stay.
    """

    kept: set[str] = field(default_factory=set)
    starts: dict[str, dict[str, Packed]] = field(default_factory=dict)
    kept_for: set[str] = field(default_factory=set)


def choose(graphs: Mapping[str, GraphHistory], keep: int) -> Cut:
    if (root := graphs.get(ROOT)) is None or _is_running(graphs):
        raise UnsafeThreadError("running")
    cut = Cut()
    # After a fork, the newest are not all the head's ancestors.
    wanted = {*islice(root.lineage(root.head), keep), *islice(reversed(root.records), keep)}
    _keep(cut, root, wanted)
    oldest = min(wanted)
    calls = [graph for ns, graph in graphs.items() if ":" in ns]
    for graph in (graph for ns, graph in graphs.items() if ns != ROOT and ":" not in ns):
        # Compiled with `checkpointer=True`: each run starts from where the one before it ended.
        own = {at for at in graph.records if at > oldest} | {*[at for at in graph.records if at <= oldest][-1:]}
        _keep(cut, graph, own)
        wanted |= own
    finished = []
    for graph in calls:
        if _callers(graph) & wanted or (graph.head > oldest and not _callers(graph) & root.records.keys()):
            cut.kept.update(graph.records)
        else:
            finished.append(graph)
    for graph in _last_runs_of_agent_nodes(root, finished):
        _keep(cut, graph, {graph.head})
    return cut


def _keep(cut: Cut, graph: GraphHistory, wanted: Set[str]) -> None:
    """Keep these, and the ancestors that they can't do without."""
    kept = {*wanted, *(parent for at in wanted if (parent := _parent_with_its_sends(graph, at)))}
    starts: dict[str, dict[str, Packed]] = {}
    while waiting := [at for at in kept if graph.records[at].parent_id not in kept and at not in starts]:
        at = max(waiting)
        starts[at] = {}
        for channel in graph.delta_channels:
            history = graph.history(at, channel)
            if not history.whole:
                raise UnsafeThreadError("broken")
            if history.needs is None or history.needs == at:
                continue
            if snapshot := snapshot_of(graph, channel, history):
                starts[at][channel] = snapshot
            else:
                cut.kept_for.add(channel)
                kept.update(takewhile(history.needs.__le__, graph.lineage(at)))
    cut.kept |= kept
    for at, snapshots in starts.items():
        if (parent := graph.records[at].parent_id) and parent not in kept:
            cut.starts[at] = snapshots


def _parent_with_its_sends(graph: GraphHistory, at: str) -> str | None:
    """Before LangGraph 0.5, the tasks that were sent to a step were read from its parent's writes."""
    parent = graph.records[at].parent_id
    was_sent = any(write.channel == SENDS for write in graph.writes.get(parent or "", ()))
    return parent if was_sent and SENDS not in graph.bodies[at].values else None


def _callers(graph: GraphHistory) -> set[str]:
    return {at for metadata in graph.metadata.values() for at in callers_of(metadata).values()}


def _last_runs_of_agent_nodes(root: GraphHistory, calls: Iterable[GraphHistory]) -> Iterator[GraphHistory]:
    """No agent reads them again, but a thread's files and loaded memory are there when its agent is a graph's node."""
    abandoned = root.records.keys() - {*root.lineage(root.head)}
    seen = set()
    for graph in sorted(calls, key=lambda graph: graph.head, reverse=True):
        nodes = nodes_of(graph.ns)
        if nodes in seen or is_within_tool(graph.ns) or _callers(graph) & abandoned:
            continue
        if graph.is_deep_agent or not {FILES, MEMORY_CHANNEL}.isdisjoint(graph.bodies[graph.head].channels):
            seen.add(nodes)
            yield graph


def _is_running(graphs: Mapping[str, GraphHistory]) -> bool:
    """No database says so. But a recent step that has neither finished, paused nor failed is most likely under way."""
    root, newest = graphs[ROOT], max(graph.head for graph in graphs.values())
    active_at = time_of_id(newest)
    if active_at is None or datetime.now(UTC) - active_at > LONGEST_STEP:
        return False
    written = {write.channel for write in root.writes[root.head]}
    if "__error__" in written or ("__interrupt__" in written and "__resume__" not in written):
        return False
    body = root.bodies[root.head]
    seen = body.versions_seen if isinstance(body.versions_seen, dict) else {}
    nodes = [it for node, it in seen.items() if node != "__interrupt__" and isinstance(it, dict)]
    triggers = (name for name in body.values if str(name).startswith(_TRIGGERS) and name in body.channels)
    is_due = any(all(it.get(name) != body.channels[name] for it in nodes) for name in triggers)
    is_due = is_due or bool(root.decoder.stored(body, SENDS))
    # `update_state` leaves a step due, and runs none.
    return bool(written or newest != root.head or (is_due and root.metadata[root.head].get("source") != "update"))
