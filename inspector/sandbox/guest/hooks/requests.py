"""Tells the host each request that a model gets, after all middleware has had its say."""

import hashlib
import json
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from langchain_core.utils.function_calling import convert_to_openai_tool

from ..channel import Packet, host
from . import calls

_FIELDS = ("name", "tool_calls", "tool_call_id", "additional_kwargs")
_LONGEST_PIECE = 16_000_000

_sent: set[str] = set()
_sending = threading.Lock()
_schemas: dict[int, tuple[Any, Any]] = {}


@contextmanager
def watching(messages: Sequence[Any], tools: Any) -> Iterator[list[Any]]:
    """Add the model's result to the list. A request that fails is told too."""
    results: list[Any] = []
    try:
        yield results
    finally:
        if not host.diverted:
            _tell(messages, tools or (), results[0].generations[0].message if results else None)


def _tell(messages: Sequence[Any], tools: Sequence[Any], reply: Any) -> None:
    described = [{"type": it.type, "content": it.content} | _extras(it) for it in messages]
    with _sending:
        host.send(
            "request",
            messages=[_piece(it) for it in described],
            tools=_piece([_schema(tool) for tool in tools]),
            subagent=calls.subagent_of(calls.current.get()),
            calls=[call["id"] for call in getattr(reply, "tool_calls", ())],
            input_tokens=(getattr(reply, "usage_metadata", None) or {}).get("input_tokens"),
        )


def _extras(message: Any) -> Packet:
    return {name: value for name in _FIELDS if (value := getattr(message, name, None))}


def _piece(value: Packet | list[Any]) -> str:
    """Each request repeats the one before, so a piece is sent once, and then goes by its digest."""
    text = json.dumps(value, default=str, skipkeys=True)
    digest = hashlib.sha256(text.encode()).hexdigest()[:16]
    if digest not in _sent:
        _sent.add(digest)
        if len(text) > _LONGEST_PIECE and isinstance(value, dict):
            value = {"type": value.get("type"), "content": f"({len(text):,} characters, too long to show)"}
        host.send("request_piece", digest=digest, value=value)
    return digest


def _schema(tool: Any) -> Any:
    """A real model's own class has converted its tools already. The scripted one is given the objects."""
    if isinstance(tool, dict):
        return tool
    if id(tool) not in _schemas:
        schema = str(tool)
        with suppress(Exception):  # Showing a request must never break the run.
            schema = convert_to_openai_tool(tool)  # type: ignore[assignment]
        _schemas[id(tool)] = tool, schema
    return _schemas[id(tool)][1]
