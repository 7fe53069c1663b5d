"""Where the deepagents-code terminal agent keeps its threads and its memory, and where each thread ran."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from inspector.model.connection import Connection
from inspector.model.routes import Route

FOLDER_FIELD = "cwd"
_LONGEST_PATH = 4096
# In a source these would fill in a variable, reach for another computer, or be taken for a terminal's escapes.
_READ_AS_MORE = re.compile(r"\$\{|^[/\\]{2}|^/.*\\")


def deepagents_code() -> Connection | None:
    home = Path(os.path.expanduser(os.environ.get("DEEPAGENTS_HOME") or "~/.deepagents")).absolute()
    databases = [str(path) for path in (home / ".state/sessions.db", home / "sessions.db") if os.path.isfile(path)]
    folders = [f"disk:{memory.parent}" for memory in sorted(home.glob("[!.]*/AGENTS.md"))]
    return Connection((*databases[:1], *folders), name="deepagents-code") if databases or folders else None


def folder_connection(metadata: Mapping[str, Any]) -> Connection | None:
    """The workspace that a checkpoint's metadata names, if opening it would open exactly the path that is shown."""
    folder = metadata.get(FOLDER_FIELD)
    if not isinstance(folder, str) or len(folder) > _LONGEST_PATH or metadata.get("sandbox_type"):
        return None
    is_plain = folder.isprintable() and folder == folder.strip() == os.path.normpath(folder) and os.path.isabs(folder)
    if not is_plain or _READ_AS_MORE.search(folder):
        return None
    # Its tools take real paths, so the route places a write even when the file has changed since.
    is_routed = metadata.get("ls_integration") == "deepagents-code" and folder.startswith("/") and folder != "/"
    return Connection((f"disk:{folder}",), routes=(Route(f"{folder}/", "disk", root=folder),) if is_routed else ())
