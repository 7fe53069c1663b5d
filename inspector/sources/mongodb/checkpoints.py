"""The `Checkpoints` adapter for `MongoDBSaver`."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from operator import attrgetter
from typing import Any, Literal, NamedTuple

from inspector.formats.blobs import UnreadableError
from inspector.formats.times import time_of_id
from inspector.model.errors import EncryptionError
from inspector.model.findings import SourceFault
from inspector.model.language import tr
from inspector.model.thread_list import Thread, in_batches
from inspector.model.threads import ROOT, TOOLS_NODE, ThreadLog
from inspector.sources.mongodb.client import ANY_TEXT, MARK, CollectionName, Document, MongoReader, one_of
from inspector.sources.protocols import Clue, StoredSizes
from inspector.sources.replay.channels import FILES, MESSAGES
from inspector.sources.replay.checkpoints import CheckpointKey, ReplayedCheckpoints
from inspector.sources.replay.reader import LogDetail, ThreadReader
from inspector.sources.replay.records import Blob, CheckpointRecord, WriteRecord
from inspector.system.garbage import collector_paused

DOCUMENT_SIZE = {"$bsonSize": "$$ROOT"}
MARK_BITS = 2**36 - 1
"""A thread's mark is the sum of these bits of its documents' marks, which can't overflow."""

_WELL_FORMED = {"checkpoint_ns": ANY_TEXT, "checkpoint_id": ANY_TEXT}
_IN_ROOT = _WELL_FORMED | {"checkpoint_ns": ROOT}
_LOW_BITS = {"$mod": [{"$add": [{"$mod": [MARK, MARK_BITS + 1]}, MARK_BITS + 1]}, MARK_BITS + 1]}
_PLAIN_KINDS = ("msgpack", "json", "null", "empty")
_ENCODED_CONTENT = (b"base64", b"uint8array")
_CHECKPOINTS_PER_SCAN = 5_000
_KEYS_PER_READ = 200
_BYTES_PER_READ = 8_000_000


class DocumentTotals(NamedTuple):
    """A thread's documents: a mark that changes with any of them, their bytes, and the last checkpoint's id."""

    mark: int
    size: int
    newest: str


class MongoCheckpoints(ReplayedCheckpoints):
    writable = "inspector.sources.mongodb.writing.threads:WritableMongoCheckpoints"

    def __init__(
        self, server: MongoReader, checkpoints: CollectionName, writes: CollectionName, aes_key: str | None
    ) -> None:
        super().__init__(server.address.label(checkpoints.database), aes_key, server.cancellation)
        self.server, self.checkpoints, self.writes = server, checkpoints, writes

    @property
    def address(self) -> str:
        return f"mongodb://{self.server.address.hosts}/{self.checkpoints}"

    def select(self, where: Document, newest: int | None = None) -> list[CheckpointRecord]:
        last: list[Document] = [] if newest is None else [{"$sort": {"checkpoint_id": -1}}, {"$limit": newest}]
        return list(map(self._record, self.server.aggregate(self.checkpoints, {"$match": _WELL_FORMED | where}, *last)))

    def select_writes(self, where: Document) -> list[WriteRecord]:
        """Those of one checkpoint come in the order in which the run applied them."""
        documents = self.server.aggregate(self.writes, {"$match": _WELL_FORMED | where})
        return sorted(map(_write, documents), key=attrgetter("task_path", "task_id", "idx"))

    @collector_paused()
    def list_threads(self) -> Iterable[Thread]:
        heads = {"_id": "$thread_id", "head": {"$max": "$checkpoint_id"}, "count": {"$sum": 1}}
        rows = self.server.aggregate(
            self.checkpoints, {"$match": _IN_ROOT | {"thread_id": ANY_TEXT}}, {"$group": heads}
        )
        named = (it for it in rows if isinstance(it["_id"], str) and isinstance(it["head"], str))
        return [Thread(it["_id"], it["head"], it["count"], time_of_id(it["head"])) for it in named]

    def checkpoint_records(self, thread_id: str) -> Iterable[CheckpointRecord]:
        return self.select(of_threads([thread_id]))

    def write_records(self, thread_id: str) -> Iterable[WriteRecord]:
        return self.select_writes(of_threads([thread_id]))

    def reader(self, thread_id: str) -> ThreadReader:
        return _MongoThreadReader(self, thread_id)

    def stamp(self) -> Hashable:
        return self.server.stamp(self.checkpoints, self.writes)

    def thread_stamp(self, thread_id: str) -> Hashable:
        where: Document = {"$match": of_threads([thread_id])}
        totals = {"$group": {"_id": None, "count": {"$sum": 1}, "head": {"$max": "$checkpoint_id"}}}
        return repr([self.server.aggregate(it, where, totals) for it in (self.checkpoints, self.writes)])

    def encrypted_samples(self) -> Iterable[Blob]:
        where, fields = {"type": {"$regex": r"\+aes$"}}, {"type": 1, "checkpoint": 1}
        found = self.server.aggregate(self.checkpoints, {"$match": where}, {"$limit": 20}, {"$project": fields})
        return [_blob(it, "checkpoint") for it in found]

    def end_records(self, thread_ids: Sequence[str], end: Literal["min", "max"]) -> Iterable[CheckpointRecord]:
        return self.records_at(self._ends(self.checkpoints, of_threads(thread_ids) | _IN_ROOT, end), ())

    def first_message_writes(self, thread_ids: Sequence[str]) -> Iterable[WriteRecord]:
        firsts = self._ends(self.writes, of_threads(thread_ids) | _IN_ROOT | {"channel": MESSAGES}, "min")
        writes = [it for where in at_keys(firsts) for it in self.select_writes(where | {"channel": MESSAGES})]
        return {it.thread_id: it for it in reversed(writes)}.values()

    def records_at(self, keys: Sequence[CheckpointKey], channels: Sequence[str]) -> Iterable[CheckpointRecord]:
        return (record for where in at_keys(keys) for record in self.select(where))

    def subgraph_heads(self, thread_ids: Sequence[str]) -> list[CheckpointKey]:
        where = of_threads(thread_ids) | _WELL_FORMED | {"checkpoint_ns": {"$gt": ROOT}}
        return sorted(self._ends(self.checkpoints, where, "max"), key=lambda key: key[2])

    def logs(self, thread_ids: Sequence[str]) -> Iterator[ThreadLog]:
        """Many small ones in the reads that one takes. Each is decoded in its turn."""
        sizes = self.thread_sizes(thread_ids)
        batch: list[str] = []
        held = 0
        for thread_id in filter(sizes.__contains__, thread_ids):
            size = sum(sizes[thread_id].by_channel.values())
            if batch and held + size > _BYTES_PER_READ:
                yield from self._read_logs(batch)
                batch, held = [], 0
            batch.append(thread_id)
            held += size
        yield from self._read_logs(batch) if batch else ()

    def thread_sizes(self, thread_ids: Sequence[str]) -> Mapping[str, StoredSizes]:
        """The bytes of whole documents, before compression."""
        sizes: defaultdict[str, Counter[str | None]] = defaultdict(Counter)
        totals = {"$group": {"_id": {"thread": "$thread_id", "channel": "$channel"}, "size": {"$sum": DOCUMENT_SIZE}}}
        for collection in (self.checkpoints, self.writes) if thread_ids else ():
            for row in self.server.aggregate(collection, {"$match": of_threads(thread_ids)}, totals):
                sizes[str(row["_id"]["thread"])][_text(row["_id"].get("channel"))] += row["size"]
        return {thread_id: StoredSizes(by_channel) for thread_id, by_channel in sizes.items()}

    def totals(self, thread_ids: Sequence[str]) -> dict[str, DocumentTotals]:
        sums = {"mark": {"$sum": _LOW_BITS}, "size": {"$sum": DOCUMENT_SIZE}, "newest": {"$max": "$checkpoint_id"}}
        stages: list[Document] = [{"$match": of_threads(thread_ids)}, {"$group": {"_id": "$thread_id", **sums}}]
        found: dict[str, DocumentTotals] = {}
        for collection in (self.checkpoints, self.writes):
            for row in self.server.aggregate(collection, *stages):
                mark, size, newest = found.get(str(row["_id"]), (0, 0, str(row["newest"])))
                found[str(row["_id"])] = DocumentTotals(mark + row["mark"], size + row["size"], newest)
        return found

    def thread_digests(self, thread_ids: Sequence[str]) -> Mapping[str, str]:
        return {thread_id: f"{it.newest} {it.size} {it.mark}" for thread_id, it in self.totals(thread_ids).items()}

    def scan_mentions(self, text: str, threads: Sequence[Thread]) -> Iterator[set[str]]:
        spellings = {text, json.dumps(text)[1:-1], json.dumps(text, ensure_ascii=False)[1:-1]}
        needles = [spelling.encode("utf-8", "surrogatepass") for spelling in spellings]
        for batch in in_batches(threads, _CHECKPOINTS_PER_SCAN):
            yield self._holding([it.thread_id for it in batch], None, lambda _, data: any(it in data for it in needles))

    def candidate_threads(
        self, thread_ids: Sequence[str], clues: Sequence[Clue], channel: str | None = "files"
    ) -> set[str]:
        if not all(clues):
            return set(thread_ids)
        needles = [*{max(clue, key=len).encode("utf-8", "surrogatepass") for clue in clues}, *_ENCODED_CONTENT]

        def may_match(kind: str | None, data: bytes) -> bool:
            return (kind == "json" and b"\\u" in data) or any(map(data.lower().__contains__, needles))

        return self._holding(thread_ids, channel, may_match)

    def sample_threads(self) -> Sequence[str]:
        found = self.server.first(self.checkpoints, _IN_ROOT | {"thread_id": ANY_TEXT}, "thread_id")
        return [found["thread_id"]] if found else []

    def faults(self) -> Iterable[SourceFault]:
        from inspector.sources.mongodb.faults import saver_faults

        return saver_faults(self)

    def _holding(
        self, thread_ids: Sequence[str], channel: str | None, test: Callable[[str | None, bytes], bool]
    ) -> set[str]:
        """The server can't look inside binary values, so they stream past here, undecoded."""
        found: set[str] = set()
        for collection, field in ((self.writes, "value"), (self.checkpoints, "checkpoint")):

            def holders(documents: Iterator[Document], field: str = field) -> set[str]:
                blobs = ((str(it["thread_id"]), *_blob(it, field)) for it in documents)
                return {name for name, kind, data in blobs if kind not in _PLAIN_KINDS or test(kind, data or b"")}

            where = of_threads(name for name in thread_ids if name not in found)
            where |= {"channel": one_of([channel])} if channel and field == "value" else {}
            fields = {"_id": 0, "thread_id": 1, "type": 1, field: 1}
            found |= self.server.scan(collection, [{"$match": where}, {"$project": fields}], holders)
        return found

    def _ends(self, collection: CollectionName, where: Document, end: str) -> list[CheckpointKey]:
        ends = {"_id": {"thread": "$thread_id", "ns": "$checkpoint_ns"}, "at": {f"${end}": "$checkpoint_id"}}
        rows = self.server.aggregate(collection, {"$match": where}, {"$group": ends})
        return [(it["_id"]["thread"], it["_id"]["ns"], it["at"]) for it in rows]

    def _read_logs(self, thread_ids: Sequence[str]) -> Iterator[ThreadLog]:
        records: dict[str, list[CheckpointRecord]] = defaultdict(list)
        writes: dict[str, list[WriteRecord]] = defaultdict(list)
        with collector_paused():
            for record in self.select(of_threads(thread_ids)):
                records[record.thread_id].append(record)
            for write in self.select_writes(of_threads(thread_ids)):
                writes[write.thread_id].append(write)
        for thread_id in thread_ids:
            if log := self.build_log(records.pop(thread_id, []), writes.pop(thread_id, [])):
                yield log

    def _record(self, document: Document) -> CheckpointRecord:
        metadata = document.get("metadata")
        try:
            metadata = self._decoded(metadata) if isinstance(metadata, dict) else _bytes(metadata)
        except (UnreadableError, EncryptionError) as error:
            metadata = {"unreadable": tr("The metadata can't be read: {0}.").format(str(error).rstrip("."))}
        ids = str(document["thread_id"]), str(document["checkpoint_ns"]), str(document["checkpoint_id"])
        parent = _text(document.get("parent_checkpoint_id")) or None
        return CheckpointRecord(*ids, parent, _blob(document, "checkpoint"), metadata)

    def _decoded(self, metadata: Any) -> Any:
        """Each leaf is serialized alone: with its type or, in older releases, as JSON."""
        match metadata:
            case dict():
                return {name: self._decoded(value) for name, value in metadata.items()}
            case [str(kind), bytes(data)]:
                return self.decoder.value(Blob(kind, data))
            case bytes():
                return self.decoder.value(Blob("json", metadata))
        return metadata if isinstance(metadata, str | int | float | None) else str(metadata)


class _MongoThreadReader(ThreadReader):
    def __init__(self, saver: MongoCheckpoints, thread_id: str) -> None:
        self._saver = saver
        self._thread = of_threads([thread_id])

    def history(self, detail: LogDetail) -> tuple[list[CheckpointRecord], list[WriteRecord]]:
        where = self._thread | ({} if detail == "all" else _IN_ROOT)
        channels: Document = {"channel": FILES} if detail == "files" else {}
        return self._saver.select(where), self._saver.select_writes(where | channels)

    def newest(
        self, ns: str, channels: Sequence[str] | None, limit: int | None, up_to: str | None = None
    ) -> list[CheckpointRecord]:
        ids = ANY_TEXT if up_to is None else {"$lte": up_to}
        return self._saver.select(self._thread | {"checkpoint_ns": one_of([ns]), "checkpoint_id": ids}, limit)

    def newest_in_node(self, before: str | None, but: Collection[str]) -> CheckpointRecord | None:
        nodes = {"$gt": ROOT, "$nin": one_of(but)["$in"], "$not": {"$regex": rf"(^|\|){TOOLS_NODE}:"}}
        ids = ANY_TEXT if before is None else {"$lt": before}
        return next(iter(self._saver.select(self._thread | {"checkpoint_ns": nodes, "checkpoint_id": ids}, 1)), None)

    def find(self, checkpoint_id: str, channels: Sequence[str] | None) -> CheckpointRecord | None:
        found = self._saver.select(self._thread | {"checkpoint_id": one_of([checkpoint_id])})
        return min(found, key=attrgetter("ns"), default=None)

    def writes(
        self, ns: str, checkpoint_ids: Sequence[str], channels: Sequence[str], all_of: str | None = None
    ) -> list[WriteRecord]:
        wanted = [{"channel": one_of(channels)}, {"checkpoint_id": one_of([all_of])}]
        where = {"checkpoint_ns": one_of([ns]), "checkpoint_id": one_of(checkpoint_ids), "$or": wanted}
        return self._saver.select_writes(self._thread | where)


def of_threads(thread_ids: Iterable[str]) -> Document:
    return {"thread_id": one_of(thread_ids)}


def at_keys(keys: Sequence[CheckpointKey]) -> Iterator[Document]:
    """Conditions that together match these checkpoints, or their writes."""
    fields = ("thread_id", "checkpoint_ns", "checkpoint_id")
    for start in range(0, len(keys), _KEYS_PER_READ):
        part = keys[start : start + _KEYS_PER_READ]
        yield {"$or": [{field: one_of([name]) for field, name in zip(fields, key, strict=True)} for key in part]}


def _write(document: Document) -> WriteRecord:
    thread_id, at, path, task, channel = (
        str(document.get(field) or "") for field in ("thread_id", "checkpoint_id", "task_path", "task_id", "channel")
    )
    idx = document.get("idx")
    idx = idx if isinstance(idx, int) else 0
    return WriteRecord(thread_id, at, path, task, idx, channel, *_blob(document, "value"))


def _blob(document: Document, field: str) -> Blob:
    return Blob(_text(document.get("type")), _bytes(document.get(field)))


def _text(value: object) -> str | None:
    return value if isinstance(value, str) else None


def _bytes(value: object) -> bytes | None:
    return value.encode() if isinstance(value, str) else bytes(value) if isinstance(value, bytes) else None
