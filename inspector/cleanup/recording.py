"""The order that makes a change safe: rows go into the undo file, and only then does the database commit."""

from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack, closing, suppress
from datetime import UTC, datetime
from typing import Self

from inspector.cleanup.history import drop_old_undo_files
from inspector.cleanup.targets import Target
from inspector.cleanup.undo_file import BATCH, COMMITTED, PAGE, UndoFile
from inspector.cleanup.undo_records import Batch, UndoHeader
from inspector.model.cleanup import Action, Noun
from inspector.model.errors import InspectorError
from inspector.sources.opened import Sources
from inspector.sources.sql.candidates import Key
from inspector.sources.sql.fingerprint import Fingerprint, take_fingerprint
from inspector.sources.writable.opening import open_writer
from inspector.sources.writable.writer import TableRows


class Recording:
    """A writable connection, and the undo file that its first change starts. An erasure records counts alone."""

    def __init__(
        self, sources: Sources, target: Target, action: Action, noun: Noun, description: str, *, large: bool = False
    ) -> None:
        """A `large` deletion leaves the pages that it frees as they are, which shortens its lock, unless it erases."""
        drop_old_undo_files()
        self._target = target
        self._identity = target.identity
        self._action, self._noun, self._description = action, noun, description
        self._undo: UndoFile | None = None
        with ExitStack() as stack:
            wipe = True if action == "erase" else False if large else None
            self.writer = stack.enter_context(open_writer(sources, target.database, target.tables, wipe=wipe))
            self._landmarks = _landmarks(target, action)
            with self.writer.transaction(lambda: target.rows(self.writer)) as tables:
                self.tables: Sequence[TableRows] = tables
            self._closing = stack.pop_all()

    @property
    def undo_id(self) -> str | None:
        recorded = self._undo and any(frame.kind == BATCH for frame in self._undo.frames)
        return self._undo.id if self._undo and recorded and self._action != "erase" else None

    def copy(self, key: Key) -> Generator[int]:
        """Save a key's rows for the next `commit`, with no lock held. Yields the bytes of each page."""
        for number, rows in enumerate(self.tables):
            with closing(self.writer.pages(rows, key)) as pages:
                for page in pages:
                    undo = self._file()
                    # Each is synced: after a power cut, a hole among them would spoil the batches before it.
                    undo.append(PAGE, len(page), (number, page))
                    yield undo.frames[-1].length

    def commit(self, change: Callable[[], Batch]) -> Batch:
        """Run `change` as one transaction. It may be run again if the agent gets in its way."""
        with self.writer.transaction(change) as batch:
            if batch.keys:
                undo = self._file()
                payload = (*batch, undo.loose_pages) if undo.loose_pages else tuple(batch)
                undo.append(BATCH, len(batch.keys), None if self._action == "erase" else payload)
        if batch.keys and self._undo:
            # Without this mark the batch only reads as unsure, and undo finds out from the database.
            with suppress(InspectorError):
                self._undo.append(COMMITTED, len(batch.keys), durably=False)
        elif self._undo:
            self._undo.drop_loose_pages()
        return batch

    def _file(self) -> UndoFile:
        self._undo = self._undo or self._closing.enter_context(UndoFile.create(self._header()))
        return self._undo

    def _header(self) -> UndoHeader:
        return UndoHeader(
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
        with self._closing, suppress(InspectorError):
            if self._undo:
                self._undo.drop_loose_pages()


def _landmarks(target: Target, action: Action) -> Fingerprint | None:
    if target.database.dialect != "sqlite":
        return None
    landmarks = take_fingerprint(target.database, target.tables[0])
    return landmarks._replace(rows=(), bounds=()) if action == "erase" else landmarks
