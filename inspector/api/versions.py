"""The history of a thread file, Store item or workspace file: its versions, their blame, and its readers."""

import time
from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace

from inspector.analysis.blame import changes, revisions_of, thread_file_revisions, with_blame
from inspector.analysis.blame_readers import MEMORY_CHANNEL, memory_loads, readers_of
from inspector.analysis.writes.entries import Elsewhere, Entries
from inspector.analysis.writes.library import Library
from inspector.analysis.writes.pacing import paced
from inspector.analysis.writes.record import Act, Record
from inspector.api.writes import in_order, placer_for, thread_writes
from inspector.model.address import Address, StateAddress, StoreAddress
from inspector.model.blame import History, Revision
from inspector.model.writes import ABSENT, UNKNOWN, Version, Write
from inspector.sources.opened import Sources

_FIRST_ANSWER_SECONDS = 0.15
_MOST_BYTES = 10_000_000
_MOST_ROWS = 1_000

_Steps = Generator[None, None, History]


def entry_history(sources: Sources, address: Address) -> History:
    *_, history = filter(None, trace_entry(sources, address))
    return history


def trace_entry(sources: Sources, address: Address) -> Iterator[History | None]:
    """Ever fuller answers, of which the last is `finished`. None only gives other requests their turn."""
    if isinstance(address, StateAddress):
        yield (yield from _thread_file(sources, address))
        return
    yield (yield from _answer(sources, address, [], [], None if sources.checkpoints else 0))
    if sources.checkpoints is None:
        return
    library, entry = sources.keep(Library), Entries(sources).at(address)
    labels = address.namespace if isinstance(address, StoreAddress) else ()
    threads = library.likeliest_first(
        library.mentioning(address.path.lstrip("/")), entry.modified_at if entry else None, labels
    )
    records: list[Record] = []
    reads: list[Act] = []
    pause = _FIRST_ANSWER_SECONDS
    due = time.monotonic() + pause
    for _ in paced(_collect(sources, record, address, records, reads) for record in library.records(threads)):
        if time.monotonic() > due and len(records) < len(threads):
            yield (yield from _answer(sources, address, records, reads, len(threads)))
            pause *= 2
            due = time.monotonic() + pause
        yield None
    yield (yield from _answer(sources, address, records, reads, len(records)))


def _thread_file(sources: Sources, address: StateAddress) -> _Steps:
    found = thread_writes(sources, address.thread_id, quick=True)
    log = sources.need_checkpoints().log(address.thread_id)
    at = address.checkpoint_id or log.head
    branch = next((it for it in found.branches if any(c.checkpoint_id == at for c in log.ancestry(it.tip))), None)
    writes = [it for it in found.writes if changes(it, address) and (branch is None or it.id in branch.write_ids)]
    return (yield from _finish(sources, History(address, ()), thread_file_revisions(writes)))


def _collect(sources: Sources, record: Record, address: Elsewhere, records: list[Record], reads: list[Act]) -> bool:
    """Keep what bears on the entry. One write to each folder of the thread's own files is enough to show routes."""
    name = "/" + address.path.lstrip("/")
    loads: Sequence[Act] = ()
    if sources.keep(Library).may_mention(record.thread_id, MEMORY_CHANNEL):
        loads = list(memory_loads(record, sources.need_checkpoints().state(record.thread_id)))
    reads += (act for act in (*loads, *record.reads) if act.path.endswith(name))
    witnesses = {act.path.rpartition("/")[0]: act for act in record.acts if act.write.route}
    records.append(replace(record, acts=(*witnesses.values(), *record.unplaced), reads=(), branches=()))
    return True


def _answer(
    sources: Sources, address: Elsewhere, records: Sequence[Record], reads: Sequence[Act], total: int | None
) -> _Steps:
    finished = total == len(records)
    placer = placer_for(sources, records, thorough=finished)
    yield from paced(placer.work())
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
        readers=tuple(readers_of(address, reads, placer, revisions)[:_MOST_ROWS]),
        possible=tuple(write for write in writes if _may_have_changed(write, address))[-_MOST_ROWS // 10 :],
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
    yield from paced(map(blamed.append, with_blame(revisions)))
    kept = size = 0
    while kept < min(len(blamed), _MOST_ROWS) and size < _MOST_BYTES:
        kept += 1
        size += len(blamed[-kept].version.data or b"")
    blamed = blamed[len(blamed) - kept :]
    writes = [*(it.write for it in blamed if it.write), *history.possible]
    names = list({*(it.thread_id for it in writes if it.thread_id), *(it.thread_id for it in history.readers)})
    openings = sources.checkpoints.openings(names) if sources.checkpoints else {}
    titles = tuple(sorted((name, opening.title) for name, opening in openings.items() if opening.title))
    return replace(history, revisions=tuple(blamed), titles=titles, earlier=len(revisions) - kept)
