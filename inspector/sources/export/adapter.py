"""Opening a `.jsonl` export: a Store's items, or a thread's files at one checkpoint."""

from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime
from itertools import takewhile
from operator import attrgetter
from pathlib import Path

from inspector.formats.times import time_of_id
from inspector.model.store import Item, ItemQuery, is_within
from inspector.model.thread_list import Thread
from inspector.model.threads import ROOT
from inspector.sources.adapter import Adapter, DatabaseContents, OpenRequest
from inspector.sources.cancellation import Cancellation
from inspector.sources.export.file import ExportFile, is_export
from inspector.sources.items import select_items
from inspector.sources.protocols import Store
from inspector.sources.replay.channels import FILES
from inspector.sources.replay.checkpoints import ReplayedCheckpoints
from inspector.sources.replay.records import Body, CheckpointRecord, WriteRecord

_PLACE = attrgetter("namespace", "key")


class ExportAdapter(Adapter):
    def recognises(self, path: Path) -> bool:
        return is_export(path)

    def open(self, request: OpenRequest) -> DatabaseContents:
        file = ExportFile(Path(request.address), request.cancellation, request.notes)
        found = file.read()
        checkpoints = ExportCheckpoints(file, request.cancellation) if found.threads else None
        return DatabaseContents(checkpoints, ExportStore(file) if found.items else None)


class ExportCheckpoints(ReplayedCheckpoints):
    keeps_history = False

    def __init__(self, file: ExportFile, cancellation: Cancellation) -> None:
        super().__init__(file.path.name, None, cancellation)
        self._file = file

    @property
    def address(self) -> str:
        return str(self._file.path)

    def list_threads(self) -> Iterator[Thread]:
        for thread_id, checkpoints in self._file.read().threads.items():
            yield Thread(thread_id, max(checkpoints), len(checkpoints), time_of_id(max(checkpoints)))

    def checkpoint_records(self, thread_id: str) -> Iterator[CheckpointRecord]:
        for checkpoint_id, files in self._file.read().threads.get(thread_id, {}).items():
            yield CheckpointRecord(thread_id, ROOT, checkpoint_id, None, Body(None, (FILES,), {FILES: files}), None)

    def write_records(self, thread_id: str) -> Iterable[WriteRecord]:
        return ()

    def stamp(self) -> Hashable:
        return self._file.stamp()


class ExportStore(Store):
    has_ttl = True

    def __init__(self, file: ExportFile) -> None:
        self.label = file.path.name
        self._file = file

    @property
    def address(self) -> str:
        return str(self._file.path)

    def items(self, query: ItemQuery, offset: int = 0, limit: int | None = None) -> Iterator[Item]:
        items, now = self._file.read().items, datetime.now(UTC)
        keys = query.keys if query.exact else None
        start = bisect_left(items, (query.namespace, min(keys or [""])), key=_PLACE)
        end = bisect_right(items, (query.namespace, max(keys)), key=_PLACE) if keys else len(items)
        nearby = takewhile(lambda it: is_within(it.namespace, query.namespace), (items[at] for at in range(start, end)))
        dated = (replace(it, expired=True) if it.expires_at and it.expires_at < now else it for it in nearby)
        return select_items(dated, query, offset, limit)

    def stamp(self) -> Hashable:
        return self._file.stamp()
