"""Threads whose loaded memory is no longer what the Store holds."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from inspector.analysis.doctor.routing import MOST_LEADS
from inspector.analysis.visibility.destinations import destination
from inspector.analysis.writes.paths import suffixes
from inspector.analysis.writes.users import user_of
from inspector.model.address import StoreAddress
from inspector.model.findings import THREAD, Finding, Lead
from inspector.model.language import tr
from inspector.model.routes import DEFAULT_PREFIX, Route
from inspector.model.store import ItemQuery, dotted
from inspector.model.subjects import Comparison, Entry, Given, Moment
from inspector.model.writes import Version
from inspector.sources.opened import Sources
from inspector.sources.protocols import Store

_MOST_CANDIDATES = 20_000
_Home = tuple[tuple[str | None, ...], str]


class Loaded(NamedTuple):
    """One memory file as a thread loaded it. `values` are the thread's metadata."""

    values: Mapping[str, Any]
    path: str
    text: str
    among_files: bool


def stale_memories(
    sources: Sources, loaded: Sequence[Loaded], routes: Sequence[Route], skipped: list[str]
) -> Iterator[Finding | None]:
    """Yields None after each memory that it compares."""
    store = sources.need_store()
    stale: dict[tuple[StoreAddress, bool], list[Loaded]] = defaultdict(list)
    by_path: dict[str, set[_Home]] = {}
    users = {user for memory in loaded if (user := user_of(memory.values))}
    unplaced: set[str] = set()
    guessed: set[StoreAddress] = set()
    for memory in loaded:
        yield None
        route, _, address, _ = destination(sources, routes, memory.path, memory.values)
        assumed = route is None or (route.prefix == DEFAULT_PREFIX and route.backend == "state")
        if assumed and memory.among_files:
            continue
        if assumed or (address is None and route and route.backend == "store"):
            if memory.path not in by_path:
                by_path[memory.path] = _homes(store, memory.path, users)
            address = _only_fit(memory, by_path[memory.path])
            if address is None:
                unplaced.add(memory.path)
            else:
                guessed.add(address)
        if isinstance(address, StoreAddress):
            item = store.get(address.namespace, address.key)
            if item is None or item.data != memory.text.encode("utf-8", "surrogatepass"):
                stale[address, item is None].append(memory)
    skipped += (
        tr("It isn't known where the loaded memory {0} is kept; give its route.").format(path)
        for path in sorted(unplaced)
    )
    for (address, deleted), memories in stale.items():
        yield _finding(address, deleted, address in guessed, memories)


def _homes(store: Store, path: str, users: set[str]) -> set[_Home]:
    """Where items with a fitting key are, with None for the label that names a user."""
    items = store.items(ItemQuery(keys=tuple(suffixes(path))), limit=_MOST_CANDIDATES)
    homes = {(tuple(None if label in users else label for label in it.namespace), it.key) for it in items}
    per_user = {home for home in homes if None in home[0]}
    # What is left under `users` belongs to someone who has no thread here.
    return per_user or {home for home in homes if not {"user", "users"} & set(home[0])}


def _only_fit(memory: Loaded, homes: set[_Home]) -> StoreAddress | None:
    """With no route to go by: the one place where such a memory is kept, and never another user's."""
    if len(homes) != 1:
        return None
    ((labels, key),) = homes
    user = user_of(memory.values)
    return None if None in labels and user is None else StoreAddress(tuple(it or str(user) for it in labels), key)


def _finding(address: StoreAddress, deleted: bool, guessed: bool, memories: Sequence[Loaded]) -> Finding:
    leads = []
    for memory in memories[:MOST_LEADS]:
        thread_id = memory.values["thread_id"]
        old = Given(
            None, memory.path, Version(memory.text.encode("utf-8", "surrogatepass")), tr("as the thread loaded it")
        )
        subject = Entry(old) if deleted else Comparison(old, address)
        leads.append(Lead(tr("The copy in thread {0}").format(THREAD), subject, Moment(thread_id)))
    one = len(memories) == 1
    if one:
        holders = tr("1 thread still has an old copy of {0}").format(memories[0].path)
    else:
        holders = tr("{0:,} threads still have an old copy of {1}").format(len(memories), memories[0].path)
    since = (
        tr("{0}, which has since been deleted from {1}.")
        if deleted
        else tr("{0}, which has since been changed in {1}.")
    )
    message = since.format(holders, dotted(address.namespace))
    if guessed:
        message += " " + tr("No route confirms that it came from there; only the key fits.")
    thread_id = memories[0].values["thread_id"] if one else None
    where = address.namespace, address.key, memories[0].path
    return Finding("stale-memory", "note", message, thread_id, *where, tuple(leads), detail="memory")
