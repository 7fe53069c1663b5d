"""How many bytes each state field takes inside a checkpoint."""

import json
from collections.abc import Iterator

from inspector.formats.blobs import UnreadableError, pack
from inspector.model.errors import EncryptionError
from inspector.sources.replay.records import Blob, CheckpointRecord, Decoder


def value_sizes(decoder: Decoder, record: CheckpointRecord) -> Iterator[tuple[str | None, int]]:
    """A checkpoint that can't be taken apart counts whole, under None."""
    content = record.content
    is_packed = isinstance(content, Blob) and (content.kind or "").startswith("msgpack")
    try:
        for channel, value in decoder.body(record).values.items():
            if isinstance(value, Blob):
                yield str(channel), len(value.data or b"")
            elif is_packed:
                yield str(channel), len(pack(value))
            else:
                text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str, skipkeys=True)
                yield str(channel), len(text.encode(errors="replace"))
    except (UnreadableError, EncryptionError):
        yield None, len(content.data or b"") if isinstance(content, Blob) else 0
