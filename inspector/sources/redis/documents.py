"""The JSON documents that the library stores, as plain data. The classes that they name are never imported."""

import json
from base64 import b64decode
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from inspector.formats import blobs
from inspector.formats.blobs import UnreadableError, load_json
from inspector.model.secrets import CLASS_KEY
from inspector.sources.redis.client import RedisClient

Document = dict[str, Any]


def as_key(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def json_text(value: Any) -> bytes:
    return as_key(json.dumps(value, ensure_ascii=False, separators=(",", ":")))


def parsed(text: object) -> Document | None:
    """None for what is damaged, too large or no JSON object."""
    with suppress(UnreadableError):
        if isinstance(text, bytes) and isinstance(value := load_json(text), dict):
            return value
    return None


def field_paths(names: Sequence[str]) -> list[str]:
    return [f"$.{name}" for name in names]


def text_fields(reply: object, names: Sequence[str]) -> tuple[str, ...] | None:
    """From the reply to a JSON.GET of two or more `field_paths`. None unless each is a text."""
    found = parsed(reply) or {}
    matches = [found.get(path) for path in field_paths(names)]
    texts = tuple(match[0] for match in matches if isinstance(match, list) and match and isinstance(match[0], str))
    return texts if len(texts) == len(names) else None


def read_fields(client: RedisClient, keys: Iterable[bytes], *names: str) -> dict[bytes, tuple[str, ...]]:
    """Those fields of the documents that have them all. The rest of each stays on the server."""
    wanted, paths = list(keys), field_paths(names)
    replies = client.each(("JSON.GET", key, *paths) for key in wanted)
    return {key: texts for key, reply in zip(wanted, replies, strict=True) if (texts := text_fields(reply, names))}


def decode(kind: str | None, data: bytes | None, key: bytes | None = None, *, lazy: bool = False) -> Any:
    """`blobs.decode`, for the library's own serializer."""
    value = blobs.decode(kind, data, key, lazy=lazy)
    return plain(value) if kind and kind.partition("+")[0] == "json" else value


def plain(value: Any) -> Any:
    """With each object in the shape that it has when decoded from msgpack, as on the other databases."""
    if type(value) is list:
        return [entry if type(entry) is str else plain(entry) for entry in value]
    if type(value) is not dict:
        return value
    value = {name: entry if type(entry) is str else plain(entry) for name, entry in value.items()}
    match value:
        case {"lc": 1 | 2, "type": "constructor", "id": [*path]}:
            return _constructed(".".join(map(str, path)), value)
        case {"__delta_snapshot__": True, "value": snapshot}:
            return snapshot
        case {"__interrupt__": True, "value": _}:
            del value["__interrupt__"]
            return {CLASS_KEY: "langgraph.types.Interrupt", **value}
        case {"__send__": True, "node": node, "arg": argument}:
            return {CLASS_KEY: "langgraph.types.Send", "args": [node, argument]}
        case {"__bytes__": str(encoded)} if len(value) == 1:
            with suppress(ValueError):
                return b64decode(encoded, validate=True)
    return value


def _constructed(name: str, envelope: Document) -> Document:
    match envelope:
        case {"kwargs": dict(fields)} if "args" not in envelope:
            return {CLASS_KEY: name} | fields | {CLASS_KEY: name}
        case {"args": [only]} if not envelope.get("kwargs"):
            return {CLASS_KEY: name, "value": only}
    return {CLASS_KEY: name} | {part: envelope[part] for part in ("args", "kwargs") if part in envelope}


class PlainValues(Mapping[str, Any]):
    """A checkpoint's channels, each made `plain` only when it is wanted."""

    def __init__(self, stored: Document) -> None:
        self._stored = stored

    def __getitem__(self, channel: str) -> Any:
        return plain(self._stored[channel])

    def __contains__(self, channel: object) -> bool:
        return channel in self._stored

    def __iter__(self) -> Iterator[str]:
        return iter(self._stored)

    def __len__(self) -> int:
        return len(self._stored)
