"""A checksum of each thread's rows, worked out in the database so that none is sent or decoded."""

from collections import defaultdict
from collections.abc import Sequence

from inspector.sources.sql.database import Database, Table, quoted, unless_huge
from inspector.sources.sql.rows import Layout
from inspector.sources.sql.sizes import thread_tables


def thread_digests(layout: Layout, thread_ids: Sequence[str]) -> dict[str, str]:
    """Sums don't depend on the order of the rows, so a thread that was deleted and put back has its old digest."""
    database = layout.database
    among, ids = database.one_of("thread_id", thread_ids)
    blobs = {table.name: column for table, column in layout.blob_columns}
    parts = [
        f"SELECT {number}, CAST(thread_id AS text), count(*), sum({_row_checksum(database, it, blobs.get(it.name))})"
        f" FROM {it.sql} r WHERE {among} GROUP BY thread_id"
        for number, it in enumerate(thread_tables(layout))
    ]
    digests: dict[str, str] = defaultdict(str)
    for number, thread_id, count, total in sorted(database.query(" UNION ALL ".join(parts), ids * len(parts))):
        digests[thread_id] += f"{number} {count} {total};"
    return dict(digests)


def _row_checksum(database: Database, table: Table, blob: str | None) -> str:
    """A value that is too large to read tells nothing but its size."""
    if database.dialect == "postgres":
        checksum = "hashtextextended(CAST(r.* AS text), 0)"
    else:
        names = sorted((name for name in table.columns if name != "thread_id"), key=lambda name: name == blob)
        cells = " || '|' || ".join(f"coalesce({quoted(name)}, '')" for name in names)
        checksum = f"crc32(CAST({cells} AS BLOB))"
    return unless_huge(blob, checksum, f"length({blob})") if blob else checksum
