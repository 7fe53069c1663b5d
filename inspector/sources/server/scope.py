"""Finding the parts of a Store that a server lets us read, when its auth handler refuses the whole."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from inspector.model.routes import Route
from inspector.model.store import Namespace
from inspector.sources.server.client import Client, ForbiddenError, ReplyError, record
from inspector.sources.server.history import states
from inspector.sources.server.listing import ThreadListing

_THREADS_ASKED = 3
_NAMESPACES_LISTED = 200
_USER_FIELDS = ("langgraph_auth_user_id", "user_id")


def likely_namespaces(
    client: Client, listing: ThreadListing | None, routes: Sequence[Route], wanted: Namespace
) -> list[Namespace]:
    """Every start of these, shortest first: the wanted one, the routes', the threads' users', and any listed."""
    users = set(_users(client, listing)) if listing else set()
    found = {wanted} | {namespace for user in users for namespace in ((user,), ("users", user), ("memories", user))}
    for values in ({}, *({"user": user, "user_id": user} for user in users)):
        found.update(filter(None, (route.namespace_for(values) for route in routes)))
    with suppress(ReplyError, ForbiddenError):
        listed = client.post("/store/namespaces", dict, {"limit": _NAMESPACES_LISTED}).get("namespaces")
        if isinstance(listed, list):
            found.update(tuple(map(str, labels)) for labels in listed if isinstance(labels, list))
    starts = {namespace[: length + 1] for namespace in found for length in range(len(namespace))}
    return sorted(starts, key=lambda namespace: (len(namespace), namespace))


def _users(client: Client, listing: ThreadListing) -> Iterator[str]:
    for entry in listing.newest()[0][:_THREADS_ASKED]:
        with suppress(ReplyError, ForbiddenError):
            metadata = record(next(states(client, entry.thread_id, first=1), {}).get("metadata"))
            yield from (user for name in _USER_FIELDS if isinstance(user := metadata.get(name), str))
