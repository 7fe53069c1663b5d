"""The entry in a Linux desktop's applications menu."""

import re
import sys
from pathlib import Path

import platformdirs

from inspector.settings.folders import resource
from inspector.settings.saving import save_private


def install_desktop_entry() -> Path:
    """For this user, and for this very installation, which a desktop's PATH seldom holds."""
    shared = platformdirs.user_data_path()
    icon, entry = "memory-inspector.svg", "memory-inspector.desktop"
    save_private(shared / "icons" / "hicolor" / "scalable" / "apps" / icon, resource(icon).read_bytes())
    text = resource(entry).read_text(encoding="utf-8")
    text = text.replace("Exec=memory-inspector", f"Exec={_quoted(sys.executable)} -P -m inspector")
    save_private(shared / "applications" / entry, text.encode())
    return shared / "applications" / entry


def _quoted(argument: str) -> str:
    """The specification unescapes twice: once as a string, and once as an argument."""
    escaped = re.sub(r'["`$\\]', r"\\\g<0>", argument).replace("\\", "\\\\")
    return '"' + escaped.replace("%", "%%") + '"'
