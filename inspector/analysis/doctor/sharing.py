"""Leaks between users: namespaces that several write to, and listings that showed another's items."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from inspector.analysis.doctor.evidence import MOST_LEADS, leads_to
from inspector.analysis.doctor.examined import AllThreads
from inspector.analysis.doctor.listings import Leak, sightings
from inspector.analysis.phrases import moment_of
from inspector.analysis.writes.routing import labels_for
from inspector.model.findings import THREAD, Finding, Link
from inspector.model.language import tr
from inspector.model.routes import PLACEHOLDER, Route, normalise, resolve
from inspector.model.store import Namespace, dotted
from inspector.model.subjects import Entry
from inspector.model.users import user_of
from inspector.model.writes import Write

_AFTER_USERS = {("user", "{user_id}"), ("users", "{user_id}")}


def users_are_known(threads: AllThreads) -> bool:
    """Whether any thread names its user, or any route has a user's label."""
    return any(files.user for files in threads.files.values()) or any(
        user_of({name: name for name in PLACEHOLDER.findall(route.target)}) for route in _naming_users(threads)
    )


def count_unowned(threads: AllThreads) -> int:
    """The threads that wrote to the Store for a user who isn't known, and so can't be seen to share it."""
    naming_users = _naming_users(threads)
    return sum(
        any(write.backend == "store" and not op.user for write, op in zip(writes, summary.operations, strict=True))
        and not (summary.user or _user_in_namespaces(writes, naming_users))
        for summary, writes in threads.placed
    )


def _naming_users(threads: AllThreads) -> list[Route]:
    """A learned placeholder may as well stand for a project or a session, unless the label before it says otherwise."""
    return [it for it in threads.routes if it in threads.given or _AFTER_USERS & set(pairwise(it.namespace or ()))]


def shared_namespaces(threads: AllThreads) -> Iterator[Finding]:
    """Several users in one thread already share all that it knows."""
    naming_users = _naming_users(threads)
    writers: dict[Namespace, dict[str, Write]] = defaultdict(dict)
    thread_ids: dict[Namespace, set[str]] = defaultdict(set)
    inferred: set[Namespace] = set()
    for summary, writes in threads.placed:
        named = summary.user
        owner = named or _user_in_namespaces(writes, naming_users)
        for write, op in zip(writes, summary.operations, strict=True):
            if write.outcome == "ok" and write.namespace and (user := op.user or owner):
                writers[write.namespace][user] = write
                thread_ids[write.namespace].add(summary.thread_id)
                inferred.update([] if op.user or named else [write.namespace])
    for namespace, by_user in sorted(writers.items()):
        if len(by_user) > 1 and len(thread_ids[namespace]) > 1:
            yield _finding(namespace, by_user, namespace in inferred)


def _user_in_namespaces(writes: Iterable[Write], routes: Sequence[Route]) -> str | None:
    """A run's context isn't saved, but a thread that wrote to one user's own namespace is that user's."""
    users = set()
    for write in writes:
        taken = resolve(routes, normalise(write.path)) if write.path else None
        if taken and taken[0].namespace and write.namespace:
            users.add(user_of(labels_for(taken[0].namespace, write.namespace) or {}))
    users.discard(None)
    return users.pop() if len(users) == 1 else None


def _finding(namespace: Namespace, by_user: dict[str, Write], inferred: bool) -> Finding:
    leads = tuple(
        Link(
            tr("{0}, written for {1}").format(write.path, user),
            Entry(write.address) if write.address else None,
            moment_of(write),
        )
        for user, write in sorted(by_user.items())[:MOST_LEADS]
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
