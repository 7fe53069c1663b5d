"""How threads began, read for many threads at once."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

from inspector.formats.blobs import UnreadableError, expand
from inspector.formats.messages import title_of
from inspector.model.errors import EncryptionError
from inspector.model.language import tr
from inspector.model.thread_list import ThreadStart
from inspector.sources.database import Table
from inspector.sources.sql.replay import MESSAGES
from inspector.sources.sql.rows import CheckpointRow, Decoder, Layout, WriteRow, select_writes

_INPUT = "__start__"


def read_openings(layout: Layout, decoder: Decoder, thread_ids: Sequence[str]) -> dict[str, ThreadStart]:
    rows = {row.thread_id: row for row in layout.select(*_ends(layout, "min", thread_ids), (_INPUT, MESSAGES))}
    openings = {thread_id: _opening(decoder, row) for thread_id, row in rows.items()}

    def untitled() -> list[str]:
        return [thread_id for thread_id, opening in openings.items() if not (opening.title or opening.problem)]

    # The first checkpoint holds no message if it is the stub of `durability="exit"`, or came from `update_state`.
    if layout.writes and (waiting := untitled()):
        for thread_id, write in _first_writes(layout, layout.writes, waiting).items():
            try:
                openings[thread_id] = ThreadStart(title_of(decoder.value(write)), rows[thread_id].metadata)
            except (UnreadableError, EncryptionError) as error:
                openings[thread_id] = _failed(rows[thread_id], error)
    if not layout.shallow and (waiting := untitled()):
        for head in layout.select(*_ends(layout, "max", waiting), (_INPUT, MESSAGES)):
            openings[head.thread_id] = replace(_opening(decoder, head), metadata=rows[head.thread_id].metadata)
    return openings


def _ends(layout: Layout, end: Literal["min", "max"], thread_ids: Sequence[str]) -> tuple[str, list[Any]]:
    """A condition for each thread's first or last checkpoint."""
    wanted, parameters = layout.database.one_of("thread_id", thread_ids)
    return (
        f"(thread_id, checkpoint_ns, {layout.id_sql}) IN (SELECT thread_id, checkpoint_ns, {end}({layout.id_sql})"
        f" FROM {layout.checkpoints.sql} WHERE checkpoint_ns = '' AND {wanted} GROUP BY thread_id, checkpoint_ns)"
    ), parameters


def _first_writes(layout: Layout, table: Table, thread_ids: Sequence[str]) -> dict[str, WriteRow]:
    wanted, threads = layout.database.one_of("thread_id", thread_ids)
    where = f"{wanted} AND checkpoint_ns = '' AND channel = '{MESSAGES}'"
    first = "checkpoint_id" if layout.shallow else layout.id_sql
    sql = f"SELECT thread_id, min({first}) FROM {table.sql} WHERE {where} GROUP BY thread_id"
    firsts = {(thread_id, checkpoint_id) for thread_id, checkpoint_id in layout.database.query(sql, threads)}
    in_firsts, ids = layout.database.one_of("checkpoint_id", [checkpoint_id for _, checkpoint_id in firsts])
    writes = select_writes(layout, f"{where} AND {in_firsts}", [*threads, *ids]) if firsts else []
    return {write.thread_id: write for write in reversed(writes) if (write.thread_id, write.checkpoint_id) in firsts}


def _opening(decoder: Decoder, row: CheckpointRow) -> ThreadStart:
    try:
        body = decoder.body(row)
        given: Any = expand(decoder.stored(body, _INPUT))
        title = title_of(given.get(MESSAGES) if isinstance(given, dict) else given)
        return ThreadStart(title or title_of(expand(decoder.stored(body, MESSAGES))), row.metadata)
    except (UnreadableError, EncryptionError) as error:
        return _failed(row, error)


def _failed(row: CheckpointRow, error: Exception) -> ThreadStart:
    problem = (
        str(error) if isinstance(error, EncryptionError) else tr("Its first message can't be read: {0}.").format(error)
    )
    return ThreadStart(None, row.metadata, problem)
