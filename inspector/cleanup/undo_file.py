"""Undo files: append-only, private, and on the disk before the database commits. Their format is in the docs."""

import os
import re
import secrets
import struct
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict
from datetime import UTC, datetime
from functools import cached_property
from io import FileIO
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple, Self

import ormsgpack

from inspector.cleanup.undo_records import UndoHeader, read_batch, read_header, read_keys, read_page
from inspector.model.errors import InspectorError, NotFoundError
from inspector.model.language import tr
from inspector.settings.documents import WRONG_SHAPE
from inspector.settings.folders import data_folder
from inspector.settings.saving import save_private
from inspector.sources.writable.protocols import Batch, Key, RawText, Row
from inspector.system.files import OPEN_FILES_STAY, sync, sync_folder
from inspector.system.locks import lock_file

VERSION = 3
HEADER, PAGE, BATCH, COMMITTED, UNDONE = b"H", b"P", b"B", b"C", b"U"

_MAGIC = b"memory-inspector undo "
_FRAME = struct.Struct(">cIQI")  # kind, count, length, CRC-32
_ID = re.compile(r"[0-9]{8}-[0-9]{6}-[0-9a-f]{6}")
_RAW_TEXT = 1


class UndoFrame(NamedTuple):
    kind: bytes
    amount: int
    start: int
    length: int
    checksum: int


class BatchFrames(NamedTuple):
    """A batch's frame, the pages before it that hold the rows of a large thread, and the mark that it took effect."""

    frame: UndoFrame
    pages: Sequence[UndoFrame]
    commit: UndoFrame | None = None

    @property
    def size(self) -> int:
        return self.frame.length + sum(page.length for page in self.pages)


def undo_folder() -> Path:
    return data_folder() / "undo"


def new_change_id() -> str:
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(3)}"


def undo_ids() -> list[str]:
    return [path.stem for path in undo_folder().glob("*.undo") if _ID.fullmatch(path.stem)]


def undo_path(change_id: str) -> Path:
    path = undo_folder() / f"{change_id}.undo"
    if not _ID.fullmatch(change_id) or not path.exists():
        raise NotFoundError(
            tr("There is no change {0!r}; `changes` lists those whose undo files are kept.").format(change_id)
        )
    return path


class UndoFile:
    """A frame that a crash cut short can only be the last, and its transaction never committed: it is ignored."""

    def __init__(self, path: Path, file: FileIO) -> None:
        self.id = path.stem
        self._path = path
        self._file = file
        self._end = 0
        self.frames: list[UndoFrame] = []

    @classmethod
    def create(cls, header: UndoHeader, change_id: str | None = None) -> Self:
        path = undo_folder() / f"{change_id or new_change_id()}.undo"
        new_folders = [folder for folder in path.parents if not folder.exists()]
        save_private(path, _MAGIC + b"%d\n" % VERSION + _framed(HEADER, 0, asdict(header)))
        with _explained(path):
            for entry in (path, *new_folders):
                sync_folder(entry.parent)
        return cls.open(path.stem, to_append=True)

    @classmethod
    def open(cls, change_id: str, *, to_append: bool = False) -> Self:
        path = undo_path(change_id)
        with _explained(path):
            undo = cls(path, FileIO(path, "r+" if to_append else "r"))
            try:
                if to_append:
                    undo._lock()
                undo._index()
            except BaseException:
                undo.close()
                raise
        return undo

    @cached_property
    def header(self) -> UndoHeader:
        with self._reading():
            return read_header(self.load(self.frames[0]))

    def batches(self) -> Iterator[Batch]:
        """An erasure has none. That of a large thread has only its key: `page` reads the rows."""
        return map(self.batch, self.batch_frames())

    def batch_frames(self) -> list[BatchFrames]:
        found: list[BatchFrames] = []
        pages: list[UndoFrame] = []
        for frame in self.frames if self.header.action != "erase" else ():
            if frame.kind == PAGE:
                pages.append(frame)
                continue
            if frame.kind == BATCH:
                found.append(BatchFrames(frame, pages))
            elif frame.kind == COMMITTED:
                found[-1] = found[-1]._replace(commit=frame)
            pages = []
        return found

    def batch(self, frames: BatchFrames) -> Batch:
        with self._reading():
            batch = read_batch(self.load(frames.frame), self.header, frames.frame.amount, len(frames.pages))
            if frames.commit and (fewer := frames.frame.amount - frames.commit.amount):
                spared = set(read_keys(self.load(frames.commit), self.header, fewer))
                return batch._replace(keys=[key for key in batch.keys if key not in spared])
            return batch

    def counts(self) -> tuple[int, int]:
        """How many items or threads were changed, and how many more may have been, by a step that was cut off."""
        following = [frame.kind for frame in self.frames[1:]] + [None]
        unsure = (it for it, then in zip(self.frames, following, strict=True) if it.kind == BATCH and then != COMMITTED)
        return sum(it.amount for it in self.frames if it.kind == COMMITTED), sum(it.amount for it in unsure)

    def page(self, frame: UndoFrame) -> tuple[int, list[Row]]:
        """The number of a table, and some of its rows."""
        with self._reading():
            return read_page(self.load(frame), self.header, frame.amount)

    @property
    def loose_pages(self) -> int:
        """How many pages at the end have no batch after them: a copy of a thread that has not been deleted."""
        return next(count for count, frame in enumerate(reversed(self.frames)) if frame.kind != PAGE)

    def drop_loose_pages(self) -> None:
        self.drop_last(self.loose_pages)

    def drop_last(self, count: int) -> None:
        if count:
            self._end = self.frames[-count].start - _FRAME.size
            del self.frames[-count:]
            with _explained(self._path):
                self._write(b"", durably=True)

    def left(self) -> set[Key] | None:
        """What the last finished undo skipped, or None if there was none."""
        finished = [frame for frame in self.frames if frame.kind == UNDONE]
        with self._reading():
            return set(read_keys(self.load(finished[-1]), self.header, finished[-1].amount)) if finished else None

    def load(self, frame: UndoFrame) -> Any:
        data = self._intact(frame)
        if data is None:
            raise self._damaged()
        return ormsgpack.unpackb(data, ext_hook=lambda _, text: RawText(text))

    def append(self, kind: bytes, amount: int, payload: Any = None, *, durably: bool = True) -> None:
        start, data = self._end + _FRAME.size, _framed(kind, amount, payload)
        with _explained(self._path):
            self._write(data, durably=durably)
        self.frames.append(UndoFrame(kind, amount, start, *_FRAME.unpack_from(data)[2:]))

    def rewrite(self, frames: Iterable[tuple[bytes, int, Any]]) -> None:
        """Put these frames in its place, all or none, and close it. It stays as old as it was."""

        def content() -> Iterator[bytes]:
            yield _MAGIC + b"%d\n" % VERSION
            yield from (_framed(*frame) for frame in frames)
            if OPEN_FILES_STAY:
                self.close()

        with _explained(self._path):
            written = self._path.stat().st_mtime
            save_private(self._path, content())
            os.utime(self._path, (written, written))
        self.close()

    def close(self) -> None:
        self._file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except WRONG_SHAPE:
            raise self._damaged() from None

    def _write(self, data: bytes, *, durably: bool) -> None:
        try:
            self._file.truncate(self._end)
            self._file.seek(self._end)
            unwritten = memoryview(data)
            while unwritten:
                unwritten = unwritten[self._file.write(unwritten) :]
            if durably:
                sync(self._file.fileno())
        except OSError:
            with suppress(OSError):
                self._file.truncate(self._end)
            raise
        self._end += len(data)

    def _index(self) -> None:
        first = re.match(re.escape(_MAGIC) + rb"([0-9]{1,6})\n", self._file.read(len(_MAGIC) + 7))
        if first and int(first[1]) > VERSION:
            raise InspectorError(
                tr("{0} was written by a newer Memory Inspector; upgrade to use it.").format(self._path)
            )
        size = os.fstat(self._file.fileno()).st_size
        self._end = first.end() if first else size
        while self._end + _FRAME.size <= size:
            self._file.seek(self._end)
            kind, amount, length, checksum = _FRAME.unpack(self._file.read(_FRAME.size))
            frame = UndoFrame(kind, amount, self._end + _FRAME.size, length, checksum)
            end = frame.start + length
            if kind not in (HEADER, PAGE, BATCH, COMMITTED, UNDONE):
                # After a power cut, what was never synced can read as zeros.
                self._file.seek(self._end)
                if any(self._file.readall()):
                    raise self._damaged()
                break
            if end > size or (end == size and self._intact(frame) is None):
                if frame.start + _FRAME.size < size and self._ends_with_a_commit(size):
                    raise self._damaged()
                break
            self.frames.append(frame)
            self._end = end
        if not self.frames or self.frames[0].kind != HEADER:
            raise self._damaged()
        # No checksum covers a frame's kind and count, and a batch that passed for something else would be lost.
        for earlier, frame in pairwise(self.frames):
            follows_its_batch = earlier.kind == BATCH and (
                frame.length == 1 if frame.amount == earlier.amount else frame.amount < earlier.amount
            )
            if frame.kind == HEADER or (frame.kind == COMMITTED and not follows_its_batch):
                raise self._damaged()
            if frame.kind == COMMITTED and frame.amount < earlier.amount and self.load(frame) is None:
                raise self._damaged()
        if self.loose_pages:
            self.page(self.frames[-1])

    def _ends_with_a_commit(self, size: int) -> bool:
        """Then no crash cut it short, and a frame that seems so has a spoiled length, with more rows behind it."""
        commit = _framed(COMMITTED, 0, None)
        self._file.seek(size - len(commit))
        tail = self._file.readall()
        return tail[:1] == COMMITTED and tail[5:] == commit[5:]

    def _intact(self, frame: UndoFrame) -> bytes | None:
        with _explained(self._path):
            self._file.seek(frame.start)
            data = self._file.read(frame.length)
        return data if zlib.crc32(data) == frame.checksum else None

    def _lock(self) -> None:
        if not lock_file(self._file.fileno()):
            raise InspectorError(tr("Change {0} is being made or undone now; wait until that ends.").format(self.id))

    def _damaged(self) -> InspectorError:
        return InspectorError(
            tr("The undo file {0} is damaged; restore it from a backup, or delete it.").format(self._path)
        )


def _framed(kind: bytes, amount: int, payload: Any) -> bytes:
    data = ormsgpack.packb(
        payload, default=lambda raw: ormsgpack.Ext(_RAW_TEXT, raw.data), option=ormsgpack.OPT_PASSTHROUGH_DATACLASS
    )
    return _FRAME.pack(kind, amount, len(data), zlib.crc32(data)) + data


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InspectorError(
            tr("Can't use the undo file {0}: {1}; free some space there or fix its permissions.").format(
                path, error.strerror
            )
        ) from error
