"""Reading a large thread a few megabytes at a time, so that memory follows its largest row."""

from collections import Counter
from collections.abc import Iterator, Sequence

from inspector.sources.replay.channels import FILES
from inspector.sources.replay.nodes import SENDS
from inspector.sources.replay.reader import LogDetail
from inspector.sources.replay.records import Blob, CheckpointRecord, WriteRecord, by_checkpoint
from inspector.sources.sql.rows import Layout, history_scope, select_writes

BYTES_PER_READ = 16_000_000


class PagedThread:
    """`outline` has the thread's checkpoints without their contents."""

    def __init__(self, layout: Layout, thread_id: str, detail: LogDetail) -> None:
        self._layout = layout
        self._thread_id = thread_id
        self._detail = detail
        where, self._channels = history_scope(detail)
        rows = layout.outline(where, [thread_id], self._channels)
        self.outline = [
            CheckpointRecord(thread_id, ns, at, parent or None, Blob(None, None), None) for ns, at, parent, _ in rows
        ]
        self._sizes = Counter({row[1]: int(row[3]) for row in rows})
        if table := layout.writes:
            wanted = f"channel <> '{SENDS}'" if detail == "all" else f"channel = '{FILES}'"
            size = f"length({'blob' if table.has('blob') else 'value'})"
            # Grouping would have SQLite sort the values themselves.
            sql = f"SELECT checkpoint_id, {size} FROM {table.sql} WHERE {where} AND {wanted} AND {size} > 0"
            for checkpoint_id, length in layout.database.query(sql, [thread_id]):
                self._sizes[checkpoint_id] += length

    def contents(self, rows: Sequence[CheckpointRecord]) -> Iterator[tuple[CheckpointRecord, list[WriteRecord] | None]]:
        page: list[CheckpointRecord] = []
        held = 0
        for row in rows:
            if page and held + self._sizes[row.id] > BYTES_PER_READ:
                yield from self._read(page)
                page, held = [], 0
            page.append(row)
            held += self._sizes[row.id]
        yield from self._read(page) if page else ()

    def _read(self, page: Sequence[CheckpointRecord]) -> Iterator[tuple[CheckpointRecord, list[WriteRecord] | None]]:
        layout, one_of = self._layout, self._layout.database.one_of
        in_agents, agents = one_of("checkpoint_ns", list({row.ns for row in page}))
        among, ids = one_of("checkpoint_id", [row.id for row in page])
        where, parameters = f"thread_id = ? AND {in_agents} AND ", [self._thread_id, *agents, *ids]
        own = among.replace("checkpoint_id", layout.id_sql) if layout.shallow else among
        found = {it.id: it for it in layout.select(where + own, parameters, self._channels)}
        writes = select_writes(layout, where + among, parameters, for_log=self._detail)
        grouped = by_checkpoint(writes)
        return ((found[row.id], grouped.get(row.id)) for row in page if row.id in found)
