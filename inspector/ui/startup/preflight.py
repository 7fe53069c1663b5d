"""Checks before Qt starts, since Qt aborts the process, and blames the wrong thing, when they fail."""

import ctypes
import os
import sys
import tomllib

from inspector.model.errors import InspectorError
from inspector.settings.folders import resource


def check_display(*, screenshot: bool) -> None:
    if sys.platform != "linux":
        return
    platform = os.environ.get("QT_QPA_PLATFORM")
    if not (platform or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        if not screenshot:
            raise InspectorError(
                "There is no display for the window; run it on a desktop, use --screenshot FILE.png,"
                " or see --help for the terminal commands."
            )
        platform = os.environ["QT_QPA_PLATFORM"] = "offscreen"
    on_x11 = platform == "xcb" or not (platform or os.environ.get("WAYLAND_DISPLAY"))
    libraries = tomllib.loads(resource("qt-libraries.toml").read_text(encoding="utf-8"))
    needed = libraries["always"] | (libraries["x11"] if on_x11 else {})
    missing = [package for library, package in needed.items() if not _loads(library)]
    if missing:
        raise InspectorError(
            f"Qt needs system libraries that are missing; on Debian or Ubuntu: sudo apt install {' '.join(missing)}"
        )


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
