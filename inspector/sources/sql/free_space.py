"""The space that deleted rows have left in a database, and how its owner gives it back. This only reads."""

from collections.abc import Sequence

from inspector.model.free_space import FreeSpace
from inspector.model.language import tr
from inspector.sources.sql.database import Database, Table, quoted

# What PostgreSQL adds to each row, and what a table may waste at the ends of its pages even when it was just packed.
_BYTES_PER_ROW = 32
_SLACK, _SLACK_BYTES = 1.15, 2 * 8192


def free_space(database: Database, tables: Sequence[Table]) -> FreeSpace:
    if database.dialect == "sqlite":
        size = database.query("PRAGMA freelist_count")[0][0] * database.query("PRAGMA page_size")[0][0]
        advice = tr(
            "New rows will reuse it. To make the file smaller, stop the agent and run the statement below, which locks"
            " the file while it runs and needs as much free disk again."
        )
        return FreeSpace(size, database.address, advice, "VACUUM;")
    names = ", ".join(table.sql for table in tables)
    advice = tr(
        "This is an estimate. New rows will reuse it once autovacuum has run. To give it back to the disk, run the"
        " statement below at a quiet time, since it locks these tables; pg_repack does the same without."
    )
    return FreeSpace(sum(_estimate(database, table) for table in tables), names, advice, f"VACUUM FULL {names};")


def _estimate(database: Database, table: Table) -> int:
    """The table's files, less its rows as they are stored. Only an extension could count free pages exactly."""
    row = " + ".join(f"coalesce(pg_column_size({quoted(name)}), 0)::bigint" for name in table.columns)
    files, live = database.query(
        "SELECT pg_relation_size(oid) + coalesce(pg_relation_size(nullif(reltoastrelid, 0)), 0),"
        f" (SELECT coalesce(sum({row} + {_BYTES_PER_ROW}), 0) FROM {table.sql})"
        " FROM pg_catalog.pg_class WHERE oid = ?::text::regclass",
        [table.sql],
    )[0]
    return max(0, int(files - float(live) * _SLACK) - _SLACK_BYTES)
