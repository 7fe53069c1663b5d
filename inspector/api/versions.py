"""The history of a thread file, Store item or workspace file: its versions, their blame, and its readers."""

import time
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, field, replace

from inspector.analysis.blame.readers import memory_loads, readers_of
from inspector.analysis.blame.revisions import changes, revisions_of, thread_file_revisions, with_blame
from inspector.analysis.pacing import paced
from inspector.analysis.secrets.masking import mask_text
from inspector.analysis.viewing.display import TEXT_BYTES
from inspector.analysis.writes.entries import Elsewhere, Entries
from inspector.analysis.writes.record_cache import RecordCache
from inspector.analysis.writes.thread_record import Act, ThreadRecord
from inspector.api.writes import in_order, place, thread_writes
from inspector.model.address import Address, StateAddress, StoreAddress
from inspector.model.blame import History, Revision
from inspector.model.store import Namespace
from inspector.model.thread_list import Thread
from inspector.model.writes import ABSENT, UNKNOWN, Version, Write
from inspector.sources.opened import Sources

_FIRST_ANSWER_SECONDS = 0.15
_MOST_BYTES = 10_000_000
_MOST_ROWS = 1_000
_MOST_BESIDE = 50

_Steps = Generator[None, None, History]


def trace_entry(sources: Sources, address: Address) -> Iterator[History | None]:
    """Ever fuller answers, of which the last is `finished`. None only gives other requests their turn."""
    if isinstance(address, StateAddress):
        yield from _thread_file(sources, address)
        return
    yield (yield from _answer(sources, address, _Found(), None if sources.checkpoints else 0))
    if sources.checkpoints is None:
        return
    library, entry, found = sources.keep(RecordCache), Entries(sources).at(address), _Found()
    # An entry's own times lead to the threads that made it and last changed it, long before a search would.
    times = dict.fromkeys(filter(None, (entry.modified_at, entry.created_at) if entry else ()))
    yield from paced(found.add(record, address, library) for record in library.active_at(times))
    labels = address.namespace if isinstance(address, StoreAddress) else ()
    if found.records:
        yield (yield from _answer(sources, address, found, None, within=labels))
    threads: list[Thread] = []
    for part in library.scan(address.path.lstrip("/")):
        threads += (thread for thread in part if thread.thread_id not in found.records)
        yield None
    threads = library.likeliest_first(threads, entry.modified_at if entry else None, labels)
    total = len(found.records) + len(threads)
    pause = _FIRST_ANSWER_SECONDS
    due = time.monotonic() + pause
    for _ in paced(found.add(record, address, library) for record in library.records(threads)):
        if time.monotonic() > due and len(found.records) < total:
            yield (yield from _answer(sources, address, found, total))
            pause *= 2
            due = time.monotonic() + pause
        yield None
    yield (yield from _answer(sources, address, found, len(found.records)))


def masked_text(sources: Sources, text: str, path: str) -> str:
    """A version as Blame shows it. Looking for secrets in a large one would stall the window."""
    return mask_text(text, path)


def _thread_file(sources: Sources, address: StateAddress) -> Iterator[History | None]:
    record = sources.keep(RecordCache).record(address.thread_id)
    # Searching the Store can take long, and only calls without write rows need it to be placed in state.
    if any(act.write.outcome == "ok" and not act.outside_state for act in record.unplaced):
        found = thread_writes(sources, address.thread_id, quick=True)
    else:
        found = record.as_recorded()
    log = sources.need_checkpoints().log(address.thread_id)
    at = address.checkpoint_id or log.head
    branch = next((it for it in found.branches if any(c.checkpoint_id == at for c in log.ancestry(it.tip))), None)
    writes = [it for it in found.writes if changes(it, address)]
    others = tuple(_light(it) for it in writes if branch and it.id not in branch.write_ids)[-_MOST_BESIDE:]
    revisions = thread_file_revisions(it for it in writes if branch is None or it.id in branch.write_ids)
    history = yield from _finish(sources, History(address, (), other_branches=others, finished=False), revisions)
    yield history
    namesakes: list[Write] = []
    for write in _namesakes(sources.keep(RecordCache), address):
        namesakes += filter(None, [write])
        if len(namesakes) == _MOST_BESIDE:
            break
        yield None
    yield _titled(sources, replace(history, namesakes=tuple(map(_light, namesakes)), finished=True))


def _namesakes(library: RecordCache, address: StateAddress) -> Iterator[Write | None]:
    for part in library.scan(address.path.lstrip("/")):
        yield None
        for record in library.records(it for it in part if it.thread_id != address.thread_id):
            theirs = StateAddress(record.thread_id, address.path)
            yield next((act.write for act in reversed(record.acts) if changes(act.write, theirs)), None)


@dataclass
class _Found:
    """What the threads read so far have that bears on an entry."""

    records: dict[str, ThreadRecord] = field(default_factory=dict)
    reads: list[Act] = field(default_factory=list)

    def add(self, record: ThreadRecord, address: Elsewhere, library: RecordCache) -> ThreadRecord:
        name = "/" + address.path.lstrip("/")
        reads = *memory_loads(record, library.memory(record)), *record.reads
        self.reads += (act for act in reads if act.path.endswith(name))
        return self.records.setdefault(record.thread_id, record.for_placing())


def _answer(
    sources: Sources, address: Elsewhere, found: _Found, total: int | None, within: Namespace | None = None
) -> _Steps:
    records = list(found.records.values())
    finished = total == len(records)
    placer = yield from place(sources, records, finished, within)
    writes = in_order([placer.writes(replace(record, acts=tuple(record.unplaced))) for record in records])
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
        readers=tuple(readers_of(address, found.reads, placer, revisions)[:_MOST_ROWS]),
        possible=tuple(_light(write) for write in writes if _may_have_changed(write, address))[-_MOST_BESIDE:],
        threads_read=len(records),
        threads_total=total or 0,
        finished=finished,
    )
    return (yield from _finish(sources, history, revisions))


def _may_have_changed(write: Write, address: Elsewhere) -> bool:
    if write.outcome != "ok" or write.address:
        return False
    return address in write.candidates or (write.backend == address.place and write.key == address.path)


def _finish(sources: Sources, history: History, revisions: Sequence[Revision]) -> _Steps:
    blamed: list[Revision] = []
    yield from paced(map(blamed.append, map(_light_revision, with_blame(revisions))))
    kept = size = 0
    while kept < min(len(blamed), _MOST_ROWS) and size < _MOST_BYTES:
        kept += 1
        size += len(blamed[-kept].version.data or b"")
    return _titled(sources, replace(history, revisions=tuple(blamed[len(blamed) - kept :]), earlier=len(blamed) - kept))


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
    writes = [*(it.write for it in history.revisions if it.write), *history.possible, *history.namesakes]
    names = list({*(it.thread_id for it in writes if it.thread_id), *(it.thread_id for it in history.readers)})
    openings = sources.checkpoints.openings(names) if sources.checkpoints else {}
    titles = tuple(sorted((name, opening.title) for name, opening in openings.items() if opening.title))
    return replace(history, titles=titles)
