"""A Store's embeddings, read as plain rows: no extension is loaded."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from inspector.model.store import Item, Namespace
from inspector.sources.protocols import OrphanedEmbeddings
from inspector.sources.sql.database import Row, Table, among_keys, key_text
from inspector.sources.sql.sizes import bytes_sql

if TYPE_CHECKING:
    from inspector.sources.sql.store import SqlStore

_ITEMS_PER_READ = 2_000


def vector_table(store: "SqlStore") -> Table | None:
    """The official Stores' `store_vectors`. The third-party Store keeps an embedding in the item's own row."""
    if not store.official:
        return None
    wanted = store.table.schema, f"{store.table.name}_vectors"
    tables = (table for table in store.database.tables() if (table.schema, table.name) == wanted)
    return next((table for table in tables if table.has("prefix", "key", "field_name", "embedding")), None)


def orphaned_vectors(store: "SqlStore") -> Iterator[OrphanedEmbeddings]:
    """SQLite's foreign keys are off, so the library's `delete` and `sweep_ttl` leave these behind."""
    vectors = vector_table(store)
    last: Row = ()
    while vectors:
        rows = store.database.query(
            f"SELECT prefix, key, count(*), sum({bytes_sql(store.database, vectors, 'embedding')})"
            f" FROM {vectors.sql} v WHERE {'(prefix, key) > (?, ?) AND' if last else ''}"
            f" NOT EXISTS (SELECT 1 FROM {store.table.sql} s WHERE s.prefix = v.prefix AND s.key = v.key)"
            f" GROUP BY prefix, key ORDER BY prefix, key LIMIT {_ITEMS_PER_READ}",
            last,
        )
        yield from (
            OrphanedEmbeddings(store.namespace(prefix), key, count, int(size)) for prefix, key, count, size in rows
        )
        if len(rows) < _ITEMS_PER_READ:
            return
        last = rows[-1][:2]


def embedded_fields(store: "SqlStore", items: Sequence[Item]) -> list[list[str]] | None:
    """The names of each item's vectors. The third-party Store doesn't say which fields it embedded, so they are `$`."""
    in_row = store.table.has("embedding")
    table = store.table if in_row else vector_table(store)
    if table is None:
        return None
    keys, name = [(store.prefix(item.namespace), item.key) for item in items], "'$'" if in_row else "field_name"
    found: dict[Row, list[str]] = {key: [] for key in keys}
    for start in range(0, len(keys), _ITEMS_PER_READ):
        among, parameters = among_keys(store.database, ("prefix", "key"), keys[start : start + _ITEMS_PER_READ])
        sql = f"SELECT prefix, key, {name} FROM {table.sql} WHERE {among} AND embedding IS NOT NULL"
        for prefix, key, field in store.database.query(sql, parameters):
            found[prefix, key].append(key_text(field))
    return [sorted(found[key]) for key in keys]


def embedding_sizes(store: "SqlStore") -> Iterator[tuple[Namespace, int]]:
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
