"""The entry behind a path that a thread loaded. No checkpoint records it, so routes, texts and owners must tell."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence, Set
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import takewhile
from typing import Any, Literal, NamedTuple

from inspector.analysis.context.skills import read_skill, source_folder
from inspector.analysis.visibility.destinations import destination
from inspector.analysis.writes.entries import Entries, StoreOrDisk
from inspector.analysis.writes.paths import suffixes
from inspector.analysis.writes.routing import labels_for, route_between
from inspector.model.address import Address, DiskAddress, StateAddress, StoreAddress
from inspector.model.context import FileOrigin
from inspector.model.ownership import Ownership
from inspector.model.routes import DEFAULT_PREFIX, Route, normalise, resolve
from inspector.model.store import Namespace
from inspector.model.user_pattern import USER_LABEL
from inspector.model.users import looks_personal, user_of
from inspector.model.writes import Write
from inspector.sources.opened import Sources

_MOST_SHARED = 50


class LoadedFile(NamedTuple):
    """`held` is what the thread keeps of it: a memory's bytes, a `Skill`, or None for a file that it only names."""

    kind: Literal["memory", "skill", "named"]
    path: str
    held: Hashable = None

    @property
    def folder(self) -> str:
        """Files with the same folder took the same route."""
        path = normalise(self.path)
        return source_folder(path) if self.kind == "skill" else posixpath.dirname(path).rstrip("/") + "/"


class LoadingThread(NamedTuple):
    """`values` are its metadata, and `files` those of its own files that may be among the loaded."""

    values: Mapping[str, Any]
    files: Mapping[str, bytes]

    @property
    def id(self) -> str:
        return str(self.values["thread_id"])


def namespaces_used(writes: Iterable[Write]) -> dict[tuple[str | None, str], set[Namespace]]:
    """Where placed writes went, by thread and by their route's folder."""
    used: dict[tuple[str | None, str], set[Namespace]] = defaultdict(set)
    for write in writes:
        if write.namespace and write.route:
            used[write.thread_id, write.route.prefix.rstrip("/")].add(write.namespace)
    return used


def _labels_in_common(first: Namespace, second: Namespace) -> int:
    return sum(takewhile(bool, map(str.__eq__, first, second)))


class _Candidates:
    """The Store items that a path may lead to, by their user. A per-user memory has thousands."""

    def __init__(self) -> None:
        self.of_user: dict[str | None, list[StoreAddress]] = defaultdict(list)
        self.holding: dict[Hashable, dict[str | None, list[StoreAddress]]] = defaultdict(lambda: defaultdict(list))
        self.shapes: set[StoreAddress] = set()
        """Those that have a user, with a placeholder for the id."""


class OriginFinder:
    """`routes` are those in force, of which some are `given`. `writes` are the threads' placed ones."""

    def __init__(
        self,
        sources: Sources,
        given: Sequence[Route],
        routes: Sequence[Route],
        writes: Iterable[Write],
        owners: Callable[[], Ownership],
    ) -> None:
        self._sources = sources
        self._given = given
        self._routes = routes
        self._get_owners = owners
        self.entries = Entries(sources)
        self._candidates: dict[tuple[str, str], _Candidates] = {}
        self._read_skill = lru_cache(maxsize=10_000)(read_skill)
        self._written = namespaces_used(write for write in writes if write.outcome == "ok")

    @cached_property
    def _owners(self) -> Ownership:
        return self._get_owners()

    def prepare(self, paths: Iterable[str]) -> None:
        """One pass over the Store for all these paths, where each would otherwise take its own."""
        self.entries.load(key for path in paths for key in suffixes(path))

    def user_of(self, thread: LoadingThread) -> str | None:
        return user_of(thread.values) or (self._owners.user_of_thread(thread.id) if self._sources.store else None)

    def route_of(self, path: str) -> Route | None:
        return found[0] if (found := resolve(self._routes, normalise(path))) else None

    def is_out_of_sight(self, path: str) -> bool:
        """Whether a route leads the path to a place that isn't open."""
        route = self.route_of(path)
        places = {"state": True, "store": self._sources.store, "disk": self._sources.workspaces}
        return route is not None and self._is_trusted(route) and not places[route.backend]

    def origins(self, thread: LoadingThread, files: Sequence[LoadedFile]) -> list[FileOrigin]:
        """Judged together: a file that is found shows the way to its neighbours, and its entry is no other's."""
        found = [self._known(thread, file) for file in files]
        known = [(file, it.address) for file, it in zip(files, found, strict=True) if it and it.address]
        beside = {file.folder: route_between(normalise(file.path), address) for file, address in known}
        taken = {address for _, address in known}
        return [
            origin or self._inferred(thread, file, beside.get(file.folder), taken)
            for file, origin in zip(files, found, strict=True)
        ]

    def _is_trusted(self, route: Route) -> bool:
        """A learned default route may hide a longer one that no write has revealed."""
        return route in self._given or route.prefix != DEFAULT_PREFIX

    def _known(self, thread: LoadingThread, file: LoadedFile) -> FileOrigin | None:
        """Where a route or the text decides."""
        if self.is_out_of_sight(file.path):
            return FileOrigin()
        route, address = self.route_of(file.path), self._routed(thread, file)
        origin = self._compared(thread, file, address) if address else None
        is_learned = isinstance(address, StoreAddress) and route not in self._given
        is_default = route is None or route.prefix == DEFAULT_PREFIX
        if origin and not (origin.stale and is_learned) and not (origin.deleted and is_default):
            return origin
        holders = [] if file.held is None else self._holders(thread, file)
        if len(holders) == 1 or (holders and not origin):
            return FileOrigin(holders[0] if len(holders) == 1 else None, stale=False, basis="text")
        is_lost = route is None or not self._is_trusted(route) or (is_default and route.backend == "state")
        return None if origin and origin.deleted and is_lost else origin

    def _routed(self, thread: LoadingThread, file: LoadedFile) -> Address | None:
        path = normalise(file.path)
        for workspace in self._sources.workspaces:
            root = normalise(workspace.root)
            if path.startswith(root + "/"):  # A backend with no virtual mode takes the real path.
                return DiskAddress(workspace.root, path.removeprefix(root))
        route, key, address, *_ = destination(self._sources, self._routes, path, thread.values)
        if route is None or route.backend != "store":
            return address
        if route in self._given and address:
            return address
        if len(written := self._written.get((thread.id, route.prefix.rstrip("/")), ())) == 1:
            return StoreAddress(next(iter(written)), key)
        user = self.user_of(thread)
        if address is None and user:
            address = destination(self._sources, self._routes, path, {**thread.values, "user_id": user}).address
        # A route that was learned from one user's writes names that user's namespace.
        owner = self._owners.user_of_namespace(address.namespace) if isinstance(address, StoreAddress) else None
        return address if owner in (None, user) else None

    def _compared(self, thread: LoadingThread, file: LoadedFile, address: Address) -> FileOrigin:
        if isinstance(address, StateAddress):
            data = thread.files.get(address.path)
        elif not self.entries.can_see(address):
            return FileOrigin()
        elif entry := self.entries.at(address):
            if (data := entry.data) is None:
                return FileOrigin(address)
        else:
            data = None
        if data is None:
            return FileOrigin(address, stale=True, deleted=True)
        return FileOrigin(address, stale=file.held is not None and self._held(file, data) != file.held)

    def _held(self, file: LoadedFile, data: bytes) -> Hashable:
        return self._read_skill(data) if file.kind == "skill" else data

    def _holders(self, thread: LoadingThread, file: LoadedFile) -> list[StoreOrDisk]:
        """Two are enough to tell that the text decides nothing. Another user's item is never among them."""
        route = self.route_of(file.path)
        holders: list[StoreOrDisk] = []
        if route is None or route.prefix == DEFAULT_PREFIX or route.backend == "disk":
            entries = (entry for key in suffixes(file.path) for entry in self.entries.on_disk(key))
            holders += (it.address for it in entries if it.data is not None and self._held(file, it.data) == file.held)
        by_user = self._in_store(file).holding.get(file.held, {})
        user = self.user_of(thread) if by_user else None
        for owner in (user, None) if user else list(by_user)[:2]:
            holders += by_user.get(owner, [])[:2]
            if user and holders:
                break
        return holders

    def _in_store(self, file: LoadedFile) -> _Candidates:
        if (file.kind, file.path) in self._candidates:
            return self._candidates[file.kind, file.path]
        found = self._candidates[file.kind, file.path] = _Candidates()
        self.prepare([file.path])
        for entry in (entry for key in suffixes(file.path) for entry in self.entries.in_store(key).entries):
            address = entry.address
            if isinstance(address, StoreAddress) and self._may_lead_to(normalise(file.path), address):
                user = self._owners.user_of_namespace(address.namespace)
                found.holding[self._held(file, entry.data or b"")][user].append(address)
                if user or not looks_personal(address.namespace):
                    found.of_user[user].append(address)
                if user:
                    labels = tuple(USER_LABEL if label == user else label for label in address.namespace)
                    found.shapes.add(StoreAddress(labels, address.key))
        return found

    def _may_lead_to(self, path: str, address: StoreAddress) -> bool:
        """A learned route stands for every namespace as deep as its own, and with the same last label."""

        def is_target(route: Route) -> bool:
            if not route.namespace or labels_for(route.namespace, address.namespace) is not None:
                return route.backend == "store" and route.namespace is not None
            alike = len(route.namespace) == len(address.namespace) and route.namespace[-1] == address.namespace[-1]
            return alike and route not in self._given

        route = self.route_of(path)
        if route is None or route.prefix == DEFAULT_PREFIX:
            return not any(is_target(it) for it in self._routes if it.prefix != DEFAULT_PREFIX)
        if route.backend != "store" or route.strip(path) != address.key:
            return False
        return route not in self._given or is_target(route)

    def _inferred(
        self, thread: LoadingThread, file: LoadedFile, beside: Route | None, taken: Set[Address]
    ) -> FileOrigin:
        """No entry holds the text any more, and no route leads to one."""
        path, route = normalise(file.path), self.route_of(file.path)
        if beside and (address := destination(self._sources, [beside], path, thread.values).address):
            return replace(self._compared(thread, file, address), basis="text")
        fitting: list[Address] = [*self._fitting_items(thread, file), *self._fitting_files(file)]
        if len(left := [it for it in fitting if it not in taken]) == 1:
            return replace(self._compared(thread, file, left[0]), basis="path")
        if route and route in self._given and route.backend == "store" and file.held is not None:
            return FileOrigin(stale=True)  # Whichever of the route's namespaces it was, none has this text.
        return FileOrigin()

    def _fitting_items(self, thread: LoadingThread, file: LoadedFile) -> list[StoreAddress]:
        candidates = self._in_store(file)
        user = self.user_of(thread) if candidates.of_user else None
        shared = candidates.of_user.get(None, [])[:_MOST_SHARED]
        if user is None:
            return [] if candidates.shapes else shared
        own = candidates.of_user.get(user, [])
        if not own and len(candidates.shapes) == 1:
            (shape,) = candidates.shapes
            if USER_LABEL in shape.namespace:
                own = [replace(shape, namespace=tuple(user if it == USER_LABEL else it for it in shape.namespace))]
        if own and 1 < len(shared) < _MOST_SHARED:  # Each tenant has one: take that of the user's own.
            depth = {it: _labels_in_common(it.namespace, own[0].namespace) for it in shared}
            shared = [it for it in shared if depth[it] == max(depth.values())]
        return [*own, *shared]

    def _fitting_files(self, file: LoadedFile) -> Iterable[DiskAddress]:
        """At the path itself, or below a first folder that is named like the workspace."""
        route = self.route_of(file.path)
        if route and route.prefix != DEFAULT_PREFIX:
            return
        for workspace in self._sources.workspaces:
            for prefix in ("", "/" + workspace.label):
                if file.folder.startswith(prefix + "/"):
                    path, folder = normalise(file.path).removeprefix(prefix), file.folder.removeprefix(prefix)
                    if workspace.entry(path) or (
                        file.kind == "skill" and folder != "/" and workspace.entry(folder[:-1])
                    ):
                        yield DiskAddress(workspace.root, path)
