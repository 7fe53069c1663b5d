"""Finding what a clean-up would take, each with a mark that changes when it does.

A mark is a Python hash, so it means something only in the process that took it.
"""

from collections.abc import Callable, Iterator, Sequence
from datetime import timedelta
from typing import Any

from inspector.model.store import ItemQuery
from inspector.sources.sql.database import Row, Table, among_keys
from inspector.sources.sql.filtering import ISO_TIME
from inspector.sources.sql.rows import Layout
from inspector.sources.sql.sizes import bytes_sql, payload_sql, thread_tables
from inspector.sources.sql.store import SqlStore
from inspector.sources.writable.protocols import CandidateRow, Key

Query = Callable[[str, Sequence[Any]], list[Row]]


def find_items(store: SqlStore, query: ItemQuery, age: timedelta | None = None) -> Iterator[CandidateRow]:
    """With `age`, only items not updated for that long. One whose time can't be read is never old."""
    condition, parameters = store.condition(query)
    if age is not None:
        condition += f" AND {_older_sql(store, int(age.total_seconds()))}"
    scope = ItemQuery(query.namespace, query.exact, keys=query.keys)
    for row in store.scan(mark_sql(store), condition, parameters, scope):
        yield CandidateRow(row[:2], hash(row), row[5], row[2], row[3])


def item_marks(store: SqlStore, query: Query, keys: Sequence[Key]) -> dict[Key, int]:
    among, parameters = among_keys(store.database, ("prefix", "key"), keys)
    rows = query(f"SELECT {mark_sql(store)} FROM {store.table.sql} WHERE {among}", parameters)
    return {row[:2]: hash(row) for row in rows}


def orphan_marks(store: SqlStore, vectors: Table, query: Query, keys: Sequence[Key]) -> dict[Key, int]:
    among, parameters = among_keys(store.database, ("prefix", "key"), keys)
    rows = query(
        "SELECT prefix, key, count(*), max(updated_at),"
        f" EXISTS (SELECT 1 FROM {store.table.sql} s WHERE s.prefix = v.prefix AND s.key = v.key)"
        f" FROM {vectors.sql} v WHERE {among} GROUP BY prefix, key",
        parameters,
    )
    return {row[:2]: hash(row) for row in rows if not row[4]}


def find_threads(layout: Layout, query: Query, keys: Sequence[Key]) -> list[CandidateRow]:
    """Those that exist. `updated_at` is the id of the newest checkpoint of any of the thread's agents."""
    totals: dict[str, list[Row]] = {}
    for table in thread_tables(layout):
        among, parameters = among_keys(layout.database, ("thread_id",), keys)
        newest = f"max({layout.id_sql})" if table is layout.checkpoints else "''"
        select = f"SELECT thread_id, count(*), sum({payload_sql(layout.database, table)}), {newest} FROM {table.sql}"
        for row in query(f"{select} WHERE {among} GROUP BY thread_id", parameters):
            totals.setdefault(row[0], []).append(row)
    return [
        CandidateRow(key, hash(tuple(rows)), sum(int(row[2]) for row in rows), rows[0][3])
        for key in keys
        if (rows := totals.get(key[0]))
    ]


def mark_sql(store: SqlStore) -> str:
    """The key, the two times, the value or its hash, and its size."""
    value = "CAST(value AS BLOB)" if store.database.dialect == "sqlite" else "jsonb_hash_extended(value::jsonb, 0)"
    size = bytes_sql(store.database, store.table, "value")
    return f"prefix, key, {_time_sql(store, 'updated_at')}, {_time_sql(store, 'expires_at')}, {value}, {size}"


def _time_sql(store: SqlStore, column: str) -> str:
    if not store.table.has(column):
        return "NULL"
    # Python loads and hashes a time several times quicker without its zone.
    return f"{column} AT TIME ZONE 'UTC'" if store.table.columns[column] == "timestamptz" else column


def _older_sql(store: SqlStore, seconds: int) -> str:
    if store.database.dialect == "sqlite":
        return f"typeof(updated_at) = 'text' AND julianday(updated_at) < julianday('now', '-{seconds} seconds')"
    updated = (
        "updated_at" if store.official else f"CASE WHEN updated_at ~ '{ISO_TIME}' THEN updated_at::timestamptz END"
    )
    return f"{updated} < now() - interval '{seconds} seconds'"
