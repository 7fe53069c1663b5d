"""The one definition of a thread's user and a namespace's user."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from inspector.analysis.owners.loaded_texts import LoadedTexts
from inspector.analysis.owners.namespaces import Visit, by_patterns, infer_namespace_owners, patterns_of, plain_owners
from inspector.analysis.writes.entries import Entries, StoreOrDisk
from inspector.analysis.writes.placing import Placer
from inspector.analysis.writes.records.claims import Claim
from inspector.analysis.writes.records.fingerprints import hash_text
from inspector.analysis.writes.records.tracing import authorship
from inspector.analysis.writes.thread_facts import ThreadFacts
from inspector.analysis.writes.thread_index import ThreadIndex
from inspector.analysis.writes.thread_summary import ThreadSummary
from inspector.model.address import DiskAddress, StoreAddress
from inspector.model.language import tr
from inspector.model.ownership import MemoryUse, Ownership, ThreadOwner, User
from inspector.model.progress import Progress, report
from inspector.model.routes import Route, normalise
from inspector.model.store import Namespace, NamespaceCount
from inspector.model.users import USER_KEYS
from inspector.model.writes import Write
from inspector.sources.opened import Sources
from inspector.system.garbage import collector_paused

_USER_ARGUMENTS = frozenset(map(hash_text, USER_KEYS))


def ownership(sources: Sources, given: Sequence[Route], *, with_uses: bool = True) -> Ownership:
    """Of every thread and namespace. It is long work, and kept until the checkpointer or the Store changes.

    Unless `with_uses`, it may leave out which thread used which place. The index alone then often tells the rest.
    """
    stamps = [source and source.stamp() for source in (sources.checkpoints, sources.store)]
    key = "ownership", with_uses
    return sources.cache.get(key, (*stamps, *given), lambda: _read_ownership(sources, given, with_uses))


def owners_of(sources: Sources, given: Sequence[Route], thread_ids: Iterable[str]) -> dict[str, ThreadOwner]:
    """What `ownership` says of these threads. The others are read only if the metadata leaves some open."""
    facts = sources.keep(ThreadIndex).facts_of(thread_ids)
    if sources.store is None or not any(map(_may_be_inferred, facts.values())):
        return named_in_metadata(facts)
    return {name: owner for name, owner in ownership(sources, given).threads.items() if name in facts}


def named_in_metadata(facts: Mapping[str, ThreadFacts]) -> dict[str, ThreadOwner]:
    """The part of the answer that no other evidence changes."""
    return {name: ThreadOwner(thread.users, "metadata") for name, thread in facts.items() if thread.users}


def infer_ownership(
    sources: Sources,
    given: Sequence[Route],
    facts: Mapping[str, ThreadFacts],
    writes: Iterable[Write],
    *,
    all_threads: bool = True,
) -> Ownership:
    """From the facts of threads, and their placed writes. Records and loaded memory take `all_threads` to judge."""
    # A write that is only routed went where its path fits, which decides nothing.
    landed = [it for it in writes if it.outcome == "ok" and it.evidence == "matched" and it.thread_id in facts]
    texts = LoadedTexts(Entries(sources), facts if all_threads else {}, dict(_file_addresses(landed)))
    written = [_visit(write, write.namespace) for write in landed if write.namespace]
    claims = authorship(sources).claims if all_threads else ()
    written += (_record_visit(it, it.namespace) for it in claims if it.namespace and it.thread_id in facts)
    loaded = [Visit(it.thread.thread_id, it.address.namespace, it.path) for it in texts.loads()]
    stored = (count.namespace for count in (sources.store.namespaces() if sources.store else ()))
    namespaces = dict.fromkeys((*stored, *(visit.namespace for visit in written)))
    if patterns := sources.connection.user_patterns:
        owners = by_patterns(namespaces, patterns, "pattern")
    else:
        owners = infer_namespace_owners(namespaces, given, facts, written + loaded)
    user_of = Ownership(namespaces=owners).user_of_namespace

    by_writes: dict[str, set[str]] = defaultdict(set)
    for visit in written:
        by_writes[visit.thread_id].update(filter(None, [user_of(visit.namespace)]))
    # One who owns no namespace now came from a guess that has since been corrected.
    present = {owner.user for owner in owners.values()}
    for name, thread in facts.items():
        if earlier := present.intersection(thread.earlier_users):
            by_writes[name].update(earlier)
    known = by_writes | {name: set(thread.users) for name, thread in facts.items() if thread.users}
    by_memory: dict[str, set[str]] = defaultdict(set)
    for thread_id, user in texts.telling_loads(user_of, known):
        by_memory[thread_id].add(user)
    inferred = {
        name: ThreadOwner(tuple(sorted(users)), "write" if by_writes[name] else "memory")
        for name in facts
        if (users := by_writes[name] | by_memory[name])
    }
    threads = inferred | named_in_metadata(facts)
    uses = (
        *(MemoryUse(it.thread_id, it.namespace, True) for it in written),
        *(MemoryUse(it.thread_id, it.namespace, False) for it in loaded),
        *(MemoryUse(it.thread_id or "", it.address, True) for it in landed if isinstance(it.address, DiskAddress)),
    )
    in_order = {name: threads[name] for name in facts if name in threads}
    return Ownership(in_order, owners, patterns or patterns_of(owners), frozenset(uses))


@collector_paused()
def users_in(found: Ownership, counts: Iterable[NamespaceCount]) -> list[User]:
    """By id."""
    threads: dict[str, list[str]] = defaultdict(list)
    held: dict[str, list[NamespaceCount]] = defaultdict(list)
    named = set()
    for thread_id, thread in found.threads.items():
        if user := thread.user:
            threads[user].append(thread_id)
            named.update([user] if thread.basis == "metadata" else [])
    for count in counts:
        if owner := found.namespaces.get(count.namespace):
            held[owner.user].append(count)
            named.update([owner.user] if owner.basis in ("pattern", "route") else [])
    return [
        User(
            user,
            tuple(threads[user]),
            tuple(count.namespace for count in held[user]),
            sum(count.items for count in held[user]),
            inferred=user not in named,
        )
        for user in sorted({*threads, *held})
    ]


def _read_ownership(sources: Sources, given: Sequence[Route], with_uses: bool) -> Ownership:
    index = sources.keep(ThreadIndex)
    read: dict[str, ThreadSummary] = {}

    def keep(summary: ThreadSummary) -> None:
        if summary.unplaced and sources.store:
            read[summary.thread_id] = summary.for_placing()

    threads, facts = (index.threads(), index.facts(keep)) if sources.checkpoints else ((), {})
    if not with_uses and (found := _without_writes(sources, given, facts)):
        return found
    writers = [it for it in threads if it.thread_id in facts and facts[it.thread_id].writes_elsewhere]
    unread = [it for it in writers if it.thread_id not in read]
    for summary in index.read_all(unread) if unread and sources.store else ():
        keep(summary)
    summaries = [read[it.thread_id] for it in writers if it.thread_id in read]
    report(Progress(tr("Working out the users")))
    placer = Placer(sources, summaries, given, all_threads=True)
    return infer_ownership(sources, given, facts, (write for it in summaries for write in placer.writes(it).writes))


def _without_writes(sources: Sources, given: Sequence[Route], facts: Mapping[str, ThreadFacts]) -> Ownership | None:
    """The owners of the threads and namespaces, if no write or loaded text could change any."""
    if any(map(_may_be_inferred, facts.values())):
        return None
    claims = authorship(sources).claims if any(it.activity.actors for it in facts.values()) else ()
    stored = (count.namespace for count in (sources.store.namespaces() if sources.store else ()))
    namespaces = dict.fromkeys((*stored, *(it.namespace for it in claims if it.namespace and it.thread_id in facts)))
    patterns = sources.connection.user_patterns
    owners = by_patterns(namespaces, patterns, "pattern") if patterns else plain_owners(namespaces, given, facts)
    return None if owners is None else Ownership(named_in_metadata(facts), owners, patterns or patterns_of(owners))


def _may_be_inferred(thread: ThreadFacts) -> bool:
    return not thread.users and bool(
        thread.files or thread.writes_elsewhere or thread.earlier_users or thread.activity.actors
    )


def _file_addresses(writes: Iterable[Write]) -> Iterator[tuple[tuple[str, str], StoreOrDisk]]:
    for write in writes:
        if write.path and isinstance(write.address, StoreAddress | DiskAddress):
            yield (write.thread_id or "", normalise(write.path)), write.address


def _visit(write: Write, namespace: Namespace) -> Visit:
    return Visit(write.thread_id or "", namespace, write.route.prefix if write.route else "")


def _record_visit(claim: Claim, namespace: Namespace) -> Visit:
    given = {text.whole for name, text in claim.author.actor.arguments if name not in _USER_ARGUMENTS}
    return Visit(claim.thread_id, namespace, claim.name, frozenset(it for it in namespace if hash_text(it) in given))
