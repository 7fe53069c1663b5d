"""A run's scratch folder. It can hold copies of the user's files, so none may be left behind."""

import os
import shutil
import stat
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from inspector.model.language import tr

_PREFIX = "memory-inspector-run-"
_YOUNG_SECONDS = 60


@contextmanager
def scratch_folder() -> Iterator[Path]:
    _sweep()
    folder = Path(tempfile.mkdtemp(prefix=_PREFIX)).resolve()
    with ExitStack() as closing:
        closing.callback(_remove, folder)
        _lock(folder, closing)
        yield folder


def unusable(error: OSError) -> str:
    return tr("The run's scratch folder can't be used ({0}); check TMPDIR and its free space.").format(error)


def _sweep() -> None:
    """Removes the folders of runs whose host was killed. A live run holds a lock on its own."""
    if sys.platform == "win32":
        return
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with suppress(OSError), ExitStack() as closing:
            status = folder.lstat()
            is_ours = stat.S_ISDIR(status.st_mode) and status.st_uid == os.getuid()
            if is_ours and time.time() - status.st_mtime > _YOUNG_SECONDS and _lock(folder, closing):
                _remove(folder)


def _lock(folder: Path, closing: ExitStack) -> bool:
    if sys.platform != "win32":
        import fcntl

        with suppress(OSError):
            descriptor = os.open(folder, os.O_RDONLY)
            closing.callback(os.close, descriptor)
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return True
    return False


def _remove(folder: Path) -> None:
    # An overlay's work folder has no permissions at all, and the agent's own folders may lack some.
    for parent, names, _ in os.walk(folder):
        for path in (os.path.join(parent, name) for name in names):
            if not os.path.islink(path):
                with suppress(OSError):
                    os.chmod(path, stat.S_IRWXU)
    shutil.rmtree(folder, ignore_errors=True)
