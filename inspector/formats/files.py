"""The shapes in which deepagents has stored a file, and a change to a channel."""

import base64
from typing import Any

from inspector.model.files import File
from inspector.model.language import tr
from inspector.model.secrets import CLASS_KEY

_OVERWRITE = "__overwrite__"


def state_file(path: str, value: Any) -> File:
    """A value of the `files` channel. deepagents 0.0 stored a bare string."""
    if isinstance(value, str):
        return File(path, _encode(value))
    if isinstance(value, dict) and (raw := _raw_bytes(value.get("content"))) is not None:
        return File(path, raw)
    return stored_file(path, value) or File(path, b"", tr("Its value has none of the shapes of a deepagents file."))


def stored_file(path: str, value: Any) -> File | None:
    """The file in a Store value, or None if `StoreBackend` wouldn't take it for one."""
    content = value.get("content") if isinstance(value, dict) else None
    if isinstance(content, list) and all(isinstance(line, str) for line in content):
        content = "\n".join(content)
    if not isinstance(content, str):
        return None
    if value.get("encoding") != "base64":
        return File(path, _encode(content))
    try:
        return File(path, base64.standard_b64decode(content))
    except ValueError:
        return File(path, b"", tr("It is marked as base64, but isn't."))


def split_overwrite(value: Any) -> tuple[bool, Any]:
    """Whether a write replaces its whole channel, and what it writes."""
    if isinstance(value, dict):
        if value.get(CLASS_KEY) == "langgraph.types.Overwrite" or value.get("type") == _OVERWRITE:
            return True, value.get("value")
        if len(value) == 1 and _OVERWRITE in value:
            return True, value[_OVERWRITE]
    return False, value


def _raw_bytes(content: Any) -> bytes | None:
    """JavaScript keeps binary files as a `Uint8Array`, which its serializer spells as a list of numbers."""
    if isinstance(content, bytes):
        return content
    if isinstance(content, dict) and content.get("id") == ["Uint8Array"]:
        try:
            numbers = content["args"][0]
            return bytes(numbers) if isinstance(numbers, list) else None
        except (LookupError, TypeError, ValueError):
            return None
    return None


def _encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")
