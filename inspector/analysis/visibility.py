"""Where a path leads for some thread and user, and who else can see what is there."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any, NamedTuple

from inspector.analysis.search.paths import routes_to
from inspector.analysis.writes.routing import labels_for
from inspector.model.address import Address, DiskAddress, StateAddress, StoreAddress
from inspector.model.findings import Lead
from inspector.model.routes import DEFAULT_PREFIX, PLACEHOLDER, Route, resolve
from inspector.model.store import Item, dotted
from inspector.sources.opened import Sources

_PLACES = {"state": "the thread's own files", "store": "the Store", "disk": "the disk"}


class Destination(NamedTuple):
    """With no `route`, the default is taken to be the thread. `missing` says why there is no address."""

    route: Route | None
    key: str
    address: Address | None
    missing: str = ""


def destination(sources: Sources, routes: Sequence[Route], path: str, values: Mapping[str, Any]) -> Destination:
    """`path` is normalised. `values` fill the route's placeholders, and name the thread."""
    route, key = resolve(routes, path) or (None, path)
    if route is None or route.backend == "state":
        thread_id = values.get("thread_id")
        address = None if thread_id is None else StateAddress(str(thread_id), key)
        return Destination(route, key, address, "" if address else "Each thread has its own; choose a thread.")
    if route.backend == "disk":
        roots = [os.path.realpath(route.root)] if route.root else [workspace.root for workspace in sources.workspaces]
        if len(roots) == 1:
            return Destination(route, key, DiskAddress(roots[0], key))
        return Destination(route, key, None, "Open the one workspace folder that this route leads to.")
    rivals = {it.namespace for it in routes if it.prefix == route.prefix and it.backend == "store"}
    if route.namespace is None or len(rivals) > 1:
        return Destination(route, key, None, "The writes don't show how its namespace is chosen; give the route.")
    if namespace := route.namespace_for(values):
        return Destination(route, key, StoreAddress(namespace, key))
    lacking = next(name for name in PLACEHOLDER.findall(dotted(route.namespace)) if values.get(name) is None)
    wanted = {"user_id": "name a user", "thread_id": "choose a thread"}.get(lacking, "put its value in the route")
    return Destination(route, key, None, f"The namespace depends on {lacking}, which isn't known here; {wanted}.")


def origin(routes: Sequence[Route], address: Address) -> tuple[Route | None, str | None]:
    """The route by which the agent reaches an entry, and the path that it types, if any is known."""
    if isinstance(address, StateAddress):
        candidates = sorted((it for it in routes if it.backend == "state"), key=lambda route: len(route.prefix))
    else:
        candidates = routes_to(routes, address)
    for route in candidates if address.path.startswith("/") else ():
        path = route.prefix.rstrip("/") + address.path
        taken = resolve(routes, path)
        if taken and taken[0].prefix == route.prefix:
            return route, path
    unrouted = isinstance(address, StateAddress) and resolve(routes, address.path) is None
    return None, address.path if unrouted else None


def tell_route(route: Route | None, given: Sequence[Route], path: str | None) -> str:
    if route is None and path is None:
        return "No known route leads here, so the agent's file tools may not reach it."
    if route is None:
        return "No known route matches, so it is taken to stay in the thread, as it does by default."
    how = "given" if route in given else "inferred from earlier writes"
    name = "The default route" if route.prefix == DEFAULT_PREFIX else f"The route {route.prefix}"
    detail = f", namespace {dotted(route.namespace)}" if route.namespace else ""
    return f"{name} leads to {_PLACES[route.backend]}{detail} ({how})."


def tell_where(address: Address) -> str:
    if isinstance(address, StoreAddress):
        return f"Key {address.key} in namespace {dotted(address.namespace)}"
    if isinstance(address, DiskAddress):
        return address.root.rstrip("/") + address.path
    return f"{address.path} in thread {address.thread_id}"


def tell_audience(
    place: str, route: Route | None, address: Address | None, writers: Sequence[str], routes: Sequence[Route]
) -> str:
    if place == "state":
        return "Only this thread and its subagents. A new thread starts without it."
    if place == "disk":
        return "Every thread of every user with this route, and any program that can read the folder."
    pattern = route.namespace if route else None
    known = labels_for(pattern, address.namespace) if pattern and isinstance(address, StoreAddress) else None
    names = PLACEHOLDER.findall(dotted(pattern or ()))
    values = {name: (known or {}).get(name, "the same") for name in names}
    if "thread_id" in values:
        said = "Only one thread, since the namespace holds the thread's id."
    elif "user_id" in values:
        said = f"Every thread of {'user ' + values['user_id'] if known else 'the same user'}, and no other user's."
    elif values:
        said = "Every thread with " + " and ".join(f"{name} {value}" for name, value in values.items()) + "."
    elif pattern and len(writers) > 1:
        said = "Every thread of every user, since the namespace holds no user id."
    else:
        said = "Every thread that uses this namespace, whoever its user is."
    others = f" Different users have written here: {listed(writers)}." if len(writers) > 1 else ""
    others += _outer_audience(routes, address)
    return said.replace(", and no other user's", "") + others if others else said


def _outer_audience(routes: Sequence[Route], address: Address | None) -> str:
    """`ls`, `glob` and `grep` also search the namespaces below their own."""
    if not isinstance(address, StoreAddress):
        return ""
    above = (StoreAddress(address.namespace[:depth], address.key) for depth in range(1, len(address.namespace)))
    return "".join(
        f" Threads whose route {route.prefix} leads to {dotted(outer.namespace)} can also list it and search its text."
        for outer in above
        for route in routes_to(routes, outer)[:1]
    )


def tell_lifetime(place: str, item: Item | None) -> str:
    if place == "state":
        return "As long as the thread. Earlier versions stay in its history."
    if place == "disk" or (item and not item.expires_at):
        return "Until it is deleted."
    if item is None:
        return "Until it is deleted or, if the Store has a time limit, expires."
    if item.expired:
        return f"It expired on {when(item.expires_at)}, but agents can read it until it is swept away."
    return f"Until {when(item.expires_at)}, unless reading or writing it renews its time."


def titled(sources: Sources, leads: Sequence[Lead]) -> tuple[Lead, ...]:
    """People know a thread by its first message, not by its id."""
    thread_ids = list({lead.thread_id for lead in leads if lead.thread_id is not None})
    openings = sources.checkpoints.openings(thread_ids) if sources.checkpoints and thread_ids else {}
    titles: dict[str | None, str | None] = {thread_id: opening.title for thread_id, opening in openings.items()}
    return tuple(replace(lead, thread_title=titles.get(lead.thread_id)) for lead in leads)


def when(moment: datetime | None) -> str:
    return moment.strftime("%Y-%m-%d %H:%M UTC") if moment else "an unknown date"


def listed(names: Sequence[str], most: int = 4) -> str:
    if len(names) > most:
        return f"{', '.join(names[: most - 1])} and {len(names) - most + 1:,} more"
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
