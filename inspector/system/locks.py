"""Locks that never wait, and that end with their descriptor or their process.

The locking libraries take a second file, or on Windows the very bytes that readers need, and none locks a range.
"""

import os
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

LOCKS_ARE_PER_DESCRIPTOR = sys.platform == "win32"
"""Whether a range that one descriptor has locked is closed to the same process's others."""

# A lock on Windows keeps readers from its bytes, so this one lies beyond the end of any file.
_FAR_BYTE = 1 << 62


def lock_file(descriptor: int) -> bool:
    """False if another holds it. Readers are not held up."""
    if sys.platform == "win32":
        return lock_range(descriptor, _FAR_BYTE, 1)
    import fcntl

    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def lock_range(descriptor: int, start: int, size: int) -> bool:
    """False if another holds any of it."""
    try:
        if sys.platform == "win32":
            _lock_bytes(descriptor, start, size)
        else:
            import fcntl

            fcntl.lockf(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB, size, start)
    except (BlockingIOError, PermissionError):
        return False
    return True


def range_is_free(descriptor: int, start: int, size: int) -> bool:
    """Takes it, and lets it go again."""
    if not lock_range(descriptor, start, size):
        return False
    if sys.platform == "win32":
        _lock_bytes(descriptor, start, size, release=True)
    else:
        import fcntl

        fcntl.lockf(descriptor, fcntl.LOCK_UN, size, start)
    return True


def lock_folder(folder: Path, closing: ExitStack) -> bool:
    """Until `closing` closes. False also where it can't be locked at all."""
    with suppress(OSError):
        if sys.platform == "win32":  # which can't open a folder
            descriptor = os.open(folder / "lock", os.O_RDWR | os.O_CREAT)
        else:
            descriptor = os.open(folder, os.O_RDONLY)
        closing.callback(os.close, descriptor)
        return lock_file(descriptor)
    return False


if sys.platform == "win32":

    def _lock_bytes(descriptor: int, start: int, size: int, *, release: bool = False) -> None:
        import msvcrt

        import pywintypes
        import win32file
        import winerror

        where = msvcrt.get_osfhandle(descriptor), start & 0xFFFFFFFF, start >> 32, size, 0
        try:
            (win32file.UnlockFile if release else win32file.LockFile)(*where)
        except pywintypes.error as error:
            if error.winerror == winerror.ERROR_LOCK_VIOLATION:
                raise BlockingIOError from None
            raise OSError(None, error.strerror, None, error.winerror) from None
