"""Real paths and those of their copies. With no OS sandbox, a copy can't stand at its folder's own path."""

import os
from collections.abc import Mapping
from pathlib import Path

from ..system import mirrored_path

_moved: dict[str, str] = {}
_real: dict[str, str] = {}
_mirrors: list[str] = []


def install(moved: Mapping[str, str], mirror: str | None) -> None:
    """`moved` maps each real folder to its copy, and `mirror` stands for all the disks."""
    _moved.update(moved)
    _real.update({copy: real for real, copy in moved.items()})
    _mirrors.extend(filter(None, [mirror]))


def move(folder: str, copy: str) -> None:
    _moved[folder] = copy


def copy_path(path: str | Path) -> str:
    is_copy = any(Path(path).is_relative_to(copy) for copy in (*_real, *_mirrors))
    return str(path) if is_copy else _translate(str(path), _moved)


def real_path(path: str | Path) -> str:
    for mirror in filter(Path(path).is_relative_to, _mirrors):
        return os.path.normpath(mirrored_path(os.path.relpath(path, mirror)))
    return _translate(str(path), _real)


def _translate(path: str, folders: Mapping[str, str]) -> str:
    for old, new in tuple(folders.items()):
        if Path(path).is_relative_to(old):
            return os.path.normpath(os.path.join(new, os.path.relpath(path, old)))
    return path
