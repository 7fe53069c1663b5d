"""Whether two versions of a thread give an agent the same state. It shares no reducer with `folding`."""

from collections.abc import Mapping
from typing import Any

from inspector.formats.blobs import UnreadableError, expand
from inspector.formats.files import split_overwrite
from inspector.formats.messages import read_message, reduce_messages
from inspector.model.compaction_note import NOTE_KEY
from inspector.model.secrets import CLASS_KEY
from inspector.sources.compaction.history import ChannelHistory, GraphHistory
from inspector.sources.replay.channels import FILES, MESSAGES, apply_files
from inspector.sources.replay.records import Blob, Decoder


def reads_the_same(short: Mapping[str, GraphHistory], long: Mapping[str, GraphHistory]) -> bool:
    """At every checkpoint of the `short` version, which the `long` one must have too."""
    try:
        return all(ns in long and _same_graph(graph, long[ns]) for ns, graph in short.items())
    except UnreadableError:
        return False


def _same_graph(short: GraphHistory, long: GraphHistory) -> bool:
    if any(at not in long.records or short.writes[at] != long.writes[at] for at in short.records):
        return False
    deltas = {*short.delta_channels, *long.delta_channels}
    for at, record in short.records.items():
        # A checkpoint that is as it was gets the same state from a parent that has the same state.
        if record == long.records[at] and at != short.head and record.parent_id in short.records:
            continue
        if not _equal(_apart_from(short, at, deltas), _apart_from(long, at, deltas)):
            return False
        if not all(_same_value(short.decoder, it, short.history(at, it), long.history(at, it)) for it in deltas):
            return False
    return True


def _apart_from(graph: GraphHistory, at: str, deltas: set[str]) -> object:
    body = graph.bodies[at]
    values = {name: value for name, value in body.values.items() if name not in deltas}
    metadata = {name: value for name, value in graph.metadata[at].items() if name != NOTE_KEY}
    return body.ts, body.channels, body.versions_seen, values, metadata


def _same_value(decoder: Decoder, channel: str, one: ChannelHistory, other: ChannelHistory) -> bool:
    if _equal((one.seed, one.writes), (other.seed, other.writes)):
        return True
    if channel == FILES:
        return _equal(_files(decoder, one), _files(decoder, other))
    if channel != MESSAGES:
        return False
    first, second = (reduce_messages(*_decoded(decoder, history)) for history in (one, other))
    return len(first) == len(second) and all(map(_same_message, first, second))


def _decoded(decoder: Decoder, history: ChannelHistory) -> tuple[Any, list[Any]]:
    seed = decoder.value(history.seed) if isinstance(history.seed, Blob) else expand(history.seed)
    return seed, [decoder.value(write) for write in history.writes]


def _files(decoder: Decoder, history: ChannelHistory) -> list[tuple[str, Any]]:
    seed, writes = _decoded(decoder, history)
    files: dict[str, Any] = {}
    for write in (seed, *writes):
        replaces, written = split_overwrite(write)
        if not isinstance(written or {}, dict):
            raise UnreadableError
        apply_files(files, replaces, written or {})
    return list(files.items())


def _same_message(one: Any, other: Any) -> bool:
    """Input that was saved as a dictionary, a pair or a string is an object in a snapshot."""
    are_objects = all(isinstance(it, dict) and CLASS_KEY in it for it in (one, other))
    return _equal(one, other) if are_objects else read_message(one) == read_message(other)


def _equal(one: object, other: object) -> bool:
    """NaN differs from itself, but is written the same."""
    return one == other or repr(one) == repr(other)
