"""The Store items and workspace files that a path may have led to, as they are now."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial

from inspector.analysis.writes.users import names_in
from inspector.formats.times import read_time
from inspector.model.address import DiskAddress, StoreAddress
from inspector.model.errors import NotFoundError, SourceError
from inspector.model.store import Item, ItemQuery, Namespace
from inspector.sources.opened import Sources

Elsewhere = StoreAddress | DiskAddress

_LARGEST_FILE = 64_000_000
_KEYS_PER_READ = 500
# Archives and images reset file times to some date long before there were agents.
_FIRST_REAL_YEAR = 2023


@dataclass(frozen=True, slots=True, eq=False)
class Entry:
    """`dated` times were put into the value by the agent's own clock, the one that dates its checkpoints."""

    address: Elsewhere
    data: bytes | None
    created_at: datetime | None
    modified_at: datetime | None
    dated: bool = False


class SameKey:
    """The items with one key. A per-user memory has one in thousands of namespaces, so they are indexed."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self.entries = entries
        self.with_data: dict[bytes | None, list[Entry]] = defaultdict(list)
        self.with_label: dict[str, list[Entry]] = defaultdict(list)
        for entry in entries:
            assert isinstance(entry.address, StoreAddress)
            self.with_data[entry.data].append(entry)
            for label in names_in(entry.address.namespace):
                self.with_label[label].append(entry)
        times = ((time, it) for it in entries for time in (it.created_at, it.modified_at) if it.dated and time)
        self._times = sorted(times, key=_time)

    def touched(self, start: datetime, end: datetime) -> list[Entry]:
        times = self._times
        return [entry for _, entry in times[bisect_left(times, start, key=_time) : bisect_right(times, end, key=_time)]]


class Entries:
    """Remembers what it has read, so it serves one answer and is then dropped."""

    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._keys: dict[str, SameKey] = {}
        self._entries: dict[Elsewhere, Entry | None] = {}
        self._in_use: dict[Namespace, bool] = {}

    def load(self, keys: Iterable[str]) -> None:
        """Read many keys in one pass over the Store, which has no index on them."""
        store = self._sources.store
        missing = sorted(set(keys) - self._keys.keys())
        for start in range(0, len(missing), _KEYS_PER_READ):
            batch = tuple(missing[start : start + _KEYS_PER_READ])
            stamp = store.stamp() if store else None
            self._keys |= self._sources.cache.get(("same keys", batch), stamp, partial(self._read, batch))

    def in_store(self, key: str) -> SameKey:
        self.load([key])
        return self._keys[key]

    def on_disk(self, path: str) -> list[Entry]:
        found = (self.at(DiskAddress(workspace.root, path)) for workspace in self._sources.workspaces)
        return [entry for entry in found if entry]

    def can_see(self, address: Elsewhere) -> bool:
        if isinstance(address, StoreAddress):
            return self._sources.store is not None
        return any(workspace.root == address.root for workspace in self._sources.workspaces)

    def at(self, address: Elsewhere) -> Entry | None:
        if address not in self._entries:
            self._entries[address] = self._get(address) if self.can_see(address) else None
        return self._entries[address]

    def has_counterpart(self, namespace: Namespace, user: str) -> bool:
        """Whether the Store has this namespace with the user's id in place of one label."""
        others = [(*namespace[:at], user, *namespace[at + 1 :]) for at in range(len(namespace))]
        for other in others:
            if other not in self._in_use:
                items = self._sources.need_store().items(ItemQuery(other, exact=True), limit=1)
                self._in_use[other] = _storable(user) and any(True for _ in items)
        return any(self._in_use[other] for other in others)

    def _read(self, keys: tuple[str, ...]) -> dict[str, SameKey]:
        found: dict[str, list[Entry]] = {key: [] for key in keys}
        store = self._sources.store
        for item in store.items(ItemQuery(keys=tuple(filter(_storable, keys)))) if store else ():
            if item.file:
                found[item.key].append(_entry_of(item))
        return {key: SameKey(entries) for key, entries in found.items()}

    def _get(self, address: Elsewhere) -> Entry | None:
        if isinstance(address, StoreAddress):
            if address.key in self._keys and address.namespace:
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
        return Entry(address, data, None, time if time and time.year >= _FIRST_REAL_YEAR else None)


def _entry_of(item: Item) -> Entry:
    address = StoreAddress(item.namespace, item.key)
    value = item.value if item.file else {}
    if modified_at := read_time(value.get("modified_at")):
        return Entry(address, item.data, read_time(value.get("created_at")), modified_at, dated=True)
    return Entry(address, item.data, None, item.updated_at)


def _storable(key: str) -> bool:
    """A model can ask for a path that no database would take as text."""
    return "\0" not in key and not any("\ud800" <= letter <= "\udfff" for letter in key)


def _time(pair: tuple[datetime, Entry]) -> datetime:
    return pair[0]
