"""A Wayland display that needs no screen."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from devtools.steps import SetupError
from devtools.system_packages import Need

_SOCKET = "wayland-tests"
_OPTIONS = ("--backend=headless-backend.so", "--use-pixman", "--no-config", "--idle-time=0")
_START_SECONDS = 60


def system_needs() -> list[Need]:
    if sys.platform != "linux":
        raise SetupError("`wayland` needs Linux.")
    return [] if shutil.which("weston") else [Need("Weston", "weston", "weston")]


@contextmanager
def display() -> Iterator[dict[str, str]]:
    """The environment of a program that shows its windows there."""
    with tempfile.TemporaryDirectory() as folder, Path(folder, "log").open("w+") as log:
        variables = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "WAYLAND_DISPLAY")}
        variables["XDG_RUNTIME_DIR"] = folder
        command = ["weston", *_OPTIONS, "--width=1920", "--height=1200", f"--socket={_SOCKET}"]
        with subprocess.Popen(command, env=variables, stdin=subprocess.DEVNULL, stdout=log, stderr=log) as weston:
            try:
                deadline = time.monotonic() + _START_SECONDS
                while not Path(folder, _SOCKET).exists():
                    if weston.poll() is not None or time.monotonic() > deadline:
                        log.seek(0)
                        raise SetupError(f"Weston did not start:\n{log.read()}")
                    time.sleep(0.05)
                yield variables | {"WAYLAND_DISPLAY": _SOCKET, "QT_QPA_PLATFORM": "wayland"}
            finally:
                weston.terminate()
