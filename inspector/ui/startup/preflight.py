"""Checks before Qt starts, since Qt aborts the process, and blames the wrong thing, when they fail."""

import ctypes
import os
import re
import tomllib

from inspector.model.errors import InspectorError
from inspector.settings.folders import resource
from inspector.system import LINUX


def check_display(*, screenshot: bool) -> None:
    if not LINUX:
        return
    platform = os.environ.get("QT_QPA_PLATFORM")
    if not (platform or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        if not screenshot:
            raise InspectorError(
                "There is no display for the window; run it on a desktop, use --screenshot FILE.png,"
                " or see --help for the terminal commands."
            )
        platform = os.environ["QT_QPA_PLATFORM"] = "offscreen"
    # As in `wayland-egl;xcb`, Qt tries the first plug-in first.
    plugin = re.split("[-;:]", platform or ("wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb"))[0]
    libraries = tomllib.loads(resource("qt-libraries.toml").read_text(encoding="utf-8"))
    missing = _missing(libraries["always"] | libraries.get(plugin, {}))
    if missing and not platform and os.environ.get("DISPLAY") and not _missing(libraries["always"] | libraries["xcb"]):
        missing, os.environ["QT_QPA_PLATFORM"] = [], "xcb"  # XWayland serves as well.
    if missing:
        raise InspectorError(
            f"Qt needs system libraries that are missing; on Debian or Ubuntu: sudo apt install {' '.join(missing)}"
        )


def _missing(packages: dict[str, str]) -> list[str]:
    return [package for library, package in packages.items() if not _loads(library)]


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
