"""What differs between Linux, macOS and Windows, for the guest. `inspector.system` holds the host's share."""

import genericpath
import ntpath
import os
import re
import signal
import sys
from contextlib import suppress
from urllib.parse import unquote, urlsplit

WINDOWS = sys.platform == "win32"
_SHARES = "UNC"
_APPEND_ONLY, _SHARED_WITH_ALL, _OPEN_ALWAYS = 0x100084, 7, 4


def limit_memory(megabytes: int) -> None:
    """For this process, and so for its children. On Windows the host has done it."""
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20, megabytes << 20))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def can_exceed(megabytes: int) -> bool:
    """macOS, for one, ignores the limit. So this asks for more, and touches none of it."""
    try:
        import ctypes
    except ImportError:
        return sys.platform == "darwin"
    reserve = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.c_size_t)(("PyMem_RawMalloc", ctypes.pythonapi))
    release = ctypes.PYFUNCTYPE(None, ctypes.c_void_p)(("PyMem_RawFree", ctypes.pythonapi))
    release(block := reserve((megabytes + 1) << 20))
    return block is not None


def end_group(*, led_by_another: bool = False) -> None:
    """This process and all that it started. On Windows the host's job ends them."""
    if sys.platform != "win32" and (led_by_another or os.getpgrp() == os.getpid()):
        os.killpg(0, signal.SIGKILL)


def is_device(path: str, windows: bool = WINDOWS) -> bool:
    """For an absolute path. On Windows, a folder named `dev` is like any other."""
    if windows:
        return bool(re.fullmatch(r"\\\\\.\\(nul|con|conin\$|conout\$|pipe\\.*)", path, re.IGNORECASE))
    return os.path.join(path, "").startswith(("/dev/", "/proc/"))


def mirror_name(path: str, windows: bool = WINDOWS) -> str:
    """As in `inspector.system.paths`, like the next."""
    if not windows:
        return path.lstrip("/")
    drive, rest = ntpath.splitdrive(_plain(path))
    top = _SHARES + drive[1:] if drive.startswith("\\\\") else drive[:1].upper()
    return ntpath.normpath(top + "\\" + rest)


def mirrored_path(name: str, windows: bool = WINDOWS) -> str:
    if not windows:
        return "/" + name
    top, _, rest = name.partition("\\")
    return "\\\\" + rest if top == _SHARES else f"{top}:\\{rest}"


def path_of_uri(uri: str, windows: bool = WINDOWS) -> str:
    """As SQLite reads one."""
    path = unquote(urlsplit(uri).path)
    return _plain(re.sub(r"^/(?=[A-Za-z]:)", "", path)) if windows else path


def open_to_append(path: str) -> int:
    """A descriptor whose writes never land on those of another process. `O_APPEND` on Windows seeks, then writes."""
    if sys.platform == "win32":
        import _winapi
        import msvcrt

        handle = _winapi.CreateFile(path, _APPEND_ONLY, _SHARED_WITH_ALL, 0, _OPEN_ALWAYS, 0, 0)
        return msvcrt.open_osfhandle(handle, os.O_NOINHERIT)
    return os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o666)


def use_common_file_calls() -> None:
    """On Windows, Python takes short cuts past `open` and `os.stat`, which are what the hooks see."""
    if sys.platform == "win32":
        import _winapi

        vars(_winapi).pop("CopyFile2", None)
        for name in ("exists", "isfile", "isdir"):
            setattr(os.path, name, getattr(genericpath, name))


def _plain(path: str) -> str:
    return "\\\\" + path[8:] if path.startswith("\\\\?\\UNC\\") else path.removeprefix("\\\\?\\")
