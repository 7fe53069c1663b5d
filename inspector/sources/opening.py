"""Opening what the user named. Content decides what each source is."""

import os
from pathlib import Path

from inspector.model.connection import Connection
from inspector.model.errors import SourceError
from inspector.model.secrets import mask_address
from inspector.sources.cancellation import Cancellation
from inspector.sources.database import Database
from inspector.sources.detect import choose
from inspector.sources.folder import FolderWorkspace
from inspector.sources.opened import Sources
from inspector.sources.sql.checkpoints import SqlCheckpoints
from inspector.sources.sql.store import SqlStore
from inspector.sources.sqlite.database import SqliteDatabase


def open_sources(connection: Connection, cancellation: Cancellation | None = None) -> Sources:
    sources = Sources(connection, cancellation or Cancellation())
    sources.warnings += filter(None, (route.warning for route in connection.routes))
    try:
        for source in dict.fromkeys(connection.sources):
            _add(sources, source)
    except BaseException:
        sources.close()
        raise
    return sources


def _add(sources: Sources, source: str) -> None:
    if source.startswith(("postgres://", "postgresql://")):
        from inspector.sources.postgres.database import PostgresDatabase

        _add_database(sources, PostgresDatabase(source, sources.cancellation))
    elif os.path.isdir(source):
        sources.workspaces.append(FolderWorkspace(Path(source), sources.cancellation))
    elif os.path.isfile(source):
        _add_database(sources, SqliteDatabase(Path(source), sources.cancellation))
    else:
        raise SourceError(f"There is no file or folder {mask_address(source)}; check the path.")


def _add_database(sources: Sources, database: Database) -> None:
    sources.closing.callback(database.close)
    connection = sources.connection
    layout, table = choose(database, connection.schema, connection.store_table)
    if layout:
        if sources.checkpoints:
            raise _twice("checkpointer", sources.checkpoints.label, database.label)
        key = connection.aes_key or os.environ.get("LANGGRAPH_AES_KEY")
        sources.checkpoints = SqlCheckpoints(layout, key, sources.cancellation)
    if table:
        if sources.store:
            raise _twice("Store", sources.store.label, database.label)
        sources.store = SqlStore(database, table)


def _twice(kind: str, first: str, second: str) -> SourceError:
    return SourceError(f"Both {first} and {second} hold a {kind}; open one of them at a time.")
