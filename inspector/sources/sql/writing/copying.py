"""Reading and inserting a SQL Store's items by the thousand. No value is decoded on the way."""

import math
import struct
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from itertools import chain

import orjson

from inspector.formats.times import read_time
from inspector.model.errors import SourceError
from inspector.model.language import tr
from inspector.model.store import ItemQuery
from inspector.sources.sql.database import Database, Row, Table, among_keys, key_text, quoted
from inspector.sources.sql.store import SqlStore
from inspector.sources.sql.writing.candidates import mark_sql
from inspector.sources.sql.writing.connection import ROWID, TableRows, WriteConnection
from inspector.sources.writable.protocols import (
    NO_VECTORS,
    CandidateRow,
    HeldItem,
    Key,
    StoredTime,
    WholeItem,
    in_pages,
)

_ITEM_COLUMNS = ("prefix", "key", "value", "created_at", "updated_at", "expires_at", "ttl_minutes")
_VECTOR_COLUMNS = ("prefix", "key", "field_name", "embedding", "created_at", "updated_at")
_ROWS_PER_STATEMENT = 500
_MOST_MINUTES = 2**31 - 1


def whole_items(store: SqlStore, query: ItemQuery) -> Iterator[list[WholeItem]]:
    namespace, new = lru_cache(1)(store.namespace), tuple.__new__
    ttl = ", ".join(name if store.table.has(name) else "NULL" for name in ("expires_at", "ttl_minutes"))
    columns = f"prefix, key, {_value_sql(store)}, created_at, updated_at, {ttl}"
    rows = store.batches(columns, *store.condition(query))
    if not store.official:
        rows = ((*row[:3], *map(read_time, row[3:6]), None) for row in rows)
    # A NamedTuple's own constructor would take a third of the reading.
    return in_pages(
        new(WholeItem, (namespace(prefix), key, value, created, updated, expires, minutes, NO_VECTORS, None, None))
        if type(key) is str
        else WholeItem(namespace(prefix), key_text(key), value, created, updated, expires, minutes)
        for prefix, key, value, created, updated, expires, minutes in rows
    )


def held(store: SqlStore, keys: Sequence[Key]) -> dict[Key, HeldItem]:
    if not (keys := _may_exist(store.database, store.table, keys)):
        return {}
    among, parameters = among_keys(store.database, ("prefix", "key"), keys)
    sql = f"SELECT {mark_sql(store)}, {_value_sql(store)}, created_at FROM {store.table.sql} WHERE {among}"
    return {
        row[:2]: HeldItem(row[-2], row[-1], CandidateRow(row[:2], hash(row[:-2]), len(row[-2])))
        for row in store.database.query(sql, parameters)
    }


def rows_of(sql: WriteConnection, rows: TableRows, keys: Sequence[Key]) -> list[Row]:
    """`sql.read`, for keys that mostly have no rows."""
    keys = _may_exist(sql, rows.table, keys)
    return sql.read(rows, keys) if keys else []


def vector_cell(vector: Sequence[float], *, sqlite: bool) -> bytes | str:
    return struct.pack(f"{len(vector)}f", *vector) if sqlite else orjson.dumps(list(vector)).decode()


def insert(
    sql: WriteConnection, store: SqlStore, tables: Sequence[TableRows], items: Mapping[Key, WholeItem]
) -> list[list[Row]]:
    """Returns the rows as each table now has them."""
    sqlite, now = store.database.dialect == "sqlite", datetime.now(UTC)
    item_rows = _sqlite_rows(items, now) if sqlite else _postgres_rows(items, now)
    made: list[tuple[tuple[str, ...], list[Row]]] = [(_ITEM_COLUMNS, item_rows)]
    if len(tables) > 1:
        vectors = [
            (*key, name, vector_cell(vector, sqlite=sqlite), *[_vector_time(item, name, sqlite) or row[4]] * 2)
            for (key, item), row in zip(items.items(), item_rows, strict=True)
            if item.vectors
            for name, vector in item.vectors.items()
        ]
        made.append((_VECTOR_COLUMNS, vectors))
    elif store.table.has("embedding"):
        last = (next(reversed([None, *item.vectors.values()])) for item in items.values())
        cells = (None if vector is None else vector_cell(vector, sqlite=sqlite) for vector in last)
        made = [((*_ITEM_COLUMNS, "embedding"), [(*row, cell) for row, cell in zip(item_rows, cells, strict=True)])]
    insert_rows = _insert_into_sqlite if sqlite else _insert_into_postgres
    after = [insert_rows(sql, rows, *new) if new[1] else [] for rows, new in zip(tables, made, strict=True)]
    for rows, stored, (_, meant) in zip(tables, after, made, strict=True):
        if len(stored) != len(meant):
            said = tr("{0} did not take every row of {1}, so that step was rolled back; check the table's triggers.")
            raise SourceError(said.format(store.label, rows.table.name))
    return after


def _vector_time(item: WholeItem, name: str, sqlite: bool) -> StoredTime:
    time = read_time((item.vector_times or {}).get(name))
    return time.replace(tzinfo=None).isoformat(" ") if time and sqlite else time


def _value_sql(store: SqlStore) -> str:
    sqlite = store.database.dialect == "sqlite"
    return "coalesce(CAST(value AS BLOB), x'')" if sqlite else "convert_to(coalesce(value::text, ''), 'UTF8')"


def _may_exist(database: Database | WriteConnection, table: Table, keys: Sequence[Key]) -> Sequence[Key]:
    """One step in the index tells that a new namespace is empty. Only SQLite is sure to sort as Python does."""
    if keys and table.schema is None:
        sql = f"SELECT 1 FROM {table.sql} WHERE (prefix, key) >= (?, ?) AND (prefix, key) <= (?, ?) LIMIT 1"
        return keys if database.query(sql, [*min(keys), *max(keys)]) else []
    sql = f"SELECT p FROM unnest(?::text[]) p, LATERAL (SELECT 1 FROM {table.sql} WHERE prefix = p LIMIT 1) found"
    used = {prefix for (prefix,) in database.query(sql, [list({key[0] for key in keys})])} if keys else set()
    return [key for key in keys if key[0] in used]


def _sqlite_rows(items: Mapping[Key, WholeItem], now: datetime) -> list[Row]:
    """Spelled as the Store spells them: it compares times as text, and only an expiry has an offset."""

    def stamp(time: StoredTime) -> str:
        return (read_time(time) or now).replace(tzinfo=None).isoformat(" ")

    def expiry(time: StoredTime) -> str | None:
        return moment.isoformat(" ", "microseconds") if (moment := read_time(time)) else None

    return [
        (
            prefix,
            key,
            value,
            created if type(created) is str else stamp(created),
            updated if type(updated) is str else stamp(updated),
            expires if expires is None or type(expires) is str else expiry(expires),
            minutes,
        )
        for (prefix, key), (_, _, value, created, updated, expires, minutes, _, _, _) in items.items()
    ]


def _postgres_rows(items: Mapping[Key, WholeItem], now: datetime) -> list[Row]:
    """A time is spelled in ISO form by `orjson`, which suits a column of text too."""
    return [
        (
            prefix,
            key,
            orjson.Fragment(value),
            read_time(created) or now,
            read_time(updated) or now,
            read_time(expires),
            math.ceil(min(minutes, _MOST_MINUTES)) if isinstance(minutes, int | float) else None,
        )
        for (prefix, key), (_, _, value, created, updated, expires, minutes, _, _, _) in items.items()
    ]


def _insert_into_sqlite(sql: WriteConnection, rows: TableRows, names: Sequence[str], values: list[Row]) -> list[Row]:
    is_usual = rows.columns == (*names, ROWID)
    if not is_usual:
        places = [at for at, name in enumerate(names) if name in rows.columns]
        names, values = [names[at] for at in places], [tuple(row[at] for at in places) for row in values]
    start, marks = f"INSERT INTO {rows.table.sql} ({', '.join(names)}) VALUES ", f"({', '.join('?' * len(names))})"
    for at in range(0, len(values), _ROWS_PER_STATEMENT):
        some = values[at : at + _ROWS_PER_STATEMENT]
        sql.query(start + ", ".join([marks] * len(some)), list(chain.from_iterable(some)))
        is_usual = is_usual and sql.query("SELECT changes()")[0][0] == len(some)
    if is_usual:  # They are stored as they were given, and undo never compares a row's id.
        return [(*row, None) for row in values]
    return sql.read(rows, list(dict.fromkeys(row[:2] for row in values)))


def _insert_into_postgres(sql: WriteConnection, rows: TableRows, names: Sequence[str], values: list[Row]) -> list[Row]:
    """One JSON document carries them all, and the table's own type tells the server how to read each field."""
    present = ", ".join(quoted(name) for name in names if name in rows.columns)
    records = orjson.dumps([dict(zip(names, row, strict=True)) for row in values]).decode()
    table = rows.table.sql
    return sql.query(
        f"INSERT INTO {table} ({present}) SELECT {present}"
        f" FROM json_populate_recordset(NULL::{table}, ?::text::json) RETURNING {sql.cells(rows)}",
        [records],
    )
