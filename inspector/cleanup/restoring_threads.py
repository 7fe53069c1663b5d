"""Putting deleted threads back. Each comes back in one transaction, since LangGraph reads half of one as if whole."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from inspector.cleanup.locking import long_lock
from inspector.cleanup.targets import Target
from inspector.cleanup.undo_file import BatchFrames, UndoFile
from inspector.cleanup.undo_records import Batch
from inspector.model.cleanup import SkipReason
from inspector.model.errors import SourceError
from inspector.model.language import tr
from inspector.sources.cancellation import Cancellation
from inspector.sources.database import Row
from inspector.sources.sql.candidates import Key
from inspector.sources.writable.sqlite import ROWID
from inspector.sources.writable.writer import TableRows, Writer, sum_of_hashes

# Of an agent's 5 s, this leaves the rest for the commit.
UNASKED_SECONDS = 2.5


@dataclass
class ThreadRestorer:
    """Unless `may_lock`, a transaction that is large enough to outlast an agent's wait is given up before it does."""

    writer: Writer
    target: Target
    tables: Sequence[TableRows]
    undo: UndoFile
    cancellation: Cancellation
    may_lock: bool

    def restore(self, frames: BatchFrames, batch: Batch, keys: Sequence[Key]) -> dict[Key, SkipReason]:
        """Returns the threads that were left alone, since they have rows."""
        with self.writer.transaction(lambda: self._insert_absent(frames, batch, keys)) as present:
            pass
        return {key: "in place" if self._is_as_saved(frames, batch, key) else "newer" for key in present}

    def _insert_absent(self, frames: BatchFrames, batch: Batch, keys: Sequence[Key]) -> list[Key]:
        timed = not self.may_lock and long_lock(self.target, "restore", frames.size)
        deadline = time.monotonic() + UNASKED_SECONDS
        present = {key for rows in self.tables for key in self.writer.counts(rows, keys)}
        if absent := set(keys) - present:
            for rows, values in self._saved(frames, batch, absent):
                self.writer.insert(rows, values)
                if timed and time.monotonic() > deadline:
                    raise SourceError(
                        tr(
                            "Putting a large thread back was about to lock {0} for longer than an agent waits, so"
                            " that step was rolled back; stop the agent or choose a quiet moment, and add --yes."
                        ).format(self.target.name)
                    )
        return [key for key in keys if key in present]

    def _saved(self, frames: BatchFrames, batch: Batch, keys: set[Key]) -> Iterator[tuple[TableRows, list[Row]]]:
        for number, values in map(self.undo.page, frames.pages) if frames.pages else enumerate(batch.before):
            self.cancellation.check()
            rows = self.tables[number]
            at = rows.columns.index("thread_id")
            if wanted := [row for row in values if (row[at],) in keys]:
                yield rows, wanted

    def _is_as_saved(self, frames: BatchFrames, batch: Batch, key: Key) -> bool:
        """Row ids don't count: a row whose place was taken has come back to another."""
        saved = now = 0
        for rows, values in self._saved(frames, batch, {key}):
            saved += sum_of_hashes(tuple(row[: len(_without_rowid(rows).columns)]) for row in values)
        for rows in self.tables:
            now += sum(map(sum_of_hashes, self.writer.pages(_without_rowid(rows), key)))
        return saved == now


def _without_rowid(rows: TableRows) -> TableRows:
    return replace(rows, columns=rows.columns[:-1]) if rows.columns[-1] == ROWID else rows
