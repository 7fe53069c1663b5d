"""What a test may need of the system, and doing the same thing on each."""

import ctypes
import os
import stat
import sys
import time
from contextlib import suppress

import psutil
import pytest

WINDOWS = sys.platform == "win32"
WINE = WINDOWS and hasattr(ctypes.CDLL("ntdll"), "wine_get_version")
PYTHON_IN_VENV = "Scripts/python.exe" if WINDOWS else "bin/python"


def is_root():
    return not WINDOWS and os.geteuid() == 0


def posix_only(what):
    return pytest.mark.skipif(WINDOWS, reason=f"Windows has no {what}.")


def not_on_wine(what):
    return pytest.mark.skipif(WINE, reason=f"Wine lacks {what}.")


def linux_only(why):
    return pytest.mark.skipif(sys.platform != "linux", reason=why)


windows_only = pytest.mark.skipif(not WINDOWS, reason="It is about Windows.")


needs_links = not_on_wine("symbolic links")


def is_private(file):
    """The file and its folder. On Windows, the user's profile is private as a whole."""
    return WINDOWS or [stat.S_IMODE(it.stat().st_mode) for it in (file, file.parent)] == [0o600, 0o700]


def set_home(monkeypatch, folder):
    monkeypatch.setenv("USERPROFILE" if WINDOWS else "HOME", str(folder))


def need_servers():
    if WINDOWS:
        pytest.skip("It needs a server, and the tests start none on Windows.")


def need_fork():
    if WINDOWS:
        pytest.skip("It forks a process for each of many crashes, and Windows has no fork.")


def kill(process_id):
    psutil.Process(process_id).kill()


def suspend(process_id):
    psutil.Process(process_id).suspend()


def resume(process_id):
    psutil.Process(process_id).resume()


def is_running(process_id):
    try:
        return psutil.Process(process_id).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def once_let_go(change, *paths):
    """On Windows a database can be removed or replaced only when the inspector has been idle for a moment."""

    def attempt():
        with suppress(PermissionError):
            change(*paths)
            return True

    assert eventually(attempt)


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()) and time.monotonic() < deadline:
        time.sleep(0.02)
    return result
