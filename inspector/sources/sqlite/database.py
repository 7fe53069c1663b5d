"""A read-only SQLite connection."""

import json
import os
import sqlite3
import threading
import time
import zlib
from collections.abc import Collection, Hashable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, Literal

from inspector.model.errors import SourceError
from inspector.model.language import tr
from inspector.sources.cancellation import Cancellation
from inspector.sources.sql.database import Row, Table
from inspector.sources.sqlite.driver import SIDECARS, code_of, fetch, is_busy, probe
from inspector.sources.sqlite.resting import IdleTimer, last_commit
from inspector.system.files import OPEN_FILES_STAY
from inspector.system.paths import sqlite_uri, usable_path
from inspector.system.scratch import scratch_folder

BUSY_SECONDS = 5.0
_BUSY_WRITER_SECONDS = 60.0
_RETRY_SECONDS = 0.001
_STEPS_PER_LOOK = 5_000  # of SQLite's virtual machine: far less than a millisecond
_BYTES_PER_LOOK = 2**23
_NEEDS_SIDECARS = ("SQLITE_CANTOPEN", "SQLITE_READONLY")


class SqliteDatabase:
    dialect: Literal["sqlite"] = "sqlite"
    uuid_columns: Collection[str] = ()

    def __init__(self, path: Path, cancellation: Cancellation, *, quiet: bool = False) -> None:
        """`quiet` is for files that are opened by the hundred, or unasked: no `-wal` is left beside one at rest."""
        self._quiet = quiet
        self._path = Path(usable_path(path.resolve()))
        self.address = str(self._path)
        self.label = path.name
        self._cancellation = cancellation
        self._lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None
        self._opened: Hashable = None
        self._openings = 0
        self._frozen = False
        self._copy: ExitStack | None = None
        self._idle = IdleTimer(self._lock, self._let_go) if OPEN_FILES_STAY else None

    def query(self, sql: str, parameters: Sequence[Any] = ()) -> list[Row]:
        with self._lock:
            started = time.monotonic()
            while True:
                self._cancellation.check()
                try:
                    with self._connected() as connection:  # Leaving ends the transaction that `_open` began.
                        return fetch(connection, sql, parameters, _any_text)
                except UnicodeEncodeError:
                    return []  # A parameter that isn't valid text equals nothing that is stored.
                except sqlite3.Error as error:
                    self._cancellation.check()
                    if code_of(error) == "SQLITE_INTERRUPT":
                        raise KeyboardInterrupt from None  # It struck in the progress handler, which swallows it.
                    if not is_busy(error) or time.monotonic() - started > self._patience():
                        self.close()
                        raise self._explain(error) from error
                finally:
                    if self._idle:
                        self._idle.used()
                # SQLite's own waiting can't be cancelled, and sleeps through the gaps that a busy writer leaves.
                time.sleep(_RETRY_SECONDS)

    def one_of(self, column: str, values: Sequence[str]) -> tuple[str, list[Any]]:
        return f"{column} IN (SELECT value FROM json_each(?))", [json.dumps(list(values))]

    def tables(self) -> list[Table]:
        # Virtual tables are left out: asking for their columns needs their extension.
        rows = self.query(
            "SELECT t.name, c.name, c.type FROM (SELECT name FROM sqlite_master"
            " WHERE type = 'table' AND sql NOT LIKE 'CREATE VIRTUAL%' LIMIT -1) t, pragma_table_info(t.name) c"
        )
        columns: dict[str, dict[str, str]] = {}
        for table, column, kind in rows:
            columns.setdefault(table, {})[column] = kind.lower()
        return [Table(None, name, found) for name, found in columns.items()]

    def stamp(self) -> Hashable:
        with self._lock:
            if self._idle:  # `data_version` means nothing from one connection to the next.
                return self._identity()[:-1], last_commit(self._path)
            return self.query("PRAGMA data_version")[0][0], self._openings

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
            if self._copy:
                self._copy.close()
            self._connection, self._copy, self._frozen = None, None, False

    def _let_go(self) -> None:
        if not self._copy:
            self.close()

    def _patience(self) -> float:
        """A file that keeps changing has a writer at work, who will leave a gap, and not a lock that is stuck."""
        with suppress(OSError):
            if time.time() - self._path.stat().st_mtime < BUSY_SECONDS:
                return _BUSY_WRITER_SECONDS
        return BUSY_SECONDS

    def _identity(self) -> tuple[int | None, ...]:
        """Changes whenever the open connection may be out of date.

        SQLite doesn't notice another file copied over its own, and a frozen view notices nothing at all.
        """
        try:
            status = self._path.stat()
        except OSError as error:
            raise SourceError(
                tr("Can't read {0}: {1}; put it back, or open another.").format(self._path, error.strerror)
            ) from error
        log_written = None
        if self._frozen:
            with suppress(OSError):
                log_written = self._sidecar("-wal").stat().st_mtime_ns
        return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, log_written

    def _connected(self) -> sqlite3.Connection:
        if self._connection is None or self._identity() != self._opened:
            self.close()
            self._identity()
            self._connection = self._connect()
            self._connection.set_progress_handler(lambda: self._cancellation.requested, _STEPS_PER_LOOK)
            self._connection.create_function("crc32", 1, zlib.crc32)
            self._connection.create_function("holds_any", -1, _holds_any)
            self._opened = self._identity()
            self._openings += 1
        return self._connection

    def _connect(self) -> sqlite3.Connection:
        at_rest = self._quiet and not any(self._sidecar(suffix).exists() for suffix in SIDECARS)
        if at_rest and probe(self._path) == "SQLITE_CANTOPEN":
            return self._connect_frozen()
        try:
            return _open(self._path, "mode=ro")
        except sqlite3.OperationalError as error:
            if not error.sqlite_errorname.startswith(_NEEDS_SIDECARS) or not os.access(self._path, os.R_OK):
                raise
        # A WAL file in a read-only folder with no live writer, or a journal that a crashed writer left.
        return self._connect_frozen()

    def _connect_frozen(self) -> sqlite3.Connection:
        self._frozen = True
        logs = [log for log in map(self._sidecar, ("-wal", "-journal")) if log.exists() and log.stat().st_size]
        if not logs:
            return _open(self._path, "immutable=1")
        self._copy = ExitStack()
        try:
            folder = self._copy.enter_context(scratch_folder())
            for file in (self._path, *logs):
                with file.open("rb") as original, (folder / file.name).open("wb") as copy:
                    while copy.write(original.read(_BYTES_PER_LOOK)):
                        self._cancellation.check()
            return _open(folder / self._path.name, "mode=rw")
        except OSError as error:
            raise SourceError(
                tr("{0} has an unfinished log and must be read from a copy, which failed: {1}.").format(
                    self._path, error.strerror
                )
            ) from error
        finally:
            # Open files outlive their names, so not even a crash leaves the copy. Where not, `close` removes it.
            if not OPEN_FILES_STAY:
                self._copy.close()

    def _sidecar(self, suffix: str) -> Path:
        return self._path.with_name(self._path.name + suffix)

    def _explain(self, error: sqlite3.Error) -> SourceError:
        code = code_of(error)
        if code == "SQLITE_NOTADB":
            return SourceError(
                tr("{0} is not a SQLite database; give the file that your saver or Store uses.").format(self._path)
            )
        if is_busy(error):
            return SourceError(
                tr("{0} is locked by another program; try again when it has finished writing.").format(self._path)
            )
        if code.startswith("SQLITE_CORRUPT") or code == "SQLITE_IOERR_SHORT_READ":
            return SourceError(
                tr("{0} is damaged or cut short; open a backup, or try sqlite3's .recover.").format(self._path)
            )
        if str(error).startswith(("no such table", "no such column")):
            return SourceError(
                tr("{0} was emptied or replaced ({1}); put it back, or open it again.").format(self._path, error)
            )
        if code.startswith("SQLITE_CANTOPEN"):
            return SourceError(tr("Can't open {0}; check that you may read it.").format(self._path))
        return SourceError(
            tr("Can't read {0}: {1}; check that it is a LangGraph database, and reopen it.").format(self._path, error)
        )


def _holds_any(data: bytes | None, *needles: bytes) -> bool:
    """Whatever the case of ASCII. LIKE stops at msgpack's first zero byte, and `lower` with `instr` is far slower."""
    return any(map((data or b"").lower().__contains__, needles))


def _any_text(data: bytes) -> str:
    return data.decode(errors="replace")


def _open(path: Path, mode: str) -> sqlite3.Connection:
    connection = sqlite3.connect(
        f"{sqlite_uri(path)}?{mode}", uri=True, timeout=0, isolation_level=None, check_same_thread=False
    )
    try:
        # `trusted_schema` stays on: without it SQLite 3.40 calls an index on `json_extract` malformed. It guards
        # functions and virtual tables that a program adds, and this connection's only look at their arguments.
        connection.execute("PRAGMA query_only = ON")
        connection.execute("PRAGMA temp_store = MEMORY")  # or a large sort spills to a file
        # The first query shares this lock. A busy writer leaves few gaps, and hardly ever two in a row.
        connection.execute("BEGIN")
        connection.execute("SELECT count(*) FROM sqlite_master").fetchall()
    except sqlite3.Error:
        connection.close()
        raise
    return connection
