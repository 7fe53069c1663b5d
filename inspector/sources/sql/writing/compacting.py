"""The transactions that compact a SQL saver's thread, and that take it back."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from typing import Any

from inspector.formats.blobs import UnreadableError, load_json
from inspector.model.compaction_note import note_in
from inspector.model.ownership import ThreadOwner
from inspector.sources.compaction.verifying import reads_the_same
from inspector.sources.replay.records import Decoder
from inspector.sources.sql.writing.connection import ROWID
from inspector.sources.sql.writing.tables import Marks, TablesWriter, WritableTables
from inspector.sources.sql.writing.thread_rows import (
    CHECKPOINTS,
    Cells,
    SqlRewrite,
    ThreadRows,
    compacted,
    primary_key,
    verify,
)
from inspector.sources.writable.compacting import Compactor, Rewrite, UnsafeThreadError
from inspector.sources.writable.protocols import Batch, Key, LeftAlone, Row, Tables

_KEYS_PER_DELETE = 1_000


class SqlCompactor(TablesWriter, Compactor):
    def __init__(
        self, target: WritableTables, marks: Marks, saved: Tables | None, wipe: bool | None, decoder: Decoder
    ) -> None:
        super().__init__(target, marks, saved, wipe)
        self._decoder = decoder

    def prepare(self, key: Key, keep: int, owner: ThreadOwner | None) -> Rewrite | None:
        checksum = self.checksum(key)
        by_table = [[row for page in self._sql.pages(rows, key) for row in page] for rows in self._rows]
        rewrite = compacted(ThreadRows.of(self._decoder, self.tables, by_table), keep, owner)
        return rewrite and replace(rewrite, checksum=checksum)

    def stage(self, rewrite: Rewrite) -> bool:
        assert isinstance(rewrite, SqlRewrite)
        if rewrite.staged.rows == rewrite.before.rows:
            return False

        def step() -> Hashable:
            self._require_unchanged(rewrite)
            self._change(rewrite.before, rewrite.staged)
            return self._checksum(rewrite.key)

        rewrite.checksum = self._sql.atomically(step)
        return True

    def finish(self, rewrite: Rewrite) -> None:
        assert isinstance(rewrite, SqlRewrite)

        def step() -> None:
            self._require_unchanged(rewrite)
            self._change(rewrite.staged, rewrite.after)
            stored = self._read(rewrite.key)
            if stored.rows.keys() != rewrite.after.rows.keys():
                raise UnsafeThreadError("differs")
            try:
                verify(rewrite.before, stored)
            except UnreadableError:
                raise UnsafeThreadError("differs") from None

        self._sql.atomically(step)

    def take_back(self, batch: Batch) -> LeftAlone:
        sides = [self._by_thread(side) for side in (batch.before, batch.after)]
        left: LeftAlone = {}
        for key in batch.keys:
            old, new = (ThreadRows(self._decoder, self.tables, side.get(key, {})) for side in sides)
            left |= self._sql.atomically(partial(self._take_back, key, old, new))
        return left

    def _take_back(self, key: Key, old: ThreadRows, new: ThreadRows) -> LeftAlone:
        now = self._read(key)
        for at, cells in new.rows.items():
            # Otherwise the thread was deleted or compacted again, and these rows would hang on nothing.
            if at[0] == CHECKPOINTS and not _is_either(now.rows.get(at), cells, old.rows[at]):
                return {key: "newer"}
        notes = (note_in(load_json(cells["metadata"])) for cells in new.in_table(CHECKPOINTS))
        newest = max((note.newest for note in notes if note), default="")
        has_gone_on = any(cells["checkpoint_id"] > newest for cells in now.in_table(CHECKPOINTS))
        # Later checkpoints may have been built on a snapshot's blob, and an agent may be about to fetch it.
        rows = {at: cells for at, cells in now.rows.items() if has_gone_on or at in old.rows or at not in new.rows}
        for at, cells in old.rows.items():
            if at not in rows or (at in new.rows and not _is_either(rows[at], cells, cells)):
                rows[at] = cells
        if rows == now.rows:
            return {key: "in place"}
        restored = replace(now, rows=rows)
        try:
            if has_gone_on and not reads_the_same(now.graphs, restored.graphs):
                return {key: "newer"}
        except UnreadableError:
            return {key: "newer"}
        self._change(now, restored)
        return {}

    def _by_thread(self, by_table: Any) -> dict[Key, dict[Row, Cells]]:
        found: dict[Key, dict[Row, Cells]] = {}
        for at, cells in ThreadRows.of(self._decoder, self.tables, by_table).rows.items():
            found.setdefault((cells["thread_id"],), {})[at] = cells
        return found

    def _read(self, key: Key) -> ThreadRows:
        return ThreadRows.of(self._decoder, self.tables, [self._sql.read(rows, [key]) for rows in self._rows])

    def _checksum(self, key: Key) -> Hashable:
        return tuple(self._sql.checksum(rows, key) for rows in self._rows)

    def _require_unchanged(self, rewrite: Rewrite) -> None:
        if self._checksum(rewrite.key) != rewrite.checksum:
            raise UnsafeThreadError("changed")

    def _change(self, old: ThreadRows, new: ThreadRows) -> None:
        """A row that differs is deleted and inserted, which takes no privilege that deleting and undoing don't."""
        going, coming = old.without(new), new.without(old).by_table()
        for rows, values in zip(self._rows, coming, strict=True):
            table = rows.table.name
            # Writes only ever go with all others of their checkpoint.
            names = tuple(name for name in primary_key(table) if name not in ("task_id", "idx"))
            counts: dict[Key, int] = {}
            for cells in going.in_table(table):
                key = tuple(cells[name] for name in names)
                counts[key] = counts.get(key, 0) + 1
            keys = list(counts)
            for start in range(0, len(keys), _KEYS_PER_DELETE):
                some = keys[start : start + _KEYS_PER_DELETE]
                self._sql.delete(replace(rows, keys=names), some, sum(counts[key] for key in some))
            if values:
                self._sql.insert(rows, values)


def _is_either(cells: Cells | None, one: Cells, other: Cells) -> bool:
    """Whether each cell is as in one of the two. After `stage` alone, a row has some of each."""
    if cells is None:
        return False
    return all(name == ROWID or _same(it, one[name]) or _same(it, other[name]) for name, it in cells.items())


def _same(cell: Any, other: Any) -> bool:
    """PostgreSQL spells JSON in its own way."""
    try:
        return bool(cell == other or (type(cell) is type(other) is str and load_json(cell) == load_json(other)))
    except UnreadableError:
        return False
