"""The order that makes a change safe: rows go into the undo file, and only then does the database commit."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from datetime import UTC, datetime
from typing import Self

from inspector.cleanup.history import drop_old_undo_files
from inspector.cleanup.targets import Target
from inspector.cleanup.undo_file import BATCH, COMMITTED, UndoFile
from inspector.cleanup.undo_records import Batch, Header
from inspector.model.cleanup import Action, Noun
from inspector.model.errors import InspectorError
from inspector.sources.opened import Sources
from inspector.sources.sql.landmarks import Landmarks, take_landmarks
from inspector.sources.writable.opening import open_writer
from inspector.sources.writable.writer import Rows


class Recording:
    """A writable connection, and the undo file that its first change starts. An erasure records counts alone."""

    def __init__(self, sources: Sources, target: Target, action: Action, noun: Noun, description: str) -> None:
        drop_old_undo_files()
        self._target = target
        self._identity = target.identity
        self._action, self._noun, self._description = action, noun, description
        self._undo: UndoFile | None = None
        with ExitStack() as stack:
            self.writer = stack.enter_context(
                open_writer(sources, target.database, target.tables, wipe=action == "erase")
            )
            self._landmarks = _landmarks(target, action)
            with self.writer.transaction(lambda: target.rows(self.writer)) as tables:
                self.tables: Sequence[Rows] = tables
            self._closing = stack.pop_all()

    @property
    def undo_id(self) -> str | None:
        return self._undo.id if self._undo and self._action != "erase" else None

    def commit(self, change: Callable[[], Batch]) -> Batch:
        """Run `change` as one transaction. It may be run again if the agent gets in its way."""
        with self.writer.transaction(change) as batch:
            if batch.keys:
                self._undo = self._undo or self._closing.enter_context(UndoFile.create(self._header()))
                self._undo.append(BATCH, len(batch.keys), None if self._action == "erase" else tuple(batch))
        if batch.keys and self._undo:
            # Without this mark the batch only reads as unsure, and undo finds out from the database.
            with suppress(InspectorError):
                self._undo.append(COMMITTED, len(batch.keys), durably=False)
        return batch

    def _header(self) -> Header:
        return Header(
            made_at=datetime.now(UTC).isoformat(),
            action=self._action,
            noun=self._noun,
            description=self._description.encode(errors="replace").decode(),
            kind=self._target.kind,
            database=self._target.name.encode(errors="replace").decode(),
            identity=self._identity,
            tables=[(rows.table.name, rows.columns) for rows in self.tables],
            landmarks=self._landmarks and tuple(self._landmarks),
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.close()


def _landmarks(target: Target, action: Action) -> Landmarks | None:
    if target.database.dialect != "sqlite":
        return None
    landmarks = take_landmarks(target.database, target.tables[0])
    return landmarks._replace(rows=(), bounds=()) if action == "erase" else landmarks
