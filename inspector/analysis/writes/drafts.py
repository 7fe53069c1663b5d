"""A write while it is being worked out, and what its call does to a text."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from inspector.analysis.writes.calls import CallResult, RecordedCall
from inspector.model.files import File
from inspector.model.threads import Checkpoint, Task
from inspector.model.writes import ABSENT, UNKNOWN, Evidence, Loss, Origin, Version


@dataclass(eq=False, slots=True)
class WriteDraft:
    """`key` is the thread file that it changed, if it changed one. If `unsure`, something else may have done that."""

    id: str
    checkpoint: Checkpoint
    task: Task | None
    path: str | None
    origin: Origin = "call"
    call: RecordedCall | None = None
    run: CallResult | None = None
    key: str | None = None
    evidence: Evidence = "unknown"
    before: Version = UNKNOWN
    after: Version = UNKNOWN
    removed: tuple[str, ...] = ()
    lost: Loss | None = None
    subagent: str | None = None
    unsure: bool = False
    root_unknown: bool = False


def version_of(file: File | None) -> Version:
    return ABSENT if file is None else UNKNOWN if file.problem else Version(file.data)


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
