"""Leaves what a run did in a folder, which then opens as a source."""

import os
import shutil
from collections import defaultdict
from pathlib import Path

from inspector.model.address import DiskAddress
from inspector.model.connection import Connection
from inspector.model.errors import SourceError
from inspector.model.language import tr
from inspector.sandbox.observing.changes import RunChanges
from inspector.settings.connections import RECORDING_NAME, save_connection

SAVER_FILE, STORE_FILE = "checkpoints.sqlite", "store.sqlite"
_WORKSPACE = "workspace"


def make_folder(path: str) -> Path:
    """Before the run, so that it fails before a model has been paid for."""
    folder = Path(os.path.realpath(os.path.expanduser(path)))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / _WORKSPACE).mkdir()
    except OSError as error:
        raise _refusal(folder, error) from error
    return folder


def keep(folder: Path, private: Path, changes: RunChanges, name: str) -> None:
    """The databases in `private`, the files that the run wrote to disk, and a saved connection that lists them."""
    try:
        for path in (path for database in (SAVER_FILE, STORE_FILE) for path in private.glob(f"{database}*")):
            shutil.copyfile(path, folder / path.name, follow_symlinks=False)
        for relative, data in _laid_out(dict(changes.disk_files())).items():
            (folder / _WORKSPACE / relative).parent.mkdir(parents=True, exist_ok=True)
            (folder / _WORKSPACE / relative).write_bytes(data)
    except OSError as error:
        raise _refusal(folder, error) from error
    databases = (str(folder / it) for it in (SAVER_FILE, STORE_FILE) if (folder / it).exists())
    save_connection(Connection((*databases, f"disk:{folder / _WORKSPACE}"), name=name), folder / RECORDING_NAME)


def _laid_out(files: dict[DiskAddress, bytes]) -> dict[Path, bytes]:
    """Each by its path below its root. Only if two roots would collide does each get a folder of its own."""
    roots: dict[Path, set[str]] = defaultdict(set)
    for address in files:
        roots[Path(address.path.lstrip("/"))].add(address.root)
    if not any(len(held) > 1 or any(map(roots.__contains__, path.parents)) for path, held in roots.items()):
        return {Path(address.path.lstrip("/")): data for address, data in files.items()}
    numbers = {root: number for number, root in enumerate(sorted({address.root for address in files}), 1)}
    return {Path(f"{numbers[it.root]}-{Path(it.root).name}", it.path.lstrip("/")): data for it, data in files.items()}


def _refusal(folder: Path, error: OSError) -> SourceError:
    return SourceError(tr("Can't keep the run's storage in {0}: {1}.").format(folder, error.strerror))
