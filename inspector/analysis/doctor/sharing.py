"""Leaks between users: namespaces that several write to, and listings that showed another's items."""

from collections import defaultdict
from collections.abc import Iterator

from inspector.analysis.doctor.evidence import MOST_LEADS, leads_to
from inspector.analysis.doctor.examined import AllThreads
from inspector.analysis.doctor.listings import Leak, sightings
from inspector.analysis.phrases import moment_of
from inspector.analysis.writes.records.claims import Claim
from inspector.analysis.writes.records.fingerprints import hash_text
from inspector.analysis.writes.records.tracing import writes_of
from inspector.model.findings import THREAD, Finding, Link
from inspector.model.language import tr
from inspector.model.store import Namespace, dotted
from inspector.model.subjects import Entry
from inspector.model.users import USER_KEYS
from inspector.model.writes import Write


def users_are_known(threads: AllThreads) -> bool:
    """Whether any thread or namespace has a user, or a given route has a place for one."""
    routed = any(name in USER_KEYS for route in threads.given for name in route.placeholders)
    return bool(threads.owners.threads or threads.owners.namespaces) or routed


def count_unowned(threads: AllThreads) -> int:
    """The threads that wrote to the Store for a user who isn't known, and so can't be seen to share it."""
    return len({write.thread_id for write, user, _ in _store_writes(threads) if user is None})


def shared_namespaces(threads: AllThreads) -> Iterator[Finding]:
    """Several users in one thread already share all that it knows."""
    writers: dict[Namespace, dict[str, Write | Claim]] = defaultdict(dict)
    thread_ids: dict[Namespace, set[str | None]] = defaultdict(set)
    inferred: set[Namespace] = set()
    for write, user, is_named in _store_writes(threads):
        if write.namespace and user:
            writers[write.namespace][user] = write
            thread_ids[write.namespace].add(write.thread_id)
            inferred.update([] if is_named else [write.namespace])
    for namespace, by_user in sorted(writers.items()):
        if len(by_user) > 1 and len(thread_ids[namespace]) > 1:
            yield _finding(threads, namespace, by_user, namespace in inferred)


def _store_writes(threads: AllThreads) -> Iterator[tuple[Write | Claim, str | None, bool]]:
    """Each with the user of its run or else of its thread, and whether the metadata names that user."""
    for summary, writes in threads.placed:
        owner = threads.owners.threads.get(summary.thread_id)
        for write, op in zip(writes, summary.operations, strict=True):
            if write.backend == "store" and write.outcome == "ok":
                user = op.user or (owner.user if owner else None)
                yield write, user, owner is not None and owner.basis == "metadata"
    for claim in threads.records.claims:
        owner = threads.owners.threads.get(claim.thread_id)
        if owner is None:
            yield claim, None, False
        else:
            of_run = (user for user in owner.candidates if hash_text(user) == claim.author.actor.user)
            yield claim, owner.user or next(of_run, None), owner.basis == "metadata"


def _finding(threads: AllThreads, namespace: Namespace, by_user: dict[str, Write | Claim], inferred: bool) -> Finding:
    def as_writes(found: Write | Claim) -> list[Write]:
        if isinstance(found, Write):
            return [found]
        return [write for thread in writes_of(threads.sources, threads.records, [found]) for write in thread.writes]

    leads = tuple(
        Link(
            tr("{0}, written for {1}").format(write.path or write.key, user),
            Entry(write.address) if write.address else None,
            moment_of(write),
        )
        for user in sorted(by_user)[:MOST_LEADS]
        for write in as_writes(by_user[user])
    )
    fields = {"users": sorted(by_user), "namespace": namespace, "inferred": inferred}
    return Finding("shared-namespace", "warning", fields, namespace=namespace, evidence=leads)


def leaked_listings(threads: AllThreads) -> Iterator[Finding]:
    """One finding for each namespace and each look-alike that was shown its items."""
    leaks: dict[tuple[Namespace, Namespace], list[Leak]] = defaultdict(list)
    for seen in sightings(threads.sources.need_store(), threads.listings, threads.routes, threads.writes):
        leaks[seen.address.namespace, seen.own].append(seen)
    for (namespace, own), found in sorted(leaks.items()):
        addresses = list(dict.fromkeys(it.address for it in found))
        listings = list({it.listing.moment.thread_id: it.listing for it in found}.values())
        fields = {"tool": listings[0].tool, "keys": [it.key for it in addresses], "own": own, "namespace": namespace}
        leads = [Link(tr("The listing in thread {0}").format(THREAD), None, it.moment) for it in listings[:MOST_LEADS]]
        thread_id = listings[0].moment.thread_id if len(listings) == 1 else None
        evidence = (*leads, *leads_to(addresses))
        yield Finding("leaked-listing", "error", fields, thread_id, namespace, evidence=evidence, detail=dotted(own))
