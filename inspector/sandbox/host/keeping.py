"""Leaves what a run did in a folder, which then opens as a source."""

import os
import shutil
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

from inspector.model.address import DiskAddress
from inspector.model.connection import Connection
from inspector.model.errors import SourceError
from inspector.model.language import tr
from inspector.model.routes import Route
from inspector.sandbox.observing.changes import RunChanges
from inspector.settings.connections import RECORDING_NAME, save_connection
from inspector.system.paths import usable_path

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
    files = dict(changes.disk_files())
    places = {root: folder / _WORKSPACE / inner for root, inner in _layout(files).items()}
    try:
        for path in (path for database in (SAVER_FILE, STORE_FILE) for path in private.glob(f"{database}*")):
            shutil.copyfile(path, folder / path.name, follow_symlinks=False)
        for address, data in files.items():
            file = Path(usable_path(places[address.root] / address.path.lstrip("/")))
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(data)
    except OSError as error:
        raise _refusal(folder, error) from error
    databases = [str(folder / it) for it in (SAVER_FILE, STORE_FILE) if (folder / it).exists()]
    workspaces = [f"disk:{place}" for place in sorted(set(places.values())) or [folder / _WORKSPACE]]
    roots = changes.disk_routes()
    routes = tuple(Route(prefix, "disk", root=str(places[root])) for prefix, root in roots.items() if root in places)
    save_connection(Connection((*databases, *workspaces), routes=routes, name=name), folder / RECORDING_NAME)


def _layout(files: Collection[DiskAddress]) -> dict[str, str]:
    """Each root's folder in the kept workspace. They share it, unless their files would collide."""
    holders: dict[Path, set[str]] = defaultdict(set)
    for address in files:
        holders[Path(address.path)].add(address.root)
    collide = any(len(roots) > 1 or not holders.keys().isdisjoint(path.parents) for path, roots in holders.items())
    numbered = enumerate(sorted({address.root for address in files}), 1)
    return {root: f"{number}-{Path(root).name}" if collide else "" for number, root in numbered}


def _refusal(folder: Path, error: OSError) -> SourceError:
    return SourceError(tr("Can't keep the run's storage in {0}: {1}.").format(folder, error.strerror))
