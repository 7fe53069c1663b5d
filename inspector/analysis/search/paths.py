"""The agent's own name for a Store item or a workspace file: a route's prefix, and then the key."""

import os
import re
from collections.abc import Sequence

from inspector.model.address import Address, DiskAddress, StoreAddress
from inspector.model.routes import PLACEHOLDER, Route
from inspector.model.store import Namespace


def placeholders_in(route: Route, namespace: Namespace) -> dict[str, str] | None:
    """What the route's placeholders must be for it to lead to this namespace, or None if it can't."""
    if route.namespace is None or len(route.namespace) != len(namespace):
        return None
    values: dict[str, str] = {}
    for template, label in zip(route.namespace, namespace, strict=True):
        parts = PLACEHOLDER.split(template)
        found = re.fullmatch("(.+)".join(map(re.escape, parts[::2])), label, re.DOTALL)
        if found is None:
            return None
        values.update(zip(parts[1::2], found.groups(), strict=True))
    return values


def routes_to(routes: Sequence[Route], address: Address) -> list[Route]:
    live = [route for route in routes if route.backend == address.place and route.prefix.startswith("/")]
    if isinstance(address, StoreAddress):
        return [route for route in live if placeholders_in(route, address.namespace) is not None]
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
