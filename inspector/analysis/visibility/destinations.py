"""Where a path leads for some thread and user, and the path that leads to an entry."""

import os
import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from inspector.analysis.search.paths import routes_to
from inspector.model.address import Address, DiskAddress, StateAddress, StoreAddress
from inspector.model.language import tr
from inspector.model.routes import Route, resolve
from inspector.model.store import Namespace
from inspector.model.users import USER_KEYS, placeholder_value
from inspector.sources.opened import Sources

# `StoreBackend` allows these and the dot, which the Store behind it refuses.
_REFUSED_IN_LABEL = re.compile(r"[^A-Za-z0-9_@+:~-]")


class Destination(NamedTuple):
    """Where a path leads: with no `route`, to the thread. `missing` says why there is no address."""

    route: Route | None
    key: str
    address: Address | None
    missing: str = ""
    refused: bool = False
    """The libraries raise for the namespace, so the path leads nowhere."""


def destination(
    sources: Sources, routes: Sequence[Route], path: str, values: Mapping[str, Any], reached: Collection[Namespace] = ()
) -> Destination:
    """`path` is normalised. `values` fill the route's placeholders, and name the thread.

    `reached` are the namespaces that file tools are known to have written to: older releases refuse less.
    """
    route, key = resolve(routes, path) or (None, path)
    if route is None or route.backend == "state":
        thread_id = values.get("thread_id")
        address = None if thread_id is None else StateAddress(str(thread_id), key)
        return Destination(route, key, address, "" if address else tr("Each thread has its own; choose a thread."))
    if route.backend == "disk":
        roots = [os.path.realpath(route.root)] if route.root else [workspace.root for workspace in sources.workspaces]
        if len(roots) == 1:
            return Destination(route, key, DiskAddress(roots[0], key))
        return Destination(route, key, None, tr("Open the one workspace folder that this route leads to."))
    rivals = {it.namespace for it in routes if it.prefix == route.prefix and it.backend == "store"}
    if route.namespace is None or len(rivals) > 1:
        return Destination(route, key, None, tr("The writes don't show how its namespace is chosen; give the route."))
    if namespace := route.namespace_for(values):
        if namespace not in reached and (why := refusal(namespace)):
            return Destination(route, key, None, why, refused=True)
        return Destination(route, key, StoreAddress(namespace, key))
    lacking = next(name for name in route.placeholders if placeholder_value(name, values) is None)
    remedies = dict.fromkeys(USER_KEYS, tr("name a user")) | {"thread_id": tr("choose a thread")}
    wanted = remedies.get(lacking, tr("put its value in the route"))
    return Destination(
        route, key, None, tr("The namespace depends on {0}, which isn't known here; {1}.").format(lacking, wanted)
    )


def refusal(namespace: Namespace) -> str | None:
    """Why the file tools would raise for this namespace, if they would."""
    if namespace[:1] == ("langgraph",):
        return tr("The Store refuses to write to a namespace that starts with langgraph; choose another first label.")
    for label in namespace:
        if not label:
            return tr("The Store refuses a namespace with an empty label, so the file tools raise.")
        if found := _REFUSED_IN_LABEL.search(label):
            return tr(
                "{0} refuses the {1!r} in the label {2!r}, so the file tools raise; hash or encode the id."
            ).format("LangGraph" if found[0] == "." else "StoreBackend", found[0], label)
    return None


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
