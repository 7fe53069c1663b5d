"""The authors of a connection's records, kept for as long as its databases stay the same."""

from collections.abc import Iterable, Iterator, Sequence, Set

from inspector.analysis.writes.records.as_writes import record_writes
from inspector.analysis.writes.records.claims import Authorship, Claim
from inspector.analysis.writes.records.matching import match_records
from inspector.analysis.writes.thread_index import ThreadIndex
from inspector.model.address import StoreAddress
from inspector.model.progress import track
from inspector.model.replay import ThreadWrites
from inspector.model.store import Item, ItemQuery
from inspector.model.writes import Authored, Write
from inspector.sources.opened import Sources

_MOST_VERSIONS = 50


def authorship(sources: Sources) -> Authorship:
    """Judged from every thread and the whole Store, so it is long work."""
    checkpoints, store = sources.checkpoints, sources.store
    if checkpoints is None or store is None:
        return Authorship()

    def items() -> Iterator[Item]:
        yield from store.items(ItemQuery())

    def match() -> Authorship:
        return match_records((facts.activity for facts in sources.keep(ThreadIndex).facts().values()), items())

    return sources.cache.get("authorship", (checkpoints.stamp(), store.stamp()), match)


def all_record_writes(sources: Sources) -> dict[str, ThreadWrites]:
    """By thread."""
    found = authorship(sources)
    return _writes_of(sources, found, {*found.claims, *found.doubts})


def record_writes_in(sources: Sources, thread_id: str) -> ThreadWrites | None:
    """Other threads' writes to the same records are read too, since they tell what was there before."""
    found = authorship(sources)
    own = found.by_thread.get(thread_id, ())
    same = (found.by_address[address] for address in {claim.address for claim in own} if address)
    others = (claim for claims in same if len(claims) <= _MOST_VERSIONS for claim in claims)
    return _writes_of(sources, found, {*own, *others}).get(thread_id)


def writes_to(sources: Sources, addresses: Iterable[StoreAddress]) -> list[Write]:
    """Oldest first: those claimed for these records, and those in doubt, which have one as their `candidates`."""
    found = authorship(sources)
    claims = {claim for address in addresses for claim in found.by_address.get(address, ())}
    writes = [write for thread in _writes_of(sources, found, claims).values() for write in thread.writes]
    return sorted(writes, key=lambda write: write.at.timestamp() if write.at else 0)


def last_authors(sources: Sources, addresses: Sequence[StoreAddress]) -> dict[StoreAddress, Authored]:
    found = {address: Authored() for address in addresses}
    for write in writes_to(sources, addresses) if addresses else ():
        if isinstance(write.address, StoreAddress) and write.after.certainty == "known" and write.after.data:
            found[write.address] = Authored(write)
        for address in (it for it in write.candidates if isinstance(it, StoreAddress)):
            found[address] = Authored(rivals=(*found[address].rivals, write))
    return found


def writes_of(sources: Sources, found: Authorship, claims: Iterable[Claim]) -> list[ThreadWrites]:
    """These claims as writes, thread by thread."""
    return list(_writes_of(sources, found, set(claims)).values())


def _writes_of(sources: Sources, found: Authorship, wanted: Set[Claim]) -> dict[str, ThreadWrites]:
    claims = [claim for claim in (*found.claims, *found.doubts) if claim in wanted]
    names = list(dict.fromkeys(claim.thread_id for claim in claims))
    logs = sources.need_checkpoints().logs(names) if names else ()
    return {it.thread_id: it for it in record_writes(track(logs), claims, found)}
