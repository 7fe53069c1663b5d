"""What changing items and changing threads share: all rows with one key, in some tables, change together."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import ClassVar

from inspector.model.errors import SourceError
from inspector.model.language import tr
from inspector.sources.cancellation import Cancellation
from inspector.sources.sql.database import Database, Table
from inspector.sources.sql.writing import fingerprint as fingerprints
from inspector.sources.sql.writing.candidates import Query
from inspector.sources.sql.writing.connection import ROWID, TableRows, WriteConnection, bound
from inspector.sources.sql.writing.identity import full_name, identity
from inspector.sources.writable.protocols import (
    Batch,
    CandidateRow,
    Fingerprint,
    Key,
    LeftAlone,
    Row,
    Save,
    Tables,
    Writable,
    Writer,
)

Marks = Callable[[Query, Sequence[Key]], Mapping[Key, int]]


class WritableTables(Writable):
    """The first table's rows own the others."""

    key_columns: ClassVar[tuple[str, ...]]
    database: Database
    cancellation: Cancellation
    tables: Sequence[Table]

    @property
    def name(self) -> str:
        return full_name(self.database, self.tables[0])

    @cached_property
    def identity(self) -> str:
        return identity(self.database, self.tables[0])

    def check_tables(self, saved: Tables) -> None:
        tables = {table.name: table for table in self.tables}
        for name, columns in saved:
            if name not in tables or not {*self.key_columns} <= {*columns} <= {*tables[name].columns, ROWID}:
                raise SourceError(
                    tr(
                        "The table {0} in {1} has gone or lost a column since the change; let your Store"
                        " or saver set it up again, and then undo."
                    ).format(name, self.name)
                )

    def key_of_row(self, columns: Sequence[str], row: Row) -> Key:
        return tuple(bound(row[columns.index(name)]) for name in self.key_columns)

    def fingerprint(self) -> Fingerprint | None:
        return fingerprints.take(self.database, self.tables[0]) if self._is_file else None

    def was_moved_from(self, name: str, fingerprint: Fingerprint) -> bool:
        return self._is_file and fingerprints.was_moved(self.database, self.tables[0], fingerprint, name)

    def seems_replaced(self, fingerprint: Fingerprint, changed: Iterable[Key]) -> bool:
        return fingerprints.seems_replaced(self.database, self.tables[0], fingerprint, changed)

    def connect(self, wipe: bool | None) -> WriteConnection:
        if self._is_file:
            from inspector.sources.sqlite.writing import SqliteWriter

            return SqliteWriter(self.database, self.cancellation, self.tables[0], wipe=wipe)
        from inspector.sources.postgres.database import PostgresDatabase
        from inspector.sources.postgres.writing import PostgresWriter

        assert isinstance(self.database, PostgresDatabase)
        return PostgresWriter(self.database, self.cancellation, self.tables)

    @property
    def _is_file(self) -> bool:
        return self.database.dialect == "sqlite"


class TablesWriter(Writer):
    """`marks` takes the marks of some keys afresh."""

    def __init__(self, target: WritableTables, marks: Marks, saved: Tables | None, wipe: bool | None) -> None:
        self._marks = marks
        self._sql = sql = target.connect(wipe)
        try:
            self.tables = saved or sql.atomically(lambda: [(it.name, sql.columns(it)) for it in target.tables])
        except BaseException:
            sql.close()
            raise
        by_name = {table.name: table for table in target.tables}
        self._rows = [TableRows(by_name[name], target.key_columns, tuple(columns)) for name, columns in self.tables]

    def delete(self, found: Sequence[CandidateRow], save: Save) -> LeftAlone:
        def step() -> LeftAlone:
            left = self._not_as_previewed(found)
            if keys := [it.key for it in found if it.key not in left]:
                before = [self._sql.read(rows, keys) for rows in self._rows]
                for rows, held in reversed(list(zip(self._rows, before, strict=True))):
                    if held:
                        self._sql.delete(rows, keys, len(held))
                save(Batch(keys, before, [()] * len(before)))
            return left

        return self._sql.atomically(step)

    def close(self) -> None:
        self._sql.close()

    def _not_as_previewed(self, found: Sequence[CandidateRow]) -> LeftAlone:
        marks = self._marks(self._sql.query, [it.key for it in found])
        # The reader replaces bytes that aren't text, and no row has the name that results.
        return {
            it.key: "changed" if it.key in marks else "misnamed" if "\ufffd" in "".join(map(str, it.key)) else "gone"
            for it in found
            if marks.get(it.key) != it.mark
        }
