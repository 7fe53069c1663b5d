"""Sorting what is known by user: their kinds of memory, their findings, and what they share."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from inspector.model.address import DiskAddress
from inspector.model.findings import Finding
from inspector.model.item_filter import ItemFilter, Pattern
from inspector.model.language import tr
from inspector.model.ownership import Ownership
from inspector.model.people import MemoryKind, SharedPlace
from inspector.model.progress import track
from inspector.model.store import ItemQuery, Namespace, NamespaceCount, visible_namespace
from inspector.sources.protocols import Store


class Holding(NamedTuple):
    """A namespace's bytes, vectors included, and the time of its newest item."""

    size: int = 0
    updated_at: datetime | None = None


def holdings(store: Store) -> dict[Namespace, Holding]:
    found: defaultdict[Namespace, Holding] = defaultdict(Holding)
    for item in track(store.items(ItemQuery()), tr("Measuring the Store")):
        size, updated_at = found[item.namespace]
        found[item.namespace] = Holding(size + item.stored_size, latest((updated_at, item.updated_at)))
    for namespace, size in track(store.embedding_sizes()):
        found[namespace] = found[namespace]._replace(size=found[namespace].size + size)
    return dict(found)


def latest(times: Iterable[datetime | None]) -> datetime | None:
    return max(filter(None, times), default=None)


def user_roots(owners: Ownership, user: str) -> list[Namespace]:
    """The user's namespaces, cut after the label that names them."""
    return sorted({name[: it.position + 1] for name, it in owners.namespaces.items() if it.user == user})


def memory_kinds(owners: Ownership, counts: Iterable[NamespaceCount]) -> list[MemoryKind]:
    """One user's namespaces, grouped by the label after theirs. The smallest come first: they are read most."""
    groups: defaultdict[Namespace, list[NamespaceCount]] = defaultdict(list)
    names: dict[Namespace, str] = {}
    for count in counts:
        after = owners.namespaces[count.namespace].position + 1
        group = count.namespace[: after + 1]
        groups[group].append(count)
        names[group] = visible_namespace(group[after:] or group)
    is_clear = len(set(names.values())) == len(names)
    kinds = (
        MemoryKind(
            names[group] if is_clear else visible_namespace(group),
            group,
            sum(it.items for it in members),
            sum(it.expired for it in members),
        )
        for group, members in groups.items()
    )
    return sorted(kinds, key=lambda kind: (kind.items, kind.name))


def user_pattern(owners: Ownership, user: str, stored: Iterable[Namespace]) -> Pattern | None:
    """One pattern for all of a user's namespaces, unless it would take in someone else's, or nobody's."""
    roots = user_roots(owners, user)
    if not roots:
        return None
    pattern = tuple(labels[0] if len(set(labels)) == 1 else None for labels in zip(*roots, strict=False))
    covered = filter(ItemFilter(pattern).covers, stored)
    return pattern if all(owners.user_of_namespace(name) == user for name in covered) else None


def findings_by_user(
    owners: Ownership, findings: Iterable[Finding], counts: Iterable[NamespaceCount]
) -> dict[str, list[Finding]]:
    """A finding is for the users of its namespace, of its thread, and of the threads that it cites."""
    found: defaultdict[str, list[Finding]] = defaultdict(list)
    expired_below: defaultdict[Namespace | None, set[str | None]] = defaultdict(set)
    for count in (it for it in counts if it.expired):
        expired_below[count.namespace[:1]].add(owners.user_of_namespace(count.namespace))
    for finding in findings:
        thread_ids = filter(None, (finding.thread_id, *(link.thread_id for link in finding.evidence)))
        users = {owners.user_of_namespace(finding.namespace or ()), *map(owners.user_of_thread, thread_ids)}
        if finding.code == "shared-namespace":  # It cites only the first few of them.
            users.update(finding.fields["users"])
        elif finding.code == "expired-kept" and finding.fields["with_inner"]:  # One stands for many namespaces.
            users.update(expired_below[finding.namespace])
        for user in () if finding.dismissed else filter(None, users):
            found[user].append(finding)
    return dict(found)


def shared_places(owners: Ownership, user: str) -> Sequence[SharedPlace]:
    """Only what the threads are seen to have done counts. What lies in someone's own namespace comes first."""
    return sorted(_shared(owners, user), key=lambda it: (it.owner is None, not it.wrote, str(it.where)))


def _shared(owners: Ownership, user: str) -> Iterator[SharedPlace]:
    users: defaultdict[Namespace | DiskAddress, dict[str, bool]] = defaultdict(dict)
    for use in owners.uses:
        if visitor := owners.user_of_thread(use.thread_id):
            users[use.where][visitor] = use.wrote or users[use.where].get(visitor, False)
    for where, wrote in users.items():
        owner = owners.user_of_namespace(where) if isinstance(where, tuple) else None
        everyone = {*wrote, owner or user}
        if (user in wrote or user == owner) and len(everyone) > 1:
            yield SharedPlace(where, tuple(sorted(everyone - {user})), wrote.get(user, False), owner)
    for thread_id, thread in owners.threads.items():
        if user in thread.candidates and thread.user is None:
            yield SharedPlace(thread_id, tuple(it for it in thread.candidates if it != user))
