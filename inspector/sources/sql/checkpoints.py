"""The `Checkpoints` adapter for SQL savers."""

import json
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from datetime import datetime

from inspector.formats.times import id_prefix_at, time_of_id
from inspector.model.files import Snapshot
from inspector.model.page import Page
from inspector.model.thread_list import Thread, ThreadOrder, ThreadStart, in_batches, no_such_thread
from inspector.model.threads import ROOT, State, ThreadLog, no_such_checkpoint
from inspector.sources.bulk import collector_paused
from inspector.sources.cache import StampedCache
from inspector.sources.cancellation import Cancellation
from inspector.sources.protocols import Checkpoints, Clue, LoadedMemory, StoredSizes
from inspector.sources.sql import searching, size_kinds
from inspector.sources.sql.damaged import undecodable_bytes
from inspector.sources.sql.loaded_memory import loaded_by_any_agent, loaded_memory
from inspector.sources.sql.log import LogBuilder
from inspector.sources.sql.openings import read_openings
from inspector.sources.sql.replay import FILES, MESSAGES
from inspector.sources.sql.rows import CheckpointRow, Decoder, Layout, WriteRow, by_checkpoint, select_writes
from inspector.sources.sql.sizes import blob_bytes
from inspector.sources.sql.state_reader import StateReader

_ORDERS = {"newest": "2 DESC, 1", "oldest": "2, 1", "longest": "3 DESC, 2 DESC", "id": "1"}
_THREADS_PER_READ = 500
_CHECKPOINTS_PER_SCAN = 5_000
_BYTES_PER_READ = 8_000_000
_LOGS_KEPT = 8
# Sends repeat each call's arguments, and in older releases the whole state.
_NOT_SENDS = "channel <> '__pregel_tasks'"


class SqlCheckpoints(Checkpoints):
    keeps_writes = True
    writable = "inspector.sources.sql.writing:writable_checkpoints"

    def __init__(self, layout: Layout, aes_key: str | None, cancellation: Cancellation) -> None:
        self.layout = layout
        self.label = layout.database.label
        self.keeps_history = not layout.shallow
        self._database = layout.database
        self.decoder = Decoder(layout, aes_key)
        self._cancellation = cancellation
        self._logs = StampedCache(_LOGS_KEPT)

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

    def thread_starts(self, thread_ids: Sequence[str]) -> Mapping[str, ThreadStart]:
        openings: dict[str, ThreadStart] = {}
        for start in range(0, len(thread_ids), _THREADS_PER_READ):
            openings |= read_openings(self.layout, self.decoder, thread_ids[start : start + _THREADS_PER_READ])
        return openings

    def log(self, thread_id: str) -> ThreadLog:
        return self._logs.get(thread_id, self._thread_stamp(thread_id), lambda: self._read_log(thread_id))

    def file_log(self, thread_id: str) -> ThreadLog:
        """Like `log`, but quicker: only the main agent's checkpoints, and only what changes their files."""
        return self._read_log(thread_id, files_only=True)

    def logs(self, thread_ids: Sequence[str]) -> Iterator[ThreadLog]:
        """The logs of those that exist, many small ones in the reads that one takes. Each is decoded in its turn."""
        if not thread_ids:
            return
        sizes = blob_bytes(self.layout, thread_ids)
        batch: list[str] = []
        held = 0
        for thread_id in thread_ids:
            if batch and held + sizes[thread_id] > _BYTES_PER_READ:
                yield from self._read_logs(batch)
                batch, held = [], 0
            batch.append(thread_id)
            held += sizes[thread_id]
        yield from self._read_logs(batch)

    def _read_logs(self, thread_ids: Sequence[str]) -> Iterator[ThreadLog]:
        among, ids = self._database.one_of("thread_id", thread_ids)
        rows: dict[str, list[CheckpointRow]] = defaultdict(list)
        writes: dict[str, list[WriteRow]] = defaultdict(list)
        with collector_paused():
            for row in self.layout.select(among, ids, (FILES, MESSAGES)):
                rows[row.thread_id].append(row)
            for write in select_writes(self.layout, f"{among} AND {_NOT_SENDS}", ids):
                writes[write.thread_id].append(write)
        for thread_id in thread_ids:
            if log := self._build_log(rows.pop(thread_id, []), writes.pop(thread_id, [])):
                yield log

    def memories(self, threads: Sequence[Thread]) -> dict[str, dict[str, str]]:
        """The texts that each thread has loaded as its memory, by path."""
        return {row.thread_id: texts for row, texts in loaded_memory(self.layout, self.decoder, threads)}

    def loaded_by_any_agent(self, threads: Sequence[Thread]) -> Mapping[str, LoadedMemory]:
        return {name: LoadedMemory(*it) for name, it in loaded_by_any_agent(self.layout, self.decoder, threads).items()}

    def active_after(self, time: datetime, checkpoints: int) -> list[str]:
        """The threads of the next so many checkpoints, which sort by time since their ids begin with it."""
        rows = self._database.query(
            f"SELECT CAST(thread_id AS text) FROM {self.layout.checkpoints.sql}"
            f" WHERE {self.layout.id_sql} >= ? ORDER BY {self.layout.id_sql} LIMIT ?",
            [id_prefix_at(time), checkpoints],
        )
        return list(dict.fromkeys(row[0] for row in rows))

    def files(self, thread_id: str, at: str | None = None) -> Snapshot:
        return self._moment(thread_id, at, (FILES,)).files()

    def state(self, thread_id: str, at: str | None = None) -> State:
        return self._moment(thread_id, at, None).state()

    def threads_mentioning(self, text: str) -> frozenset[str] | None:
        return frozenset().union(*self.scan_mentions(text, self.threads().rows))

    def scan_mentions(self, text: str, threads: Sequence[Thread]) -> Iterator[set[str]]:
        """Those of the threads that may hold the text, in parts. Each takes one short read, and may be empty."""
        spellings = {text, json.dumps(text)[1:-1], json.dumps(text, ensure_ascii=False)[1:-1]}
        finds = "instr(CAST({} AS BLOB), ?)" if self._database.dialect == "sqlite" else "position(? IN {})"
        needles = [spelling.encode("utf-8", "surrogatepass") for spelling in spellings]
        # Asking thread by thread stops at each one's first mention. That is soonest among its write rows.
        tests = []
        for table, column in reversed(self.layout.blob_columns):
            holds = " OR ".join([f"{finds.format(column)} > 0"] * len(needles))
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
        for thread_id, channel, size in size_kinds.channel_sizes(self.layout, thread_ids):
            by_channel = sizes.setdefault(thread_id, {})
            by_channel[channel] = by_channel.get(channel, 0) + size
        return {thread_id: StoredSizes(by_channel) for thread_id, by_channel in sizes.items()}

    def undecodable_bytes(self, thread_id: str, checkpoint_id: str) -> bytes | None:
        return undecodable_bytes(self, thread_id, checkpoint_id)

    def sample_threads(self) -> Sequence[str]:
        sql = f"SELECT thread_id FROM {self.layout.checkpoints.sql} WHERE checkpoint_ns = '' LIMIT 1"
        return [row[0] for row in self._database.query(sql)]

    def stamp(self) -> Hashable:
        return self._database.stamp()

    def _thread_stamp(self, thread_id: str) -> Hashable:
        writes = self.layout.writes
        count_writes = f"(SELECT count(*) FROM {writes.sql} WHERE thread_id = ?)" if writes else "CAST(? AS text)"
        rows = self._database.query(
            f"SELECT {count_writes}, count(*), max({self.layout.id_sql})"
            f" FROM {self.layout.checkpoints.sql} WHERE thread_id = ?",
            [thread_id, thread_id],
        )
        return tuple(rows)

    @collector_paused()
    def _read_log(self, thread_id: str, *, files_only: bool = False) -> ThreadLog:
        where = "thread_id = ? AND checkpoint_ns = ''" if files_only else "thread_id = ?"
        rows = self.layout.select(where, [thread_id], (FILES,) if files_only else (FILES, MESSAGES))
        channels = f"channel = '{FILES}'" if files_only else _NOT_SENDS
        writes = select_writes(self.layout, f"{where} AND {channels}", [thread_id])
        if log := self._build_log(rows, writes, with_messages=not files_only):
            return log
        raise no_such_thread(thread_id)

    @collector_paused()
    def _build_log(
        self, rows: Sequence[CheckpointRow], writes: Iterable[WriteRow], *, with_messages: bool = True
    ) -> ThreadLog | None:
        head = max((row.id for row in rows if row.ns == ROOT), default=None)
        if head is None:
            return None
        builder = LogBuilder(self.decoder, self._cancellation, with_messages=with_messages)
        return ThreadLog(rows[0].thread_id, head, tuple(builder.build(rows, by_checkpoint(writes))))

    def _moment(self, thread_id: str, at: str | None, channels: Sequence[str] | None) -> StateReader:
        in_root = "thread_id = ? AND checkpoint_ns = ''"
        if at is None:
            rows = self.layout.select(in_root, [thread_id], channels, 1)
        else:
            with_id = f" AND {self.layout.id_sql} = ?"
            rows = self.layout.select(in_root + with_id, [thread_id, at], channels)
            rows = rows or self.layout.select("thread_id = ?" + with_id, [thread_id, at], channels)
        if rows:
            return StateReader(self.layout, self.decoder, rows[0], with_pending=at is None)
        if at is not None and self.layout.select(in_root, [thread_id], (), 1):
            raise no_such_checkpoint(thread_id, at)
        raise no_such_thread(thread_id)
