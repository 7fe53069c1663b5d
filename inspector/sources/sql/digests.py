"""A checksum of each thread's rows, worked out in the database so that none is sent or decoded."""

from collections import defaultdict
from collections.abc import Sequence

from inspector.sources.sql.database import Database, Table, quoted
from inspector.sources.sql.rows import Layout
from inspector.sources.sql.sizes import thread_tables


def thread_digests(layout: Layout, thread_ids: Sequence[str]) -> dict[str, str]:
    """Sums don't depend on the order of the rows, so a thread that was deleted and put back has its old digest."""
    database = layout.database
    among, ids = database.one_of("thread_id", thread_ids)
    digests: dict[str, str] = defaultdict(str)
    for table in thread_tables(layout):
        checksum = _row_checksum(database, table)
        sql = f"SELECT CAST(thread_id AS text), count(*), sum({checksum}) FROM {table.sql} r WHERE {among}"
        for thread_id, count, total in database.query(f"{sql} GROUP BY thread_id", ids):
            digests[thread_id] += f"{table.name} {count} {total};"
    return dict(digests)


def _row_checksum(database: Database, table: Table) -> str:
    if database.dialect == "postgres":
        return "hashtextextended(CAST(r.* AS text), 0)"
    cells = " || '|' || ".join(f"coalesce({quoted(name)}, '')" for name in table.columns if name != "thread_id")
    return f"crc32(CAST({cells} AS BLOB))"
