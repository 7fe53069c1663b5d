"""Deleting and editing a SQL Store's items, and putting them back."""

import re
from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cached_property, partial
from typing import Any

from inspector.formats.times import is_before, read_time
from inspector.model.cleanup import Action, Noun
from inspector.model.editing import Ttl
from inspector.model.errors import BadInputError
from inspector.model.language import tr
from inspector.model.store import Item, ItemQuery, Namespace, is_within
from inspector.sources.cancellation import Cancellation
from inspector.sources.sql.database import Table, key_text
from inspector.sources.sql.jsonb import as_stored
from inspector.sources.sql.store import SqlStore
from inspector.sources.sql.vectors import cells_by_field, vector_size, vector_table
from inspector.sources.sql.writing import copying
from inspector.sources.sql.writing.candidates import find_items, item_marks, orphan_marks
from inspector.sources.sql.writing.connection import ROWID, TableRows, bound
from inspector.sources.sql.writing.identity import in_wal_mode
from inspector.sources.sql.writing.tables import TablesWriter, WritableTables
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
    StoredTime,
    StoreWriter,
    Tables,
    TtlRoom,
    VectorRoom,
    Vectors,
    WholeItem,
    WritableStore,
)

_KEYS_PER_READ = 100
_RENEWAL_WITHOUT_TTL = timedelta(days=1)
_JSON_TEXT = JsonLimits(rounds_past_64_bits=True)
_JSONB = JsonLimits(drops_exponents=True, refuses_nul=True, reorders_fields=True)

_Record = dict[str, Any]
_Records = dict[Key, list[_Record]]


class WritableSqlStore(WritableTables, WritableStore):
    key_columns = ("prefix", "key")
    store: SqlStore

    def __init__(self, store: SqlStore, cancellation: Cancellation) -> None:
        super().__init__(store)
        self.database, self.cancellation, self.separator = store.database, cancellation, store.separator
        self.json_limits = _JSON_TEXT if self._is_file else _JSONB

    @cached_property
    def tables(self) -> Sequence[Table]:  # type: ignore[override]
        return [self.store.table, *filter(None, [vector_table(self.store)])]

    def open(self, noun: Noun, saved: Tables | None = None, *, wipe: bool | None = None) -> StoreWriter:
        return _StoreWriter(self, noun, saved, wipe)

    def locate(self, key: Key) -> tuple[Namespace, str]:
        return tuple(key_text(key[0]).split(self.separator)), key_text(key[1])

    def find_items(self, query: ItemQuery, age: timedelta | None = None) -> Iterator[CandidateRow]:
        return find_items(self.store, query, age)

    def whole_items(self, query: ItemQuery) -> Iterator[list[WholeItem]]:
        return copying.whole_items(self.store, query)

    def vector_times(self, items: Sequence[WholeItem]) -> Sequence[Mapping[str, StoredTime] | None]:
        if len(self.tables) < 2 or not self.tables[1].has("updated_at"):
            return super().vector_times(items)
        keys = [(self.prefix(item.namespace), item.key) for item in items]
        return cells_by_field(self.database, self.tables[1], keys, "updated_at")

    def held(self, keys: Sequence[Key]) -> Mapping[Key, HeldItem]:
        return copying.held(self.store, keys)

    def ttl_room(self) -> TtlRoom:
        length = self.store.table.has("ttl_minutes")
        return TtlRoom(self.store.has_ttl, ("exact" if self._is_file else "whole minutes") if length else None)

    def vector_room(self) -> VectorRoom | None:
        if not self.has_vectors():
            return None
        size = vector_size(self.database, self.tables[-1])
        return VectorRoom(None, size) if len(self.tables) > 1 else VectorRoom(1, size, named=False)

    def copying_notes(self) -> Sequence[str]:
        if self.tables[-1].columns.get("embedding") != "halfvec":
            return ()
        return [tr("The target keeps vectors at half precision, so their numbers are rounded.")]

    def find_orphans(self, under: Namespace) -> Iterator[CandidateRow]:
        sizes: dict[Key, int] = {
            (self.store.prefix(orphan.namespace), orphan.key): orphan.size
            for orphan in self.store.orphaned_vectors()
            if is_within(orphan.namespace, under)
        }
        keys = list(sizes)
        for start in range(0, len(keys), _KEYS_PER_READ):
            marks = orphan_marks(self.store, self.tables[-1], self.database.query, keys[start : start + _KEYS_PER_READ])
            yield from (CandidateRow(key, mark, sizes[key]) for key, mark in marks.items())

    def saved_items(self, tables: Tables, batch: Batch) -> Iterator[tuple[Key, Any, Any]]:
        at = {column: place for place, column in enumerate(tables[0][1])}
        if at.keys() >= {"prefix", "key", "value"}:
            prefix, key, value, expiry = at["prefix"], at["key"], at["value"], at.get("expires_at")
            for row in batch.before[0]:
                yield (bound(row[prefix]), bound(row[key])), bound(row[value]), None if expiry is None else row[expiry]

    def deletion_notes(self) -> Sequence[str]:
        if not (self.store.has_ttl and in_wal_mode(self.database)):
            return ()
        return [
            tr(
                "This SQLite Store is in WAL mode, so a search by the agent during the deletion"
                " may fail to renew what it finds. If it uses refresh_on_read, choose a quiet"
                " moment."
            )
        ]

    def can_look_up(self, name: str) -> bool:
        return not re.search("[\ud800-\udfff]" if self._is_file else "[\0\ud800-\udfff]", name)

    def check_ttl(self, ttl: Ttl) -> None:
        if not self.store.table.has("expires_at", "ttl_minutes"):
            raise BadInputError(tr("The Store in {0} has no TTL; clean it up by age instead.").format(self.store.label))
        if not self._is_file and isinstance(ttl, timedelta) and ttl % timedelta(minutes=1):
            raise BadInputError(tr("PostgreSQL keeps a TTL in whole minutes; give one like 90m or 7d."))

    def as_stored(self, text: str) -> str:
        return as_stored(self.database, text)

    def has_vectors(self) -> bool:
        return len(self.tables) > 1 or self.store.table.has("embedding")

    def vector_names(self, item: Item) -> Sequence[str]:
        return (self.store.embedded_fields([item]) or [()])[0]


class _StoreWriter(TablesWriter, StoreWriter):
    def __init__(self, target: WritableSqlStore, noun: Noun, saved: Tables | None, wipe: bool | None) -> None:
        store, self._of_items = target.store, noun == "item"
        marks = partial(item_marks, store) if self._of_items else partial(orphan_marks, store, target.tables[-1])
        super().__init__(target, marks, saved, wipe)
        self._sqlite = target.database.dialect == "sqlite"
        self._store = store

    def put(self, changes: Sequence[ItemChange], save: Save) -> LeftAlone:
        def step() -> LeftAlone:
            before: list[list[Row]] = [[] for _ in self._rows]
            left: LeftAlone = {}
            for change in changes:
                held = [self._sql.read(rows, [change.key]) for rows in self._rows]
                if not self._put(change, held):
                    left[change.key] = "changed"
                    continue
                for rows, more in zip(before, held, strict=True):
                    rows += more
            if keys := [change.key for change in changes if change.key not in left]:
                save(Batch(keys, before, [self._sql.read(rows, keys) for rows in self._rows]))
            return left

        return self._sql.atomically(step)

    def copy_in(self, items: Mapping[Key, WholeItem], bases: Mapping[Key, bytes], save: Save) -> LeftAlone:
        def step() -> LeftAlone:
            keys = list(items)
            before = [copying.rows_of(self._sql, rows, keys) for rows in self._rows]
            left: LeftAlone = {
                key: "changed"
                for key, (record,) in _by_key(self._rows[0], before[0]).items()
                if (_as_bytes(record["value"]) or b"") != bases.get(key)
            }
            if left:
                keys = [key for key in keys if key not in left]
                before = [copying.rows_of(self._sql, rows, keys) for rows in self._rows]
            if keys:
                for rows, held in reversed(list(zip(self._rows, before, strict=True))):
                    if held:
                        self._sql.delete(rows, keys, len(held))
                wanted = {key: items[key] for key in keys} if left else items
                save(Batch(keys, before, copying.insert(self._sql, self._store, self._rows, wanted)))
            return left

        if self._sqlite:  # Or its cache would fill up with pages that no later step wants.
            self._sql.query("PRAGMA shrink_memory")
        return self._sql.atomically(step)

    def restore(self, batch: Batch, action: Action, *, renew: bool) -> LeftAlone:
        return self._sql.atomically(lambda: self._restore(batch, action, renew))

    def _put(self, change: ItemChange, held: Sequence[list[Row]]) -> bool:
        (items, *vectors), now = self._rows, datetime.now(UTC)
        stored = held[0][0][items.columns.index("value")] if held[0] else None
        if (b"" if held[0] and stored is None else _as_bytes(stored)) != change.base:
            return False
        values = _ttl_values(change.ttl, now)
        # Each is spelled as the Store spells it, so that the agent reads the edit as one of its own.
        stamp = f"{now:%Y-%m-%d %H:%M:%S}" if self._sqlite else now.isoformat()
        written = held[0][0][items.columns.index("updated_at")] if held[0] else None
        if change.value is not None:
            values["value"] = change.value.encode() if self._sqlite and not isinstance(stored, str) else change.value
            values["updated_at"] = stamp
        if change.value is not None or change.ttl == "keep":
            for rows, embedded in zip(vectors, held[1:], strict=True):
                names = [row[rows.columns.index("field_name")] for row in embedded]
                dated = _still_current(rows, embedded, written, stamp) if change.value is not None else embedded
                self._keep_only(rows, change.key, embedded, change.kept_vectors(names), dated)
            if items.table.has("embedding") and not change.kept_vectors(["$"]):
                values["embedding"] = None
        if change.vectors and not vectors:
            values["embedding"] = copying.vector_cell(list(change.vectors.values())[-1], sqlite=self._sqlite)
        if held[0] and values:
            self._sql.update(items, change.key, values)
        elif not held[0]:
            values["created_at"] = values["updated_at"]
            new = TableRows(items.table, items.keys, (*items.keys, *values))
            self._sql.insert(new, [(*change.key, *values.values())])
        if change.vectors and vectors:
            # The server's clock may be ahead of this one.
            is_ahead = change.value is None and is_before(stamp, written)
            self._add_vectors(vectors[0], change.key, change.vectors, written if is_ahead else stamp)
        return True

    def _add_vectors(self, rows: TableRows, key: Key, vectors: Vectors, made_at: Any) -> None:
        held, at = self._sql.read(rows, [key]), rows.columns.index("field_name")
        self._keep_only(rows, key, held, {row[at]: row[at] for row in held if row[at] not in vectors}, held)
        new = [(*key, name, copying.vector_cell(vector, sqlite=self._sqlite)) for name, vector in vectors.items()]
        times = dict.fromkeys(filter(rows.table.has, ("created_at", "updated_at")), made_at)
        columns = (*rows.keys, "field_name", "embedding", *times)
        self._sql.insert(TableRows(rows.table, rows.keys, columns), [(*row, *times.values()) for row in new])

    def _keep_only(
        self, vectors: TableRows, key: Key, held: list[Row], kept: Mapping[str, str], dated: list[Row]
    ) -> None:
        """Leaves the vectors that `kept` names, each under the name that it gives, and otherwise as in `dated`."""
        at = vectors.columns.index("field_name")
        staying = [(*row[:at], kept[row[at]], *row[at + 1 :]) for row in dated if row[at] in kept]
        if staying != held:
            self._sql.delete(vectors, [key], len(held))
            if staying:
                self._sql.insert(vectors, staying)

    def _restore(self, batch: Batch, action: Action, renew: bool) -> LeftAlone:
        held = [self._sql.read(rows, batch.keys) for rows in self._rows]
        now, before, after = (
            [_by_key(rows, values) for rows, values in zip(self._rows, side, strict=True)]
            for side in (held, batch.before, batch.after)
        )
        # An item's own row decides. Embeddings without it are leftovers, and give way to the item's own.
        deciding = 1 if self._of_items else len(self._rows)
        # Reading an item renews it, which is no reason to keep an edit of its contents.
        ignored = {ROWID, "expires_at"} if action in ("add", "edit", "embed", "copy", "move") else {ROWID}

        def same(side: list[_Records], key: Key, ignoring: set[str]) -> bool:
            pairs = zip(now[:deciding], side, strict=False)
            return all(_alike(ours.get(key, []), theirs.get(key, []), ignoring) for ours, theirs in pairs)

        left: LeftAlone = {
            key: "in place" if same(before, key, {ROWID}) else "newer"
            for key in batch.keys
            if not same(after, key, ignored)
        }
        keys = [key for key in batch.keys if key not in left]
        rewritten = {key for key in keys if self._of_items and key in now[0] and key in before[0]}
        for key in keys:
            for item in before[0].get(key, ()):
                if key in rewritten and item.get("expires_at") == after[0][key][0].get("expires_at"):
                    item.update({name: value for name, value in now[0][key][0].items() if name == "expires_at"})
                if renew:
                    _renew(item)
        self._replace(keys, rewritten, now, before)
        return left

    def _replace(
        self, keys: Sequence[Key], rewritten: Set[Key], now: Sequence[_Records], before: Sequence[_Records]
    ) -> None:
        """An item that exists on both sides is updated, so that the agent never finds it missing."""
        keys_of = [[key for key in keys if key not in rewritten], *[keys] * (len(self._rows) - 1)]
        for rows, present, wanted in reversed(list(zip(self._rows, now, keys_of, strict=True))):
            if going := [key for key in wanted if key in present]:
                self._sql.delete(rows, going, sum(len(present[key]) for key in going))
        for key in rewritten:
            values = {name: value for name, value in before[0][key][0].items() if name not in (ROWID, "prefix", "key")}
            self._sql.update(self._rows[0], key, values)
        for rows, old, wanted in zip(self._rows, before, keys_of, strict=True):
            if coming := [tuple(record.values()) for key in wanted for record in old.get(key, ())]:
                self._sql.insert(rows, coming)


def _still_current(vectors: TableRows, held: list[Row], written: Any, now: str) -> list[Row]:
    """A vector older than its item counts as one of an old text, so those that weren't get the edit's time."""
    if "updated_at" not in vectors.columns:
        return held
    at = vectors.columns.index("updated_at")
    return [row if is_before(row[at], written) else (*row[:at], now, *row[at + 1 :]) for row in held]


def _as_bytes(cell: Any) -> bytes | None:
    data = bound(cell)
    return data if data is None or isinstance(data, bytes) else str(data).encode()


def _ttl_values(ttl: Ttl, now: datetime) -> _Record:
    if not isinstance(ttl, timedelta):
        return {} if ttl == "keep" else {"expires_at": None, "ttl_minutes": None}
    minutes = ttl / timedelta(minutes=1)
    return {"expires_at": _expiry(now + ttl), "ttl_minutes": int(minutes) if minutes.is_integer() else minutes}


def _renew(item: _Record) -> None:
    now, expires_at = datetime.now(UTC), read_time(item.get("expires_at"))
    if expires_at and expires_at < now:
        renewed = now + _RENEWAL_WITHOUT_TTL
        with suppress(TypeError, ValueError, OverflowError):  # SQLite takes any value in any column.
            if (minutes := float(item.get("ttl_minutes") or 0)) > 0:
                renewed = now + timedelta(minutes=minutes)
        item["expires_at"] = _expiry(renewed)


def _expiry(moment: datetime) -> str:
    """With a space, never a T: SQLite compares these as text."""
    return moment.isoformat(" ", "microseconds")


def _by_key(rows: TableRows, values: Sequence[Row]) -> _Records:
    grouped: _Records = {}
    for row in values:
        record = dict(zip(rows.columns, row, strict=True))
        grouped.setdefault(tuple(record[name] for name in rows.keys), []).append(record)
    return grouped


def _alike(ours: Sequence[_Record], theirs: Sequence[_Record], ignoring: set[str]) -> bool:
    def essence(records: Sequence[_Record]) -> set[Row]:
        return {tuple(value for name, value in record.items() if name not in ignoring) for record in records}

    return len(ours) == len(theirs) and essence(ours) == essence(theirs)
