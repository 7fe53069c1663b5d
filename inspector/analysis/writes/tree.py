"""A thread's checkpoints as a tree, with each subagent hanging from the checkpoint that started it."""

from collections import defaultdict
from functools import cached_property

from inspector.model.threads import ROOT, Checkpoint, Task, ThreadLog


class Tree:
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
        first, last = self._spans[ancestor.checkpoint_id]
        return first <= self._spans[checkpoint.checkpoint_id][0] <= last

    def started_from(self, ns: str) -> Checkpoint | None:
        """The checkpoint of the calling agent from which a subagent ran."""
        parents = self.agents[ns][0].metadata.get("parents")
        ids = parents.values() if isinstance(parents, dict) else ()
        found = [self.log.by_id[it] for it in ids if isinstance(it, str) and it in self.log.by_id]
        callers = [checkpoint for checkpoint in found if checkpoint.ns == ROOT or ns.startswith(checkpoint.ns + "|")]
        return max(callers, key=lambda checkpoint: len(checkpoint.ns), default=None)

    def in_main_agent(self, checkpoint: Checkpoint) -> Checkpoint | None:
        found: Checkpoint | None = checkpoint
        while found and found.ns != ROOT:
            found = self.started_from(found.ns)
        return found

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


def piled_step(task: Task | None) -> int | None:
    """The step of a task that `durability="exit"` saved on an earlier checkpoint, along with the rest of its run."""
    digits = task.path[2:12] if task and task.path.startswith("~~") else ""
    return int(digits) if digits.isdecimal() else None
