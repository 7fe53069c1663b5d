"""The ways of Python's SQLite driver, which the reader and the writer share."""

import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from inspector.sources.sql.database import Row
from inspector.system.paths import sqlite_uri

SIDECARS = ("-wal", "-shm", "-journal")


def fetch(
    connection: sqlite3.Connection, sql: str, parameters: Sequence[Any], any_text: Callable[[bytes], object]
) -> list[Row]:
    """`any_text` reads text that may not be UTF-8. That is slower, so it waits until there is some."""
    try:
        return connection.execute(sql, parameters).fetchall()
    except sqlite3.OperationalError as error:
        if not str(error).startswith("Could not decode"):
            raise
    connection.text_factory = any_text
    return connection.execute(sql, parameters).fetchall()


def code_of(error: Exception) -> str:
    return getattr(error, "sqlite_errorname", "")


def is_busy(error: Exception) -> bool:
    return code_of(error).startswith(("SQLITE_BUSY", "SQLITE_LOCKED"))


def probe(path: Path) -> str | None:
    """The error, if any, of a read that takes no lock and makes no file. A database in WAL mode refuses that.

    Only SQLite may open the file: closing it by other means drops every lock that this process holds on it.
    """
    try:
        with closing(sqlite3.connect(f"{sqlite_uri(path.absolute())}?mode=ro&nolock=1", uri=True)) as connection:
            connection.execute("PRAGMA schema_version")
    except sqlite3.Error as error:
        return code_of(error)
    return None
