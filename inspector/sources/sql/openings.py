"""How threads began, read for many threads at once."""

from collections.abc import Sequence
from typing import Any

from inspector.formats.blobs import UnreadableError, expand
from inspector.formats.messages import title_of
from inspector.model.errors import EncryptionError
from inspector.model.threads import Opening
from inspector.sources.sql.replay import MESSAGES
from inspector.sources.sql.rows import CheckpointRow, Decoder, Layout, select_writes

_INPUT = "__start__"


def read_openings(layout: Layout, decoder: Decoder, thread_ids: Sequence[str]) -> dict[str, Opening]:
    wanted, parameters = layout.database.one_of("thread_id", thread_ids)
    firsts = (
        f"(thread_id, checkpoint_ns, {layout.id_sql}) IN (SELECT thread_id, checkpoint_ns, min({layout.id_sql})"
        f" FROM {layout.checkpoints.sql} WHERE checkpoint_ns = '' AND {wanted} GROUP BY thread_id, checkpoint_ns)"
    )
    rows = layout.select(firsts, parameters, (_INPUT, MESSAGES))
    openings = {row.thread_id: _opening(decoder, row) for row in rows}

    # With `durability="exit"` the first checkpoint is an empty stub, and the input is among its writes.
    untitled = [row for row in rows if openings[row.thread_id] == Opening(None, row.metadata)]
    if untitled:
        in_threads, threads = layout.database.one_of("thread_id", [row.thread_id for row in untitled])
        in_firsts, ids = layout.database.one_of("checkpoint_id", [row.id for row in untitled])
        where = f"{in_threads} AND checkpoint_ns = '' AND {in_firsts} AND channel = '{MESSAGES}'"
        writes = select_writes(layout, where, [*threads, *ids])
        for row in untitled:
            if row.id in writes:
                try:
                    openings[row.thread_id] = Opening(title_of(decoder.value(writes[row.id][0])), row.metadata)
                except (UnreadableError, EncryptionError) as error:
                    openings[row.thread_id] = _failed(row, error)
    return openings


def _opening(decoder: Decoder, row: CheckpointRow) -> Opening:
    try:
        body = decoder.body(row)
        given: Any = expand(decoder.stored(body, _INPUT))
        title = title_of(given.get(MESSAGES) if isinstance(given, dict) else given)
        return Opening(title or title_of(expand(decoder.stored(body, MESSAGES))), row.metadata)
    except (UnreadableError, EncryptionError) as error:
        return _failed(row, error)


def _failed(row: CheckpointRow, error: Exception) -> Opening:
    problem = str(error) if isinstance(error, EncryptionError) else f"Its first message can't be read: {error}."
    return Opening(None, row.metadata, problem)
