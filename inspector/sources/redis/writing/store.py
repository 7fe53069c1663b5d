"""Deleting and editing a RedisStore's items, and putting them back."""

import json
import re
import secrets
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from itertools import islice
from typing import Any

from inspector.formats.plain import jsonable
from inspector.formats.times import read_time
from inspector.model.cleanup import Action, Noun
from inspector.model.language import tr
from inspector.model.store import Item, ItemQuery, Namespace, is_within
from inspector.model.vectors import ItemName
from inspector.sources.cancellation import Cancellation
from inspector.sources.redis.client import Command
from inspector.sources.redis.documents import json_text, parsed
from inspector.sources.redis.store import RedisItems, StoredItem, time_of, time_of_expiry, value_text
from inspector.sources.redis.writing.transactions import (
    ATTEMPTS,
    KeyWriter,
    SavedKey,
    WritableKeys,
    expiring,
    now_ms,
    on_keys,
    restoring,
    saved_keys,
)
from inspector.sources.writable.protocols import (
    Batch,
    CandidateRow,
    HeldItem,
    ItemChange,
    JsonLimits,
    Key,
    LeftAlone,
    Row,
    Save,
    StoreWriter,
    Tables,
    TtlRoom,
    VectorRoom,
    Vectors,
    WholeItem,
    WritableStore,
    in_pages,
)

_ITEMS_PER_READ = 200
_ITEMS, _VECTORS = 0, 1
_MILLISECOND, _MICROSECOND = timedelta(milliseconds=1), timedelta(microseconds=1)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# The Store escapes these in a namespace, for its search index.
_SPECIAL = re.compile(r"""[,.<>{}\[\]\\"':;!@#$%^&*()\-+=~/ ?]""")
_BASE_32 = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"

_Held = Mapping[Key, Sequence[StoredItem]]


class WritableRedisStore(WritableKeys, WritableStore):
    tables = (("items", SavedKey._fields), ("vectors", SavedKey._fields))
    json_limits = JsonLimits(rounds_past_64_bits=True)
    store: RedisItems

    def __init__(self, store: RedisItems, cancellation: Cancellation) -> None:
        super().__init__(store)
        self.client, self.prefixes = store.client, store.prefixes

    def open(self, noun: Noun, saved: Tables | None = None, *, wipe: bool | None = None) -> StoreWriter:
        return _ItemWriter(self, of_items=noun == "item")

    def find_items(self, query: ItemQuery, age: timedelta | None = None) -> Iterator[CandidateRow]:
        names, places = self.store.names(query, fresh=True), self.store.places()
        before = None if age is None else datetime.now(UTC) - age
        while batch := list(islice(names, _ITEMS_PER_READ)):
            stored = self.store.stored(key for name in batch for key in places.get(name, ()))
            for name in batch:
                if held := [stored[key] for key in places.get(name, ()) if key in stored]:
                    row = _candidate(name, held)
                    if before is None or (row.updated_at and row.updated_at < before):
                        yield row

    def whole_items(self, query: ItemQuery) -> Iterator[list[WholeItem]]:
        self.store.places(fresh=query.keys is None)
        return in_pages(map(_whole, self.store.items(query)))

    def held(self, keys: Sequence[Key]) -> Mapping[Key, HeldItem]:
        places = self.store.places(fresh=True)
        wanted = {key: places.get(self.locate(key), ()) for key in keys}
        stored = self.store.stored(name for names in wanted.values() for name in names)
        found = {}
        for key, names in wanted.items():
            if held := [stored[name] for name in names if name in stored]:
                fields = parsed(held[-1].text)
                value, created_at = value_text(held[-1].text, fields), time_of((fields or {}).get("created_at"))
                found[key] = HeldItem(value, created_at, CandidateRow(key, _mark(held), len(value)))
        return found

    def ttl_room(self) -> TtlRoom:
        return TtlRoom(expiry=True, drops_expired=True)

    def vector_room(self) -> VectorRoom | None:
        """None if it keeps its vectors as hashes, which its `vector_storage_type` can ask for."""
        sample = min((key for key in self.store.listing.current() if key.startswith(self.prefixes.side)), default=None)
        if sample is None:
            return VectorRoom(1)
        match [parsed(it.text) for it in self.store.stored([sample]).values()]:
            case [{"embedding": list(numbers)}]:
                return VectorRoom(1, len(numbers))
        return None

    def find_orphans(self, under: Namespace) -> Iterator[CandidateRow]:
        for name, held in sorted(self.store.orphans().items()):
            if is_within(name[0], under):
                yield CandidateRow(_key_of(name), _mark(held), sum(len(it.text) for it in held))

    def saved_items(self, tables: Tables, batch: Batch) -> Iterator[tuple[Key, Any, Any]]:
        for key, (*_, row) in _by_key(batch.before[_ITEMS]).items():
            yield key, value_text(row.content, parsed(row.content)), time_of_expiry(row.expiry)

    def deletion_notes(self) -> Sequence[str]:
        return [
            tr("Redis's snapshots, append-only file and backups keep what is deleted until they are next rewritten.")
        ]

    def has_vectors(self) -> bool:
        return any(key.startswith(self.prefixes.side) for key in self.store.listing.current())

    def vector_names(self, item: Item) -> Sequence[str]:
        return self.store.vector_fields(self.store.places().get((item.namespace, item.key), ())[-1:])


class _ItemWriter(KeyWriter, StoreWriter):
    def __init__(self, target: WritableRedisStore, *, of_items: bool) -> None:
        super().__init__(target)
        self._store, self._locate, self._of_items = target.store, target.locate, of_items

    def delete(self, found: Sequence[CandidateRow], save: Save) -> LeftAlone:
        left: LeftAlone = {}
        for _ in range(ATTEMPTS):
            held = self._watched([row.key for row in found if row.key not in left])
            for row in found:
                if row.key in held and _mark(held[row.key]) != row.mark:
                    left[row.key] = "changed" if held.pop(row.key) else "gone"
            if not held:
                return left
            before = self._saved(held)
            save(_batch(held, before, ((), ())))
            if self._change(on_keys("DEL", (row.key for rows in before for row in rows))):
                return left
        return {row.key: left.get(row.key, "changed") for row in found}

    def put(self, changes: Sequence[ItemChange], save: Save) -> LeftAlone:
        for _ in range(ATTEMPTS):
            held = self._watched([change.key for change in changes])
            left: LeftAlone = {it.key: "changed" for it in changes if _value(held[it.key]) != it.base}
            if not (held := {key: stored for key, stored in held.items() if key not in left}):
                return left
            before = self._saved(held)
            items, vectors = map(_by_key, before)
            after: tuple[list[SavedKey], list[SavedKey]] = ([], [])
            commands: list[Command] = []
            for change in (change for change in changes if change.key in held):
                commands += self._putting(change, items.get(change.key, []), vectors.get(change.key, []), after)
            save(_batch(held, before, after))
            if self._change(commands):
                added = {
                    key: [row.key for row in rows] for key, rows in _by_key(after[_ITEMS]).items() if not held[key]
                }
                return left | dict.fromkeys(self._give_way(added), "changed")
        return {change.key: "changed" for change in changes}

    def copy_in(self, items: Mapping[Key, WholeItem], bases: Mapping[Key, bytes], save: Save) -> LeftAlone:
        for _ in range(ATTEMPTS):
            held = self._watched(list(items))
            left: LeftAlone = {key: "changed" for key, it in held.items() if it and _value(it) != bases.get(key)}
            if not (held := {key: stored for key, stored in held.items() if key not in left}):
                return left
            before, now = self._saved(held), now_ms()
            commands = on_keys("DEL", (row.key for rows in before for row in rows))
            after: list[SavedKey] = []
            for key in held:
                item, name = items[key], self._store.prefixes.main + _new_ulid(now)
                expiry = -1 if (at := read_time(item.expires_at)) is None else (at - _EPOCH) // _MILLISECOND
                after.append(SavedKey(key[0], key[1], name, b"", b"", expiry, now))
                commands += [("JSON.SET", name, "$", _document(key, item, now)), *expiring(name, expiry)]
                commands += self._embedding(key, name, item.vectors, expiry)
            save(_batch(held, before, (after, ())))
            if self._change(commands):
                added = {(row.label, row.name): [row.key] for row in after}
                return left | dict.fromkeys(
                    self._give_way({key: added[key] for key in added if not held[key]}), "changed"
                )
        return dict.fromkeys(items, "changed")

    def restore(self, batch: Batch, action: Action, *, renew: bool) -> LeftAlone:
        deciding = _ITEMS if self._of_items else _VECTORS
        before, after = ([_by_key(rows) for rows in side] for side in (batch.before, batch.after))
        for _ in range(ATTEMPTS):
            held, now = self._watched(batch.keys), now_ms()
            left: LeftAlone = {}
            commands: list[Command] = []
            for key, present in held.items():
                old, new = before[deciding].get(key, []), after[deciding].get(key, [])
                # Reading an item renews it, which is no reason to keep an edit of its contents.
                if not _same(present, new, timed=action == "ttl"):
                    left[key] = "in place" if _same(present, old, timed=action == "ttl") else "newer"
                    continue
                rows = [row for table in before for row in table.get(key, ())]
                if present and old and old[-1].expiry == new[-1].expiry:
                    rows = [row._replace(expiry=present[-1].expiry) for row in rows]
                if not renew and rows and all(row.is_due(now) for row in rows):
                    left[key] = "expired"
                    continue
                commands += on_keys("DEL", self._with_vectors(it.key for it in present))
                for row in rows:
                    commands += restoring(row.key, row.dump, now + _lifetime(row) if row.is_due(now) else row.expiry)
            if self._change(commands):
                added = (key for key in before[_ITEMS] if key in held and not held[key] and key not in left)
                raced = self._give_way({key: [row.key for row in before[_ITEMS][key]] for key in added})
                return left | dict.fromkeys(raced, "newer")
        return dict.fromkeys(batch.keys, "newer")

    def _watched(self, keys: Sequence[Key]) -> dict[Key, Sequence[StoredItem]]:
        """What each has now, read after the WATCH."""
        places: Mapping[ItemName, Sequence[bytes]]
        if self._of_items:
            places = self._store.places(fresh=True)
        else:
            self._store.listing.forget()
            places = {name: [it.key for it in held] for name, held in self._store.orphans().items()}
        wanted = {key: places.get(self._locate(key), ()) for key in keys}
        self._watch(name for names in wanted.values() for name in names)
        stored = self._store.stored(name for names in wanted.values() for name in names)
        return {key: [stored[name] for name in names if name in stored] for key, names in wanted.items()}

    def _saved(self, held: _Held) -> tuple[list[SavedKey], list[SavedKey]]:
        own = self._dumps([(key, it.key, it.text) for key, stored in held.items() for it in stored])
        if not self._of_items:
            return [], own
        return own, self._dumps([((row.label, row.name), self._store.vector_key(row.key), b"") for row in own])

    def _putting(
        self, change: ItemChange, items: list[SavedKey], vectors: list[SavedKey], after: Sequence[list[SavedKey]]
    ) -> list[Command]:
        """Adds to `after` what the commands leave. A new value gets a new key, as from the Store's own put."""
        now = now_ms()
        expiry = items[-1].expiry if items and change.ttl == "keep" else -1
        if isinstance(change.ttl, timedelta):
            expiry = now + change.ttl // _MILLISECOND
        if change.value is None:
            after[_ITEMS].extend(row._replace(dump=b"", expiry=expiry) for row in items)
            timed = [command for row in (*items, *vectors) for command in expiring(row.key, expiry)]
            return timed + self._embedding(change.key, items[-1].key, change.vectors, expiry)
        label, name = change.key
        fields = _naming(change.key) | {"value": None, "created_at": now * 1_000}
        fields |= (parsed(items[-1].content) if items else None) or {}
        text = json_text(fields | {"value": json.loads(change.value), "updated_at": now * 1_000})
        key = self._store.prefixes.main + _new_ulid(now)
        after[_ITEMS].append(SavedKey(label, name, key, b"", b"", expiry, now))
        # No core command makes a JSON document.
        commands = [*on_keys("DEL", (row.key for row in (*items, *vectors))), ("JSON.SET", key, "$", text)]
        if vectors and vectors[-1].key == self._store.vector_key(items[-1].key):
            names = self._store.vector_fields([items[-1].key])
            if any(old == new for old, new in change.kept_vectors(names).items()):
                commands += restoring(self._store.vector_key(key), vectors[-1].dump, expiry)
        return commands + expiring(key, expiry) + self._embedding(change.key, key, change.vectors, expiry)

    def _embedding(self, owner: Key, key: bytes, vectors: Vectors, expiry: int) -> list[Command]:
        """All of an item's fields share one key, so the last wins, as in the Store's own put."""
        if not vectors:
            return []
        (field, vector), now = list(vectors.items())[-1], now_ms() / 1_000
        fields = {"field_name": field, "embedding": [*map(float, vector)], "created_at": now, "updated_at": now}
        name = self._store.vector_key(key)
        return [("JSON.SET", name, "$", json_text(_naming(owner) | fields)), *expiring(name, expiry)]

    def _change(self, commands: Sequence[Command]) -> bool:
        try:
            return self._commit(commands)
        finally:
            self._store.changes += 1
            self._store.listing.forget()

    def _give_way(self, added: Mapping[Key, Sequence[bytes]]) -> list[Key]:
        """Take back those that an agent has put meanwhile: its key is new, so no WATCH could see it coming."""
        places = self._store.places(fresh=True) if added else {}
        raced = [key for key, ours in added.items() if {*places.get(self._locate(key), ())} - {*ours}]
        if raced:
            self._change(on_keys("DEL", self._with_vectors(name for key in raced for name in added[key])))
        return raced

    def _with_vectors(self, keys: Iterable[bytes]) -> list[bytes]:
        return [name for key in keys for name in (key, self._store.vector_key(key))]


def _key_of(name: ItemName) -> Key:
    return ".".join(name[0]), name[1]


def _naming(key: Key) -> dict[str, Any]:
    return {"prefix": _SPECIAL.sub(r"\\\g<0>", key[0]), "key": key[1]}


def _whole(item: Item) -> WholeItem:
    """The Store wraps a value that holds a date or an object, and only it can unwrap that."""
    whole = WholeItem.of(item)
    if b'"__serde_type__"' in item.raw and "__serde_type__" in (wrapped := parsed(item.raw) or {}):
        return whole._replace(value=json_text(jsonable(item.value)), native=wrapped)
    return whole


def _document(key: Key, item: WholeItem, now: int) -> bytes:
    times = {"created_at": read_time(item.created_at), "updated_at": read_time(item.updated_at)}
    stamps = {name: (at - _EPOCH) // _MICROSECOND if at else now * 1_000 for name, at in times.items()}
    return json_text(_naming(key) | {"value": item.native or json.loads(item.value)} | stamps)


def _mark(held: Sequence[StoredItem]) -> int:
    return hash(tuple(held))


def _candidate(name: ItemName, held: Sequence[StoredItem]) -> CandidateRow:
    fields = parsed(held[-1].text)
    size, updated_at = len(value_text(held[-1].text, fields)), time_of((fields or {}).get("updated_at"))
    return CandidateRow(_key_of(name), _mark(held), size, updated_at, time_of_expiry(held[-1].expiry))


def _value(held: Sequence[StoredItem]) -> bytes | None:
    return value_text(held[-1].text, parsed(held[-1].text)) if held else None


def _batch(keys: Iterable[Key], before: Iterable[Iterable[SavedKey]], after: Iterable[Iterable[SavedKey]]) -> Batch:
    return Batch(list(keys), *([list(map(tuple, rows)) for rows in side] for side in (before, after)))


def _by_key(rows: Iterable[Row]) -> dict[Key, list[SavedKey]]:
    grouped: defaultdict[Key, list[SavedKey]] = defaultdict(list)
    for row in saved_keys(rows):
        grouped[row.label, row.name].append(row)
    return dict(grouped)


def _same(present: Sequence[StoredItem], saved: Sequence[SavedKey], *, timed: bool) -> bool:
    """A row that we wrote has no content, since Redis spells JSON in its own way; its new key is enough."""
    return len(present) == len(saved) and all(
        it.key == row.key and row.content in (b"", it.text) and (not timed or it.expiry == row.expiry)
        for it, row in zip(present, saved, strict=True)
    )


def _lifetime(row: SavedKey) -> int:
    """Redis keeps no TTL's length, so it is taken to be the time from the item's last put to its expiry."""
    updated_at = (parsed(row.content) or {}).get("updated_at")
    since_put = row.expiry - updated_at // 1_000 if isinstance(updated_at, int) else 0
    return max(since_put, row.expiry - row.saved_at, 60_000)


def _new_ulid(now: int) -> bytes:
    number = now << 80 | secrets.randbits(80)
    return "".join(_BASE_32[number >> shift & 31] for shift in range(125, -1, -5)).encode()
