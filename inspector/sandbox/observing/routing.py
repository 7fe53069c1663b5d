"""The route table of the running agent, and what it says about a path or an address."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from inspector.model.address import Address, DiskAddress, StateAddress, StoreAddress
from inspector.model.routes import DEFAULT_PREFIX, Route, normalise, resolve
from inspector.model.writes import Backend
from inspector.sandbox.isolation.disk import Disk, real_path
from inspector.sandbox.protocol import Packet


class ExpectedPlace(NamedTuple):
    backend: Backend | None = None
    route: Route | None = None
    address: Address | None = None


class Routing:
    def __init__(self, rows: Sequence[Packet], disk: Disk) -> None:
        self._disk = disk
        self.others = tuple((row["prefix"], row["class"]) for row in rows if row["backend"] == "other")
        self.routes = tuple(
            Route(row["prefix"], row["backend"], tuple(row.get("namespace") or ()) or None, row.get("root"))
            for row in rows
            if row["backend"] != "other"
        )
        self._literal = {row["prefix"] for row in rows if row.get("virtual") is False}

    def expected_place(self, path: object, values: Mapping[str, Any]) -> ExpectedPlace:
        """Where a call on this path would land. Only for calls that haven't run, or changed nothing."""
        others = [Route(prefix, "state") for prefix, _ in self.others]
        found = resolve([*self.routes, *others], normalise(path)) if isinstance(path, str) and path else None
        if found is None:
            return ExpectedPlace()
        route, inner = found
        if any(route is other for other in others):
            return ExpectedPlace("other")
        address: Address | None
        if route.backend == "state":
            address = StateAddress(values["thread_id"], inner)
        elif route.backend == "store":
            namespace = route.namespace_for(values)
            address = StoreAddress(namespace, inner) if namespace else None
        else:
            root = "/" if route.prefix in self._literal else str(route.root)
            address = self._disk.address(real_path(DiskAddress(root, inner)))
        return ExpectedPlace(route.backend, route, address)

    def paths_to(self, address: Address, values: Mapping[str, Any]) -> Iterator[tuple[Route, str]]:
        """The paths at which the agent sees an entry, the default route's first."""
        for route in sorted(self.routes, key=lambda route: route.prefix != DEFAULT_PREFIX):
            inner = address.path
            if isinstance(address, DiskAddress) and route.root and route.prefix not in self._literal:
                if Path(address.root).drive != Path(route.root).drive:
                    continue
                inner = "/" + Path(os.path.relpath(real_path(address), route.root)).as_posix()
            elif isinstance(address, DiskAddress):
                inner = "/" + Path(*Path(real_path(address)).parts[1:]).as_posix()
            path = route.prefix.rstrip("/") + inner
            if route.backend == address.place and self.expected_place(path, values)[1:] == (route, address):
                yield route, path


def is_named(path: str | None, address: Address | None) -> bool:
    """Whether this could be the entry that a call's path names. Middleware may write others during the call."""
    return path is not None and address is not None and normalise(path).endswith("/" + address.path.lstrip("/"))
