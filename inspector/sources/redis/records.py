"""The saver's documents, as the records that replay reads."""

from base64 import b64decode
from collections.abc import Iterable

from inspector.sources.redis.documents import PlainValues, as_key, parsed, plain
from inspector.sources.redis.thread_keys import StoredDocument
from inspector.sources.replay.records import Blob, Body, CheckpointRecord, WriteRecord


def checkpoint_records(documents: Iterable[StoredDocument]) -> list[CheckpointRecord]:
    return [_checkpoint(document) for document in documents if not document.is_stub]


def write_record(document: StoredDocument) -> WriteRecord:
    """One that is damaged becomes a value that can't be decoded. With no channel to its name, it may be of files."""
    fields = document.fields or {}
    kind, index = str(fields.get("type")), fields.get("idx")
    try:
        data = b64decode(fields["blob"], validate=True)
    except (KeyError, TypeError, ValueError):
        kind, data = "json", document.text if document.fields is None else b""
    return WriteRecord(
        document.agent.thread_id,
        document.id,
        str(fields.get("task_path") or ""),
        str(fields.get("task_id", "")),
        index if isinstance(index, int) else 0,
        str(fields.get("channel", "files")),
        kind,
        data,
    )


def _checkpoint(document: StoredDocument) -> CheckpointRecord:
    fields = document.fields or {}
    content: Blob | Body
    match fields.get("checkpoint"):
        case {"channel_versions": dict(channels), "channel_values": dict(values), **rest}:
            content = Body(rest.get("ts"), channels, PlainValues(values), rest.get("versions_seen"))
        case _:  # Decoding it says what is wrong.
            content = Blob("json", document.text if document.fields is None else b"null")
    metadata = fields.get("metadata")
    if isinstance(metadata, str):  # The shallow saver's is an object.
        metadata = parsed(as_key(metadata)) or as_key(metadata)
    metadata = plain(metadata)
    agent = document.agent
    readable = metadata if isinstance(metadata, dict | bytes) else None
    return CheckpointRecord(agent.thread_id, agent.ns, document.id, document.parent_id, content, readable)
