"""`Checkpoints` for any saver that can list its threads and give a thread's records."""

import hashlib
from abc import abstractmethod
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from operator import attrgetter
from typing import Any, Literal

from inspector.formats import blobs
from inspector.formats.blobs import UnreadableError, expand, is_encrypted
from inspector.model.files import Snapshot
from inspector.model.page import Page
from inspector.model.thread_list import Thread, ThreadOrder, ThreadStart, no_such_thread, page_of_threads
from inspector.model.threads import MEMORY_CHANNEL, ROOT, State, ThreadLog, no_such_checkpoint
from inspector.sources.cache import StampedCache
from inspector.sources.cancellation import Cancellation
from inspector.sources.protocols import Checkpoints, PromptMemory, StoredSizes
from inspector.sources.replay.channels import FILES, MESSAGES
from inspector.sources.replay.field_sizes import value_sizes
from inspector.sources.replay.log import Contents, LogBuilder
from inspector.sources.replay.reader import LogDetail, ThreadReader, WholeThreadReader
from inspector.sources.replay.records import Blob, Body, CheckpointRecord, Decoder, WriteRecord, by_checkpoint
from inspector.sources.replay.state import StateReader
from inspector.sources.replay.thread_starts import start_in_checkpoint, start_in_write
from inspector.system.garbage import collector_paused

CheckpointKey = tuple[str, str, str]
"""A thread, a namespace and a checkpoint's id."""

_LOGS_KEPT = 8
_THREADS_PER_READ = 500
_HEADS_PER_READ = 20
_SAMPLES = 20
_ID = attrgetter("id")


class ReplayedCheckpoints(Checkpoints):
    """An adapter supplies `list_threads`, `checkpoint_records`, `write_records` and `stamp`.

    The methods from `decode` to `subgraph_heads` are built on those, for an adapter to override with narrower reads.
    """

    keeps_writes = True

    def __init__(self, label: str, aes_key: str | None, cancellation: Cancellation) -> None:
        self.label = label
        self.cancellation = cancellation
        self.has_key = bool(aes_key)
        self.decoder = Decoder(label, aes_key, self.decode, self.encrypted_samples)
        self._logs = StampedCache(_LOGS_KEPT)

    @abstractmethod
    def list_threads(self) -> Iterable[Thread]:
        """In any order."""

    @abstractmethod
    def checkpoint_records(self, thread_id: str) -> Iterable[CheckpointRecord]:
        """Those of every agent in the thread, in any order. Empty if there is no such thread."""

    @abstractmethod
    def write_records(self, thread_id: str) -> Iterable[WriteRecord]:
        """Those of every agent in the thread, in any order."""

    decode = staticmethod(blobs.decode)
    """Turns a `Blob` into plain data. Override it for a saver with a serializer of its own."""

    def reader(self, thread_id: str) -> ThreadReader:
        self.cancellation.check()
        return WholeThreadReader(self.checkpoint_records(thread_id), self.write_records(thread_id))

    def thread_stamp(self, thread_id: str) -> Hashable:
        """Like `stamp`, but it need only change with this thread."""
        return self.stamp()

    def encrypted_samples(self) -> Iterable[Blob]:
        """A few encrypted values, which tell a wrong key from one damaged value."""
        records = (it for thread in self.list_threads() for it in self.checkpoint_records(thread.thread_id))
        return islice((blob for it in records for blob in _blobs_in(it) if is_encrypted(blob.kind)), _SAMPLES)

    def end_records(self, thread_ids: Sequence[str], end: Literal["min", "max"]) -> Iterable[CheckpointRecord]:
        """The first or the last checkpoint of each thread's main agent, with its `START_CHANNELS`."""
        for thread_id in thread_ids:
            self.cancellation.check()
            if records := [it for it in self.checkpoint_records(thread_id) if it.ns == ROOT]:
                yield min(records, key=_ID) if end == "min" else max(records, key=_ID)

    def first_message_writes(self, thread_ids: Sequence[str]) -> Iterable[WriteRecord]:
        """The first write to `messages` of each thread's main agent."""
        for thread_id in thread_ids:
            reader = self.reader(thread_id)
            writes = reader.writes(ROOT, [it.id for it in reader.newest(ROOT, (), None)], (MESSAGES,))
            if writes:
                yield min(writes, key=attrgetter("checkpoint_id"))

    def records_at(self, keys: Sequence[CheckpointKey], channels: Sequence[str]) -> Iterable[CheckpointRecord]:
        return filter(None, (self.reader(thread_id).find(at, channels) for thread_id, _, at in keys))

    def subgraph_heads(self, thread_ids: Sequence[str]) -> list[CheckpointKey]:
        """The last checkpoint of every namespace but the main agent's, the oldest first."""
        records = (it for thread_id in thread_ids for it in self.checkpoint_records(thread_id))
        heads: dict[tuple[str, str], str] = {}
        for record in records:
            heads[record.thread_id, record.ns] = max(record.id, heads.get((record.thread_id, record.ns), ""))
        return sorted(((thread_id, ns, at) for (thread_id, ns), at in heads.items() if ns), key=lambda key: key[2])

    def threads(self, order: ThreadOrder = "newest", offset: int = 0, limit: int | None = None) -> Page[Thread]:
        return page_of_threads(self.list_threads(), order, offset, limit)

    def thread_starts(self, thread_ids: Sequence[str]) -> Mapping[str, ThreadStart]:
        starts: dict[str, ThreadStart] = {}
        for start in range(0, len(thread_ids), _THREADS_PER_READ):
            starts |= self._read_starts(thread_ids[start : start + _THREADS_PER_READ])
        return starts

    def log(self, thread_id: str) -> ThreadLog:
        return self._logs.get(thread_id, self.thread_stamp(thread_id), lambda: self._read_log(thread_id, "all"))

    def file_log(self, thread_id: str, *, with_steps: bool = False) -> ThreadLog:
        return self._read_log(thread_id, "steps" if with_steps else "files")

    def files(self, thread_id: str, at: str | None = None) -> Snapshot:
        return self._state_reader(thread_id, at, (FILES,)).files()

    def state(self, thread_id: str, at: str | None = None) -> State:
        return self._state_reader(thread_id, at, None).state()

    def memories(self, threads: Sequence[Thread]) -> Mapping[str, Mapping[str, str]]:
        return {record.thread_id: texts for record, texts in self._loaded_at(_heads(threads))}

    def loaded_by_any_agent(self, threads: Sequence[Thread]) -> Mapping[str, PromptMemory]:
        """An agent that is a node loads its memory afresh in each run, and the first run's is given."""
        found = {it.thread_id: PromptMemory.of(it.metadata, texts) for it, texts in self._loaded_at(_heads(threads))}
        others = [thread.thread_id for thread in threads if thread.thread_id not in found]
        heads = self.subgraph_heads(others) if others else []
        for start in range(0, len(heads), _HEADS_PER_READ):
            nested = self._loaded_at(heads[start : start + _HEADS_PER_READ])
            for record, texts in sorted(nested, key=lambda it: it[0].id):
                found.setdefault(record.thread_id, PromptMemory.of(record.metadata, texts))
        return found

    def thread_sizes(self, thread_ids: Sequence[str]) -> Mapping[str, StoredSizes]:
        """A record that comes as plain data doesn't tell its size."""
        sizes = {}
        for thread_id in thread_ids:
            self.cancellation.check()
            records = list(self.checkpoint_records(thread_id))
            stored = [len(it.content.data or b"") for it in records if isinstance(it.content, Blob)]
            if len(stored) == len(records):
                by_channel: Counter[str | None] = Counter({None: sum(stored)})
                for write in self.write_records(thread_id):
                    by_channel[write.channel] += len(write.data or b"")
                sizes[thread_id] = StoredSizes(by_channel)
        return sizes

    def field_sizes(self, thread_ids: Sequence[str]) -> Iterator[tuple[str | None, int]]:
        for thread_id in thread_ids:
            self.cancellation.check()
            for record in self.checkpoint_records(thread_id):
                yield from value_sizes(self.decoder, record)
            yield from ((str(write.channel), len(write.data or b"")) for write in self.write_records(thread_id))

    def thread_digests(self, thread_ids: Sequence[str]) -> Mapping[str, str]:
        """It reads the records, and only saves decoding them."""
        digests = {}
        for thread_id in thread_ids:
            self.cancellation.check()
            records = (*self.checkpoint_records(thread_id), *self.write_records(thread_id))
            hashes = sorted(hashlib.sha256(ascii(record).encode()).digest() for record in records)
            digests[thread_id] = hashlib.sha256(b"".join(hashes)).hexdigest()
        return digests

    @blobs.any_size()
    def undecodable_bytes(self, thread_id: str, checkpoint_id: str) -> bytes | None:
        reader = self.reader(thread_id)
        if (record := reader.find(checkpoint_id, None)) is None:
            return None
        values: list[Blob | WriteRecord] = [*_blobs_in(record), *reader.writes(record.ns, [record.id], (), record.id)]
        for value in values:
            try:
                self.decoder.value(value)
            except UnreadableError:
                return value.data or b""
        return None

    def sample_threads(self) -> Sequence[str]:
        return [thread.thread_id for thread in islice(self.list_threads(), 1)]

    def build_log(
        self, records: Sequence[CheckpointRecord], writes: Iterable[WriteRecord], detail: LogDetail = "all"
    ) -> ThreadLog | None:
        """From what `ThreadReader.history` gives. None if the main agent has no checkpoint."""
        grouped = by_checkpoint(writes)
        return self.replay(records, lambda rows: [(it, grouped.get(it.id)) for it in rows], detail)

    @collector_paused()
    def replay(self, outline: Sequence[CheckpointRecord], contents: Contents, detail: LogDetail) -> ThreadLog | None:
        """Like `build_log`, for records whose contents are read as they are needed."""
        checkpoints = tuple(LogBuilder(self.decoder, self.cancellation, detail).build(outline, contents))
        head = max((it.checkpoint_id for it in checkpoints if it.ns == ROOT), default=None)
        return None if head is None else ThreadLog(outline[0].thread_id, head, checkpoints)

    def find_log(self, thread_id: str, detail: LogDetail) -> ThreadLog | None:
        return self.build_log(*self.reader(thread_id).history(detail), detail)

    @collector_paused()
    def _read_log(self, thread_id: str, detail: LogDetail) -> ThreadLog:
        if log := self.find_log(thread_id, detail):
            return log
        raise no_such_thread(thread_id)

    def _read_starts(self, thread_ids: Sequence[str]) -> dict[str, ThreadStart]:
        firsts = {record.thread_id: record for record in self.end_records(thread_ids, "min")}
        starts = {thread_id: start_in_checkpoint(self.decoder, record) for thread_id, record in firsts.items()}

        def untitled() -> list[str]:
            return [thread_id for thread_id, start in starts.items() if not (start.title or start.problem)]

        # The first checkpoint holds no message if it is the stub of `durability="exit"`, or came from `update_state`.
        if waiting := untitled():
            for write in self.first_message_writes(waiting):
                starts[write.thread_id] = start_in_write(self.decoder, firsts[write.thread_id], write)
        if self.keeps_history and (waiting := untitled()):
            for head in self.end_records(waiting, "max"):
                start = start_in_checkpoint(self.decoder, head)
                starts[head.thread_id] = replace(start, metadata=firsts[head.thread_id].metadata)
        return starts

    def _state_reader(self, thread_id: str, at: str | None, channels: Sequence[str] | None) -> StateReader:
        reader = self.reader(thread_id)
        record = next(iter(reader.newest(ROOT, channels, 1)), None) if at is None else reader.find(at, channels)
        if record:
            return StateReader(reader, self.decoder, record, with_pending=at is None)
        if at is not None and reader.newest(ROOT, (), 1):
            raise no_such_checkpoint(thread_id, at)
        raise no_such_thread(thread_id)

    def _loaded_at(self, keys: Sequence[CheckpointKey]) -> Iterator[tuple[CheckpointRecord, dict[str, str]]]:
        """Those of the checkpoints that hold loaded memory, with its text by path. Nothing else is decoded."""
        for record in self.records_at(keys, (MEMORY_CHANNEL,)):
            try:
                loaded = expand(self.decoder.stored(self.decoder.body(record), MEMORY_CHANNEL))
            except UnreadableError:
                continue
            if isinstance(loaded, dict):
                yield record, {str(path): text for path, text in loaded.items() if isinstance(text, str)}


def _heads(threads: Sequence[Thread]) -> list[CheckpointKey]:
    return [(thread.thread_id, ROOT, thread.head) for thread in threads]


def _blobs_in(record: CheckpointRecord) -> list[Blob]:
    values: Iterable[Any] = record.content.values.values() if isinstance(record.content, Body) else [record.content]
    return [value for value in values if isinstance(value, Blob)]
