"""A thread's checkpoints as a tree, and its stored messages in the order in which they were made."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import takewhile

from inspector.model.messages import Message
from inspector.model.threads import ROOT, TOOLS_NODE, Checkpoint, Task, ThreadLog, callers_of, is_within_tool, nodes_of

_EXIT_TASK_ID = re.compile(r"ffffffff-([0-9a-f]{4})-([0-9a-f]{4})-")


class CheckpointTree:
    """A thread's checkpoints with their children, by agent, and by the run that they belong to."""

    def __init__(self, log: ThreadLog) -> None:
        self.log = log
        self.children: dict[str | None, list[Checkpoint]] = defaultdict(list)
        self.agents: dict[str, list[Checkpoint]] = defaultdict(list)
        self.turns: dict[str, str] = {}  # by checkpoint, the one with the input that its run began with
        for checkpoint in log.checkpoints:
            parent_id = checkpoint.parent_id if checkpoint.parent_id in self.turns else None
            self.children[parent_id].append(checkpoint)
            self.agents[checkpoint.ns].append(checkpoint)
            own = checkpoint.checkpoint_id
            self.turns[own] = self.turns[parent_id] if parent_id and continues(checkpoint) else own

    def is_ancestor(self, ancestor: Checkpoint, checkpoint: Checkpoint) -> bool:
        """Within one agent. A checkpoint counts as its own ancestor."""
        if checkpoint.parent_id == ancestor.checkpoint_id < checkpoint.checkpoint_id:
            return True  # Most are asked about their parent, which spares numbering the tree.
        first, last = self._spans[ancestor.checkpoint_id]
        return first <= self._spans[checkpoint.checkpoint_id][0] <= last

    def is_cut(self, checkpoint: Checkpoint) -> bool:
        """Whether the steps before this one were deleted. Some who prune also clear the id of the missing parent."""
        if checkpoint.parent_id:
            return checkpoint.parent_id not in self.log.by_id
        if checkpoint.compaction:
            return (checkpoint.step or 0) >= 0
        return checkpoint.source != "update" and (checkpoint.step or 0) > 0 and checkpoint.uses_deltas

    def started_from(self, ns: str) -> Checkpoint | None:
        """The checkpoint of the calling agent from which a subagent first ran."""
        return self._caller(self.agents[ns][0])

    def in_main_agent(self, checkpoint: Checkpoint) -> Checkpoint | None:
        """The checkpoint of the outermost graph from which this one was reached."""
        found: Checkpoint | None = checkpoint
        while found and found.ns != ROOT:
            # A graph compiled with `checkpointer=True` keeps one `checkpoint_ns` for all its runs.
            found = self._caller(found) or self.started_from(found.ns)
        return found

    def outside_nodes(self, checkpoint: Checkpoint) -> Checkpoint:
        """For a checkpoint of a graph that is another's node, the step that ran the node. Otherwise itself."""
        while nodes_of(checkpoint.ns)[-1:] not in ((), (TOOLS_NODE,)) and (caller := self._caller(checkpoint)):
            checkpoint = caller
        return checkpoint

    def _caller(self, checkpoint: Checkpoint) -> Checkpoint | None:
        found = [self.log.by_id[it] for it in callers_of(checkpoint.metadata).values() if it in self.log.by_id]
        callers = [it for it in found if it.ns == ROOT or checkpoint.ns.startswith(it.ns + "|")]
        return max(callers, key=lambda caller: len(caller.ns), default=None)

    def after(self, checkpoint: Checkpoint, task: Task | None = None) -> Checkpoint | None:
        """The child that shows the effect of a task. New input and forks leave unfinished work behind."""
        children = self.children.get(checkpoint.checkpoint_id, [])
        if task and self.is_update(checkpoint, task):
            updates = [child for child in children if child.source == "update"]
            showing = (it for it in updates if any(task.files.get(c.path, c) == c.file for c in it.changes))
            return next(showing, updates[0] if updates else None)
        return next((child for child in children if continues(child)), None)

    def is_update(self, checkpoint: Checkpoint, task: Task) -> bool:
        if task.path:
            return "__interrupt" in task.path
        children = self.children.get(checkpoint.checkpoint_id, [])
        return bool(children) and all(child.source == "update" for child in children)

    @cached_property
    def _spans(self) -> dict[str, tuple[int, int]]:
        order: list[Checkpoint] = []
        waiting = list(self.children[None])
        while waiting:
            order.append(waiting.pop())
            waiting += self.children.get(order[-1].checkpoint_id, ())
        spans: dict[str, tuple[int, int]] = {}
        for number in reversed(range(len(order))):
            below = self.children.get(order[number].checkpoint_id, ())
            spans[order[number].checkpoint_id] = number, max([number, *(spans[it.checkpoint_id][1] for it in below)])
        return spans


def continues(child: Checkpoint) -> bool:
    return child.source not in ("input", "fork", "update")


def is_input(checkpoint: Checkpoint, task: Task) -> bool:
    return "__start__" in task.path if task.path else checkpoint.source == "input"


def step_saved_at_exit(task: Task | None) -> int | None:
    """The step of a task that `durability="exit"` saved on an earlier checkpoint, along with the rest of its run."""
    if task and not task.path and (found := _EXIT_TASK_ID.match(task.id)):
        return int(found[1] + found[2], 16)  # Where no path is saved, the task's id still holds the step.
    digits = task.path[2:12] if task and task.path.startswith("~~") else ""
    return int(digits) if digits.isdecimal() else None


def in_reading_order(tree: CheckpointTree) -> Iterator[tuple[Checkpoint, Task | None, Sequence[Message]]]:
    """Each task with its messages, and under None those that a checkpoint stores whole.

    A task is saved with the checkpoint that it ran from. If it ran a graph, it comes after that graph's own steps.
    """
    last_inside = {
        caller: checkpoint.checkpoint_id
        for checkpoint in tree.log.checkpoints
        if checkpoint.ns != ROOT and not is_within_tool(checkpoint.ns.rpartition("|")[2])
        for caller in callers_of(checkpoint.metadata).values()
        if caller < checkpoint.checkpoint_id
    }
    waiting: dict[str, list[Checkpoint]] = defaultdict(list)
    for checkpoint in tree.log.checkpoints:
        here = checkpoint.checkpoint_id
        if messages := checkpoint.messages or (tree.is_cut(checkpoint) and _before_cut(tree, checkpoint)):
            yield checkpoint, None, messages
        waiting[last_inside.get(here, here)].append(checkpoint)
        for done in reversed(waiting.pop(here, ())):
            yield from ((done, task, task.messages) for task in done.tasks)
    for left in waiting.values():
        yield from ((done, task, task.messages) for done in left for task in done.tasks)


def is_from_tool(checkpoint: Checkpoint, task: Task | None) -> bool:
    """Whether the task ran tools, and wrote only their results."""
    return task is not None and {it.role for it in task.messages} == {"tool"} and not is_input(checkpoint, task)


def _before_cut(tree: CheckpointTree, first: Checkpoint) -> Sequence[Message]:
    """The messages whose own steps are gone, from the next checkpoint that stores the whole conversation."""
    written: set[str] = set()
    checkpoint = first
    while not checkpoint.messages:
        written.update(message.id for task in checkpoint.tasks for message in task.messages if message.id)
        if not (children := tree.children.get(checkpoint.checkpoint_id)):
            return ()
        checkpoint = children[0]
    return tuple(takewhile(lambda message: message.id not in written, checkpoint.messages)) if written else ()
