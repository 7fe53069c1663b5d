"""Reports the files that Python writes, each with its author, and has the host bring in the folders of backends.

A file is read when it is first touched, and again when its call or node ends. What other programs write, the host
finds by looking, so it is told when a call starts one.
"""

import base64
import functools
import os
import sqlite3
import stat
import sys
from pathlib import Path
from typing import Any

from ..channel import Packet
from ..hooks import file_writes, paths
from ..hooks.databases import sqlite_file
from ..system import is_device
from .authors import author
from .journal import harmless, journal

_LARGEST_SHOWN = 16 << 20
_CHANGING = ("open", "os.remove", "os.rename", "os.symlink", "os.truncate", "shutil.rmtree")
_SPAWNING = frozenset(("subprocess.Popen", "os.system", "os.posix_spawn"))

_touched: dict[str | None, dict[str, Packet]] = {}
"""By call or task, or None for neither: each path's first content, and its author."""
_spawning: set[str] = set()
_roots: set[str] = set()
_start: Packet = {}


def install(start: Packet) -> None:
    _start.update(start)
    paths.install(start["moved"], start["mirror"])
    if not start["confined"]:
        file_writes.lead_to_copies(start["mirror"], start["writable"])
    file_writes.install(start["writable"], confined=start["confined"], on_write=_touch)
    sys.addaudithook(_audit)
    _bring_in_databases()
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=_touched.clear)


def watch_backend(module: Any) -> None:
    backend = module.FilesystemBackend
    init, resolve = backend.__init__, backend._resolve_path

    @functools.wraps(init)
    def with_root(self: Any, *args: Any, **options: Any) -> None:
        init(self, *args, **options)
        self.cwd = Path(_bring_in("root", str(self.cwd)))

    backend.__init__ = with_root
    if not _start["confined"]:
        backend._resolve_path = lambda self, *args, **options: Path(paths.copy_path(resolve(self, *args, **options)))


def _bring_in_databases() -> None:
    connect = sqlite3.connect

    @functools.wraps(connect)
    def connect_to_copy(database: Any, *args: Any, **options: Any) -> Any:
        if (path := sqlite_file(database)) and (copy := _bring_in("database", path)) != path:
            name = os.fsdecode(database)
            database = f"{Path(copy).as_uri()}?{name.partition('?')[2]}" if name.startswith("file:") else copy
        return connect(database, *args, **options)

    sqlite3.connect = sqlite3.dbapi2.connect = connect_to_copy


def _bring_in(kind: str, path: str) -> str:
    """Where the program finds a copy of a folder or a database that the sandbox didn't show at its start."""
    real = paths.real_path(path)
    if kind == "root":
        _roots.add(os.path.join(real, ""))
    if (copy := _ask_for(kind, real)) is not None:
        paths.move(real, copy)
    return paths.copy_path(real)


@functools.cache
def _ask_for(kind: str, path: str) -> str | None:
    copy: str | None = journal.ask(kind, path=path)
    return copy


def _audit(event: str, _args: tuple[Any, ...]) -> None:
    if event in _SPAWNING:
        by = author()
        if (owner := by.get("call") or by["task"]) and owner not in _spawning:
            _spawning.add(owner)
            journal.ask("spawning", owner=owner, by=by)
    elif event == "builtins.input":
        journal.send("input")


@harmless
def _touch(event: str, path: str, source: str | None) -> None:
    """`source` is where the path is being moved from."""
    unwatched = (*_start["unwatched"], *(() if path.startswith(tuple(_roots)) else [_start["temporary"]]))
    if event not in _CHANGING or path.startswith(unwatched) or is_device(path):
        return
    by = author()
    touched = _touched.setdefault(by.get("call") or by["task"], {})
    for file in _files(path, source or path):
        if file not in touched:
            journal.send("touching", path=paths.real_path(file), **by)
            touched[file] = by | _content(file, "before")


def _files(path: str, like: str) -> list[str]:
    """The path itself or, for a folder, each file that it has or will have."""
    if os.path.islink(like) or not os.path.isdir(like):
        return [path]
    inside = (os.path.join(folder, name) for folder, _, names in os.walk(like) for name in names)
    return [os.path.join(path, os.path.relpath(file, like)) for file in inside]


def report(owner: str | None) -> None:
    """Sends what a call or a task has done to the disk."""
    for path, fields in tuple(_touched.pop(owner, {}).items()):
        journal.send("disk", path=paths.real_path(path), **fields, **_content(path, "after"))
    if owner in _spawning:
        _spawning.discard(owner)
        journal.ask("spawned", owner=owner)


@harmless
def report_all() -> None:
    for owner in list(_touched):
        report(owner)


def _content(path: str, field: str) -> Packet:
    """The field is left out where the content can't be known. A link reads as its target's name."""
    try:
        status = os.lstat(path)
        if stat.S_ISLNK(status.st_mode):
            return {field: base64.b64encode(os.fsencode(os.readlink(path))).decode()}
        if not stat.S_ISREG(status.st_mode):
            return {field: None}
        if status.st_size > _LARGEST_SHOWN:
            return {}
        return {field: base64.b64encode(Path(path).read_bytes()).decode()}
    except (FileNotFoundError, NotADirectoryError):
        return {field: None}
    except OSError:
        return {}
