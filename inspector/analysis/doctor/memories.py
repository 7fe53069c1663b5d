"""Threads whose loaded memory is no longer what the Store holds."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from inspector.analysis.doctor.evidence import MOST_LEADS
from inspector.analysis.doctor.examined import AllThreads, LoadedMemory
from inspector.analysis.doctor.listings import namespaces_used
from inspector.analysis.visibility.destinations import destination
from inspector.analysis.writes.paths import suffixes
from inspector.analysis.writes.routing import labels_for
from inspector.model.address import StoreAddress
from inspector.model.findings import THREAD, Finding, Link
from inspector.model.language import tr
from inspector.model.progress import track
from inspector.model.routes import DEFAULT_PREFIX, Route
from inspector.model.store import ItemQuery, Namespace, dotted
from inspector.model.subjects import Comparison, Entry, Given, Moment
from inspector.model.users import user_of
from inspector.model.writes import Version
from inspector.sources.protocols import Store

_MOST_CANDIDATES = 20_000
_Home = tuple[tuple[str | None, ...], str]


def stale_memories(threads: AllThreads) -> Iterator[Finding]:
    store, homes = threads.sources.need_store(), _Homes(threads)
    stale: dict[tuple[StoreAddress, bool], list[LoadedMemory]] = defaultdict(list)
    for memory in track(threads.loaded):
        if address := homes.of(memory):
            item = store.get(address.namespace, address.key)
            if item is None or item.data != memory.data:
                stale[address, item is None].append(memory)
    threads.skipped += sorted(homes.unknown)
    for (address, deleted), memories in stale.items():
        yield _finding(address, deleted, address in homes.guessed, memories)
    for (path, pattern), memories in homes.outdated.items():
        fields = {"path": path, "threads": len(memories), "namespace": pattern, "since": "unmatched"}
        thread_id = memories[0].values["thread_id"] if len(memories) == 1 else None
        yield Finding("stale-memory", "note", fields, thread_id, path=path, evidence=_copies(memories), detail="route")


class _Homes:
    """Finds the item that a memory was loaded from. `unknown` says why it couldn't, once for each path."""

    def __init__(self, threads: AllThreads) -> None:
        self.unknown: set[str] = set()
        self.guessed: set[StoreAddress] = set()
        self.outdated: dict[tuple[str, Namespace], list[LoadedMemory]] = defaultdict(list)
        """By path and route's namespace: copies whose own item isn't known, but that match none it could be."""
        self._threads = threads
        self._store = threads.sources.need_store()
        self._users = {user for memory in threads.loaded if (user := user_of(memory.values))}
        self._used = namespaces_used(threads.writes) if threads.loaded else {}
        self._by_path: dict[str, set[_Home]] = {}
        self._texts: dict[tuple[Namespace, str], set[int] | None] = {}

    def of(self, memory: LoadedMemory) -> StoreAddress | None:
        found = destination(self._threads.sources, self._threads.routes, memory.path, memory.values)
        route, key, address = found.route, found.key, found.address
        if route and route.backend == "store":
            return address if isinstance(address, StoreAddress) else self._along(route, key, memory)
        if route and (route.backend == "disk" or route.prefix != DEFAULT_PREFIX):
            return None
        return None if memory.among_files else self._guess(memory, route)

    def _along(self, route: Route, key: str, memory: LoadedMemory) -> StoreAddress | None:
        """The route's namespace depends on something that the thread's metadata lacks."""
        used = self._used.get((memory.values["thread_id"], route.prefix.rstrip("/")), set())
        if len(used) == 1:
            return StoreAddress(next(iter(used)), key)
        if route not in self._threads.given or not route.namespace:
            return self._guess(memory, route)
        texts = self._texts_at(route.namespace, key)
        if texts is None:
            said = tr(
                "The loaded memory {0} wasn't compared in some threads: its route leads to {1}, and they don't"
                " record what fills that."
            )
            self.unknown.add(said.format(memory.path, dotted(route.namespace)))
        elif hash(memory.data) not in texts:
            self.outdated[memory.path, route.namespace].append(memory)
        return None

    def _texts_at(self, pattern: Namespace, key: str) -> set[int] | None:
        """The hashes of all that the route can lead to, or None if that is too much to read."""
        if (pattern, key) not in self._texts:
            items = list(self._store.items(ItemQuery(keys=(key,)), limit=_MOST_CANDIDATES))
            texts = {hash(it.data) for it in items if labels_for(pattern, it.namespace) is not None}
            self._texts[pattern, key] = texts if len(items) < _MOST_CANDIDATES else None
        return self._texts[pattern, key]

    def _guess(self, memory: LoadedMemory, route: Route | None) -> StoreAddress | None:
        if memory.path not in self._by_path:
            self._by_path[memory.path] = _homes(self._store, memory.path, self._users)
        if address := _only_fit(memory, self._by_path[memory.path]):
            self.guessed.add(address)
        elif route in self._threads.given:
            said = tr("The loaded memory {0} takes the given default route, but isn't among the threads' own files.")
            self.unknown.add(said.format(memory.path))
        else:
            said = tr("It isn't known where the loaded memory {0} is kept; give its route.")
            self.unknown.add(said.format(memory.path))
        return address


def _homes(store: Store, path: str, users: set[str]) -> set[_Home]:
    """Where items with a fitting key are, with None for the label that names a user."""
    items = store.items(ItemQuery(keys=tuple(suffixes(path))), limit=_MOST_CANDIDATES)
    homes = {(tuple(None if label in users else label for label in it.namespace), it.key) for it in items}
    per_user = {home for home in homes if None in home[0]}
    # What is left under `users` belongs to someone who has no thread here.
    return per_user or {home for home in homes if not {"user", "users"} & set(home[0])}


def _only_fit(memory: LoadedMemory, homes: set[_Home]) -> StoreAddress | None:
    """With no route to go by: the one place where such a memory is kept, and never another user's."""
    if len(homes) != 1:
        return None
    ((labels, key),) = homes
    user = user_of(memory.values)
    return None if None in labels and user is None else StoreAddress(tuple(it or str(user) for it in labels), key)


def _copies(memories: Sequence[LoadedMemory], now: StoreAddress | None = None) -> tuple[Link, ...]:
    leads = []
    for memory in memories[:MOST_LEADS]:
        old = Given(None, memory.path, Version(memory.data), tr("as the thread loaded it"))
        subject = Comparison(old, now) if now else Entry(old)
        leads.append(Link(tr("The copy in thread {0}").format(THREAD), subject, Moment(memory.values["thread_id"])))
    return tuple(leads)


def _finding(address: StoreAddress, deleted: bool, guessed: bool, memories: Sequence[LoadedMemory]) -> Finding:
    fields = {"path": memories[0].path, "threads": len(memories), "namespace": address.namespace}
    fields |= {"since": "deleted" if deleted else "changed", "guessed": guessed}
    thread_id = memories[0].values["thread_id"] if len(memories) == 1 else None
    leads = _copies(memories, None if deleted else address)
    where = address.namespace, address.key, memories[0].path
    return Finding("stale-memory", "note", fields, thread_id, *where, leads, detail="memory")
