"""The agent's own name for a Store item or a workspace file: a route's prefix, and then the key."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace

from inspector.analysis.writes.routing import labels_for
from inspector.model.address import Address, DiskAddress, StoreAddress
from inspector.model.replay import LearnedRoute
from inspector.model.routes import Route


def in_force(table: Iterable[LearnedRoute]) -> tuple[Route, ...]:
    """One route for each prefix that is given or learned, or one for each namespace where they follow no pattern."""
    rows = list(table)
    given = {row.route.prefix.rstrip("/") for row in rows if row.given}
    routes: list[Route] = []
    for row in sorted(rows, key=lambda row: (not row.given, -row.writes)):
        if row.given or row.route.prefix.rstrip("/") not in given:
            unpatterned = [replace(row.route, namespace=it) for it in row.namespaces if not row.route.namespace]
            routes += unpatterned or [row.route]
    return tuple(routes)


def routes_to(routes: Sequence[Route], address: Address) -> list[Route]:
    live = [route for route in routes if route.backend == address.place and route.prefix.startswith("/")]
    if isinstance(address, StoreAddress):
        return [
            route for route in live if route.namespace and labels_for(route.namespace, address.namespace) is not None
        ]
    if isinstance(address, DiskAddress):
        return [route for route in live if route.root is None or os.path.realpath(route.root) == address.root]
    return []  # A route to state strips its prefix too, so the stored path can't tell which route it took.


def agent_paths(routes: Sequence[Route], address: Address) -> list[str]:
    if not address.path.startswith("/"):
        return []
    return [route.prefix.rstrip("/") + address.path for route in routes_to(routes, address)]


def key_parts(routes: Sequence[Route], text: str) -> list[str]:
    """Texts of which a key holds at least one, if its agent's path holds `text`. An empty one fits every key."""
    parts = {text}
    for folder in {route.prefix.rstrip("/").casefold() for route in routes if route.backend == "store"}:
        if text.casefold() in folder + "/":
            return [""]
        parts.update(text[cut:] for cut in range(1, len(text)) if folder.endswith(text[:cut].casefold()))
    return sorted(parts)


def possible_keys(text: str) -> list[str]:
    """The keys that a whole path would have under each route that it could have taken."""
    return [text[cut:] for cut in range(1, len(text) - 1) if text[cut] == "/"] if text.startswith("/") else []
