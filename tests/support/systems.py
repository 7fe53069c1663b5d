"""What a test may need of the system, and doing the same thing on each."""

import ctypes
import os
import sys

import pytest

WINDOWS = sys.platform == "win32"
WINE = WINDOWS and hasattr(ctypes.CDLL("ntdll"), "wine_get_version")


def is_root():
    return not WINDOWS and os.geteuid() == 0


def posix_only(what):
    return pytest.mark.skipif(WINDOWS, reason=f"Windows has no {what}.")


def not_on_wine(what):
    return pytest.mark.skipif(WINE, reason=f"Wine lacks {what}.")


def linux_only(why):
    return pytest.mark.skipif(sys.platform != "linux", reason=why)


windows_only = pytest.mark.skipif(not WINDOWS, reason="It is about Windows.")


def need_servers():
    if WINDOWS:
        pytest.skip("It needs a server, and the tests start none on Windows.")
