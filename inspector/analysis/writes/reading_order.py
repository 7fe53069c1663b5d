"""A thread's stored messages in the order in which they were made, so that each is first met where it began."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile

from inspector.analysis.writes.tree import CheckpointTree, is_input
from inspector.model.messages import Message
from inspector.model.threads import ROOT, Checkpoint, Task, callers_of, is_within_tool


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
