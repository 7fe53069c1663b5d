"""Reports Python's attempts to write where it can't. With no OS sandbox, it is also what stops them."""

import builtins
import errno
import functools
import io
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from ..channel import host
from ..system import WINDOWS, is_device, mirror_name, use_common_file_calls
from .databases import sqlite_file
from .patching import do_nothing
from .paths import copy_path, move

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
# Audit events, with the positions of the paths that they change, and of their `dir_fd`.
_EVENTS: dict[str, tuple[tuple[int, ...], int | None]] = {
    "open": ((0,), None),
    "os.mkdir": ((0,), 2),
    "os.remove": ((0,), 1),
    "os.rmdir": ((0,), 1),
    "os.rename": ((0, 1), 2),
    "os.link": ((0, 1), 2),
    "os.symlink": ((1,), 2),
    "os.truncate": ((0,), None),
    "os.chmod": ((0,), 2),
    "os.chown": ((0,), 3),
    "os.utime": ((0,), 3),
    "shutil.rmtree": ((0,), 1),
    "sqlite3.connect": ((0,), None),  # `sqlite3.Connection(path)` gets no private copy, and writes in native code.
}
_TURNED = {
    **dict.fromkeys(("open", "mkdir", "remove", "unlink", "rmdir", "stat", "listdir", "scandir", "chmod", "utime"), 1),
    **dict.fromkeys(("rename", "replace"), 2),
}
_REMOVING = ("os.remove", "os.rmdir", "shutil.rmtree")


def install(writable: Sequence[str], *, confined: bool, on_write: Callable[..., None] = do_nothing) -> None:
    """`on_write` hears of each write that is let through: the audit event, the path, and the source of a move."""
    folders = tuple(os.path.join(os.path.realpath(folder), "") for folder in writable)
    use_common_file_calls()

    def audit(event: str, args: tuple[Any, ...]) -> None:
        if event not in _EVENTS or (event == "open" and not args[2] & _WRITING):
            return
        positions, relative_to = _EVENTS[event]
        if relative_to is not None and args[relative_to] not in (None, -1):
            return
        source = None
        for given in (args[position] for position in positions):
            file = sqlite_file(given) if event == "sqlite3.connect" else given
            if file is None or isinstance(file, int) or file == os.devnull:
                continue
            name = os.path.abspath(os.fsdecode(file))
            if WINDOWS and is_device(name):
                continue  # Resolving a pipe's name would connect to it.
            if event in _REMOVING:
                path = os.path.join(os.path.realpath(os.path.dirname(name)), os.path.basename(name))
            else:
                path = os.path.realpath(name)
            is_ours = os.path.join(path, "").startswith(folders) or is_device(path)
            allowed = is_ours or (event == "os.mkdir" and os.path.isdir(path))
            # In the OS sandbox, a write that succeeds lands in scratch space, where the host finds it.
            if allowed or (confined and _will_succeed(event, path)):
                on_write(event, path, source)
                source = path
                continue
            host.send("blocked", path=path, **host.author())
            if not confined:
                raise PermissionError(errno.EACCES, "The sandbox allows no writes outside the workspace", path)

    sys.addaudithook(audit)


def lead_to_copies(mirror: str, writable: Sequence[str]) -> None:
    """With no OS sandbox, Python's own file calls on a real folder are turned to its copy."""

    def turned(function: Any, paths: int) -> Any:
        @functools.wraps(function)
        def on_copy(*args: Any, **options: Any) -> Any:
            return function(*map(_in_copy, args[:paths]), *args[paths:], **options)

        return on_copy

    builtins.open = io.open = turned(io.open, 1)
    for name, paths in _TURNED.items():
        setattr(os, name, turned(getattr(os, name), paths))
    mkdir = os.mkdir

    def make_in_mirror(path: Any, *args: Any, **options: Any) -> None:
        """Agents often make their workspace as they load."""
        new = Path(os.fsdecode(_in_copy(path)))
        if new.is_absolute() and not any(map(new.is_relative_to, writable)) and not os.path.lexists(new):
            copy = Path(mirror, mirror_name(os.path.normpath(new)))
            copy.parent.mkdir(parents=True, exist_ok=True)
            move(str(new), str(copy))
        mkdir(path, *args, **options)

    os.mkdir = make_in_mirror


def _in_copy(given: Any) -> Any:
    if not isinstance(given, str | os.PathLike) or not os.path.isabs(given):
        return given
    copy = copy_path(path := os.fsdecode(given))
    if copy == path:
        return given
    # Tooling folders, the interpreter's among them, aren't copied.
    left_out = not os.access(os.path.dirname(copy), os.F_OK) and os.access(os.path.dirname(path), os.F_OK)
    return given if left_out else copy


def _will_succeed(event: str, path: str) -> bool:
    if os.path.lexists(path):
        return os.access(path, os.W_OK)
    folder = os.path.dirname(path)
    while event == "os.mkdir" and not os.path.exists(folder):
        folder = os.path.dirname(folder)
    return event not in _REMOVING and os.access(folder, os.W_OK)
