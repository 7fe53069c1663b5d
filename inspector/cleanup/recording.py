"""The order that makes a change safe: rows go into the undo file, and only then does the database let go of them."""

from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from typing import Self

from inspector.cleanup.history import drop_old_undo_files
from inspector.cleanup.undo_file import BATCH, COMMITTED, PAGE, UndoFile
from inspector.cleanup.undo_records import OtherHalf, UndoHeader, stored_selection
from inspector.model.cleanup import Action, CopiedItems, Noun, OfUser, Selection, in_words
from inspector.model.errors import InspectorError
from inspector.sources.writable.protocols import Batch, LeftAlone, RowPage, Save, Tables, Writable

_NOTHING = Batch((), (), ())


class Recording:
    """The undo file that a change's first step starts. An erasure records counts alone."""

    def __init__(
        self,
        target: Writable,
        tables: Tables,
        action: Action,
        noun: Noun,
        selection: Selection | CopiedItems | OfUser,
        *,
        change_id: str | None = None,
        other_half: OtherHalf | None = None,
    ) -> None:
        """The two halves of a move name each other, so each is given its `change_id`."""
        drop_old_undo_files()
        self._change_id = change_id
        self._erasing = action == "erase"
        self._undo: UndoFile | None = None
        self._saved = _NOTHING
        fingerprint = target.fingerprint()
        if fingerprint and self._erasing:
            fingerprint = fingerprint._replace(rows=(), bounds=())
        self._header = UndoHeader(
            made_at=datetime.now(UTC).isoformat(),
            action=action,
            noun=noun,
            description=in_words(selection, str).encode(errors="replace").decode(),
            kind=target.kind,
            database=target.name.encode(errors="replace").decode(),
            identity=target.identity,
            tables=tables,
            landmarks=fingerprint and tuple(fingerprint),
            selection=stored_selection(selection),
            other_half=other_half and tuple(other_half),
        )

    @property
    def undo_id(self) -> str | None:
        return self._undo.id if self._undo and not self._erasing and any(self._undo.counts()) else None

    def copy(self, page: RowPage) -> int:
        """Save rows of a large thread for the next `commit`. Returns their bytes."""
        undo = self._file()
        # Each is synced: after a power cut, a hole among them would spoil the batches before it.
        undo.append(PAGE, len(page[1]), page)
        return undo.frames[-1].length

    def commit(self, step: Callable[[Save], LeftAlone]) -> tuple[Batch, LeftAlone]:
        """Run one step of a `Writer`. Returns what it changed, and the keys that it left alone."""
        self._saved = _NOTHING
        left = step(self._save)
        batch = self._saved._replace(keys=[key for key in self._saved.keys if key not in left])
        if self._undo and self._saved.keys:
            spared = [] if self._erasing else [key for key in self._saved.keys if key in left]
            # Without this mark the batch only reads as unsure, and undo finds out from the database.
            with suppress(InspectorError):
                self._undo.append(
                    COMMITTED,
                    len(batch.keys),
                    spared if len(batch.keys) < len(self._saved.keys) else None,
                    durably=False,
                )
        elif self._undo:
            self._undo.drop_loose_pages()
        return batch, left

    def _save(self, batch: Batch) -> None:
        undo = self._file()
        if self._saved.keys:  # The step has started over.
            undo.drop_last(1)
        payload = (*batch, undo.loose_pages) if undo.loose_pages else tuple(batch)
        undo.append(BATCH, len(batch.keys), None if self._erasing else payload)
        self._saved = batch

    def _file(self) -> UndoFile:
        self._undo = self._undo or UndoFile.create(self._header, self._change_id)
        return self._undo

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._undo:
            with self._undo, suppress(InspectorError):
                self._undo.drop_loose_pages()
