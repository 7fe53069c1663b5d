"""The stored bytes of a value that can't be decoded, so that they can at least be looked at and saved."""

from inspector.formats.blobs import UnreadableError
from inspector.sources.protocols import Checkpoints
from inspector.sources.sql.rows import Blob, Body, WriteRow, select_writes


def undecodable_bytes(checkpoints: Checkpoints, thread_id: str, checkpoint_id: str) -> bytes | None:
    """The first such value among a checkpoint's own and those of its writes."""
    from inspector.sources.sql.checkpoints import SqlCheckpoints

    if not isinstance(checkpoints, SqlCheckpoints):
        return None
    layout, where = checkpoints.layout, [thread_id, checkpoint_id]
    blobs: list[Blob | WriteRow] = []
    for row in layout.select(f"thread_id = ? AND {layout.id_sql} = ?", where, None):
        values = row.content.values.values() if isinstance(row.content, Body) else [row.content]
        blobs += (value for value in values if isinstance(value, Blob))
    blobs += select_writes(layout, "thread_id = ? AND checkpoint_id = ?", where)
    for blob in blobs:
        try:
            checkpoints.decoder.value(blob)
        except UnreadableError:
            return blob.data or b""
    return None
