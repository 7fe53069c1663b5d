"""Writing to PostgreSQL. Nothing is prepared or set for the session, so a transaction pooler is safe."""

from collections.abc import Generator, Hashable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import psycopg
from psycopg import errors

from inspector.model.errors import SourceError
from inspector.model.language import tr
from inspector.sources.cancellation import Cancellation
from inspector.sources.postgres.database import PostgresDatabase, numbered
from inspector.sources.sql.database import Row, Table, among_keys, quoted
from inspector.sources.sql.writing.connection import ContendedError, TableRows, WriteConnection
from inspector.sources.writable.protocols import Key

# Giving up on a lock well inside the server's deadlock_timeout (1 s) means that the agent is never the victim.
# The other settings make a value's text read back as the same value.
_SETTINGS = (
    "SET LOCAL lock_timeout = '100ms'; SET LOCAL idle_in_transaction_session_timeout = '60s';"
    " SET LOCAL TimeZone = 'UTC'; SET LOCAL DateStyle = 'ISO'; SET LOCAL extra_float_digits = 3"
)
_CONTENTION = (errors.LockNotAvailable, errors.SerializationFailure, errors.DeadlockDetected, errors.UniqueViolation)


class PostgresWriter(WriteConnection):
    def __init__(self, database: PostgresDatabase, cancellation: Cancellation, tables: Sequence[Table]) -> None:
        super().__init__(database, cancellation)
        self._explain = database.explain
        _refuse_cascades(database, tables)
        with self._explained():
            self._connection = database.connect()
        self._connection.read_only = False
        # Changing a row that was changed after we read it then fails, with no need for the UPDATE privilege.
        self._connection.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ

    def columns(self, table: Table) -> tuple[str, ...]:
        rows = self.query(
            "SELECT attname::text FROM pg_catalog.pg_attribute WHERE attrelid = ?::text::regclass"
            " AND attnum > 0 AND NOT attisdropped AND attgenerated = '' ORDER BY attnum",
            [table.sql],
        )
        return tuple(name for (name,) in rows)

    def query(self, sql: str, parameters: Sequence[Any] = ()) -> list[Row]:
        with self._explained():
            return self._connection.execute(numbered(sql).encode(), parameters, binary=True).fetchall()

    def insert(self, rows: TableRows, values: Sequence[Row]) -> None:
        names, marks = ", ".join(map(quoted, rows.columns)), ", ".join("?" * len(rows.columns))
        sql = f"INSERT INTO {rows.table.sql} ({names}) OVERRIDING SYSTEM VALUE VALUES ({marks})"
        with self._explained(), self._connection.cursor() as cursor:
            cursor.executemany(numbered(sql).encode(), values)
            self._expect(rows, len(values), cursor.rowcount)

    def checksum(self, rows: TableRows, key: Key) -> Hashable:
        """The server works it out, so that the rows cross the network only once."""
        among, parameters = among_keys(self._database, rows.keys, [key])
        cells = ", ".join(
            f"sha256({quoted(name)})" if rows.table.columns.get(name) == "bytea" else quoted(name)
            for name in rows.columns
        )
        self._begin()
        sql = f"SELECT sum(hashtextextended(ROW({cells})::text, 0)) FROM {rows.table.sql} WHERE {among}"
        return self.query(sql, parameters)[0]

    def close(self) -> None:
        self._connection.close()

    def _stream(self, rows: TableRows, key: Key) -> Generator[Row]:
        sql, parameters = self._selecting(rows, [key])
        self._begin()
        with self._explained(), self._connection.cursor() as cursor:
            yield from cursor.stream(numbered(sql).encode(), parameters, binary=True)

    def _exactly(self, table: Table, column: str) -> str:
        return quoted(column) if table.columns.get(column) == "bytea" else f"{quoted(column)}::text"

    def _change(self, sql: str, parameters: Sequence[Any]) -> int:
        with self._explained():
            return self._connection.execute(numbered(sql).encode(), parameters).rowcount

    def _begin(self) -> None:
        with self._explained():
            self._connection.execute(_SETTINGS)

    def _commit(self) -> None:
        with self._explained():
            self._connection.commit()

    def _rollback(self) -> None:
        with suppress(psycopg.Error):
            self._connection.rollback()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except _CONTENTION:
            raise ContendedError from None
        except psycopg.Error as error:
            self._cancellation.check()
            # Class 57P is a server that is shutting down or starting.
            if isinstance(error, psycopg.OperationalError) and (error.sqlstate or "57P").startswith("57P"):
                raise self._explain(error) from None
            said = error.diag.message_primary or str(error).partition("\n")[0]
            sentence = tr("PostgreSQL ({0}) says {1}; check its tables and its log.")
            if isinstance(error, errors.InsufficientPrivilege):
                sentence = tr(
                    "PostgreSQL ({0}) says {1}; use a role with DELETE on it, and with INSERT and UPDATE to undo and"
                    " edit."
                )
            elif isinstance(error, errors.ReadOnlySqlTransaction):
                sentence = tr("PostgreSQL ({0}) says {1}; connect to the primary server, not to a replica.")
            elif isinstance(error, errors.DiskFull):
                sentence = tr("PostgreSQL ({0}) says {1}; free some space on the server.")
            raise SourceError(sentence.format(self._database.label, said)) from None


def _refuse_cascades(database: PostgresDatabase, tables: Sequence[Table]) -> None:
    names = [table.sql for table in tables]
    others = database.query(
        "SELECT conrelid::regclass::text FROM pg_catalog.pg_constraint"
        " WHERE contype = 'f' AND confdeltype IN ('c', 'n', 'd') AND conparentid = 0"
        " AND confrelid = ANY(?::text[]::regclass[]) AND conrelid <> ALL(?::text[]::regclass[])",
        [names, names],
    )
    if others:
        raise SourceError(
            tr(
                "Deleting from {0} would also change the table {1} through its foreign key, which"
                " undo can't put back; make this change with your own SQL."
            ).format(database.label, others[0][0])
        )
