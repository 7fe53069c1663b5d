"""Compacting threads: finding what would go, and then dropping it, a few threads at a time."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial

from inspector.analysis.owners.inference import owners_of
from inspector.cleanup.deleting import BYTES_PER_BATCH
from inspector.cleanup.locking import long_lock
from inspector.cleanup.recording import Recording
from inspector.formats.times import time_of_id
from inspector.model.cleanup import ChosenThreads, IdleThreads, LongLock
from inspector.model.compaction import Compaction, CompactionRequest, SkippedThread
from inspector.model.errors import BadInputError, CancelledError, InspectorError, SourceError
from inspector.model.language import tr
from inspector.model.ownership import ThreadOwner
from inspector.model.progress import Progress, report, track
from inspector.model.routes import Route
from inspector.model.thread_list import no_such_thread
from inspector.sources.opened import Sources
from inspector.sources.writable.compacting import CompactableCheckpoints, Compactor, Rewrite, UnsafeThreadError
from inspector.sources.writable.opening import open_writer, writable_checkpoints, write_refusal
from inspector.sources.writable.protocols import Batch, CandidateRow, LeftAlone, Save

GRACE_SECONDS = 2.0
"""How long an agent that was reading a thread's history when it got its snapshots has to finish."""
MOST_BYTES = 1_000_000_000
THREADS_PER_WAIT = 200
_BYTES_PER_WAIT = 32_000_000
_KEYS_PER_READ = 100


@dataclass
class ThreadsToCompact:
    """What a request found, and what has become of it."""

    target: CompactableCheckpoints
    request: CompactionRequest
    refusal: str | None
    found: list[CandidateRow] = field(default_factory=list)
    owners: dict[str, ThreadOwner] = field(default_factory=dict)
    preview: Compaction = field(default_factory=Compaction)
    outcome: Compaction = field(default_factory=Compaction)
    stopped: bool = False

    @property
    def long_lock(self) -> LongLock | None:
        # It reads the thread within the transaction, so it is no quicker than putting one back.
        return long_lock(self.target, "restore", max((found.size for found in self.found), default=0))


def compactable(sources: Sources) -> CompactableCheckpoints:
    """Raises the reason if these threads can't be compacted."""
    checkpoints = sources.need_checkpoints()
    target = writable_checkpoints(sources) if checkpoints.writable else None
    if not isinstance(target, CompactableCheckpoints):
        said = tr("Only threads in a SQLite file or in PostgreSQL can be compacted, and {0} is neither.")
        raise SourceError(said.format(checkpoints.label))
    if reason := target.why_not("compact"):
        raise SourceError(reason)
    return target


def plan_compaction(sources: Sources, request: CompactionRequest, routes: Sequence[Route]) -> ThreadsToCompact:
    """This only reads."""
    if request.keep < 1:
        raise BadInputError(tr("A thread needs its newest checkpoint; keep at least 1."))
    plan = ThreadsToCompact(compactable(sources), request, write_refusal(sources))
    chosen = list(_chosen(sources, plan.target, request))
    plan.preview.skipped += (SkippedThread(it.key[0], "too large") for it in chosen if it.size > MOST_BYTES)
    chosen = [found for found in chosen if found.size <= MOST_BYTES]
    # The steps that go may be the only evidence of whose a thread is.
    plan.owners = owners_of(sources, routes, [found.key[0] for found in chosen]) if chosen else {}
    for found in track(chosen, tr("Finding what can be dropped")):
        sources.cancellation.check()
        try:
            if thread := plan.target.try_compacting(found.key, request.keep, plan.owners.get(found.key[0])):
                plan.found.append(found)
                plan.preview.threads.append(thread)
        except UnsafeThreadError as unsafe:
            plan.preview.skipped.append(SkippedThread(found.key[0], unsafe.reason))
    return plan


def _chosen(sources: Sources, target: CompactableCheckpoints, request: CompactionRequest) -> Iterator[CandidateRow]:
    cutoff = None if request.idle is None else datetime.now(UTC) - request.idle
    ids = list(dict.fromkeys(request.thread_ids))
    if not ids:
        threads = sources.need_checkpoints().threads("oldest").rows
        ids = [it.thread_id for it in threads if cutoff is None or (it.updated_at and it.updated_at < cutoff)]
    for start in track(range(0, len(ids), _KEYS_PER_READ), tr("Measuring threads")):
        some = ids[start : start + _KEYS_PER_READ]
        found = {it.key[0]: it for it in target.find_threads([(name,) for name in some if "\0" not in name] or [("",)])}
        if request.thread_ids and (missing := [name for name in some if name not in found]):
            raise no_such_thread(missing[0])
        for thread in (found[name] for name in some if name in found):
            # A subagent can be at work long after the main agent's last checkpoint.
            active_at = time_of_id(thread.updated_at or "")
            if cutoff is None or (active_at and active_at < cutoff):
                yield thread


def compact(sources: Sources, plan: ThreadsToCompact, spared: frozenset[str] = frozenset()) -> Compaction:
    """If it fails or is interrupted, `plan.outcome` says how far it came."""
    chosen = [found for found in plan.found if found.key[0] not in spared]
    outcome = plan.outcome = Compaction(skipped=list(plan.preview.skipped))
    if not chosen:
        return outcome
    idle, names = plan.request.idle, tuple(found.key[0] for found in chosen)
    selection = ChosenThreads(names) if idle is None or plan.request.thread_ids else IdleThreads(idle)
    wipe = False if any(found.size >= BYTES_PER_BATCH for found in chosen) else None
    with (
        open_writer(sources, plan.target, "thread", wipe=wipe) as writer,
        Recording(plan.target, writer.tables, "compact", "thread", selection) as recording,
    ):
        assert isinstance(writer, Compactor)
        try:
            for rewrites in _prepared(plan, writer, chosen):
                recording.commit(partial(_rewrite, sources, plan, writer, rewrites))
        except CancelledError:
            raise
        except InspectorError as error:
            undoing = tr("Change {0} undoes whatever went.").format(recording.undo_id) if recording.undo_id else ""
            raise type(error)(f"{error} {undoing}".strip()) from error
        finally:
            outcome.undo_id = recording.undo_id
    return outcome


def _prepared(plan: ThreadsToCompact, writer: Compactor, chosen: Sequence[CandidateRow]) -> Iterator[list[Rewrite]]:
    """In groups that share one wait, and that fit in memory together."""
    group: list[Rewrite] = []
    for done, found in enumerate(chosen):
        held = sum(it.summary.bytes_before for it in group)
        if group and (len(group) == THREADS_PER_WAIT or held + found.size > _BYTES_PER_WAIT):
            yield group
            group = []
        report(Progress(tr("Compacting"), done, len(chosen)))
        if plan.stopped:
            return
        try:
            now = plan.target.find_threads([found.key])
            if not now or now[0].mark != found.mark:
                raise UnsafeThreadError("changed" if now else "gone")
            if rewrite := writer.prepare(found.key, plan.request.keep, plan.owners.get(found.key[0])):
                group.append(rewrite)
        except UnsafeThreadError as unsafe:
            plan.outcome.skipped.append(SkippedThread(found.key[0], unsafe.reason))
    if group:
        yield group


def _rewrite(
    sources: Sources, plan: ThreadsToCompact, writer: Compactor, rewrites: Sequence[Rewrite], save: Save
) -> LeftAlone:
    """Everything is in the undo file before the first step, so a crash between any two loses nothing."""
    before, after = (
        [[row for rows in table for row in rows] for table in zip(*sides, strict=True)]
        for sides in ([it.change.before for it in rewrites], [it.change.after for it in rewrites])
    )
    save(Batch([it.key for it in rewrites], before, after))
    left: LeftAlone = {}
    staged = set()

    def skip(rewrite: Rewrite, unsafe: UnsafeThreadError) -> None:
        if rewrite.key in staged:
            writer.take_back(rewrite.change)
        left[rewrite.key] = "changed"
        plan.outcome.skipped.append(SkippedThread(rewrite.key[0], unsafe.reason))

    for rewrite in track(rewrites):
        try:
            if writer.stage(rewrite):
                staged.add(rewrite.key)
        except UnsafeThreadError as unsafe:
            skip(rewrite, unsafe)
    if staged:
        _wait_for_readers(sources)
    for rewrite in track([it for it in rewrites if it.key not in left]):
        try:
            writer.finish(rewrite)
            plan.outcome.threads.append(rewrite.summary)
        except UnsafeThreadError as unsafe:
            skip(rewrite, unsafe)
    return left


def _wait_for_readers(sources: Sources) -> None:
    deadline = time.monotonic() + GRACE_SECONDS
    while time.monotonic() < deadline:
        sources.cancellation.check()
        report()
        time.sleep(0.02)
