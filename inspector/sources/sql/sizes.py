"""How many bytes namespaces and threads hold: their values, without indexes or free pages."""

from collections import Counter
from collections.abc import Iterator, Sequence

from inspector.sources.sql.database import Database, Row, Table
from inspector.sources.sql.rows import Layout

PAYLOAD_COLUMNS = ("checkpoint", "metadata", "value", "blob")
_CHECKPOINTS_PER_READ = 1_000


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
    return " + ".join(bytes_sql(database, table, name) for name in PAYLOAD_COLUMNS if table.has(name))


def blob_bytes(layout: Layout, thread_ids: Sequence[str]) -> Counter[str]:
    """What reading each of these threads would hold in memory, near enough."""
    among, ids = layout.database.one_of("thread_id", thread_ids)
    parts = [
        f"SELECT CAST(thread_id AS text), sum(length({column})) FROM {table.sql} WHERE {among} GROUP BY thread_id"
        for table, column in layout.blob_columns
    ]
    sizes: Counter[str] = Counter()
    for thread_id, total in layout.database.query(" UNION ALL ".join(parts), ids * len(parts)):
        sizes[thread_id] += int(total or 0)
    return sizes


def thread_tables(layout: Layout) -> list[Table]:
    """Every table that holds a thread's rows, `checkpoints` first."""
    tables = [layout.checkpoints, *(table for table, _ in layout.blob_columns)]
    return list({table.name: table for table in tables}.values())


def channel_sizes(layout: Layout, thread_ids: Sequence[str]) -> Iterator[tuple[str, str | None, int]]:
    """Each thread, channel and size. The checkpoint rows themselves have no channel."""
    database = layout.database
    among, parameters = database.one_of("thread_id", thread_ids)
    for table in thread_tables(layout):
        payload = payload_sql(database, table)
        channel = "channel" if table.has("channel") else "CAST(NULL AS text)"
        # The limit makes SQLite measure each value first. Otherwise it sorts the values themselves.
        rows = f"SELECT thread_id, {channel} AS channel, {payload} AS size FROM {table.sql} WHERE {among} LIMIT {2**62}"
        sql = f"SELECT thread_id, channel, sum(size) FROM ({rows}) measured GROUP BY 1, 2"
        yield from ((thread_id, name, int(size)) for thread_id, name, size in database.query(sql, parameters))


def inline_sizes(layout: Layout, thread_ids: Sequence[str]) -> Iterator[tuple[str, int]]:
    """PostgreSQL keeps a text or a number in each checkpoint again, and any other value once, as a blob."""
    among, parameters = layout.database.one_of("thread_id", thread_ids)
    values = "checkpoint::jsonb -> 'channel_values'"
    rows = layout.database.query(
        f"SELECT v.key, sum(octet_length(v.value::text)) FROM {layout.checkpoints.sql},"
        f" jsonb_each(CASE jsonb_typeof({values}) WHEN 'object' THEN {values} END) v WHERE {among} GROUP BY 1",
        parameters,
    )
    return ((channel, int(size)) for channel, size in rows)


def checkpoint_pages(layout: Layout, thread_ids: Sequence[str], most_bytes: int) -> Iterator[list[Row]]:
    """The keys of these threads' checkpoints, as many at a time as make one short read."""
    database, table = layout.database, layout.checkpoints
    among, parameters = database.one_of("thread_id", thread_ids)
    columns = f"thread_id, checkpoint_ns, {layout.id_sql}, {payload_sql(database, table)}"
    page: list[Row] = []
    held = 0
    for *key, size in database.query(f"SELECT {columns} FROM {table.sql} WHERE {among}", parameters):
        page.append(tuple(key))
        held += size
        if held >= most_bytes or len(page) == _CHECKPOINTS_PER_READ:
            yield page
            page, held = [], 0
    if page:
        yield page
