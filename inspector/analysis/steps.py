"""A thread's checkpoints as steps that a person can read, on a graph of its branches and subagents."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from inspector.model.browsing import Step, StepKind, StepStatus, Track
from inspector.model.messages import Message, ToolCall, reports_failure
from inspector.model.text import one_line
from inspector.model.threads import ROOT, Checkpoint, ThreadLog, is_library_node, is_within_tool, nodes_of

# Most checkpoints only mark that the graph moved from one node to the next.
ROUTINE: tuple[StepKind, ...] = ("input", "calls", "quiet")


def steps_of(log: ThreadLog, *, everything: bool = True, keep: str | None = None) -> list[Step]:
    """Newest first. Unless `everything`, routine steps are left out, except `keep` and those that shape the graph."""
    children = Counter(checkpoint.parent_id for checkpoint in log.checkpoints)
    calls: dict[str | None, ToolCall] = {}
    shown_as: dict[str | None, str | None] = {}  # each checkpoint's nearest shown ancestor, or itself
    parents: dict[str, str | None] = {}
    steps = []
    for checkpoint in log.checkpoints:
        here, parent = checkpoint.checkpoint_id, log.by_id.get(checkpoint.parent_id or "")
        written = [message for task in (parent.tasks if parent else ()) for message in task.messages]
        calls.update((call.id, call) for message in (*written, *checkpoint.messages) for call in message.tool_calls)
        kind, text = _cause(checkpoint, written or checkpoint.messages, calls)
        status, note = _status(checkpoint)
        is_tip = checkpoint.ns == ROOT and not children[here]
        shown_as[here] = shown_as.get(checkpoint.parent_id or _caller(checkpoint))
        notable = checkpoint.changes or status or is_tip or children[here] > 1 or here in (keep, log.head)
        if everything or notable or kind not in ROUTINE or (kind == "quiet" and _ran_own_node(checkpoint)):
            parents[here], shown_as[here] = shown_as[here], here
            steps.append(
                Step(
                    here,
                    checkpoint.step,
                    checkpoint.created_at,
                    kind,
                    one_line(text, 120),
                    agent_of(log, checkpoint),
                    len(checkpoint.changes),
                    status,
                    note,
                    Track(0, (), (), continues=False),
                    is_head=here == log.head,
                    is_tip=is_tip,
                    nodes=checkpoint.nodes,
                    channels=checkpoint.channels,
                )
            )
    steps.reverse()
    return [step._replace(track=track) for step, track in zip(steps, _tracks(log.head, parents), strict=True)]


def agent_of(log: ThreadLog, checkpoint: Checkpoint) -> str | None:
    """None for the main agent, and empty for a subagent whose name wasn't recorded."""
    if log.is_main_agent(checkpoint.ns):
        return None
    node = "" if is_within_tool(checkpoint.ns) else "".join(nodes_of(checkpoint.ns)[-1:])
    return str(checkpoint.metadata.get("lc_agent_name") or node)


def call_text(call: ToolCall) -> str:
    target = next((call.args[name] for name in ("file_path", "subagent_type", "path") if name in call.args), "")
    return f"{call.name} {target}".strip()


def _ran_own_node(checkpoint: Checkpoint) -> bool:
    return not all(map(is_library_node, checkpoint.nodes))


def _cause(
    checkpoint: Checkpoint, messages: Sequence[Message], calls: Mapping[str | None, ToolCall]
) -> tuple[StepKind, str]:
    outside: dict[str | None, StepKind] = {"input": "input", "update": "update", "fork": "fork"}
    if checkpoint.source in outside:
        return outside[checkpoint.source], ""
    if not messages:
        return "quiet", ", ".join(checkpoint.nodes)
    last = messages[-1]
    if last.role == "tool":
        results = [message for message in messages if message.role == "tool"]
        names = (call_text(calls[it.tool_call_id]) if it.tool_call_id in calls else it.text for it in results)
        failed = any(reports_failure(result.status, result.text) for result in results)
        return "failure" if failed else "results", ", ".join(names)
    if last.tool_calls:
        return "calls", ", ".join(map(call_text, last.tool_calls))
    return "asked" if last.role == "human" else "reply", last.text


def _status(checkpoint: Checkpoint) -> tuple[StepStatus | None, str | None]:
    if checkpoint.problems:
        return "unreadable", checkpoint.problems[0].message
    if error := next((task.error for task in checkpoint.tasks if task.error), None):
        return "failed", one_line(error, 500)
    return ("waiting" if any(task.waiting for task in checkpoint.tasks) else None), None


def _tracks(head: str, parents: Mapping[str, str | None]) -> Iterator[Track]:
    """Newest first. Each lane waits for the parent of the last step drawn in it. The head's line is leftmost."""
    lanes: list[str | None] = [head]
    begun = False
    for here in reversed(list(parents)):
        arriving = [lane for lane, awaited in enumerate(lanes) if awaited == here]
        if None not in lanes[1:]:
            lanes.append(None)
        own = arriving[0] if arriving else lanes.index(None, 1)
        passing = tuple(lane for lane, awaited in enumerate(lanes) if awaited not in (None, here) and (lane or begun))
        joining = tuple(lane for lane in arriving if lane or begun)
        for lane in arriving:
            lanes[lane] = None
        lanes[own] = parents[here]
        begun = begun or here == head
        yield Track(own, joining, passing, lanes[own] is not None)


def _caller(checkpoint: Checkpoint) -> str | None:
    """The checkpoint from which a subagent was started."""
    parents = checkpoint.metadata.get("parents")
    caller = parents.get(checkpoint.ns.rpartition("|")[0]) if isinstance(parents, dict) else None
    return caller if isinstance(caller, str) else None
