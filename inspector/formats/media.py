"""The pictures and other binary blocks in a message's content."""

import base64
import hashlib
import re
from collections.abc import Sequence
from typing import Any
from urllib.parse import unquote_to_bytes

from inspector.model.messages import Media

_SHA256 = re.compile(r"[0-9a-f]{64}")
_ANY_BYTES = "application/octet-stream"


def read_media(content: Sequence[Any]) -> tuple[Media, ...]:
    blocks = (block for block in content if isinstance(block, dict) and block.get("type") != "text")
    return tuple(filter(None, map(_media, blocks)))


def _media(block: dict[str, Any]) -> Media | None:
    source = block["source"] if isinstance(block.get("source"), dict) else {}  # Anthropic's spelling
    mime_type = str(block.get("mime_type") or source.get("media_type") or _ANY_BYTES)
    if isinstance(digest := block.get("deepagents_blob"), str) and _SHA256.fullmatch(digest):
        return Media(digest, mime_type, offloaded=True)
    payload = block.get("base64")
    if block.get("source_type") == "base64" or source.get("type") == "base64":
        payload = (source or block).get("data")
    url = (block["image_url"] if isinstance(block.get("image_url"), dict) else block).get("url")
    try:
        if payload and isinstance(payload, str):
            data = base64.b64decode(payload)
        elif isinstance(url, str) and url.startswith("data:"):
            header, payload = url.removeprefix("data:").split(",", 1)
            mime_type, *options = header.split(";")
            data = base64.b64decode(payload) if "base64" in options else unquote_to_bytes(payload)
        else:
            return None
    except ValueError:
        return None
    return Media(hashlib.sha256(data).hexdigest(), mime_type)
