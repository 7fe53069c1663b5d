"""Threads whose conversation, files or other fields were made of steps that have been deleted.

A delta channel is stored as the changes of each step, and only now and then whole. Each checkpoint's metadata counts
the changes and the steps since it was last stored whole, which tells what a missing step took with it.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from inspector.analysis.doctor.examined import ExaminedThread
from inspector.model.findings import Finding, Link
from inspector.model.language import tr
from inspector.model.subjects import Moment
from inspector.model.threads import Checkpoint

FILES, MESSAGES = "files", "messages"
_STEPS_BEFORE_ZERO = 2  # A thread's first checkpoint is step -1, and already counts one step.


def delta_counters(checkpoint: Checkpoint) -> dict[str, tuple[int, int]]:
    """For each delta channel that the checkpoint doesn't store whole: the changes and the steps since one did."""
    counters = checkpoint.metadata.get("counters_since_delta_snapshot")
    return {
        name: (pair[0], pair[1])
        for name, pair in (counters.items() if isinstance(counters, dict) else ())
        if isinstance(pair, list | tuple) and [type(it) for it in pair] == [int, int]
    }


def broken_history(thread: ExaminedThread) -> Iterator[Finding]:
    log, lineage = thread.log, thread.lineage
    first = lineage[0]
    is_cut = not first.compaction and (first.parent_id is not None or (first.step or 0) >= 0)
    gaps = [it for it in log.checkpoints if it.problems and any(one.kind == "incomplete" for one in it.problems)]
    lost = dict.fromkeys(_lost_with_start(thread), first) if is_cut else {}
    lost = _lost_with_writes(lineage) | lost
    if any(problem.kind == "incomplete" for problem in thread.head.problems) and not _never_changed(first, FILES):
        lost.setdefault(FILES, gaps[0] if gaps else first)
    if not gaps and not lost:
        return
    after = next(iter(lost.values())) if lost else gaps[0]
    keeps_history = thread.checkpoints.keeps_history
    missing = "steps" if after is first or after in gaps else "changes"
    fields = {"missing": missing, "step": after.step, "channels": sorted(lost), "keeps_history": keeps_history}
    moment = Moment(log.thread_id, None if after.ns or not keeps_history else after.checkpoint_id)
    evidence = (Link(tr("The first step after the gap") if keeps_history else tr("The thread"), None, moment),)
    yield Finding("broken-history", "error" if lost else "note", fields, log.thread_id, evidence=evidence)


def _never_changed(checkpoint: Checkpoint, name: str) -> bool:
    changes, steps = delta_counters(checkpoint).get(name, (1, 0))
    return not changes and checkpoint.step is not None and steps >= checkpoint.step + _STEPS_BEFORE_ZERO


def _lost_with_start(thread: ExaminedThread) -> Iterator[str]:
    """The channels that the oldest checkpoint left doesn't store, though they had a value by then."""
    first, *later = thread.lineage
    for name, (changes, _) in delta_counters(first).items():
        # With no change counted, a channel was stored whole before, or the thread began on a release with no counts.
        has_value = changes or (name != FILES and not _never_changed(first, name))
        if name == FILES and not changes and not _never_changed(first, name):
            has_value = first.parent_id is None and any(it.kind == "incomplete" for it in first.problems)
        whole = next((place for place, it in enumerate(later, 1) if name not in delta_counters(it)), None)
        if has_value and (whole is None or (name == MESSAGES and _stored_after_cut(thread.lineage[: whole + 1]))):
            yield name


def _stored_after_cut(lineage: Sequence[Checkpoint]) -> bool:
    """Whether the conversation that the last checkpoint stores has nothing from before the first."""
    written = {(it.role, it.text) for step in lineage for task in step.tasks for it in task.messages}
    stored = [it for step in lineage for it in step.messages]
    was_trimmed = any(role == "remove" for role, _ in written)
    return bool(stored) and not was_trimmed and all((it.role, it.text) in written for it in stored)


def _lost_with_writes(lineage: Sequence[Checkpoint]) -> dict[str, Checkpoint]:
    """The channels whose changes were deleted from under checkpoints that are still there, with the last such step."""
    lost: dict[str, Checkpoint] = {}
    for parent, child in pairwise(lineage):
        if lost:
            lost = {name: step for name, step in lost.items() if name in delta_counters(child)}
        # A server gives each state whole, and not always the tasks that led to it.
        if not parent.tasks and child.source == "loop" and not child.stores_files:
            before = delta_counters(parent)
            lost |= {name: child for name, now in delta_counters(child).items() if now[0] > before.get(name, (0, 0))[0]}
    return lost
