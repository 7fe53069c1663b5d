"""The one place that opens a connection that can write."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, closing

from inspector.model.connection import Connection
from inspector.model.errors import SourceError
from inspector.model.language import tr
from inspector.sources.database import Database, Table
from inspector.sources.opened import Sources
from inspector.sources.writable.sqlite import SqliteWriter
from inspector.sources.writable.writer import Writer


def refusal(connection: Connection) -> str | None:
    if connection.never_writable:
        return tr(
            "This connection is marked as never writable; change that in its settings if you mean to write to it."
        )
    return None


def open_writer(
    sources: Sources, database: Database, tables: Sequence[Table], *, wipe: bool | None = None
) -> AbstractContextManager[Writer]:
    """`wipe` says whether SQLite overwrites the pages that it frees. Left out, that is as SQLite was built."""
    if reason := refusal(sources.connection):
        raise SourceError(reason)
    if database.dialect == "sqlite":
        return closing(SqliteWriter(database, sources.cancellation, tables[0], wipe=wipe))
    from inspector.sources.postgres.database import PostgresDatabase
    from inspector.sources.writable.postgres import PostgresWriter

    assert isinstance(database, PostgresDatabase)
    return closing(PostgresWriter(database, sources.cancellation, tables))
