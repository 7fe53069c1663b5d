"""Letting go of a database that isn't being read, for a system on which an open file can't be deleted or replaced."""

import threading
import time
from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager, suppress
from pathlib import Path

IDLE_SECONDS = 0.5
# By suffix, the bytes that a commit changes: the file's counter, and the log's last frame, checksum and salts.
_COUNTERS = {"": slice(24, 28), "-shm": slice(16, 40)}


class IdleTimer:
    """Calls `on_idle`, under the lock, once nothing has been `used` for a while."""

    def __init__(self, lock: AbstractContextManager[object], on_idle: Callable[[], None]) -> None:
        self._lock, self._on_idle = lock, on_idle
        self._due: float | None = None

    def used(self) -> None:
        """Call it under the lock."""
        if self._due is None:
            threading.Thread(target=self._wait, daemon=True).start()
        self._due = time.monotonic() + IDLE_SECONDS

    def _wait(self) -> None:
        while True:
            with self._lock:
                if (left := (self._due or 0) - time.monotonic()) <= 0:
                    self._due = None
                    return self._on_idle()
            time.sleep(left)


def last_commit(path: Path) -> Hashable:
    """Differs after any commit, with no connection kept. Not for POSIX, where closing a file drops its locks."""
    marks: list[object] = []
    with suppress(OSError):
        marks += [(log.st_size, log.st_mtime_ns)] if (log := Path(f"{path}-wal").stat()).st_size else []
    for suffix in _COUNTERS if marks else ("",):
        with suppress(OSError), open(f"{path}{suffix}", "rb", buffering=0) as file:
            marks.append(file.read(_COUNTERS[suffix].stop)[_COUNTERS[suffix]])
    return tuple(marks)
