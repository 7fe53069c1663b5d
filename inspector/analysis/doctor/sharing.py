"""Namespaces that the threads of different users write to."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from inspector.analysis.doctor.routing import MOST_LEADS
from inspector.analysis.phrases import listed, moment_of
from inspector.analysis.writes.acts import Record
from inspector.analysis.writes.routing import labels_for
from inspector.analysis.writes.users import user_of
from inspector.model.findings import Finding, Lead
from inspector.model.language import tr
from inspector.model.routes import Route, normalise, resolve
from inspector.model.store import Namespace, dotted
from inspector.model.subjects import Entry
from inspector.model.writes import Write

_AFTER_USERS = {("user", "{user_id}"), ("users", "{user_id}")}


def shared_namespaces(
    threads: Iterable[tuple[Record, Sequence[Write]]], routes: Sequence[Route], given: Sequence[Route]
) -> Iterator[Finding]:
    """Each record comes with its writes, placed. Several users in one thread already share all that it knows."""
    # A learned placeholder may as well stand for a project or a session, unless the label before it says otherwise.
    naming_users = [it for it in routes if it in given or _AFTER_USERS & set(pairwise(it.namespace or ()))]
    writers: dict[Namespace, dict[str, Write]] = defaultdict(dict)
    thread_ids: dict[Namespace, set[str]] = defaultdict(set)
    inferred: set[Namespace] = set()
    for record, writes in threads:
        named = user_of(record.values)
        owner = named or _user_in_namespaces(writes, naming_users)
        for write, act in zip(writes, record.acts, strict=True):
            if write.outcome == "ok" and write.namespace and (user := act.user or owner):
                writers[write.namespace][user] = write
                thread_ids[write.namespace].add(record.thread_id)
                inferred.update([] if act.user or named else [write.namespace])
    for namespace, by_user in sorted(writers.items()):
        if len(by_user) > 1 and len(thread_ids[namespace]) > 1:
            yield _finding(namespace, by_user, namespace in inferred)


def _user_in_namespaces(writes: Iterable[Write], routes: Sequence[Route]) -> str | None:
    """A run's context isn't saved, but a thread that wrote to one user's own namespace is that user's."""
    users = set()
    for write in writes:
        taken = resolve(routes, normalise(write.path)) if write.path else None
        if taken and taken[0].namespace and write.namespace:
            users.add((labels_for(taken[0].namespace, write.namespace) or {}).get("user_id"))
    users.discard(None)
    return users.pop() if len(users) == 1 else None


def _finding(namespace: Namespace, by_user: dict[str, Write], inferred: bool) -> Finding:
    leads = tuple(
        Lead(
            tr("{0}, written for {1}").format(write.path, user),
            Entry(write.address) if write.address else None,
            moment_of(write),
        )
        for user, write in sorted(by_user.items())[:MOST_LEADS]
    )
    message = tr("Threads of {0} write to {1}, and see each other's files.").format(
        listed(sorted(by_user)), dotted(namespace)
    )
    if inferred:
        message += " " + tr("The users are inferred from the other namespaces that those threads wrote to.")
    return Finding("shared-namespace", "warning", message, namespace=namespace, evidence=leads)
