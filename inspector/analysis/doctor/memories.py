"""Threads whose loaded memory is no longer what the Store holds."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from inspector.analysis.doctor.routing import MOST_LEADS
from inspector.analysis.doctor.store import count_of
from inspector.analysis.visibility import destination
from inspector.analysis.writes.drafts import suffixes
from inspector.model.address import StoreAddress
from inspector.model.findings import Finding, Lead
from inspector.model.routes import DEFAULT_PREFIX, Route
from inspector.model.store import Item, ItemQuery, dotted
from inspector.model.subjects import Comparison, Entry, Given, Moment
from inspector.model.writes import Version
from inspector.sources.opened import Sources

MEMORY_CHANNEL = "memory_contents"
_MOST_CANDIDATES = 20_000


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
    by_path: dict[str, list[Item]] = {}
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
                query = ItemQuery(keys=tuple(suffixes(memory.path)))
                by_path[memory.path] = list(store.items(query, limit=_MOST_CANDIDATES))
            address = _only_fit(memory, by_path[memory.path])
            if address is None:
                unplaced.add(memory.path)
            else:
                guessed.add(address)
        if isinstance(address, StoreAddress):
            item = store.get(address.namespace, address.key)
            if item is None or item.data != memory.text.encode("utf-8", "surrogatepass"):
                stale[address, item is None].append(memory)
    skipped += (f"It isn't known where the loaded memory {path} is kept; give its route." for path in sorted(unplaced))
    for (address, deleted), memories in stale.items():
        yield _finding(address, deleted, address in guessed, memories)


def _only_fit(memory: Loaded, items: Sequence[Item]) -> StoreAddress | None:
    """With no route to go by: the one item with a fitting key in the user's namespaces, or else the only one at all."""
    user = memory.values.get("user_id")
    fits = [item for item in items if user is not None and str(user) in item.namespace] or items
    return StoreAddress(fits[0].namespace, fits[0].key) if len(fits) == 1 else None


def _finding(address: StoreAddress, deleted: bool, guessed: bool, memories: Sequence[Loaded]) -> Finding:
    leads = []
    for memory in memories[:MOST_LEADS]:
        thread_id = memory.values["thread_id"]
        old = Given(None, memory.path, Version(memory.text.encode("utf-8", "surrogatepass")), "as the thread loaded it")
        subject = Entry(old) if deleted else Comparison(old, address)
        leads.append(Lead(f"The copy in thread {thread_id}", subject, Moment(thread_id)))
    one = len(memories) == 1
    message = (
        f"{count_of(len(memories), 'thread')} still {'has' if one else 'have'} an old copy of {memories[0].path},"
        f" which has since been {'deleted from' if deleted else 'changed in'} {dotted(address.namespace)}."
    )
    message += " No route confirms that it came from there; only the key fits." if guessed else ""
    thread_id = memories[0].values["thread_id"] if one else None
    where = address.namespace, address.key, memories[0].path
    return Finding("stale-memory", "note", message, thread_id, *where, tuple(leads), detail="memory")
