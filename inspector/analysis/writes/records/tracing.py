"""The authors of a connection's records, kept for as long as its databases stay the same."""

from collections.abc import Iterable, Iterator, Sequence

from inspector.analysis.writes.records.activity import ThreadActivity, read_activity
from inspector.analysis.writes.records.as_writes import record_writes
from inspector.analysis.writes.records.claims import Authorship, Claim
from inspector.analysis.writes.records.matching import match_records
from inspector.analysis.writes.thread_index import CHECKPOINTS_PER_READ, ThreadIndex
from inspector.model.address import StoreAddress
from inspector.model.language import tr
from inspector.model.progress import track
from inspector.model.replay import ThreadWrites
from inspector.model.store import Item, ItemQuery
from inspector.model.thread_list import Thread, in_batches
from inspector.model.writes import UNKNOWN, Authored, Write
from inspector.sources.opened import Sources


def authorship(sources: Sources) -> Authorship:
    """Judged from every thread and the whole Store, so it is long work."""
    checkpoints, store = sources.checkpoints, sources.store
    if checkpoints is None or store is None:
        return Authorship()

    def items() -> Iterator[Item]:
        yield from store.items(ItemQuery())

    def match() -> Authorship:
        return match_records(activities(sources, sources.keep(ThreadIndex).threads()), items())

    return sources.cache.get("authorship", (checkpoints.stamp(), store.stamp()), match)


def activities(sources: Sources, threads: Sequence[Thread]) -> Iterable[ThreadActivity]:
    checkpoints = sources.need_checkpoints()
    batches = ([it.thread_id for it in batch] for batch in in_batches(threads, CHECKPOINTS_PER_READ))
    logs = (log for batch in batches for log in checkpoints.logs(batch))
    return map(read_activity, track(logs, tr("Reading threads"), len(threads)))


def writes_of(sources: Sources, found: Authorship, claims: Iterable[Claim]) -> Iterator[ThreadWrites]:
    """The claims as writes, thread by thread."""
    by_thread = Authorship(tuple(claims)).by_thread
    names = list(by_thread)
    for start in range(0, len(names), CHECKPOINTS_PER_READ):
        for log in track(sources.need_checkpoints().logs(names[start : start + CHECKPOINTS_PER_READ])):
            yield record_writes(log, by_thread[log.thread_id], found)


def last_authors(sources: Sources, addresses: Sequence[StoreAddress]) -> dict[StoreAddress, Authored]:
    found = {address: Authored() for address in addresses}
    for write in writes_to(sources, addresses) if addresses else ():
        if isinstance(write.address, StoreAddress) and write.after != UNKNOWN and write.after.data is not None:
            found[write.address] = Authored(write)
        for address in (it for it in write.candidates if isinstance(it, StoreAddress)):
            found[address] = Authored(rivals=(*found[address].rivals, write))
    return found


def writes_to(sources: Sources, addresses: Iterable[StoreAddress]) -> list[Write]:
    """Those claimed for these records, and those in doubt, which have the record among their `candidates`."""
    found, wanted = authorship(sources), set(addresses)
    claims = [claim for address in wanted for claim in found.by_address.get(address, ())]
    return [write for thread in writes_of(sources, found, claims) for write in thread.writes]
