"""One thread's rows in memory: as records, and as they would be after compacting."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from inspector.formats.blobs import Packed, UnreadableError, is_encrypted, load_json
from inspector.formats.times import time_of_id
from inspector.model.compaction import CompactedThread
from inspector.model.compaction_note import NOTE_KEY, CompactionNote, note_in
from inspector.model.ownership import ThreadOwner
from inspector.model.threads import ROOT
from inspector.sources.compaction.choosing import Cut, choose
from inspector.sources.compaction.history import GraphHistory, read_graphs
from inspector.sources.compaction.verifying import reads_the_same
from inspector.sources.replay.records import Blob, Body, CheckpointRecord, Decoder, WriteRecord
from inspector.sources.sql.database import among_keys, quoted
from inspector.sources.sql.rows import Layout
from inspector.sources.sql.sizes import PAYLOAD_COLUMNS, thread_tables
from inspector.sources.writable.compacting import Rewrite, UnsafeThreadError
from inspector.sources.writable.protocols import Batch, Key, Row, Tables

Cells = dict[str, Any]
"""A row by its columns' names. PostgreSQL's cells are text, but for its blobs."""
RowKey = tuple[Any, ...]
"""The name of a row's table, and then its primary key."""

CHECKPOINTS, BLOBS = "checkpoints", "checkpoint_blobs"
_OF_CHECKPOINT = ("thread_id", "checkpoint_ns", "checkpoint_id")
_PRIMARY_KEYS = {CHECKPOINTS: _OF_CHECKPOINT, BLOBS: ("thread_id", "checkpoint_ns", "channel", "version")}
_OF_WRITE = (*_OF_CHECKPOINT, "task_id", "idx")


def primary_key(table: str) -> tuple[str, ...]:
    return _PRIMARY_KEYS.get(table, _OF_WRITE)


@dataclass(frozen=True)
class ThreadRows:
    decoder: Decoder
    tables: Tables
    rows: Mapping[RowKey, Cells]

    @classmethod
    def of(cls, decoder: Decoder, tables: Tables, by_table: Iterable[Iterable[Row]]) -> Self:
        rows = {}
        for (table, columns), values in zip(tables, by_table, strict=True):
            for cells in (dict(zip(columns, row, strict=True)) for row in values):
                rows[table, *(cells[name] for name in primary_key(table))] = cells
        return cls(decoder, tables, rows)

    def by_table(self) -> list[list[Row]]:
        return [[tuple(map(it.get, columns)) for it in self.in_table(table)] for table, columns in self.tables]

    def in_table(self, table: str) -> Iterator[Cells]:
        return (cells for key, cells in self.rows.items() if key[0] == table)

    def without(self, other: Self) -> Self:
        """The rows that the other lacks, or has with other cells."""
        return replace(self, rows={key: it for key, it in self.rows.items() if other.rows.get(key) != it})

    @property
    def size(self) -> int:
        cells = (cells.get(name) for cells in self.rows.values() for name in PAYLOAD_COLUMNS)
        return sum(len(_as_bytes(cell)) for cell in cells if cell)

    @cached_property
    def has_blobs(self) -> bool:
        """Whether values sit apart from their checkpoints."""
        return any(table == BLOBS for table, _ in self.tables)

    @cached_property
    def graphs(self) -> dict[str, GraphHistory]:
        ids = [key[3] for key in self.rows if key[0] == CHECKPOINTS]
        if len({*ids}) < len(ids) or not all(isinstance(part, str) for key in self.rows for part in key[:5]):
            raise UnreadableError
        writes = (_write_record(cells) for key, cells in self.rows.items() if key[0] not in _PRIMARY_KEYS)
        return read_graphs(self.decoder, map(self._record, self.in_table(CHECKPOINTS)), writes)

    def blob_keys(self, record: CheckpointRecord) -> dict[str, RowKey]:
        """Where each of a checkpoint's channels has its blob, if it has one."""
        versions = record.content.channels if isinstance(record.content, Body) else {}
        assert isinstance(versions, dict)
        return {name: (BLOBS, record.thread_id, record.ns, name, str(it)) for name, it in versions.items()}

    def _record(self, cells: Cells) -> CheckpointRecord:
        stored = Blob(cells.get("type") or "json", _as_bytes(cells["checkpoint"]))
        thread_id, ns, at = (cells[name] for name in _OF_CHECKPOINT)
        metadata = load_json(_as_bytes(cells["metadata"] or b"{}"))
        if not isinstance(metadata, dict) or not isinstance(cells["parent_checkpoint_id"], str | None):
            raise UnreadableError
        record = CheckpointRecord(thread_id, ns, at, cells["parent_checkpoint_id"] or None, stored, metadata)
        if not self.has_blobs:
            return record
        body = self.decoder.body(record._replace(content=stored._replace(kind="json")))
        record = record._replace(content=body)
        blobs = {name: self.rows[key] for name, key in self.blob_keys(record).items() if key in self.rows}
        values = {name: Blob(it["type"], it["blob"]) for name, it in blobs.items() if it["type"] != "empty"}
        return record._replace(content=body._replace(values={**body.values, **values}))


@dataclass(kw_only=True)
class SqlRewrite(Rewrite):
    """The thread as it was read, with its snapshots added, and compacted."""

    before: ThreadRows
    staged: ThreadRows
    after: ThreadRows


def read_thread(layout: Layout, decoder: Decoder, key: Key) -> ThreadRows:
    """Over the connection that can't write."""
    database, tables = layout.database, thread_tables(layout)
    among, parameters = among_keys(database, ("thread_id",), [key])
    by_table = []
    for table in tables:
        as_text = [name for name, kind in table.columns.items() if database.dialect == "postgres" and kind != "bytea"]
        columns = ", ".join(quoted(name) + "::text" * (name in as_text) for name in table.columns)
        by_table.append(database.query(f"SELECT {columns} FROM {table.sql} WHERE {among}", parameters))
    return ThreadRows.of(decoder, [(table.name, tuple(table.columns)) for table in tables], by_table)


def compacted(before: ThreadRows, keep: int, owner: ThreadOwner | None) -> SqlRewrite | None:
    """None if it wouldn't shrink."""
    if not before.rows:
        raise UnsafeThreadError("gone")
    try:
        cut = choose(before.graphs, keep)
        staged = _with_snapshots(before, cut)
        after = _without_history(before, staged, cut, _note(before, owner))
        sizes = before.size, after.size
        counts = sum(len(graph.records) for graph in before.graphs.values()), len(cut.kept)
        if counts[0] == counts[1] or sizes[1] >= sizes[0]:
            if cut.kept_for:
                raise UnsafeThreadError("reducer")
            return None
        verify(before, after)
    except UnreadableError:
        raise UnsafeThreadError("unreadable") from None
    key = (next(iter(before.rows))[1],)
    summary = CompactedThread(key[0], *counts, *sizes, tuple(sorted(cut.kept_for)))
    change = Batch([key], before.without(after).by_table(), after.without(before).by_table())
    return SqlRewrite(key, summary, change, before=before, staged=staged, after=after)


def verify(before: ThreadRows, after: ThreadRows) -> None:
    has_head = ROOT in after.graphs and after.graphs[ROOT].head == before.graphs[ROOT].head
    if not has_head or not reads_the_same(after.graphs, before.graphs):
        raise UnsafeThreadError("differs")


def _with_snapshots(before: ThreadRows, cut: Cut) -> ThreadRows:
    rows = dict(before.rows)
    for graph in before.graphs.values():
        for at in cut.starts.keys() & graph.records.keys():
            record, snapshots = graph.records[at], cut.starts[at]
            key = _key_of(record)
            if before.has_blobs:
                rows |= _snapshot_blobs(before, graph, record, snapshots)
            elif snapshots:
                stored = record.content
                assert isinstance(stored, Blob)
                if not (stored.kind or "").startswith("msgpack"):
                    raise UnreadableError
                content = before.decoder.value(stored, lazy=True)
                content["channel_values"] = {**graph.bodies[at].values, **snapshots}
                kind, data = before.decoder.encoded(content, like=_most_secret(graph, at, snapshots))
                rows[key] = rows[key] | {"type": kind, "checkpoint": data}
    return replace(before, rows=rows)


def _snapshot_blobs(
    before: ThreadRows, graph: GraphHistory, record: CheckpointRecord, snapshots: Mapping[str, Packed]
) -> dict[RowKey, Cells]:
    """A blob at each channel's present version, and the inline `true` by which some releases find it."""
    rows, places = {}, before.blob_keys(record)
    for channel, snapshot in snapshots.items():
        kind, data = before.decoder.encoded(snapshot, like=_most_secret(graph, record.id, snapshots))
        key = places[channel]
        names = dict(zip(primary_key(BLOBS), key[1:], strict=True))
        rows[key] = before.rows.get(key, names) | {"type": kind, "blob": data}
    values = graph.bodies[record.id].values
    if marked := [it for it in graph.delta_channels if it in snapshots or isinstance(values.get(it), Blob)]:
        cells = before.rows[_key_of(record)]
        inline = load_json(cells["checkpoint"]).get("channel_values") or {}
        content = _amended(cells["checkpoint"], {"channel_values": inline | dict.fromkeys(marked, True)})
        rows[_key_of(record)] = cells | {"checkpoint": content}
    return rows


def _most_secret(graph: GraphHistory, at: str, channels: Iterable[str]) -> Blob:
    """An encrypted value, if the checkpoint or anything that goes into its snapshots is one."""
    histories = [graph.history(at, channel) for channel in channels]
    values = [graph.records[at].content, *(it for history in histories for it in (*history.writes[::-1], history.seed))]
    stored = (Blob(it.kind, it.data) for it in values if isinstance(it, Blob | WriteRecord))
    return next((it for it in stored if is_encrypted(it.kind)), Blob("msgpack", None))


def _without_history(before: ThreadRows, staged: ThreadRows, cut: Cut, note: CompactionNote) -> ThreadRows:
    """Rows that name no dropped checkpoint stay: a run may save a write or a blob before its checkpoint."""
    records = [record for graph in before.graphs.values() for record in graph.records.values()]
    kept = [record for record in records if record.id in cut.kept]
    dropped = {(record.ns, record.id) for record in records if record.id not in cut.kept}
    freed = {key for it in records if it.id not in cut.kept for key in before.blob_keys(it).values()}
    freed -= {key for record in kept for key in before.blob_keys(record).values()}
    rows = {
        key: cells
        for key, cells in staged.rows.items()
        if (key not in freed if key[0] == BLOBS else key[2:4] not in dropped)
    }
    first = min(record.id for record in kept if record.ns == ROOT)
    for record in kept:
        if record.id in cut.starts or record.id == first:
            cells = rows[_key_of(record)]
            parent = None if record.id in cut.starts else cells["parent_checkpoint_id"]
            metadata = _amended(cells["metadata"], {NOTE_KEY: note.as_stored()})
            rows[_key_of(record)] = cells | {"parent_checkpoint_id": parent, "metadata": metadata}
    return replace(staged, rows=rows)


def _note(before: ThreadRows, owner: ThreadOwner | None) -> CompactionNote:
    """An earlier compaction's note still tells what nothing else does."""
    root = before.graphs[ROOT]
    first = next(iter(root.records))
    note = note_in(root.metadata[first]) or CompactionNote("", time_of_id(first))
    note = note._replace(newest=max(graph.head for graph in before.graphs.values()))
    return note._replace(users=owner.candidates, basis=owner.basis) if owner else note


def _amended(stored: str | bytes | None, entries: Mapping[str, Any]) -> str | bytes:
    """A JSON object with these entries, as text or bytes like the cell that it came from."""
    text = json.dumps({**load_json(stored or "{}"), **entries}, ensure_ascii=False)
    return text if isinstance(stored, str) else _as_bytes(text)


def _key_of(record: CheckpointRecord) -> RowKey:
    return CHECKPOINTS, record.thread_id, record.ns, record.id


def _write_record(cells: Cells) -> WriteRecord:
    data = cells["blob"] if "blob" in cells else cells["value"]
    named: Sequence[Any] = cells.get("task_path") or "", cells["channel"], cells["type"] or ""
    if not all(isinstance(it, str) for it in named) or not str(cells["idx"]).removeprefix("-").isdecimal():
        raise UnreadableError
    place = cells["thread_id"], cells["checkpoint_id"], named[0], cells["task_id"], int(cells["idx"])
    return WriteRecord(*place, cells["channel"], cells["type"], _as_bytes(data or b""))


def _as_bytes(cell: object) -> bytes:
    if isinstance(cell, str):
        return cell.encode("utf-8", "surrogatepass")
    if not isinstance(cell, bytes):
        raise UnreadableError
    return cell
