"""The value that deepagents' reducers make of a channel's writes, as LangGraph would store it in a snapshot.

Objects keep their stored bytes. Whatever has a shape whose result isn't certain is not folded.
"""

from collections.abc import Sequence
from typing import Any

from inspector.formats.blobs import Packed, UnreadableError, as_model, as_snapshot, expand, unwrap_snapshot
from inspector.formats.files import split_overwrite
from inspector.model.messages import REMOVE_ALL
from inspector.model.secrets import CLASS_KEY
from inspector.sources.compaction.history import ChannelHistory, GraphHistory
from inspector.sources.replay.channels import FILES, MESSAGES
from inspector.sources.replay.records import Blob, WriteRecord

_PACKAGE = "langchain_core.messages."
_HUMAN: tuple[str, str, dict[str, Any]] = "human", "HumanMessage", {}
_AI: tuple[str, str, dict[str, Any]] = "ai", "AIMessage", {"tool_calls": [], "invalid_tool_calls": []}
_CLASSES = {"user": _HUMAN, "human": _HUMAN, "assistant": _AI, "ai": _AI, "system": ("system", "SystemMessage", {})}


class _UncertainError(Exception):
    pass


def snapshot_of(graph: GraphHistory, channel: str, history: ChannelHistory) -> Packed | None:
    """None if only the user's graph can tell the value."""
    fold = {FILES: _fold_files, MESSAGES: _fold_messages}.get(channel)
    if fold is None or not graph.is_deep_agent:
        return None
    stored: list[WriteRecord | Blob] = [*history.writes, *([history.seed] if isinstance(history.seed, Blob) else [])]
    # JavaScript's serializer, and an early one of Python's, spell objects in JSON.
    if not all((it.kind or "").startswith("msgpack") for it in stored):
        return None
    try:
        seed = graph.decoder.value(history.seed, lazy=True) if isinstance(history.seed, Blob) else history.seed
        writes = [graph.decoder.value(write, lazy=True) for write in history.writes]
        # LangGraph stores a snapshot of its own after one of these, so it is rare to find one here.
        _require(not any(split_overwrite(expand(it) if isinstance(it, Packed) else it)[0] for it in writes))
        return as_snapshot(fold(unwrap_snapshot(seed), writes))
    except (_UncertainError, UnreadableError):
        return None


def _fold_files(seed: Any, writes: Sequence[Any]) -> dict[Any, Any]:
    _require(all(isinstance(it, dict) for it in (seed or {}, *writes)))
    files = dict(seed or {})
    for write in writes:
        for path, file in write.items():
            if file is None:
                files.pop(path, None)
            else:
                files[path] = file
    return files


def _fold_messages(seed: Any, writes: Sequence[Any]) -> list[Packed]:
    _require(isinstance(seed or [], list) and all(isinstance(it, Packed) for it in seed or ()))
    given = [it for write in writes for it in (write if isinstance(write, list) else [write])]
    kept: dict[object, Packed] = {}
    for message in seed or ():
        name = _identify(message)[1]
        _require(name not in kept)
        kept[object() if name is None else name] = message
    for message in map(_as_object, given):
        removes, name = _identify(message)
        if not removes:
            kept[object() if name is None else name] = message
        elif name == REMOVE_ALL:
            kept.clear()
        else:
            _require(name is not None)
            kept.pop(name, None)
    return list(kept.values())


def _identify(message: Packed) -> tuple[bool, str | None]:
    """Whether it removes another, and its id."""
    fields = expand(message)
    _require(isinstance(fields, dict) and fields[CLASS_KEY].startswith(_PACKAGE))
    _require(isinstance(fields.get("id"), str | None))
    return fields[CLASS_KEY].endswith(".RemoveMessage"), fields.get("id")


def _as_object(message: Any) -> Packed:
    """Input is saved as it was given, and the reducer converts it. A snapshot is never converted."""
    if isinstance(message, Packed):
        return message
    if isinstance(message, str):
        message = ["human", message]
    if isinstance(message, list) and len(message) == 2:
        message = {"role": message[0], "content": message[1]}
    _require(isinstance(message, dict))
    fields = dict(message)
    role = fields.pop("role") if "role" in fields else fields.pop("type", None)
    _require(isinstance(role, str) and role in _CLASSES and isinstance(fields.get("content"), str | list))
    content, name, message_id = fields.pop("content") or "", fields.pop("name", None), fields.pop("id", None)
    _require(isinstance(name, str | None) and isinstance(message_id, str | None))
    _require(fields.keys() <= {"additional_kwargs", "response_metadata"} and all(it == {} for it in fields.values()))
    kind, class_name, more = _CLASSES[role]
    whole = {"content": content, "additional_kwargs": {}, "response_metadata": {}, "type": kind, "name": name}
    return as_model(_PACKAGE + kind, class_name, whole | {"id": message_id} | more)


def _require(condition: object) -> None:
    if not condition:
        raise _UncertainError
