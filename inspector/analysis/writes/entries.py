"""The Store items and workspace files that a path may have led to, as they are now."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence, Set
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from inspector.formats.times import read_time
from inspector.model.address import DiskAddress, StoreAddress
from inspector.model.errors import NotFoundError, SourceError
from inspector.model.files import blob_root
from inspector.model.progress import track
from inspector.model.store import Item, ItemQuery, Namespace
from inspector.model.users import names_in
from inspector.sources.opened import Sources
from inspector.sources.protocols import Store

StoreOrDisk = StoreAddress | DiskAddress

_LARGEST_FILE = 64_000_000
_KEYS_PER_READ = 500
_MOST_LOOKED_UP = 20
# Archives and images reset file times to some date long before there were agents.
_FIRST_REAL_YEAR = 2023


@dataclass(frozen=True, slots=True, eq=False)
class StoredEntry:
    """A Store item or workspace file. `dated` times are from its value, and so from the agent's own clock."""

    address: StoreOrDisk
    data: bytes | None
    created_at: datetime | None
    modified_at: datetime | None
    dated: bool = False
    names: Set[str] = frozenset()
    """Those in an item's namespace, any of which may be its user's."""


class SameKey:
    """The items with one key. A per-user memory has one in thousands of namespaces, so they are indexed."""

    def __init__(self) -> None:
        self.entries: list[StoredEntry] = []
        self.with_data: dict[bytes | None, list[StoredEntry]] = defaultdict(list)
        self.with_label: dict[str, list[StoredEntry]] = defaultdict(list)

    def add(self, entry: StoredEntry) -> None:
        self.entries.append(entry)
        self.with_data[entry.data].append(entry)
        for label in entry.names:
            self.with_label[label].append(entry)

    @cached_property
    def _times(self) -> list[tuple[datetime, StoredEntry]]:
        times = ((time, it) for it in self.entries for time in (it.created_at, it.modified_at) if it.dated and time)
        return sorted(times, key=_time)

    def touched(self, start: datetime, end: datetime) -> list[StoredEntry]:
        times = self._times
        return [entry for _, entry in times[bisect_left(times, start, key=_time) : bisect_right(times, end, key=_time)]]


class _Kept:
    """The keys read lately, for as long as the Store stays the same."""

    def __init__(self, sources: Sources) -> None:
        self.stamp: Hashable = None
        self.keys: dict[str, SameKey] = {}


class Entries:
    """Looks up Store items and workspace files. It remembers them, so it serves one answer and is then dropped.

    `within` searches only that namespace: quick at any size, but blind to rivals, and so only good for a first answer.
    """

    def __init__(self, sources: Sources, within: Namespace | None = None) -> None:
        self._sources = sources
        self._within = within
        self._keys: dict[str, SameKey] = {}
        self._entries: dict[StoreOrDisk, StoredEntry | None] = {}
        self._in_use: dict[Namespace, bool] = {}

    def load(self, keys: Iterable[str]) -> None:
        """Read many keys in one pass over the Store, which has no index on them."""
        wanted = set(keys) - self._keys.keys()
        if not wanted:
            return
        kept = self._sources.keep(_Kept) if self._within is None else _Kept(self._sources)
        stamp = self._sources.store.stamp() if self._sources.store else None
        if kept.stamp == stamp:
            self._keys |= {key: kept.keys[key] for key in wanted & kept.keys.keys()}
        missing = sorted(wanted - self._keys.keys())
        for start in range(0, len(missing), _KEYS_PER_READ):
            self._read(missing[start : start + _KEYS_PER_READ])
        if missing:
            kept.stamp, kept.keys = stamp, self._keys

    def expect(self, addresses: Collection[StoreAddress]) -> None:
        """Before asking for each of these. A few are quicker to look up than to find in a pass over the Store."""
        if len(addresses) > _MOST_LOOKED_UP:
            self.load(address.key for address in addresses)

    def in_store(self, key: str) -> SameKey:
        """For a key that was loaded."""
        return self._keys[key]

    def on_disk(self, path: str) -> list[StoredEntry]:
        found = (self.at(DiskAddress(workspace.root, path)) for workspace in self._sources.workspaces)
        return [entry for entry in found if entry]

    def blob_roots(self) -> set[str]:
        """The folders that hold a `blobs` folder: any in the Store's keys, and those at the top of a workspace."""
        store, workspaces = self._sources.store, self._sources.workspaces
        roots = {entry.path for workspace in workspaces for entry in workspace.entries() if entry.kind == "folder"}
        if store:
            roots |= self._sources.cache.get("blob roots", store.stamp(), lambda: _blob_roots(store))
        return roots

    def can_see(self, address: StoreOrDisk) -> bool:
        if isinstance(address, StoreAddress):
            return self._sources.store is not None
        return any(workspace.root == address.root for workspace in self._sources.workspaces)

    def at(self, address: StoreOrDisk) -> StoredEntry | None:
        if address not in self._entries:
            self._entries[address] = self._get(address) if self.can_see(address) else None
        return self._entries[address]

    def has_counterpart(self, namespace: Namespace, user: str) -> bool:
        """Whether the Store has this namespace with the user's id in place of one label."""
        others = [(*namespace[:at], user, *namespace[at + 1 :]) for at in range(len(namespace))]
        if len(self._in_use) > _MOST_LOOKED_UP:
            return not self._namespaces.isdisjoint(others)
        for other in others:
            if other not in self._in_use:
                items = self._sources.need_store().items(ItemQuery(other, exact=True), limit=1)
                self._in_use[other] = _storable(user) and any(True for _ in items)
        return any(self._in_use[other] for other in others)

    @cached_property
    def _namespaces(self) -> set[Namespace]:
        return {count.namespace for count in self._sources.need_store().namespaces()}

    def _read(self, keys: Sequence[str]) -> None:
        found = {key: SameKey() for key in keys}
        store = self._sources.store
        query = ItemQuery(self._within or (), self._within is not None, keys=tuple(filter(_storable, keys)))
        for item in track(store.items(query)) if store else ():
            if item.file:
                found[item.key].add(_entry_of(item))
        self._keys |= found

    def _get(self, address: StoreOrDisk) -> StoredEntry | None:
        if isinstance(address, StoreAddress):
            if address.key in self._keys and address.namespace and self._within is None:
                same = self._keys[address.key].with_label
                rarest = min((same.get(label, []) for label in address.namespace), key=len)
                return next((entry for entry in rarest if entry.address == address), None)
            item = self._sources.need_store().get(address.namespace, address.key) if _storable(address.key) else None
            return _entry_of(item) if item else None
        workspace = self._sources.workspace(address.root)
        found = workspace.entry(address.path)
        if found is None or found.kind not in ("file", "link"):
            return None
        try:
            data = workspace.read(address.path) if found.size <= _LARGEST_FILE else None
        except (NotFoundError, SourceError):
            data = None
        time = found.modified_at
        return StoredEntry(address, data, None, time if time and time.year >= _FIRST_REAL_YEAR else None)


def _blob_roots(store: Store) -> set[str]:
    return set(filter(None, map(blob_root, store.blob_keys())))


def _entry_of(item: Item) -> StoredEntry:
    address, names = StoreAddress(item.namespace, item.key), names_in(item.namespace)
    value = item.value if item.file else {}
    if modified_at := read_time(value.get("modified_at")):
        return StoredEntry(address, item.data, read_time(value.get("created_at")), modified_at, True, names)
    return StoredEntry(address, None if item.unread else item.data, None, item.updated_at, names=names)


def _storable(key: str) -> bool:
    """A model can ask for a path that no database would take as text."""
    return "\0" not in key and not any("\ud800" <= letter <= "\udfff" for letter in key)


def _time(pair: tuple[datetime, StoredEntry]) -> datetime:
    return pair[0]
