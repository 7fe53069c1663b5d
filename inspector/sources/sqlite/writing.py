"""Writing to SQLite beside a live agent."""

import json
import os
import sqlite3
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import groupby
from pathlib import Path
from typing import Any

from inspector.model.errors import SourceError
from inspector.model.language import tr
from inspector.sources.cancellation import Cancellation
from inspector.sources.sql.database import Database, Row, Table, among_keys, quoted
from inspector.sources.sql.sizes import payload_sql
from inspector.sources.sql.writing.connection import (
    PAGE_BYTES,
    PATIENCE_SECONDS,
    ROWID,
    ContendedError,
    TableRows,
    WriteConnection,
    bound,
    placeholder,
)
from inspector.sources.sqlite.driver import code_of, fetch, is_busy
from inspector.sources.writable.protocols import Key, RawText
from inspector.system.locks import LOCKS_ARE_PER_DESCRIPTOR, lock_range, range_is_free
from inspector.system.paths import sqlite_uri

# A blocked connection polls every 100 ms at the slowest, so a rest of this length lets every one of them in.
_REST_SECONDS = 0.11
_WORK_SECONDS = 1.0
_CACHE_KILOBYTES = 64_000
_ROWS_PER_READ = 2_000
# Where SQLite's readers put their locks in the database file.
_SHARED_FIRST, _SHARED_SIZE = 0x40000002, 510


class SqliteWriter(WriteConnection):
    def __init__(self, database: Database, cancellation: Cancellation, table: Table, *, wipe: bool | None) -> None:
        super().__init__(database, cancellation)
        self._path = Path(database.address)
        self._table = table
        self._rested = time.monotonic()
        self._lock_file: int | None = None
        with ExitStack() as stack, self._explained():
            # Entered first, to be closed last: closing any descriptor drops all of a process's locks on a file.
            self._files = stack.enter_context(ExitStack())
            self._connection = sqlite3.connect(f"{sqlite_uri(self._path)}?mode=rw", uri=True, isolation_level=None)
            stack.callback(self._connection.close)
            # Without it, older SQLite can't read a schema with an index on json_extract, as deepagents-code makes.
            # It lets a schema call only SQLite's own functions: this connection defines none, and loads no extension.
            self._connection.execute("PRAGMA trusted_schema = ON")
            self._connection.execute("PRAGMA foreign_keys = OFF")
            # A batch changes pages all over the index of expiry times. If they don't fit, each spill syncs the journal.
            self._connection.execute(f"PRAGMA cache_size = -{_CACHE_KILOBYTES}")
            if wipe is not None:
                self._connection.execute(f"PRAGMA secure_delete = {'ON' if wipe else 'FAST'}")
            self._closing = stack.pop_all()

    def columns(self, table: Table) -> tuple[str, ...]:
        names = [name for (name,) in self.query("SELECT name FROM pragma_table_info(?)", [table.name])]
        # Only a table without row ids has an index under its own name.
        has_rowid = not self.query("SELECT 1 FROM pragma_index_info(?)", [table.name])
        return (*names, ROWID) if has_rowid else tuple(names)

    def query(self, sql: str, parameters: Sequence[Any] = ()) -> list[Row]:
        with self._explained():
            return fetch(self._connection, sql, parameters, _any_text)

    def insert(self, rows: TableRows, values: Sequence[Row]) -> None:
        names = ", ".join(map(quoted, rows.columns))
        for marks, alike in groupby(values, key=lambda row: tuple(map(placeholder, row))):
            shape = list(marks)
            if rows.columns[-1] == ROWID:
                # A row takes its old place if that is still free, which keeps even a dump of the table the same.
                old = f"?{len(shape)}"
                shape[-1] = f"(SELECT {old} WHERE NOT EXISTS (SELECT 1 FROM {rows.table.sql} WHERE {ROWID} = {old}))"
            sql = f"INSERT INTO {rows.table.sql} ({names}) VALUES ({', '.join(shape)})"
            with self._explained():
                self._connection.executemany(sql, [[*map(bound, row)] for row in alike])

    def close(self) -> None:
        self._closing.close()

    def _stream(self, rows: TableRows, key: Key) -> Generator[Row]:
        """Each read is short, since outside WAL mode an open cursor would make the agent's commits wait."""
        among, parameters = among_keys(self._database, rows.keys, [key])
        place = ROWID if ROWID in self.columns(rows.table) else "NULL"
        size = payload_sql(self._database, rows.table) or "0"
        listed = self.query(f"SELECT {place}, {size} FROM {rows.table.sql} WHERE {among}", parameters)
        select, _ = self._selecting(rows, [key])
        start = held = 0
        for end, (_, size_of_row) in enumerate(listed, 1):
            held += size_of_row
            if held < PAGE_BYTES and end - start < _ROWS_PER_READ and end < len(listed):
                continue
            self._cancellation.check()
            if place == ROWID:
                ids = json.dumps([rowid for rowid, _ in listed[start:end]])
                yield from self.query(f"{select} AND {ROWID} IN (SELECT value FROM json_each(?))", [*parameters, ids])
            else:
                yield from self.query(f"{select} LIMIT ? OFFSET ?", [*parameters, end - start, start])
            start, held = end, 0

    def _exactly(self, table: Table, column: str) -> str:
        # Qualified, since SQLite reads an unknown name in quotes as a string.
        return f"{table.sql}.{quoted(column)}"

    def _change(self, sql: str, parameters: Sequence[Any]) -> int:
        with self._explained():
            return self._connection.execute(sql, parameters).rowcount

    def _begin(self) -> None:
        if time.monotonic() - self._rested > _WORK_SECONDS:
            time.sleep(_REST_SECONDS)
            self._rested = time.monotonic()
        self.query("PRAGMA busy_timeout = 0")
        self.query("BEGIN")
        self.query("SELECT 1 FROM sqlite_master LIMIT 1")
        if self.query("PRAGMA journal_mode")[0][0] != "wal":
            self._shut_out_readers()
        self._change(f"DELETE FROM {self._table.sql} WHERE 0", ())  # takes the write lock
        self.query(f"PRAGMA busy_timeout = {PATIENCE_SECONDS * 1000:.0f}")

    def _shut_out_readers(self) -> None:
        """Go from one reader among many to the only user of the file in one step, or not at all.

        The Store renews TTLs by reading and then writing in one transaction. If another holds the write lock,
        SQLite fails that at once, and the renewal is lost; even BEGIN EXCLUSIVE holds the lock for a moment while
        readers remain. So take the readers' own lock range first. SQLite releases it with its other locks.

        On Windows a lock belongs to its descriptor, so ours would shut SQLite out too. There it waits for a moment
        with no reader, which leaves only the microseconds until BEGIN EXCLUSIVE.
        """
        if self._lock_file is None:
            with self._explained():
                self._lock_file = os.open(self._path, os.O_RDWR)
            self._files.callback(os.close, self._lock_file)
        if LOCKS_ARE_PER_DESCRIPTOR:
            self._rollback()
        with suppress(OSError):  # A file system without these locks leaves the job to SQLite's own.
            take = range_is_free if LOCKS_ARE_PER_DESCRIPTOR else lock_range
            if not take(self._lock_file, _SHARED_FIRST, _SHARED_SIZE):
                raise ContendedError
        if LOCKS_ARE_PER_DESCRIPTOR:
            self.query("BEGIN EXCLUSIVE")

    def _commit(self) -> None:
        self.query("COMMIT")

    def _rollback(self) -> None:
        with suppress(sqlite3.Error):
            self._connection.rollback()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, OverflowError) as error:
            code = code_of(error)
            if is_busy(error):
                raise ContendedError from None
            if code.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
                raise SourceError(
                    tr("Can't write to {0}: {1}; free some space on its disk.").format(self._path, error)
                ) from error
            if isinstance(error, OSError) or code.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN")):
                raise SourceError(
                    tr("Can't write to {0}; check that it exists, and that you may write it and its folder.").format(
                        self._path
                    )
                ) from error
            raise SourceError(
                tr("Can't change {0}: {1}; check its tables and triggers.").format(self._path, error)
            ) from error


def is_open_elsewhere(database: Database) -> bool:
    """LangGraph's savers put the file in WAL mode, where even an idle connection keeps others from having it alone."""
    database.close()  # Our own reader would count. It connects again when it is next asked.
    uri = f"{sqlite_uri(database.address)}?mode=rw"
    try:
        with closing(sqlite3.connect(uri, uri=True, timeout=0, isolation_level=None)) as alone:
            alone.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK")
    except sqlite3.Error as error:
        return is_busy(error)  # The change itself explains any other fault.
    return False


def _any_text(data: bytes) -> str | RawText:
    try:
        return data.decode()
    except UnicodeDecodeError:
        return RawText(data)
