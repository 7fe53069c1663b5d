"""Deleting a SQL saver's threads, and putting them back."""

from collections.abc import Callable, Generator, Hashable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace

from inspector.model.cleanup import Action, Noun
from inspector.model.compaction import CompactedThread
from inspector.model.language import tr
from inspector.model.ownership import ThreadOwner
from inspector.sources.cancellation import Cancellation
from inspector.sources.sql.checkpoints import SqlCheckpoints
from inspector.sources.sql.database import key_text
from inspector.sources.sql.sizes import thread_tables
from inspector.sources.sql.writing.candidates import Query, find_threads
from inspector.sources.sql.writing.compacting import SqlCompactor
from inspector.sources.sql.writing.connection import ROWID, TableRows, sum_of_hashes
from inspector.sources.sql.writing.tables import WritableTables
from inspector.sources.sql.writing.thread_rows import compacted, read_thread
from inspector.sources.writable.compacting import CompactableCheckpoints
from inspector.sources.writable.protocols import (
    Batch,
    CandidateRow,
    Key,
    LeftAlone,
    Row,
    RowPage,
    Save,
    Tables,
    ThreadWriter,
)


class WritableSqlCheckpoints(WritableTables, CompactableCheckpoints):
    key_columns = ("thread_id",)

    def __init__(self, checkpoints: SqlCheckpoints, cancellation: Cancellation) -> None:
        self._layout = layout = checkpoints.layout
        self.database, self.cancellation, self.tables = layout.database, cancellation, thread_tables(layout)
        self.locks_everything, self.decoder = self._is_file, checkpoints.decoder

    def open(self, noun: Noun, saved: Tables | None = None, *, wipe: bool | None = None) -> ThreadWriter:
        return _ThreadWriter(self, self._marks, saved, wipe, self.decoder)

    def try_compacting(self, key: Key, keep: int, owner: ThreadOwner | None) -> CompactedThread | None:
        read = read_thread(self._layout, self.decoder, key)
        rewritten = compacted(read, keep, owner)
        return rewritten.summary if rewritten else None

    def why_not(self, action: Action) -> str | None:
        if action == "compact" and self._layout.shallow:
            said = tr("{0} has a shallow saver, which keeps no history; there is nothing to compact.")
            return said.format(self.database.label)
        if action == "compact" and self._layout.of_agent_server:
            said = tr("{0} is an Agent Server's own database, which only the server may compact; give it a TTL there.")
            return said.format(self.database.label)
        if not self._layout.of_agent_server:
            return None
        return tr(
            "{0} is an Agent Server's own database, which keeps more of each thread than its checkpoints; delete"
            " threads through the server, with client.threads.delete(thread_id) or DELETE /threads/THREAD_ID."
        ).format(self.database.label)

    def find_threads(self, keys: Sequence[Key]) -> Sequence[CandidateRow]:
        return find_threads(self._layout, self.database.query, keys)

    def locate(self, key: Key) -> tuple[None, str]:
        return None, key_text(key[0])

    def is_open_elsewhere(self) -> bool:
        from inspector.sources.sqlite.writing import is_open_elsewhere

        return not self._is_file or is_open_elsewhere(self.database)

    def _marks(self, query: Query, keys: Sequence[Key]) -> dict[Key, int]:
        return {found.key: found.mark for found in find_threads(self._layout, query, keys)}


class _ThreadWriter(SqlCompactor):
    def checksum(self, key: Key) -> Hashable:
        with self._sql.reading():
            return self._checksum(key)

    def pages(self, key: Key) -> Generator[RowPage]:
        for number, rows in enumerate(self._rows):
            with closing(self._sql.pages(rows, key)) as pages:
                yield from ((number, page) for page in pages)

    def delete_large(self, found: CandidateRow, checksum: Hashable, save: Save) -> LeftAlone:
        def step() -> LeftAlone:
            if left := self._not_as_previewed([found]):
                return left
            # A mark misses a row that was replaced by one of the same size.
            if checksum is not None and self._checksum(found.key) != checksum:
                return {found.key: "changed"}
            keys, no_rows = [found.key], [()] * len(self._rows)
            for rows in reversed(self._rows):
                self._sql.delete(rows, keys, sum(self._sql.counts(rows, keys).values()))
            save(Batch(keys, no_rows, no_rows))
            return {}

        return self._sql.atomically(step)

    def restore(self, keys: Sequence[Key], saved: Callable[[], Iterable[RowPage]]) -> Sequence[Key]:
        def step() -> list[Key]:
            present = {key for rows in self._rows for key in self._sql.counts(rows, keys)}
            if absent := set(keys) - present:
                for rows, values in self._of(absent, saved()):
                    self._sql.insert(rows, values)
            return [key for key in keys if key in present]

        return self._sql.atomically(step)

    def holds(self, key: Key, saved: Iterable[RowPage]) -> bool:
        """Row ids don't count: a row whose place was taken has come back to another."""
        then = sum(
            sum_of_hashes(tuple(row[: len(_without_rowid(rows).columns)]) for row in values)
            for rows, values in self._of({key}, saved)
        )
        return then == sum(
            sum_of_hashes(page) for it in self._rows for page in self._sql.pages(_without_rowid(it), key)
        )

    def _of(self, keys: set[Key], saved: Iterable[RowPage]) -> Iterator[tuple[TableRows, list[Row]]]:
        for number, values in saved:
            rows = self._rows[number]
            at = rows.columns.index("thread_id")
            if wanted := [row for row in values if (row[at],) in keys]:
                yield rows, wanted


def _without_rowid(rows: TableRows) -> TableRows:
    return replace(rows, columns=rows.columns[:-1]) if rows.columns[-1] == ROWID else rows
