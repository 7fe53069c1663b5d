"""A thread's first message, from a checkpoint or a write."""

from typing import Any

from inspector.formats.blobs import UnreadableError, expand
from inspector.formats.messages import title_of
from inspector.model.compaction_note import note_in
from inspector.model.errors import EncryptionError
from inspector.model.language import tr
from inspector.model.thread_list import ThreadStart
from inspector.sources.replay.channels import MESSAGES
from inspector.sources.replay.records import CheckpointRecord, Decoder, WriteRecord

_INPUT = "__start__"
START_CHANNELS = (_INPUT, MESSAGES)


def start_in_write(decoder: Decoder, first: CheckpointRecord, write: WriteRecord) -> ThreadStart:
    try:
        return ThreadStart(title_of(decoder.value(write)), first.metadata)
    except (UnreadableError, EncryptionError) as error:
        return _failed(first, error)


def start_in_checkpoint(decoder: Decoder, row: CheckpointRecord) -> ThreadStart:
    try:
        body = decoder.body(row)
        given: Any = expand(decoder.stored(body, _INPUT))
        title = title_of(given.get(MESSAGES) if isinstance(given, dict) else given)
        metadata = row.metadata
        # What a compacted thread starts with may be the input of a later turn.
        if not title or note_in(metadata):
            title = title_of(expand(decoder.stored(body, MESSAGES))) or title
        return ThreadStart(title, metadata)
    except (UnreadableError, EncryptionError) as error:
        return _failed(row, error)


def _failed(row: CheckpointRecord, error: Exception) -> ThreadStart:
    problem = (
        str(error) if isinstance(error, EncryptionError) else tr("Its first message can't be read: {0}.").format(error)
    )
    return ThreadStart(None, row.metadata, problem)
