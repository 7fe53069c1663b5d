"""Scratch folders. They can hold copies of the user's files, so none may be left behind."""

import os
import shutil
import stat
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from inspector.system.files import is_link, is_ours
from inspector.system.locks import lock_folder
from inspector.system.paths import verbatim_path

_PREFIX = "memory-inspector-run-"
_YOUNG_SECONDS = 60


@contextmanager
def scratch_folder() -> Iterator[Path]:
    _sweep()
    folder = Path(tempfile.mkdtemp(prefix=_PREFIX)).resolve()
    with ExitStack() as closing:
        closing.callback(_remove, folder)
        lock_folder(folder, closing)
        yield folder


def _sweep() -> None:
    """Removes the folders of processes that were killed. A live one holds a lock on its own."""
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with suppress(OSError):
            status = folder.lstat()
            is_old = time.time() - status.st_mtime > _YOUNG_SECONDS
            if _is_folder(status) and is_ours(status) and is_old and _is_abandoned(folder):
                _remove(folder)


def _is_abandoned(folder: Path) -> bool:
    with ExitStack() as closing:
        return lock_folder(folder, closing)


def _is_folder(status: os.stat_result) -> bool:
    return stat.S_ISDIR(status.st_mode) and not is_link(status)


def _remove(folder: Path) -> None:
    shutil.rmtree(top := verbatim_path(folder), ignore_errors=True)
    # An overlay's work folder has no permissions at all, and Windows keeps a read-only file.
    waiting = [top] if os.path.lexists(top) else []
    while waiting:
        with suppress(OSError):
            status = os.lstat(path := waiting.pop())
            # A hard link shares its permissions with a file elsewhere.
            if _is_folder(status) or (stat.S_ISREG(status.st_mode) and status.st_nlink == 1):
                os.chmod(path, stat.S_IRWXU)
            waiting += (os.path.join(path, name) for name in os.listdir(path)) if _is_folder(status) else ()
    shutil.rmtree(top, ignore_errors=True)
