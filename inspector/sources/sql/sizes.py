"""How many bytes namespaces and threads hold: their values, without indexes or free pages."""

from collections.abc import Iterator

from inspector.sources.database import Database, Row, Table
from inspector.sources.sql.rows import Layout
from inspector.sources.sql.store import SqlStore

_NAMESPACES_PER_READ = 2_000
_PAYLOAD_COLUMNS = ("checkpoint", "metadata", "value", "blob")


def bytes_sql(database: Database, table: Table, column: str) -> str:
    """A column's length in bytes, and 0 for NULL. Blobs are measured without being read."""
    if database.dialect == "sqlite":
        length = f"CASE typeof({column}) WHEN 'blob' THEN length({column}) ELSE length(CAST({column} AS BLOB)) END"
    elif table.columns[column] in ("bytea", "text"):
        length = f"octet_length({column})"
    elif table.columns[column] in ("json", "jsonb"):
        length = f"octet_length({column}::text)"
    else:
        length = f"pg_column_size({column})"
    return f"coalesce({length}, 0)"


def payload_sql(database: Database, table: Table) -> str:
    """The bytes of one row of a checkpointer's table."""
    return " + ".join(bytes_sql(database, table, name) for name in _PAYLOAD_COLUMNS if table.has(name))


def by_namespace(store: SqlStore, aggregates: str) -> Iterator[Row]:
    """`prefix` and the aggregates for each namespace. In SQLite each read is short, so that the agent can commit."""
    paging = f" ORDER BY prefix LIMIT {_NAMESPACES_PER_READ}" if store.database.dialect == "sqlite" else ""
    last: Row = ()
    while True:
        after = " WHERE prefix > ?" if last else ""
        rows = store.database.query(
            f"SELECT prefix, {aggregates} FROM {store.table.sql}{after} GROUP BY prefix{paging}", last
        )
        yield from rows
        if not paging or len(rows) < _NAMESPACES_PER_READ:
            return
        last = rows[-1][:1]


def thread_tables(layout: Layout) -> list[Table]:
    """Every table that holds a thread's rows, `checkpoints` first."""
    tables = [layout.checkpoints, *(table for table, _ in layout.blob_columns)]
    return list({table.name: table for table in tables}.values())
