"""The bytes of threads and namespaces, split by what they hold."""

from collections.abc import Iterator, Sequence

from inspector.model.store import Namespace
from inspector.sources.sql.rows import Layout
from inspector.sources.sql.sizes import bytes_sql, payload_sql, thread_tables
from inspector.sources.sql.store import SqlStore
from inspector.sources.sql.vectors import vector_table

_BLOB = f"key LIKE '%/blobs/{'_' * 64}'"
# The same folders as `overflow_folder` knows.
_OVERFLOW = (
    "(key LIKE '%/large!_tool!_results/%' ESCAPE '!' OR key LIKE '%/conversation!_history/%' ESCAPE '!'"
    f" OR key LIKE '/blobs/%' OR {_BLOB})"
)


def channel_sizes(layout: Layout, thread_ids: Sequence[str]) -> Iterator[tuple[str, str | None, int]]:
    """Each thread, channel and size. The checkpoint rows themselves have no channel."""
    database = layout.database
    among, parameters = database.one_of("thread_id", thread_ids)
    for table in thread_tables(layout):
        payload = payload_sql(database, table)
        channel = "channel" if table.has("channel") else "CAST(NULL AS text)"
        sql = f"SELECT thread_id, {channel}, sum({payload}) FROM {table.sql} WHERE {among} GROUP BY 1, 2"
        yield from ((thread_id, name, int(size)) for thread_id, name, size in database.query(sql, parameters))


def namespace_kinds(store: SqlStore) -> Iterator[tuple[Namespace, Sequence[int]]]:
    """The bytes of each namespace's expired items, overflow, files (by their key) and other records, in that order."""
    size = bytes_sql(store.database, store.table, "value")
    kind = f"CASE WHEN {store.expired_sql} THEN 0 WHEN {_OVERFLOW} THEN 1 WHEN key LIKE '/%' THEN 2 ELSE 3 END"
    sums = ", ".join(f"coalesce(sum({size}) FILTER (WHERE {kind} = {number}), 0)" for number in range(4))
    for prefix, *sizes in store.by_namespace(sums):
        yield store.namespace(prefix), [int(size) for size in sizes]


def some_blob_keys(store: SqlStore) -> Iterator[str]:
    """The first and last key of an offloaded blob in each namespace: enough to tell the folders that they are in."""
    for _, *keys in store.by_namespace(f"min(key) FILTER (WHERE {_BLOB}), max(key) FILTER (WHERE {_BLOB})"):
        yield from filter(None, keys)


def embedding_sizes(store: SqlStore) -> Iterator[tuple[Namespace, int]]:
    table = vector_table(store) or (store.table if store.table.has("embedding") else None)
    last: list[str] = []
    while table:
        rows = store.database.query(
            f"SELECT prefix, sum({bytes_sql(store.database, table, 'embedding')}) FROM {table.sql}"
            f"{' WHERE prefix > ?' if last else ''} GROUP BY prefix ORDER BY prefix LIMIT 2000",
            last,
        )
        if not rows:
            return
        yield from ((store.namespace(prefix), int(size)) for prefix, size in rows)
        last = [rows[-1][0]]


def largest_items(store: SqlStore, namespace: Namespace, limit: int) -> list[tuple[str, int]]:
    """Keys and sizes of the namespace's own items."""
    size = bytes_sql(store.database, store.table, "value")
    sql = f"SELECT key, {size} FROM {store.table.sql} WHERE prefix = ? ORDER BY 2 DESC, 1 LIMIT ?"
    return [(key, int(size)) for key, size in store.database.query(sql, [store.prefix(namespace), limit])]
