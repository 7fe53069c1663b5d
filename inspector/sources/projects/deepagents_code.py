"""Where the deepagents-code terminal agent keeps its threads and its memory."""

import os
from pathlib import Path

from inspector.model.connection import Connection


def deepagents_code() -> Connection | None:
    home = Path(os.path.expanduser(os.environ.get("DEEPAGENTS_HOME") or "~/.deepagents")).absolute()
    databases = [str(path) for path in (home / ".state/sessions.db", home / "sessions.db") if os.path.isfile(path)]
    folders = [f"disk:{memory.parent}" for memory in sorted(home.glob("[!.]*/AGENTS.md"))]
    return Connection((*databases[:1], *folders), name="deepagents-code") if databases or folders else None
