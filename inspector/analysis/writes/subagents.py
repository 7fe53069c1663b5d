"""Which task ran which subagent, and what the subagent is called."""

from collections.abc import Iterable

from inspector.analysis.writes.calls import RecordedCall
from inspector.analysis.writes.tree import CheckpointTree
from inspector.model.threads import ROOT, TOOLS_NODE, Checkpoint, Task, nodes_of

_UNNAMED = "subagent"


class Subagents:
    """The subagents of one thread."""

    def __init__(self, tree: CheckpointTree, calls: Iterable[RecordedCall]) -> None:
        self._tree = tree
        self._calls = {
            (run.checkpoint.checkpoint_id, run.task.id if run.task else None): run.ran
            for call in calls
            for run in call.runs
            if run.ran.name == "task"
        }
        self._of_task = {_segment(ns)[1]: ns for ns in tree.agents if ns != ROOT}

    def run_by(self, checkpoint: Checkpoint, task: Task) -> str | None:
        """The `checkpoint_ns` of the subagent that a task ran, if it kept checkpoints."""
        if ns := self._of_task.get(task.id):
            return ns
        # A graph compiled with `checkpointer=True` goes by its node alone.
        node = task.path.partition("pull, ")[2]
        ns = "|".join((*nodes_of(checkpoint.ns), node))
        return ns if node and ns in self._tree.agents else None

    def ran_unseen(self, checkpoint: Checkpoint) -> bool:
        """Whether a subagent that left no write rows may have made some of the checkpoint's changes."""
        return (checkpoint.checkpoint_id, None) in self._calls

    def name_of_task(self, checkpoint: Checkpoint, task: Task) -> str | None:
        if call := self._calls.get((checkpoint.checkpoint_id, task.id)):
            return _text(call.args.get("subagent_type")) or _UNNAMED
        ns = self.run_by(checkpoint, task)
        return self.name(ns) if ns else None

    def name(self, ns: str) -> str | None:
        if self._tree.log.is_main_agent(ns):
            return None
        node, task_id = _segment(ns)
        caller = self._tree.started_from(ns)
        call = self._calls.get((caller.checkpoint_id, task_id)) if caller else None
        return (
            (_text(call.args.get("subagent_type")) if call else None)
            or _text(self._tree.agents[ns][0].metadata.get("lc_agent_name"))
            or (node if node and node != TOOLS_NODE else _UNNAMED)
        )


def _segment(ns: str) -> tuple[str, str]:
    """The node and task that started an agent. A task that starts several numbers them: `tools:<id>|1`."""
    node, _, task_id = next((part for part in reversed(ns.split("|")) if ":" in part), ns).partition(":")
    return node, task_id


def _text(value: object) -> str | None:
    return value if isinstance(value, str) and value else None
