"""A Store's embeddings, read as plain rows: no extension is loaded."""

from array import array
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import orjson

from inspector.model.store import Item, Namespace
from inspector.model.vectors import Vector
from inspector.sources.protocols import OrphanedEmbeddings
from inspector.sources.sql.database import Database, Row, Table, among_keys, key_text
from inspector.sources.sql.sizes import bytes_sql

if TYPE_CHECKING:
    from inspector.sources.sql.store import SqlStore

FLOAT_BYTES = 4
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


def embedding_table(store: "SqlStore") -> Table | None:
    """Whichever table holds the vectors."""
    return store.table if store.table.has("embedding") else vector_table(store)


def field_sql(table: Table) -> str:
    """The third-party Store doesn't say which fields it embedded, so they are `$`."""
    return "field_name" if table.has("field_name") else "'$'::text"


def vector_size(database: Database, table: Table) -> int | None:
    """What the column's type demands, or else the size of a vector that is there."""
    if database.dialect == "sqlite":
        sql = f"SELECT length(embedding) / {FLOAT_BYTES} FROM {table.sql} WHERE typeof(embedding) = 'blob' LIMIT 1"
        return next((int(size) for (size,) in database.query(sql)), None)
    sql = "SELECT atttypmod FROM pg_catalog.pg_attribute WHERE attrelid = ?::text::regclass AND attname = 'embedding'"
    return next((int(size) for (size,) in database.query(sql, [table.sql]) if size > 0), None)


def cells_by_field(database: Database, table: Table, keys: Sequence[Row], column: str) -> list[dict[str, Any]]:
    """For each prefix and key, one column of each of its vectors' rows."""
    found: dict[Row, dict[str, Any]] = {key: {} for key in keys}
    for start in range(0, len(keys), _ITEMS_PER_READ):
        among, parameters = among_keys(database, ("prefix", "key"), keys[start : start + _ITEMS_PER_READ])
        columns = f"prefix, key, {field_sql(table)}, {column}"
        sql = f"SELECT {columns} FROM {table.sql} WHERE {among} AND embedding IS NOT NULL"
        for prefix, key, field, cell in database.query(sql, parameters):
            found[prefix, key][key_text(field)] = cell
    return [found[key] for key in keys]


def embedded_fields(store: "SqlStore", items: Sequence[Item]) -> list[list[str]] | None:
    found = _of_items(store, items, "1")
    return None if found is None else [sorted(cells) for cells in found]


def read_vectors(store: "SqlStore", items: Sequence[Item]) -> list[dict[str, Vector]] | None:
    """A cell that holds no vector is left out."""
    found = _of_items(store, items, "embedding" if store.database.dialect == "sqlite" else "embedding::text")
    if found is None:
        return None
    return [{name: vector for name, cell in cells.items() if (vector := _vector(cell))} for cells in found]


def _of_items(store: "SqlStore", items: Sequence[Item], column: str) -> list[dict[str, Any]] | None:
    table, keys = embedding_table(store), [(store.prefix(item.namespace), item.key) for item in items]
    return cells_by_field(store.database, table, keys, column) if table else None


def _vector(cell: Any) -> Vector | None:
    """SQLite's is a blob of 32-bit floats, and the text of pgvector's is a JSON list."""
    try:
        return array("f", cell if isinstance(cell, bytes) else orjson.loads(cell))
    except (ValueError, TypeError):
        return None


def embedding_sizes(store: "SqlStore") -> Iterator[tuple[Namespace, int]]:
    table = embedding_table(store)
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
