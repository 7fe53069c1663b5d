"""Checks before Qt starts, since Qt aborts the process, and blames the wrong thing, when they fail."""

import ctypes
import os
import sys

from inspector.model.errors import InspectorError

_ALWAYS = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libxkbcommon.so.0": "libxkbcommon0",
}
_FOR_X11 = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    **{
        f"libxcb-{name}.so.{version}": f"libxcb-{name}{version}"
        for name, version in (
            *(("cursor", 0), ("icccm", 4), ("image", 0), ("keysyms", 1), ("randr", 0), ("render", 0)),
            *(("render-util", 0), ("shape", 0), ("shm", 0), ("sync", 1), ("util", 1), ("xfixes", 0), ("xkb", 1)),
        )
    },
}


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
    missing = [package for library, package in (_ALWAYS | (_FOR_X11 if on_x11 else {})).items() if not _loads(library)]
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
