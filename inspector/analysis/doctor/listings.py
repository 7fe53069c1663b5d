"""Listings that showed a thread the items of a look-alike namespace.

Older SQL Stores search with a bare `LIKE 'users.al%'`, which also finds `users.alice`, takes `_` for any letter and,
in SQLite, ignores case. The Store keeps no trace of a search, but the thread keeps what its tools answered.
"""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

from inspector.analysis.context.origins import namespaces_used
from inspector.analysis.context.recalls import printed_items
from inspector.analysis.doctor.exchanges import Exchange, read_exchanges
from inspector.formats.times import read_time
from inspector.model.address import StoreAddress
from inspector.model.messages import reports_failure
from inspector.model.progress import track
from inspector.model.routes import Route, normalise, resolve
from inspector.model.store import Item, ItemQuery, Namespace, dotted, is_within
from inspector.model.subjects import Moment
from inspector.model.threads import ROOT, ThreadLog
from inspector.model.users import RunValues, user_of
from inspector.model.writes import Write
from inspector.sources.protocols import Store

LISTING_TOOLS = ("ls", "glob", "grep")
_QUOTED_PATH = re.compile(r"""(['"])(/[^\n]{1,1000}?)\1(?=[,\]])""")
_PATH_LINE = re.compile(r"^(/.{1,1000}?)(?::(?: \d+)?| \(\d+ bytes\))?$", re.MULTILINE)


class ShownListing(NamedTuple):
    """What one call showed: `paths` from a file tool, `items` from a search tool. `values` are the run's metadata."""

    moment: Moment
    tool: str
    at: datetime | None
    values: Mapping[str, Any]
    paths: tuple[str, ...]
    items: tuple[StoreAddress, ...]
    opened: frozenset[str]
    """The paths that the thread could read, and so are its own."""


class Leak(NamedTuple):
    """A listing showed the item at `address` to a thread whose namespace is `own`."""

    listing: ShownListing
    address: StoreAddress
    own: Namespace

    @property
    def user(self) -> str | None:
        return user_of(self.listing.values)


def read_listings(log: ThreadLog, exchanges: Sequence[Exchange] | None = None) -> list[ShownListing]:
    exchanges = read_exchanges(log) if exchanges is None else exchanges
    shown = []
    for exchange in exchanges:
        for checkpoint, result in exchange.results[:1]:
            if exchange.call.name in LISTING_TOOLS:
                shown.append((exchange, checkpoint, _paths_in(result.text), tuple[StoreAddress, ...]()))
            elif exchange.path is None and "namespace" in result.text:
                shown.append((exchange, checkpoint, (), printed_items(result.text)))
    if not shown:
        return []
    values = RunValues(log)
    reads = (it for it in exchanges if it.call.name == "read_file")
    opened = frozenset(
        normalise(it.path)
        for it in reads
        if it.path and any(not reports_failure(result.status, result.text) for _, result in it.results)
    )
    following = {it.parent_id: it for it in reversed(log.checkpoints)}
    listings = []
    for exchange, checkpoint, paths, items in shown:
        after = following.get(checkpoint.checkpoint_id, checkpoint)
        moment = Moment(log.thread_id, after.checkpoint_id if after.ns == ROOT else None)
        run = values.at(checkpoint if checkpoint.source and after.source == "input" else after)
        if paths or items:
            listings.append(ShownListing(moment, exchange.call.name, after.created_at, run, paths, items, opened))
    return listings


def _paths_in(text: str) -> tuple[str, ...]:
    paths = [path for _, path in _QUOTED_PATH.findall(text)] if text.startswith("[") else _PATH_LINE.findall(text)
    return tuple(path for path in paths if not path.endswith("/"))


def sightings(
    store: Store, listings: Iterable[ShownListing], routes: Sequence[Route], writes: Iterable[Write] = ()
) -> Iterator[Leak]:
    """Each item that a listing showed from a look-alike namespace.

    `writes` are placed ones. They tell a thread's namespace, and which files were its own before they were deleted.
    """
    finder = _Finder(store, routes, writes)
    for listing in track(listings):
        yield from finder.among_paths(listing)
        yield from _among_items(listing)


def _among_items(listing: ShownListing) -> Iterator[Leak]:
    """A tool that shows unlike users too searches widely on purpose."""
    user = user_of(listing.values)
    if user is None:
        return
    foreign = [it for it in listing.items if user not in it.namespace]
    found = []
    for address in foreign:
        for depth, label in enumerate(address.namespace):
            if any(_like([label.lower()], user.lower())):
                found.append(Leak(listing, address, (*address.namespace[:depth], user)))
                break
    yield from found if len(found) == len(foreign) else ()


class _Finder:
    def __init__(self, store: Store, routes: Sequence[Route], writes: Iterable[Write]) -> None:
        self._store = store
        self._routes = routes
        self._files: dict[Namespace, dict[str, datetime | None]] = {}
        done = [write for write in writes if write.outcome == "ok"]
        self._used = namespaces_used(done)
        self._written = {it for write in done for it in (write.address, (write.thread_id, normalise(write.path or "")))}

    def among_paths(self, listing: ShownListing) -> Iterator[Leak]:
        for path, times in Counter(listing.paths).items():
            route, key = resolve(self._routes, path) or (None, path)
            own = self._own_namespace(listing, route) if route and route.backend == "store" else None
            alike = self._alike(own) if own else ()
            if not own or not alike:
                continue
            is_own = (
                path in listing.opened
                or not self._written.isdisjoint([StoreAddress(own, key), (listing.moment.thread_id, path)])
                or key in self._files_in(own)
            )
            # Every Store searches below the namespace too, and `ls` repeats a key that several hold.
            if times - sum(key in self._files_in(it) for it in self._below(own)) > is_own:
                holders = (it for it in alike if self._had(it, key, listing.at) and self._all_listed(it, key, listing))
                yield from (Leak(listing, StoreAddress(it, key), own) for it in holders)

    def _own_namespace(self, listing: ShownListing, route: Route) -> Namespace | None:
        used = self._used.get((listing.moment.thread_id, route.prefix.rstrip("/")), set())
        if len(used) == 1:
            return next(iter(used))
        is_sole = sum(it.prefix == route.prefix for it in self._routes) == 1
        return route.namespace_for(listing.values) if is_sole else None

    def _all_listed(self, namespace: Namespace, key: str, listing: ShownListing) -> bool:
        """An `ls` that reached into a namespace shows the whole folder, as it was then."""
        folder = key.rpartition("/")[0]
        names = {path.rpartition("/")[2] for path in listing.paths}
        beside = (it for it in self._files_in(namespace) if it.rpartition("/")[0] == folder and it.startswith("/"))
        return listing.tool != "ls" or all(
            it.rpartition("/")[2] in names or not self._had(namespace, it, listing.at, surely=True) for it in beside
        )

    def _had(self, namespace: Namespace, key: str, at: datetime | None, *, surely: bool = False) -> bool:
        files = self._files_in(namespace)
        if key not in files:
            return False
        made = files[key]
        if made is None or at is None:
            return not surely
        # SQLite keeps whole seconds.
        return (at - made).total_seconds() > 1 if surely else made <= at

    def _files_in(self, namespace: Namespace) -> dict[str, datetime | None]:
        if namespace not in self._files:
            items = self._store.items(ItemQuery(namespace, exact=True))
            self._files[namespace] = {item.key: _made_at(item) for item in items if item.file}
        return self._files[namespace]

    def _alike(self, own: Namespace) -> list[Namespace]:
        return [it for it in self._found_by(own) if not is_within(it, own)]

    def _below(self, own: Namespace) -> list[Namespace]:
        return [it for it in self._found_by(own) if it != own and is_within(it, own)]

    def _found_by(self, own: Namespace) -> list[Namespace]:
        return [it for name in _like(self._names, dotted(own).lower()) for it in self._by_name[name]]

    @cached_property
    def _by_name(self) -> Mapping[str, list[Namespace]]:
        namespaces = defaultdict(list)
        for count in self._store.namespaces():
            namespaces[dotted(count.namespace).lower()].append(count.namespace)
        return namespaces

    @cached_property
    def _names(self) -> list[str]:
        return sorted(self._by_name)


def _made_at(item: Item) -> datetime | None:
    """SQLite resets an item's own time with each edit, but a file keeps its first."""
    return read_time(item.value.get("created_at")) or item.created_at


def _like(names: Sequence[str], pattern: str, start: str = "") -> Iterator[str]:
    """Those of the sorted names that SQL's `LIKE 'pattern%'` finds."""
    letters, wildcard, rest = pattern.partition("_")
    start += letters
    place = bisect_left(names, start)
    while place < len(names) and names[place].startswith(start):
        stem = names[place][: len(start) + 1]
        if wildcard and stem != start:
            yield from _like(names, rest, stem)
            place = bisect_left(names, stem + "\U0010ffff", place + 1)
        else:
            yield from () if wildcard else (names[place],)
            place += 1
