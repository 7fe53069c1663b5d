"""A file's contents as the Store value from which deepagents reads them."""

import base64
from datetime import datetime
from pathlib import PurePosixPath
from typing import Any, Literal

from inspector.model.language import tr
from inspector.model.text import as_text
from inspector.settings.text_files import decode_text

# deepagents' `read_file` hands these to the model as base64, whatever the value says of its encoding.
_MEDIA = frozenset(
    ".png .jpeg .jpg .webp .gif .heic .heif .mp4 .mpeg .mov .avi .flv .mpg .webm .wmv .3gpp .mkv"  # noqa: SIM905
    " .wav .mp3 .aiff .aac .ogg .flac .pdf .ppt .pptx".split()
)
_TEXT = frozenset(
    ".md .markdown .mdx .txt .text .rst .adoc .org .tex .log .csv .tsv .json .jsonl .yaml .yml .toml"  # noqa: SIM905
    " .ini .cfg .conf .env .xml .html .htm .svg .css .sql .py .ipynb .js .jsx .ts .tsx .sh .ps1 .bat .j2".split()
)


def file_kind(key: str) -> Literal["media", "text", "other"]:
    """What the agent expects under this name."""
    suffix = PurePosixPath(key).suffix.lower()
    return "media" if suffix in _MEDIA else "text" if suffix in _TEXT or not suffix else "other"


def file_contents(key: str, data: bytes, old: bytes | None = None) -> bytes:
    """What the agent will read: UTF-8 where it expects text, by the name or by the `old` contents, or else `data`."""
    kind = file_kind(key)
    if kind == "text" and old and b"\0" in old and as_text(old) and as_text(data):
        return data  # The agent itself put a NUL in this text.
    if kind == "text" or (kind == "other" and old and _plain_text(old) is not None):
        return decode_text(data, tr("the new contents")).encode()
    return data


def file_value(key: str, contents: bytes, old: dict[str, Any] | None, now: datetime, *, lines: bool) -> dict[str, Any]:
    """An `old` value keeps its other fields, and gains none that it can do without: it may be a tool's record.

    deepagents before 0.5 reads only a list of `lines`.
    """
    kind = file_kind(key)
    text = None if kind == "media" else as_text(contents) if kind == "text" else _plain_text(contents)
    fields: dict[str, Any]
    if text is None:
        fields = {"content": base64.standard_b64encode(contents).decode(), "encoding": "base64"}
    else:
        fields = {"content": text.split("\n") if lines else text}
        if (old is None and not lines) or (old is not None and old.get("encoding") == "base64"):
            fields["encoding"] = "utf-8"
    if old is None:
        return fields | {"created_at": now.isoformat(), "modified_at": now.isoformat()}
    if "modified_at" in old and old | fields != old:
        fields["modified_at"] = now.isoformat()
    return old | fields


def _plain_text(data: bytes) -> str | None:
    return None if b"\0" in data else as_text(data)
