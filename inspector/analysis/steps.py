"""A thread's checkpoints as steps that a person can read."""

from collections import Counter
from collections.abc import Mapping, Sequence

from inspector.model.browsing import Step, StepKind, StepStatus
from inspector.model.messages import Message, ToolCall, reports_failure
from inspector.model.text import one_line
from inspector.model.threads import ROOT, Checkpoint, ThreadLog, callers_of, is_library_node, is_within_tool, nodes_of

# Most checkpoints only mark that the graph moved from one node to the next.
ROUTINE: tuple[StepKind, ...] = ("input", "calls", "quiet")


def steps_of(log: ThreadLog, *, everything: bool = True, keep: str | None = None) -> list[Step]:
    """Newest first. Unless `everything`, routine steps are left out, except `keep` and those that shape the graph."""
    children = Counter(checkpoint.parent_id for checkpoint in log.checkpoints)
    calls: dict[str | None, ToolCall] = {}
    shown_as: dict[str | None, str | None] = {}  # each checkpoint's nearest shown ancestor, or itself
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
            shown_parent, shown_as[here] = shown_as[here], here
            steps.append(
                Step(
                    here,
                    step_number(log, checkpoint),
                    checkpoint.created_at,
                    kind,
                    one_line(text, 120),
                    agent_of(log, checkpoint),
                    0 if is_handed_down(log, checkpoint) else len(checkpoint.changes),
                    status,
                    note,
                    shown_parent,
                    is_head=here == log.head,
                    is_tip=is_tip,
                    nodes=checkpoint.nodes,
                    channels=checkpoint.channels,
                )
            )
    return steps[::-1]


def step_number(log: ThreadLog, checkpoint: Checkpoint) -> int | None:
    """The outermost graph counts the steps. Those of a graph inside it have the number of the step that ran it."""
    caller = log.by_id.get(callers_of(checkpoint.metadata).get(ROOT, "")) if checkpoint.ns != ROOT else None
    return checkpoint.step if caller is None or caller.step is None else caller.step + 1


def agent_of(log: ThreadLog, checkpoint: Checkpoint) -> str | None:
    """None for the main agent, and empty for a subagent whose name wasn't recorded."""
    if log.is_main_agent(checkpoint.ns):
        return None
    node = "" if is_within_tool(checkpoint.ns) else "".join(nodes_of(checkpoint.ns)[-1:])
    return str(checkpoint.metadata.get("lc_agent_name") or node)


def call_text(call: ToolCall) -> str:
    target = next((call.args[name] for name in ("file_path", "subagent_type", "path") if name in call.args), "")
    return f"{call.name} {target}".strip()


def is_handed_down(log: ThreadLog, checkpoint: Checkpoint) -> bool:
    """A subagent's first step only takes its caller's files."""
    parent = log.by_id.get(checkpoint.parent_id or "")
    is_first = parent is not None and parent.source == "input" and parent.parent_id is None
    return is_first and not log.is_main_agent(checkpoint.ns)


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


def _caller(checkpoint: Checkpoint) -> str | None:
    """The checkpoint from which a subagent was started."""
    parents = checkpoint.metadata.get("parents")
    caller = parents.get(checkpoint.ns.rpartition("|")[0]) if isinstance(parents, dict) else None
    return caller if isinstance(caller, str) else None
