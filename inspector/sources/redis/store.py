"""The items of a RedisStore. Only where each one lies is remembered; values and expiry are read afresh."""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from inspector.formats.blobs import UnreadableError
from inspector.model.store import Item, ItemQuery, Namespace, NamespaceCount, is_within
from inspector.model.vectors import ItemName, Vector
from inspector.sources.items import read_item
from inspector.sources.protocols import OrphanedEmbeddings, Store
from inspector.sources.redis.client import RedisClient
from inspector.sources.redis.documents import Document, as_key, decode, json_text, parsed, read_fields
from inspector.sources.redis.prefixes import ITEM_FIELDS, VECTOR_FIELDS, Prefixes, ulids_by_prefix
from inspector.sources.redis.scanning import KeyListing

if TYPE_CHECKING:
    from inspector.model.findings import SourceFault

_ITEMS_PER_READ = 200
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_ESCAPE = re.compile(r"\\(.)")


class StoredItem(NamedTuple):
    """An item's or a vector's document. `expiry` is in milliseconds since 1970, or -1 for none."""

    key: bytes
    text: bytes
    expiry: int


class RedisItems(Store):
    has_ttl = True
    shows_vectors = True
    writable = "inspector.sources.redis.writing.store:WritableRedisStore"

    def __init__(self, client: RedisClient, prefixes: Prefixes) -> None:
        self.label = client.label + prefixes.option
        self.client = client
        self.prefixes = prefixes
        self.listing = KeyListing(client, prefixes.main, prefixes.side)
        self.changes = 0
        """Counts our own changes, since a new TTL leaves the keys as they were."""
        self._keys: frozenset[bytes] = frozenset()
        self._names: dict[bytes, ItemName] = {}
        self._places: dict[ItemName, list[bytes]] = {}

    def stamp(self) -> Hashable:
        """Each put makes a new key."""
        return hash(self.listing.current()), self.changes

    def places(self, *, fresh: bool = False) -> Mapping[ItemName, Sequence[bytes]]:
        """Each item's keys, sorted by item. It has one, unless two puts raced; the newest is last."""
        keys = self.listing.fresh() if fresh else self.listing.current()
        if keys is not self._keys:
            wanted = sorted(_directly_under(self.prefixes.main, keys))
            new = read_fields(self.client, (key for key in wanted if key not in self._names), *ITEM_FIELDS)
            names = self._names | {key: name_of(*fields) for key, fields in new.items()}
            self._names = {key: names[key] for key in wanted if key in names}
            places = defaultdict(list)
            for key, name in self._names.items():
                places[name].append(key)
            self._keys, self._places = keys, dict(sorted(places.items()))
        return self._places

    def names(self, query: ItemQuery, *, fresh: bool = False) -> Iterator[ItemName]:
        """Redis drops a key as it expires, so no item is ever expired."""
        places = {} if query.expired_only else self.places(fresh=fresh)
        if query.exact and query.keys is not None:
            return (name for key in sorted(set(query.keys)) if (name := (query.namespace, key)) in places)
        keys = None if query.keys is None else set(query.keys)
        return (
            (namespace, key)
            for namespace, key in places
            if (namespace == query.namespace if query.exact else is_within(namespace, query.namespace))
            and (keys is None or key in keys)
        )

    def stored(self, keys: Iterable[bytes]) -> dict[bytes, StoredItem]:
        """Those that still exist."""
        wanted = list(keys)
        replies = list(self.client.each((name, key) for key in wanted for name in ("JSON.GET", "PEXPIRETIME")))
        found = map(StoredItem, wanted, replies[::2], replies[1::2])
        return {it.key: it for it in found if it.text is not None and it.expiry != -2}

    def vector_key(self, key: bytes) -> bytes:
        return self.prefixes.side + key.removeprefix(self.prefixes.main)

    def items(self, query: ItemQuery, offset: int = 0, limit: int | None = None) -> Iterator[Item]:
        names = islice(self.names(query), offset, None if limit is None else offset + limit)
        while batch := list(islice(names, _ITEMS_PER_READ)):
            found = self._read(batch)
            if len(found) < len(batch):  # Some have been put again since they were listed, under other keys.
                self.places(fresh=True)
                found = self._read(batch)
            yield from found

    def get(self, namespace: Namespace, key: str) -> Item | None:
        return next(iter(self._read([(namespace, key)])), None) or super().get(namespace, key)

    def rough_count(self) -> int:
        return sum(1 for _ in _directly_under(self.prefixes.main, self.listing.current()))

    def namespaces(self) -> Sequence[NamespaceCount]:
        places = self.places()
        expiries = self.client.each(("PEXPIRETIME", keys[-1]) for keys in places.values())
        items: Counter[Namespace] = Counter()
        no_ttl: Counter[Namespace] = Counter()
        for (namespace, _), expiry in zip(places, expiries, strict=True):
            items[namespace] += 1
            no_ttl[namespace] += expiry == -1
        return [NamespaceCount(namespace, count, 0, no_ttl[namespace]) for namespace, count in items.items()]

    def blob_keys(self) -> Iterator[str]:
        return (key for _, key in self.places())

    def vectors(self, items: Sequence[Item]) -> Sequence[Mapping[str, Vector]]:
        places, found = self.places(), dict[bytes, dict[str, Vector]]()
        names = [(item.namespace, item.key) for item in items]
        keys = [self.vector_key(places[name][-1]) if name in places else b"" for name in names]
        for key, stored in self.stored(filter(None, keys)).items():
            match parsed(stored.text):
                case {"field_name": str(field), "embedding": list(numbers)}:
                    with suppress(TypeError):
                        found[key] = {field: array("d", numbers)}
        return [found.get(key, {}) for key in keys]

    def embedding_sizes(self) -> Iterator[tuple[Namespace, int]]:
        for (namespace, _), vector in self._vectors(_directly_under(self.prefixes.side, self.listing.current())):
            yield namespace, len(vector.text)

    def orphaned_vectors(self) -> Iterator[OrphanedEmbeddings]:
        for name, vectors in sorted(self.orphans().items()):
            yield OrphanedEmbeddings(*name, len(vectors), sum(len(vector.text) for vector in vectors))

    def orphans(self) -> dict[ItemName, list[StoredItem]]:
        """A vector has the id of its item, which may be in another Store that shares the vectors' prefix."""
        main, side = self.prefixes.main, self.prefixes.side
        keys = self.listing.current()
        loose = {key[len(side) :] for key in _directly_under(side, keys) if main + key[len(side) :] not in keys}
        for prefix, ids in ulids_by_prefix(self.client).items() if loose else ():
            loose -= ids if prefix != side else set()
        found = defaultdict(list)
        for name, vector in self._vectors(side + tail for tail in sorted(loose)):
            found[name].append(vector)
        return dict(found)

    def vector_fields(self, keys: Iterable[bytes]) -> list[str]:
        """Which field the vector of each of these items is of. The Store keeps one, whatever it indexes."""
        return [it[2] for it in read_fields(self.client, map(self.vector_key, keys), *VECTOR_FIELDS).values()]

    def faults(self) -> Iterable["SourceFault"]:
        from inspector.sources.redis.faults import store_faults

        return store_faults(self)

    def _read(self, names: Sequence[ItemName]) -> list[Item]:
        keys = {self._places[name][-1]: name for name in names if name in self._places}
        return [item_of(keys[key], stored) for key, stored in self.stored(keys).items()]

    def _vectors(self, keys: Iterable[bytes]) -> Iterator[tuple[ItemName, StoredItem]]:
        waiting = iter(keys)
        while batch := list(islice(waiting, _ITEMS_PER_READ)):
            for vector in self.stored(batch).values():
                match parsed(vector.text):
                    case {"prefix": str(prefix), "key": str(key), "embedding": _}:
                        yield name_of(prefix, key), vector


def name_of(prefix: str, key: str) -> ItemName:
    return tuple(_ESCAPE.sub(r"\1", prefix).split(".")), key


def item_of(name: ItemName, stored: StoredItem) -> Item:
    fields = parsed(stored.text)
    created, updated = (time_of((fields or {}).get(field)) for field in ("created_at", "updated_at"))
    item = read_item(*name, value_text(stored.text, fields), created, updated, time_of_expiry(stored.expiry))
    match item.value:
        case {"__serde_type__": "json", "__serde_data__": str(data)}:  # It holds a date or an object.
            with suppress(UnreadableError):
                return replace(item, value=decode("json", as_key(data)))
    return item


def value_text(text: bytes, fields: Document | None) -> bytes:
    """A document that can't be decoded stands for its value, which then shows the same problem."""
    return text if fields is None else json_text(fields.get("value"))


def time_of(microseconds: object) -> datetime | None:
    with suppress(OverflowError, ValueError):
        if isinstance(microseconds, int | float):
            return _EPOCH + timedelta(microseconds=microseconds)
    return None


def time_of_expiry(expiry: int) -> datetime | None:
    return None if expiry < 0 else time_of(expiry * 1_000) or datetime.max.replace(tzinfo=UTC)


def _directly_under(prefix: bytes, keys: Iterable[bytes]) -> Iterator[bytes]:
    return (key for key in keys if key.startswith(prefix) and key.find(b":", len(prefix)) < 0)
