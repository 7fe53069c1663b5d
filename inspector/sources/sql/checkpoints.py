"""The `Checkpoints` adapter for SQL savers."""

import json
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Literal

from inspector.formats.blobs import any_size
from inspector.formats.times import id_prefix_at, time_of_id
from inspector.model.free_space import FreeSpace
from inspector.model.page import Page
from inspector.model.thread_list import Thread, ThreadOrder, in_batches
from inspector.model.threads import ThreadLog
from inspector.sources.cancellation import Cancellation
from inspector.sources.protocols import Clue, StoredSizes
from inspector.sources.replay.channels import FILES, MESSAGES
from inspector.sources.replay.checkpoints import CheckpointKey, ReplayedCheckpoints
from inspector.sources.replay.field_sizes import value_sizes
from inspector.sources.replay.reader import LogDetail
from inspector.sources.replay.records import Blob, CheckpointRecord, WriteRecord
from inspector.sources.replay.thread_starts import START_CHANNELS
from inspector.sources.sql import searching
from inspector.sources.sql.database import among_keys, unless_huge
from inspector.sources.sql.digests import thread_digests
from inspector.sources.sql.free_space import free_space
from inspector.sources.sql.paging import BYTES_PER_READ, PagedThread
from inspector.sources.sql.rows import Layout, SqlThreadReader, select_writes
from inspector.sources.sql.sizes import blob_bytes, channel_sizes, checkpoint_pages, inline_sizes, thread_tables
from inspector.system.garbage import collector_paused

_ORDERS = {"newest": "2 DESC, 1", "oldest": "2, 1", "longest": "3 DESC, 2 DESC", "id": "1"}
_CHECKPOINTS_PER_SCAN = 5_000
_CHECKPOINTS_PER_TRIP = 10_000


class SqlCheckpoints(ReplayedCheckpoints):
    writable = "inspector.sources.sql.writing.threads:WritableSqlCheckpoints"

    def __init__(self, layout: Layout, aes_key: str | None, cancellation: Cancellation) -> None:
        super().__init__(layout.database.label, aes_key, cancellation)
        self.layout = layout
        self.keeps_history = not layout.shallow
        self._database = layout.database
        if self._database.dialect == "postgres":
            self.checkpoints_per_read = _CHECKPOINTS_PER_TRIP

    def list_threads(self) -> Iterable[Thread]:
        return self.threads().rows

    @any_size()
    def checkpoint_records(self, thread_id: str) -> Iterable[CheckpointRecord]:
        return self.layout.select("thread_id = ?", [thread_id], None)

    @any_size()
    def write_records(self, thread_id: str) -> Iterable[WriteRecord]:
        return select_writes(self.layout, "thread_id = ?", [thread_id])

    def reader(self, thread_id: str) -> SqlThreadReader:
        return SqlThreadReader(self.layout, thread_id)

    def encrypted_samples(self) -> Iterator[Blob]:
        for table, column in self.layout.blob_columns:
            sql = f"SELECT type, {column} FROM {table.sql} WHERE type LIKE '%+aes' LIMIT 20"
            yield from map(Blob._make, self._database.query(sql))

    def end_records(self, thread_ids: Sequence[str], end: Literal["min", "max"]) -> Iterable[CheckpointRecord]:
        layout = self.layout
        among, ids = self._database.one_of("thread_id", thread_ids)
        where = (
            f"(thread_id, checkpoint_ns, {layout.id_sql}) IN (SELECT thread_id, checkpoint_ns, {end}({layout.id_sql})"
            f" FROM {layout.checkpoints.sql} WHERE checkpoint_ns = '' AND {among} GROUP BY thread_id, checkpoint_ns)"
        )
        return layout.select(where, ids, START_CHANNELS)

    def first_message_writes(self, thread_ids: Sequence[str]) -> Iterable[WriteRecord]:
        layout = self.layout
        if layout.writes is None:
            return ()
        among, threads = self._database.one_of("thread_id", thread_ids)
        where = f"{among} AND checkpoint_ns = '' AND channel = '{MESSAGES}'"
        first = "checkpoint_id" if layout.shallow else layout.id_sql
        sql = f"SELECT thread_id, min({first}) FROM {layout.writes.sql} WHERE {where} GROUP BY thread_id"
        firsts = set(self._database.query(sql, threads))
        in_firsts, ids = self._database.one_of("checkpoint_id", [checkpoint_id for _, checkpoint_id in firsts])
        writes = select_writes(layout, f"{where} AND {in_firsts}", [*threads, *ids]) if firsts else []
        return {it.thread_id: it for it in reversed(writes) if (it.thread_id, it.checkpoint_id) in firsts}.values()

    def records_at(self, keys: Sequence[CheckpointKey], channels: Sequence[str]) -> Iterable[CheckpointRecord]:
        among, parameters = among_keys(self._database, ("thread_id", "checkpoint_ns", self.layout.id_sql), keys)
        return self.layout.select(among, parameters, channels)

    def subgraph_heads(self, thread_ids: Sequence[str]) -> list[CheckpointKey]:
        layout = self.layout
        among, ids = self._database.one_of("thread_id", thread_ids)
        return self._database.query(
            f"SELECT CAST(thread_id AS text), checkpoint_ns, max({layout.id_sql}) FROM {layout.checkpoints.sql}"
            f" WHERE {among} AND checkpoint_ns <> '' GROUP BY thread_id, checkpoint_ns ORDER BY 3",
            ids,
        )

    @collector_paused()
    def threads(self, order: ThreadOrder = "newest", offset: int = 0, limit: int | None = None) -> Page[Thread]:
        rows = self._database.query(
            f"SELECT CAST(thread_id AS text), CAST(max({self.layout.id_sql}) AS text), count(*), count(*) OVER ()"
            f" FROM {self.layout.checkpoints.sql} WHERE checkpoint_ns = '' GROUP BY thread_id"
            f" ORDER BY {_ORDERS[order]} LIMIT ? OFFSET ?",
            [2**62 if limit is None else limit, offset],
        )
        threads = tuple(Thread(thread_id, head, count, time_of_id(head)) for thread_id, head, count, _ in rows)
        if rows or not (offset or limit == 0):
            return Page(threads, rows[0][3] if rows else 0, offset)
        return Page((), self.threads(order, limit=1).total, offset)

    def logs(self, thread_ids: Sequence[str]) -> Iterator[ThreadLog]:
        """The logs of those that exist, many small ones in the reads that one takes. Each is decoded in its turn."""
        if not thread_ids:
            return
        sizes = blob_bytes(self.layout, thread_ids)
        batch: list[str] = []
        held = 0
        for thread_id in thread_ids:
            if batch and held + sizes[thread_id] > BYTES_PER_READ:
                yield from self._read_logs(batch, held)
                batch, held = [], 0
            batch.append(thread_id)
            held += sizes[thread_id]
        yield from self._read_logs(batch, held)

    def find_log(self, thread_id: str, detail: LogDetail) -> ThreadLog | None:
        if blob_bytes(self.layout, [thread_id])[thread_id] > BYTES_PER_READ:
            return self._paged_log(thread_id, detail)
        return super().find_log(thread_id, detail)

    def _paged_log(self, thread_id: str, detail: LogDetail) -> ThreadLog | None:
        paged = PagedThread(self.layout, thread_id, detail)
        return self.replay(paged.outline, paged.contents, detail)

    def _read_logs(self, thread_ids: Sequence[str], size: int) -> Iterator[ThreadLog]:
        if size > BYTES_PER_READ:  # Such a thread comes alone.
            yield from filter(None, [self._paged_log(thread_ids[0], "all")])
            return
        among, ids = self._database.one_of("thread_id", thread_ids)
        rows: dict[str, list[CheckpointRecord]] = defaultdict(list)
        writes: dict[str, list[WriteRecord]] = defaultdict(list)
        with collector_paused():
            for row in self.layout.select(among, ids, (FILES, MESSAGES)):
                rows[row.thread_id].append(row)
            for write in select_writes(self.layout, among, ids, for_log="all"):
                writes[write.thread_id].append(write)
        for thread_id in thread_ids:
            if log := self.build_log(rows.pop(thread_id, []), writes.pop(thread_id, [])):
                yield log

    def active_after(self, time: datetime, checkpoints: int) -> list[str]:
        """The threads of the next so many checkpoints, which sort by time since their ids begin with it."""
        rows = self._database.query(
            f"SELECT CAST(thread_id AS text) FROM {self.layout.checkpoints.sql}"
            f" WHERE {self.layout.id_sql} >= ? ORDER BY {self.layout.id_sql} LIMIT ?",
            [id_prefix_at(time), checkpoints],
        )
        return list(dict.fromkeys(row[0] for row in rows))

    def scan_mentions(self, text: str, threads: Sequence[Thread]) -> Iterator[set[str]]:
        """Those of the threads that may hold the text, in parts. Each takes one short read, and may be empty."""
        spellings = {text, json.dumps(text)[1:-1], json.dumps(text, ensure_ascii=False)[1:-1]}
        finds = "instr(CAST({} AS BLOB), ?)" if self._database.dialect == "sqlite" else "position(? IN {})"
        needles = [spelling.encode("utf-8", "surrogatepass") for spelling in spellings]
        # Asking thread by thread stops at each one's first mention. That is soonest among its write rows.
        tests = []
        for table, column in reversed(self.layout.blob_columns):
            holds = unless_huge(column, " OR ".join([f"{finds.format(column)} > 0"] * len(needles)), "1 = 1")
            rows = f"{table.sql} r WHERE r.thread_id = t.thread_id AND (type LIKE '%+aes' OR {holds})"
            tests.append(f"(SELECT 1 FROM {rows} LIMIT 1) IS NOT NULL")
        for batch in in_batches(threads, _CHECKPOINTS_PER_SCAN):
            among, ids = self._database.one_of("thread_id", [thread.thread_id for thread in batch])
            # The limit keeps the tests from being moved into this, where they would run for each checkpoint.
            each = f"SELECT DISTINCT thread_id FROM {self.layout.checkpoints.sql} WHERE {among} LIMIT {len(batch)}"
            sql = f"SELECT thread_id FROM ({each}) t WHERE {' OR '.join(tests)}"
            yield {row[0] for row in self._database.query(sql, [*ids, *needles * len(tests)])}

    @property
    def address(self) -> str:
        return self._database.address

    def candidate_threads(
        self, thread_ids: Sequence[str], clues: Sequence[Clue], channel: str | None = "files"
    ) -> set[str]:
        return searching.candidate_threads(self.layout, thread_ids, clues, channel)

    def thread_sizes(self, thread_ids: Sequence[str]) -> Mapping[str, StoredSizes]:
        sizes: dict[str, dict[str | None, int]] = {thread_id: {} for thread_id in thread_ids}
        for thread_id, channel, size in channel_sizes(self.layout, thread_ids):
            by_channel = sizes.setdefault(thread_id, {})
            by_channel[channel] = by_channel.get(channel, 0) + size
        return {thread_id: StoredSizes(by_channel) for thread_id, by_channel in sizes.items()}

    def field_sizes(self, thread_ids: Sequence[str]) -> Iterator[tuple[str | None, int]]:
        layout = self.layout
        yield from ((str(name), size) for _, name, size in channel_sizes(layout, thread_ids) if name is not None)
        if self._database.dialect == "postgres":
            yield from inline_sizes(layout, thread_ids)
            return
        for keys in checkpoint_pages(layout, thread_ids, BYTES_PER_READ):
            self.cancellation.check()
            for record in self.records_at(keys, ()):
                yield from value_sizes(self.decoder, record)

    def free_space(self) -> FreeSpace:
        return free_space(self._database, thread_tables(self.layout))

    def thread_digests(self, thread_ids: Sequence[str]) -> Mapping[str, str]:
        return thread_digests(self.layout, thread_ids)

    def sample_threads(self) -> Sequence[str]:
        sql = f"SELECT thread_id FROM {self.layout.checkpoints.sql} WHERE checkpoint_ns = '' LIMIT 1"
        return [row[0] for row in self._database.query(sql)]

    def stamp(self) -> Hashable:
        return self._database.stamp()

    def thread_stamp(self, thread_id: str) -> Hashable:
        writes = self.layout.writes
        count_writes = f"(SELECT count(*) FROM {writes.sql} WHERE thread_id = ?)" if writes else "CAST(? AS text)"
        rows = self._database.query(
            f"SELECT {count_writes}, count(*), max({self.layout.id_sql})"
            f" FROM {self.layout.checkpoints.sql} WHERE thread_id = ?",
            [thread_id, thread_id],
        )
        return tuple(rows)
