"""The history of a thread file, Store item or workspace file, gathered from the threads that touched it."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from inspector.analysis.blame.readers import memory_loads, readers_of
from inspector.analysis.blame.records import record_revisions, with_field_blame
from inspector.analysis.blame.revisions import changes, revisions_of, thread_file_revisions, with_blame, with_own_change
from inspector.analysis.viewing.display import TEXT_BYTES
from inspector.analysis.writes.entries import Entries, StoreOrDisk
from inspector.analysis.writes.placing import Placer
from inspector.analysis.writes.records.stored import is_record
from inspector.analysis.writes.records.tracing import writes_to
from inspector.analysis.writes.thread_index import ThreadIndex
from inspector.analysis.writes.thread_summary import Operation, ThreadSummary
from inspector.analysis.writes.tracing import follow_thread, in_order
from inspector.model.address import StateAddress, StoreAddress
from inspector.model.blame import History, Revision
from inspector.model.progress import track
from inspector.model.routes import Route
from inspector.model.store import Item, Namespace
from inspector.model.writes import ABSENT, UNKNOWN, OwnChange, Version, Write
from inspector.sources.opened import Sources

_FIRST_ANSWER_SECONDS = 0.15
_MOST_BYTES = 10_000_000
_MOST_ROWS = 1_000
_MOST_BESIDE = 50
_THREADS_PER_READ = 200


def stored_history(
    sources: Sources, given: Sequence[Route], address: StoreOrDisk, change: OwnChange | None = None
) -> Iterator[History]:
    """Of a Store item or workspace file: ever fuller answers. `change` is one of ours that left it as it is."""
    if isinstance(address, StoreAddress) and sources.store:
        item = sources.store.get(address.namespace, address.key)
        if is_record(item) if item else not address.key.startswith("/"):
            return _record_history(sources, address, item, change)
    return _file_history(sources, given, address, change)


def _record_history(
    sources: Sources, address: StoreAddress, item: Item | None, change: OwnChange | None
) -> Iterator[History]:
    def history(writes: Sequence[Write], *, finished: bool) -> History:
        # SQLite dates a change to the second, so one of ours can pass for that of a call just before it.
        claimed = [
            replace(it, after=UNKNOWN)
            if change and it.at and it.at < change.at and it.after.certainty == "known"
            else it
            for it in writes
            if it.address
        ]
        revisions = with_own_change(record_revisions(claimed, item), change)
        rivals = tuple(_light(it) for it in writes if not it.address and not change)[-_MOST_BESIDE:]
        found = History(address, (), possible=rivals, finished=finished, is_record=True)
        return _with_revisions(sources, found, revisions)

    if sources.checkpoints:
        yield history((), finished=False)
    yield history(writes_to(sources, [address]) if sources.checkpoints else (), finished=True)


def _file_history(
    sources: Sources, given: Sequence[Route], address: StoreOrDisk, change: OwnChange | None
) -> Iterator[History]:
    found = _ThreadsRead(sources, given, address, change)
    yield found.history(None if sources.checkpoints else 0)
    if sources.checkpoints is None:
        return
    index, entry = sources.keep(ThreadIndex), Entries(sources).at(address)
    # An entry's own times lead to the threads that made it and last changed it, long before a search would.
    times = dict.fromkeys(filter(None, (entry.modified_at, entry.created_at) if entry else ()))
    for summary in track(index.active_at(times)):
        found.add(summary)
    labels = address.namespace if isinstance(address, StoreAddress) else ()
    if found.summaries:
        yield found.history(None, within=labels)
    threads = [it for it in index.mentioning(address.path.lstrip("/")) if it.thread_id not in found.summaries]
    threads = index.likeliest_first(threads, entry.modified_at if entry else None, labels)
    total = len(found.summaries) + len(threads)
    pause = _FIRST_ANSWER_SECONDS
    due = time.monotonic() + pause
    for summary in index.read_all(threads):
        found.add(summary)
        if time.monotonic() > due and len(found.summaries) < total:
            yield found.history(total)
            pause *= 2
            due = time.monotonic() + pause
    yield found.history(len(found.summaries))


def thread_file_history(sources: Sources, given: Sequence[Route], address: StateAddress) -> Iterator[History]:
    """Of a thread file: its own versions first, and then with its namesakes in other threads."""
    index = sources.keep(ThreadIndex)
    summary = index.summary(address.thread_id)
    # Searching the Store can take long, and only calls without write rows need it to be placed in state.
    if any(op.write.outcome == "ok" and not op.outside_state for op in summary.unplaced):
        found = next(follow_thread(sources, given, address.thread_id))
    else:
        found = summary.as_recorded()
    log = sources.need_checkpoints().log(address.thread_id)
    at = address.checkpoint_id or log.head
    branch = next((it for it in found.branches if any(c.checkpoint_id == at for c in log.ancestry(it.tip))), None)
    writes = [it for it in found.writes if changes(it, address)]
    others = tuple(_light(it) for it in writes if branch and it.id not in branch.write_ids)[-_MOST_BESIDE:]
    revisions = thread_file_revisions(it for it in writes if branch is None or it.id in branch.write_ids)
    history = _with_revisions(sources, History(address, (), other_branches=others, finished=False), revisions)
    yield history
    namesakes = tuple(map(_light, islice(_namesakes(index, address), _MOST_BESIDE)))
    yield _titled(sources, replace(history, namesakes=namesakes, finished=True))


def _namesakes(index: ThreadIndex, address: StateAddress) -> Iterator[Write]:
    for part in track(index.scan(address.path.lstrip("/"))):
        for summary in track(index.summaries(it for it in part if it.thread_id != address.thread_id)):
            theirs = StateAddress(summary.thread_id, address.path)
            yield from islice((op.write for op in reversed(summary.operations) if changes(op.write, theirs)), 1)


class _ThreadsRead:
    """What the threads read so far have that bears on a Store item or workspace file."""

    def __init__(
        self, sources: Sources, given: Sequence[Route], address: StoreOrDisk, change: OwnChange | None
    ) -> None:
        self._change = change
        self.summaries: dict[str, ThreadSummary] = {}
        self._reads: list[Operation] = []
        self._waiting: list[ThreadSummary] = []  # for their loaded memory, which is read for many at once
        self._sources = sources
        self._given = given
        self._address = address

    def add(self, summary: ThreadSummary) -> None:
        self.summaries.setdefault(summary.thread_id, summary.for_placing())
        self._waiting.append(replace(summary, operations=(), branches=()))
        if len(self._waiting) == _THREADS_PER_READ:
            self._add_reads()

    def _add_reads(self) -> None:
        name, waiting = "/" + self._address.path.lstrip("/"), self._waiting
        memories = self._sources.keep(ThreadIndex).memories(waiting) if waiting else {}
        for summary in waiting:
            reads = *memory_loads(summary, memories.get(summary.thread_id, {})), *summary.reads
            self._reads += (op for op in reads if op.path.endswith(name))
        waiting.clear()

    def history(self, total: int | None, within: Namespace | None = None) -> History:
        """`total` is how many threads there are to read, once that is known."""
        self._add_reads()
        address, summaries = self._address, list(self.summaries.values())
        finished = total == len(summaries)
        placer = Placer(self._sources, summaries, self._given, all_threads=finished, within=within)
        writes = in_order(placer.writes(replace(it, operations=tuple(it.unplaced))) for it in summaries)
        entry = placer.entries.at(address)
        now = ABSENT if entry is None else UNKNOWN if entry.data is None else Version(entry.data)
        revisions = revisions_of(
            (write for write in writes if changes(write, address)),
            now if placer.entries.can_see(address) else UNKNOWN,
            entry.modified_at if entry else None,
        )
        history = History(
            address,
            (),
            readers=tuple(readers_of(address, self._reads, placer, revisions)[:_MOST_ROWS]),
            possible=tuple(_light(write) for write in writes if _may_have_changed(write, address))[-_MOST_BESIDE:],
            threads_read=len(summaries),
            threads_total=total or 0,
            finished=finished,
        )
        return _with_revisions(self._sources, history, with_own_change(revisions, self._change))


def _may_have_changed(write: Write, address: StoreOrDisk) -> bool:
    if write.outcome != "ok" or write.address:
        return False
    return address in write.candidates or (write.backend == address.place and write.key == address.path)


def _with_revisions(sources: Sources, history: History, revisions: Sequence[Revision]) -> History:
    blamed = [
        _light_revision(revision)
        for revision in track((with_field_blame if history.is_record else with_blame)(revisions))
    ]
    kept = size = 0
    while kept < min(len(blamed), _MOST_ROWS) and size < _MOST_BYTES:
        kept += 1
        size += len(blamed[-kept].version.data or b"")
    earlier = len(blamed) - kept
    # Lines only ever gain newer owners, so the first version that is known names all the earlier ones.
    oldest = next((it.owners for it in blamed[earlier:] if it.owners and not (it.write and it.write.lost)), ())
    owners = {number: _bare(blamed[number]) for _, number in oldest if 0 <= number < earlier}
    history = replace(history, revisions=tuple(blamed[earlier:]), earlier=earlier, earlier_owners=owners)
    return _titled(sources, history)


def _bare(revision: Revision) -> Revision:
    write = revision.write and replace(revision.write, before=UNKNOWN, after=UNKNOWN, arguments={})
    return replace(revision, version=UNKNOWN, write=write, owners=())


def _light(write: Write) -> Write:
    """Without contents that are too large to compare, and would stall the window as they arrived."""
    if max(len(write.before.data or b""), len(write.after.data or b"")) <= TEXT_BYTES:
        return write
    return replace(write, before=UNKNOWN, after=UNKNOWN, arguments={})


def _light_revision(revision: Revision) -> Revision:
    write = revision.write and _light(revision.write)
    if len(revision.version.data or b"") > TEXT_BYTES:
        return replace(revision, version=UNKNOWN, write=write, owners=(), too_large=True)
    return revision if write is revision.write else replace(revision, write=write)


def _titled(sources: Sources, history: History) -> History:
    revisions = *history.revisions, *history.earlier_owners.values()
    writes = [*(it.write for it in revisions if it.write), *history.possible, *history.namesakes]
    names = list({*(it.thread_id for it in writes if it.thread_id), *(it.thread_id for it in history.readers)})
    starts = sources.checkpoints.thread_starts(names) if sources.checkpoints else {}
    titles = tuple(sorted((name, start.title) for name, start in starts.items() if start.title))
    return replace(history, titles=titles)
