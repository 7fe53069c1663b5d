"""Making files durable, replacing them, and telling what they are."""

import os
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from inspector.system import WINDOWS

OPEN_FILES_STAY = WINDOWS
"""Whether a file can't be deleted or replaced while a program has it open."""

_PATIENCE_SECONDS = 3
_JUNCTION, _PRIVILEGE_NOT_HELD = 0xA0000003, 1314
_STATX_BYTES, _STATX_BTIME, _BTIME_BYTES = 256, 0x800, slice(80, 92)


def sync(descriptor: int) -> None:
    if sys.platform == "darwin":  # where `fsync` leaves the data in the drive's cache
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def sync_folder(folder: Path) -> None:
    """Windows can't open a folder, and journals its entries."""
    if not WINDOWS:
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            sync(descriptor)
        finally:
            os.close(descriptor)


def replace(source: str | Path, target: str | Path) -> None:
    """As `os.replace`. Where an open file stays, it waits a little for a reader or a virus scanner to let go."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while OPEN_FILES_STAY and time.monotonic() < deadline:
        with suppress(PermissionError):
            return os.replace(source, target)
        time.sleep(0.02)
    return os.replace(source, target)


def is_link(status: os.stat_result) -> bool:
    """From `lstat`. A Windows junction leads elsewhere too, though it passes for a folder."""
    return stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) == _JUNCTION


@contextmanager
def links_if_allowed() -> Iterator[None]:
    """Windows lets only some users make a link. For the others, it is left out."""
    try:
        yield
    except OSError as error:
        if getattr(error, "winerror", None) != _PRIVILEGE_NOT_HELD:
            raise


def is_ours(status: os.stat_result) -> bool:
    """Windows names no owner here, and gives each user a temporary folder of their own."""
    return sys.platform == "win32" or status.st_uid == os.getuid()


def is_wholly_ours(status: os.stat_result) -> bool:
    """Its group too."""
    return sys.platform == "win32" or (status.st_uid, status.st_gid) == (os.getuid(), os.getgid())


def is_root() -> bool:
    return sys.platform != "win32" and os.getuid() == 0


def birth(path: str, status: os.stat_result) -> str:
    """When the file was made, as text to compare. Empty if the system or the file system doesn't tell."""
    if sys.platform == "linux":  # where Python's `os.stat` doesn't
        import ctypes

        statx, found = getattr(ctypes.CDLL(None), "statx", None), ctypes.create_string_buffer(_STATX_BYTES)
        if statx is None or statx(0, os.fsencode(os.path.abspath(path)), 0, _STATX_BTIME, found):
            return ""
        return found.raw[_BTIME_BYTES].hex() if int.from_bytes(found.raw[:4], sys.byteorder) & _STATX_BTIME else ""
    # Windows hands a deleted file's time on to a new one of its name, and NTFS never uses a file's number twice.
    return "" if WINDOWS else str(getattr(status, "st_birthtime", ""))
