"""A thread as its saver stored it, still serialized, for a sandboxed saver to go on from. It is plain JSON data."""

import base64
from typing import Any

from inspector.model.errors import SourceError
from inspector.model.language import tr
from inspector.sources.protocols import Checkpoints
from inspector.sources.replay.checkpoints import ReplayedCheckpoints
from inspector.sources.replay.records import Blob, Body, CheckpointRecord, WriteRecord


def stored_thread(saver: Checkpoints | None, thread_id: str) -> dict[str, list[dict[str, Any]]]:
    """For savers that keep each channel's value apart, as PostgreSQL's do. Empty if there is no such thread."""
    if not isinstance(saver, ReplayedCheckpoints):
        return {"checkpoints": [], "writes": []}
    writes = sorted(saver.write_records(thread_id), key=lambda it: (it.checkpoint_id, it.task_id, it.idx))
    return {
        "checkpoints": list(map(_checkpoint, saver.checkpoint_records(thread_id))),
        "writes": [
            {"by": [it.checkpoint_id, it.task_id, it.task_path], "channel": it.channel, "blob": _blob(it)}
            for it in writes
        ],
    }


def _checkpoint(record: CheckpointRecord) -> dict[str, Any]:
    body = record.content
    if not isinstance(body, Body):
        raise SourceError(tr("Checkpoint {0} of thread {1} can't be read.").format(record.id, record.thread_id))
    return {
        "ns": record.ns,
        "parent": record.parent_id,
        "metadata": record.metadata,
        "checkpoint": {
            "id": record.id,
            "ts": body.ts,
            "channel_versions": body.channels,
            "versions_seen": body.versions_seen or {},
        },
        "values": {name: value for name, value in body.values.items() if not isinstance(value, Blob)},
        "blobs": {name: _blob(value) for name, value in body.values.items() if isinstance(value, Blob)},
    }


def _blob(stored: Blob | WriteRecord) -> list[str | None]:
    return [stored.kind, base64.b64encode(stored.data or b"").decode()]
