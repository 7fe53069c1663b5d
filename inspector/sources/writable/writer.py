"""What both writable connections share: short transactions that give way to the agent, over whole rows."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from inspector.model.errors import SourceError
from inspector.model.language import tr
from inspector.sources.cancellation import Cancellation
from inspector.sources.database import Database, Row, Table, quoted
from inspector.sources.sql.candidates import Key, among_keys

T = TypeVar("T")

PATIENCE_SECONDS = 5.0
_RETRY_SECONDS = 0.003


@dataclass(frozen=True, slots=True)
class RawText:
    """A SQLite TEXT value that isn't UTF-8."""

    data: bytes


@dataclass(frozen=True, slots=True)
class Rows:
    """A table's rows as clean-up handles them: these columns, found by the `keys` columns."""

    table: Table
    keys: tuple[str, ...]
    columns: tuple[str, ...]


class ContendedError(Exception):
    """Somebody else holds or has just changed what the transaction needs."""


class Writer(ABC):
    """Values that `read` returns go back through `insert` and `update` exactly as they were."""

    def __init__(self, database: Database, cancellation: Cancellation) -> None:
        self._database = database
        self._cancellation = cancellation

    @contextmanager
    def transaction(self, work: Callable[[], T]) -> Iterator[T]:
        """Run `work`, afresh after each contention, and commit once the `with` block has seen its result."""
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
            yield result
            self._commit()
        except ContendedError:
            raise SourceError(
                tr("{0} is locked by another program; try again when it has finished.").format(self._database.label)
            ) from None
        finally:
            self._rollback()

    def read(self, rows: Rows, keys: Sequence[Key]) -> list[Row]:
        among, parameters = among_keys(self._database, rows.keys, keys)
        columns = ", ".join(self._exactly(rows.table, column) for column in rows.columns)
        return self.query(f"SELECT {columns} FROM {rows.table.sql} WHERE {among}", parameters)

    def delete(self, rows: Rows, keys: Sequence[Key], expected: int) -> None:
        among, parameters = among_keys(self._database, rows.keys, keys)
        self._expect(rows, expected, self._change(f"DELETE FROM {rows.table.sql} WHERE {among}", parameters))

    def update(self, rows: Rows, key: Key, values: Mapping[str, Any]) -> None:
        among, parameters = among_keys(self._database, rows.keys, [key])
        settings = ", ".join(f"{quoted(column)} = {placeholder(value)}" for column, value in values.items())
        sql = f"UPDATE {rows.table.sql} SET {settings} WHERE {among}"
        self._expect(rows, 1, self._change(sql, [*map(bound, values.values()), *parameters]))

    def _expect(self, rows: Rows, expected: int, changed: int) -> None:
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
    def insert(self, rows: Rows, values: Sequence[Row]) -> None: ...

    @abstractmethod
    def close(self) -> None: ...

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


def placeholder(value: Any) -> str:
    return "CAST(? AS TEXT)" if isinstance(value, RawText) else "?"


def bound(value: Any) -> Any:
    return value.data if isinstance(value, RawText) else value
