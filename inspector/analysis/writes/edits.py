"""What a file tool's call does to a text, forwards and backwards."""

import re
from collections.abc import Mapping
from typing import Any

from inspector.model.writes import ABSENT, UNKNOWN, Version


def argument(arguments: Mapping[str, Any], name: str) -> bytes | None:
    value = arguments.get(name)
    return value.encode("utf-8", "surrogatepass") if isinstance(value, str) else None


def applied(tool: str | None, arguments: Mapping[str, Any], before: Version) -> Version:
    """The contents after a successful call, as far as the call itself tells."""
    if tool == "delete":
        return ABSENT
    if tool == "write_file":
        content = argument(arguments, "content")
        return UNKNOWN if content is None else Version(content, "rebuilt")
    old, new = argument(arguments, "old_string"), argument(arguments, "new_string")
    if before.data is None or not old or new is None:
        return UNKNOWN
    count = before.data.count(old)
    fits = count == 1 or (count > 1 and arguments.get("replace_all"))
    return Version(before.data.replace(old, new), "rebuilt") if fits else UNKNOWN


def with_line_feeds(data: bytes) -> bytes:
    """`FilesystemBackend` edits in text mode, so an edit also turns every line end of the file into a line feed."""
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def applied_on_disk(tool: str | None, arguments: Mapping[str, Any], before: Version) -> Version:
    if tool == "edit_file" and before.data is not None:
        before = Version(with_line_feeds(before.data))
        texts = {name: text for name in ("old_string", "new_string") if isinstance(text := arguments.get(name), str)}
        arguments = {**arguments, **{name: re.sub("\r\n?", "\n", text) for name, text in texts.items()}}
    return applied(tool, arguments, before)


def undone(tool: str | None, arguments: Mapping[str, Any], after: Version) -> Version:
    """The contents before a successful edit, if only one text can have led to `after`."""
    old, new = argument(arguments, "old_string"), argument(arguments, "new_string")
    if tool != "edit_file" or after.data is None or old is None or not new or after.data.count(new) != 1:
        return UNKNOWN
    return Version(after.data.replace(new, old), "rebuilt")
