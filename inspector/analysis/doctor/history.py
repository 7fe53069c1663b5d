"""Faults in one thread's own record: lost changes, and history that can be read two ways."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from inspector.analysis.doctor.examined import ExaminedThread
from inspector.analysis.doctor.pruning import FILES, MESSAGES, delta_counters
from inspector.analysis.phrases import listed, moment_of, who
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
        if winner and _unordered_paths(log.by_id[winner.checkpoint_id or ""]) and not _stored_after(log, winner):
            if last.lost.kind != "race":
                continue  # The run may have merged them the other way round.
            message = tr("At step {0}, calls changed {1} at the same time, and only one change was kept.").format(
                last.step, path
            )
        else:
            message = _tell_loss(path, last, winner)
        yield Finding(
            "lost-write",
            "error",
            message,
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


def _tell_loss(path: str, write: Write, winner: Write | None) -> str:
    if write.change == "deleted":
        did = tr("At step {0}, {1} deleted {2}")
    else:
        did = tr("At step {0}, {1} edited {2}") if write.tool == "edit_file" else tr("At step {0}, {1} wrote {2}")
    did = did.format(write.step, who(write), path)
    if winner is None:
        return tr("{0}, but the deletion never reached the agent that called it.").format(did)
    if winner.subagent != write.subagent:
        other = who(winner)
    else:
        other = tr("another subagent") if winner.subagent else tr("another call")
    if write.lost and write.lost.kind == "stale_copy":
        return tr("{0}, but {1}, running at the same time, put back its old copy.").format(did, other)
    if winner.change == "deleted":
        return tr("{0}, but {1}, running at the same time, deleted it.").format(did, other)
    if write.change == "deleted":
        return tr("{0}, but {1}, running at the same time, wrote {2}.").format(did, other, winner.path)
    return tr("{0}, but {1}, running at the same time, replaced it.").format(did, other)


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
                message = tr("A branch made after step {0} may show another branch's {1}.").format(
                    parent.step, listed(written)
                )
                yield _ambiguity(tree, child, message, written)
        following = next((child for child in children if continues(child) and not child.stores_files), None)
        if following and (paths := _unordered_paths(parent)):
            message = tr("At step {0}, {1} got different contents at once, in an unknown order.").format(
                following.step, listed(paths)
            )
            yield _ambiguity(tree, following, message, paths)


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
        message = tr("At step {0}, several nodes wrote to the field {1} at once, and their order wasn't saved.")
        evidence = (Link(tr("The step as it reads back"), None, Moment(thread_id, step.checkpoint_id)),)
        detail = f"{thread_id} field {name}"
        yield Finding(
            "ambiguous-history", "warning", message.format(step.step, name), thread_id, evidence=evidence, detail=detail
        )


def _has_no_order(task: Task) -> bool:
    return not task.path and not task.id.startswith((_PILED, "00000"))


def _unordered_paths(checkpoint: Checkpoint) -> list[str]:
    versions: dict[str, set[File | None]] = defaultdict(set)
    for task in checkpoint.tasks:
        if _has_no_order(task) and task.messages:
            for path, file in task.files.items():
                versions[path].add(file)
    return sorted(path for path, files in versions.items() if len(files) > 1)


def _ambiguity(tree: CheckpointTree, checkpoint: Checkpoint, message: str, paths: Sequence[str]) -> Finding:
    thread_id, main = tree.log.thread_id, tree.in_main_agent(checkpoint)
    subject = Entry(StateAddress(thread_id, paths[0], checkpoint.checkpoint_id))
    lead = Link(tr("The file as it reads back"), subject, Moment(thread_id, main.checkpoint_id if main else None))
    detail = f"{thread_id} {checkpoint.checkpoint_id}"
    return Finding("ambiguous-history", "warning", message, thread_id, path=paths[0], evidence=(lead,), detail=detail)
