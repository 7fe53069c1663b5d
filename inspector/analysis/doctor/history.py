"""Faults in one thread's own record: lost changes, and history that can be read two ways."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from inspector.analysis.doctor.examined import ExaminedThread
from inspector.analysis.doctor.pruning import FILES, MESSAGES, delta_counters
from inspector.analysis.phrases import moment_of
from inspector.analysis.writes.tree import CheckpointTree, continues
from inspector.model.address import StateAddress
from inspector.model.files import File, Snapshot
from inspector.model.findings import Finding, Link
from inspector.model.language import tr
from inspector.model.subjects import Comparison, Entry, Given, Moment, Subject
from inspector.model.threads import Checkpoint, Task, ThreadLog
from inspector.model.writes import Write

_PILED = "ffffffff-"  # With `durability="exit"` a whole run's tasks hang on one checkpoint, numbered in order.


def lost_writes(thread: ExaminedThread) -> Iterator[Finding]:
    """One finding for each path and step. A change that has been made again since is no longer lost."""
    log, writes, head = thread.log, thread.writes, thread.head
    by_id = {write.id: write for write in writes}
    groups: dict[tuple[str, str | None], list[Write]] = defaultdict(list)
    for number, write in enumerate(writes):
        if (
            write.lost
            and write.lost.kind != "abandoned"
            and write.address
            and not _made_again(write, writes[number + 1 :], head)
        ):
            groups[write.address.path, write.lost.undone_by or write.id].append(write)
    for (path, winner_id), lost in groups.items():
        last = lost[-1]
        assert last.lost
        winner = by_id.get(winner_id or "") if last.lost.undone_by else None
        unordered = (
            winner and _unordered_paths(log.by_id[winner.checkpoint_id or ""]) and not _stored_after(log, winner)
        )
        if unordered and last.lost.kind != "race":
            continue  # The run may have merged them the other way round.
        yield Finding(
            "lost-write",
            "error",
            {"path": path, "lost": last, "winner": winner, "unordered": bool(unordered)},
            log.thread_id,
            path=path,
            evidence=tuple(_loss_evidence(log.thread_id, path, write) for write in reversed(lost)),
            detail=f"{log.thread_id} {last.id}",
        )


def _made_again(write: Write, later: Sequence[Write], head: Snapshot) -> bool:
    kept = (it for it in later if it.change and not it.lost and it.step != write.step)
    if any(it.address == write.address and it.after == write.after for it in kept):
        return True
    if write.change == "deleted":
        return not any(path in head.files for path in write.removed or [write.address.path if write.address else ""])
    now = head.files.get(write.address.path) if write.address else None
    return now is not None and now.data == write.after.data


def _stored_after(log: ThreadLog, write: Write) -> bool:
    return any(it.stores_files for it in log.checkpoints if it.parent_id == write.checkpoint_id)


def _loss_evidence(thread_id: str, path: str, write: Write) -> Link:
    kept = StateAddress(thread_id, path, write.shown_at)
    subject: Subject | None
    if write.change == "deleted":
        subject = Entry(kept) if path in (write.removed or [path]) else None
        return Link(tr("What is still there"), subject, moment_of(write))
    subject = Comparison(Given(None, path, write.after, tr("the version that was lost")), kept)
    return Link(tr("The lost version, beside what was kept"), subject, moment_of(write))


def ambiguous_files(thread: ExaminedThread) -> Iterator[Finding]:
    log = thread.log
    tree = CheckpointTree(log)
    for parent in log.checkpoints:
        children = tree.children.get(parent.checkpoint_id, [])
        if len(children) < 2 and len(parent.tasks) < 2:
            continue
        written = sorted({path for task in parent.tasks for path in task.files})
        for child in children[1:] if written else ():
            if not child.stores_files:
                yield _ambiguity(tree, child, "branch", parent.step, written)
        following = next((child for child in children if continues(child) and not child.stores_files), None)
        if following and (paths := _unordered_paths(parent)):
            yield _ambiguity(tree, following, "files", following.step, paths)


def unordered_fields(thread: ExaminedThread) -> Iterator[Finding]:
    """Delta channels other than the files. A tool's result names its call, so the order of those doesn't matter."""
    steps: dict[str, Checkpoint] = {}
    for parent, child in pairwise(thread.lineage):
        if len(parent.tasks) < 2 or not continues(child):
            continue
        unordered = [task for task in parent.tasks if _has_no_order(task)]
        for name in delta_counters(child).keys() - {FILES} if len(unordered) > 1 else ():
            writers = [task for task in unordered if name in task.channels]
            only_results = name == MESSAGES and all(it.role == "tool" for task in writers for it in task.messages)
            if len(writers) > 1 and not only_results:
                steps.setdefault(name, child)
    thread_id = thread.log.thread_id
    for name, step in sorted(steps.items()):
        fields = {"cause": "field", "step": step.step, "names": [name]}
        evidence = (Link(tr("The step as it reads back"), None, Moment(thread_id, step.checkpoint_id)),)
        detail = f"{thread_id} field {name}"
        yield Finding("ambiguous-history", "warning", fields, thread_id, evidence=evidence, detail=detail)


def _has_no_order(task: Task) -> bool:
    return not task.path and not task.id.startswith((_PILED, "00000"))


def _unordered_paths(checkpoint: Checkpoint) -> list[str]:
    versions: dict[str, set[File | None]] = defaultdict(set)
    for task in checkpoint.tasks:
        if _has_no_order(task) and task.messages:
            for path, file in task.files.items():
                versions[path].add(file)
    return sorted(path for path, files in versions.items() if len(files) > 1)


def _ambiguity(
    tree: CheckpointTree, checkpoint: Checkpoint, cause: str, step: int | None, paths: Sequence[str]
) -> Finding:
    thread_id, main = tree.log.thread_id, tree.in_main_agent(checkpoint)
    subject = Entry(StateAddress(thread_id, paths[0], checkpoint.checkpoint_id))
    lead = Link(tr("The file as it reads back"), subject, Moment(thread_id, main.checkpoint_id if main else None))
    detail = f"{thread_id} {checkpoint.checkpoint_id}"
    fields = {"cause": cause, "step": step, "names": paths}
    return Finding("ambiguous-history", "warning", fields, thread_id, path=paths[0], evidence=(lead,), detail=detail)
