"""What both writable connections share: short transactions that give way to the agent, over whole rows."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from inspector.model.errors import SourceError
from inspector.model.language import tr
from inspector.sources.cancellation import Cancellation
from inspector.sources.sql.database import Database, Row, Table, among_keys, quoted
from inspector.sources.writable.protocols import Key, RawText

T = TypeVar("T")

ROWID = "_rowid_"
PATIENCE_SECONDS = 5.0
PAGE_BYTES = 4_000_000
_RETRY_SECONDS = 0.003
_BYTES_PER_CELL = 50


@dataclass(frozen=True, slots=True)
class TableRows:
    """A table's rows as clean-up handles them: these columns, found by the `keys` columns."""

    table: Table
    keys: tuple[str, ...]
    columns: tuple[str, ...]


class ContendedError(Exception):
    """Somebody else holds or has just changed what the transaction needs."""


class WriteConnection(ABC):
    """Values that `read` returns go back through `insert` and `update` exactly as they were."""

    def __init__(self, database: Database, cancellation: Cancellation) -> None:
        self._database = database
        self._cancellation = cancellation

    def atomically(self, work: Callable[[], T]) -> T:
        """Run `work` as one transaction, afresh after each contention."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        try:
            while True:
                self._cancellation.check()
                try:
                    self._begin()
                    result = work()
                    break
                except ContendedError:
                    self._rollback()
                    if time.monotonic() > deadline:
                        raise
                    time.sleep(_RETRY_SECONDS)
            self._commit()
            return result
        except ContendedError:
            raise self._locked() from None
        finally:
            self._rollback()

    def read(self, rows: TableRows, keys: Sequence[Key]) -> list[Row]:
        return self.query(*self._selecting(rows, keys))

    def cells(self, rows: TableRows) -> str:
        """The SQL for a row as `read` gives it."""
        return ", ".join(self._exactly(rows.table, column) for column in rows.columns)

    def counts(self, rows: TableRows, keys: Sequence[Key]) -> dict[Key, int]:
        """How many rows each key has, if it has any."""
        among, parameters = among_keys(self._database, rows.keys, keys)
        names = ", ".join(self._exactly(rows.table, column) for column in rows.keys)
        sql = f"SELECT {names}, count(*) FROM {rows.table.sql} WHERE {among} GROUP BY {names}"
        return {row[:-1]: row[-1] for row in self.query(sql, parameters)}

    def pages(self, rows: TableRows, key: Key) -> Generator[list[Row]]:
        """A key's rows, a few megabytes at a time. Call it outside a transaction: it keeps no writer waiting.

        The rows may change meanwhile. They didn't if `checksum` is the same before and after.
        """
        with self.reading(), closing(self._stream(rows, key)) as stream:
            page: list[Row] = []
            size = 0
            for row in stream:
                page.append(row)
                size += sum(map(_bytes_in, row))
                if size >= PAGE_BYTES:
                    yield page
                    self._cancellation.check()
                    page, size = [], 0
            if page:
                yield page

    def checksum(self, rows: TableRows, key: Key) -> Hashable:
        """Differs after any change to the key's rows. It means something only in this process."""
        return sum_of_hashes(self._stream(rows, key))

    @contextmanager
    def reading(self) -> Iterator[None]:
        """For queries outside a transaction."""
        try:
            yield
        except ContendedError:
            raise self._locked() from None
        finally:
            self._rollback()

    def delete(self, rows: TableRows, keys: Sequence[Key], expected: int) -> None:
        among, parameters = among_keys(self._database, rows.keys, keys)
        self._expect(rows, expected, self._change(f"DELETE FROM {rows.table.sql} WHERE {among}", parameters))

    def update(self, rows: TableRows, key: Key, values: Mapping[str, Any]) -> None:
        among, parameters = among_keys(self._database, rows.keys, [key])
        settings = ", ".join(f"{quoted(column)} = {placeholder(value)}" for column, value in values.items())
        sql = f"UPDATE {rows.table.sql} SET {settings} WHERE {among}"
        self._expect(rows, 1, self._change(sql, [*map(bound, values.values()), *parameters]))

    def _selecting(self, rows: TableRows, keys: Sequence[Key]) -> tuple[str, list[Any]]:
        among, parameters = among_keys(self._database, rows.keys, keys)
        columns = self.cells(rows)
        return f"SELECT {columns} FROM {rows.table.sql} WHERE {among}", parameters

    def _locked(self) -> SourceError:
        return SourceError(
            tr("{0} is locked by another program; try again when it has finished.").format(self._database.label)
        )

    def _expect(self, rows: TableRows, expected: int, changed: int) -> None:
        if changed != expected:
            raise SourceError(
                tr(
                    "{0} changed {1} rows of {2} where {3} were meant, so that step was rolled back;"
                    " check the table's triggers and row security."
                ).format(self._database.label, changed, rows.table.name, expected)
            )

    @abstractmethod
    def columns(self, table: Table) -> tuple[str, ...]:
        """Every column that it takes to put a row back."""

    @abstractmethod
    def query(self, sql: str, parameters: Sequence[Any] = ()) -> list[Row]: ...

    @abstractmethod
    def insert(self, rows: TableRows, values: Sequence[Row]) -> None: ...

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _stream(self, rows: TableRows, key: Key) -> Generator[Row]:
        """What `read` gives, in bounded memory."""

    @abstractmethod
    def _exactly(self, table: Table, column: str) -> str:
        """SQL that reads a column without loss."""

    @abstractmethod
    def _change(self, sql: str, parameters: Sequence[Any]) -> int: ...

    @abstractmethod
    def _begin(self) -> None: ...

    @abstractmethod
    def _commit(self) -> None: ...

    @abstractmethod
    def _rollback(self) -> None:
        """Never raises, and does nothing outside a transaction."""


def sum_of_hashes(rows: Iterable[Row]) -> int:
    """The same for the same rows in any order, within one process."""
    return sum(map(hash, rows))


def _bytes_in(cell: Any) -> int:
    data = bound(cell)
    return _BYTES_PER_CELL + (len(data) if isinstance(data, str | bytes) else 0)


def placeholder(value: Any) -> str:
    return "CAST(? AS TEXT)" if isinstance(value, RawText) else "?"


def bound(value: Any) -> Any:
    return value.data if isinstance(value, RawText) else value
