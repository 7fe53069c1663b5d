"""A copy-on-write view of one folder, and the changes that appear in it."""

import os
import shutil
import stat
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from inspector.model.errors import SourceError
from inspector.model.language import tr
from inspector.model.progress import track
from inspector.model.secrets import is_env_file
from inspector.model.text import size_text
from inspector.model.writes import ABSENT, UNKNOWN, Version
from inspector.sandbox.isolation import bubblewrap
from inspector.system.files import is_link, links_if_allowed
from inspector.system.paths import mirror_name, mirrored_path, usable_path

_LARGEST_SHOWN = 16 << 20
_LARGEST_COPIED = 64 << 20
_MOST_COPIED = 2 << 30
TOOLING = (".git", "node_modules", "__pycache__", ".mypy_cache", ".tox")

EVERYWHERE = "/"
"""As a view's folder, it stands for every drive."""

_DATABASES = (".db", ".sqlite", ".sqlite3", "-wal")

Signature = tuple[int, int, int, int] | None


class DiskChange(NamedTuple):
    path: str
    before: Version
    after: Version


class FolderView:
    """`shadow` takes the writes. It is an overlay's upper layer, or else a whole copy."""

    def __init__(self, real: str, shadow: Path, *, overlay: bool = False, starts_empty: bool = False) -> None:
        self.real, self.shadow, self.overlay = real, shadow, overlay
        self.uncopied: list[str] = []
        self._starts_empty = starts_empty
        self._signatures: dict[str, Signature] = {}
        self._versions: dict[str, Version] = {}
        self._adopted: set[str] = set()
        shadow.mkdir(parents=True, exist_ok=True)

    def name_of(self, path: str) -> str:
        """Where a real path lies in the shadow."""
        return mirror_name(path) if self.real == EVERYWHERE else os.path.relpath(path, self.real)

    def _path_of(self, name: str) -> str:
        return mirrored_path(name) if self.real == EVERYWHERE else os.path.join(self.real, name)

    def _copy_at(self, name: str) -> Path:
        """Its path is longer than the real one, and so may be too long to spell plainly."""
        return Path(usable_path(self.shadow / name))

    def prepare(self, *, hide_env: bool, confined: bool, skip: Path) -> None:
        """Tooling and, in the OS sandbox, very large files are shared read-only."""
        copied = 0
        waiting = [""] if os.path.isdir(self.real) and (hide_env or not self.overlay) else []
        while waiting:
            folder = waiting.pop()
            for entry in track(_entries(os.path.join(self.real, folder))):
                name = os.path.join(folder, entry.name)
                if entry.is_dir(follow_symlinks=False):
                    if entry.name in TOOLING or os.path.exists(os.path.join(entry.path, "pyvenv.cfg")):
                        self.uncopied += [] if self.overlay or entry.name == "__pycache__" else [entry.path]
                    elif entry.path != str(skip):
                        waiting.append(name)
                        if not self.overlay:
                            self._copy_at(name).mkdir()
                elif hide_env and is_env_file(entry.name) and not entry.is_dir():
                    self.preset(self._path_of(name), b"")
                elif not self.overlay:
                    copied += self._copy(entry, name, confined)
                if copied > _MOST_COPIED:
                    raise SourceError(
                        tr(
                            "{0} holds over {1}, too much to copy for a run; open a smaller folder, or"
                            " install bubblewrap 0.11 or later, which needs no copy."
                        ).format(self.real, size_text(_MOST_COPIED))
                    )

    def _copy(self, entry: os.DirEntry[str], name: str, confined: bool) -> int:
        # What the user can't read, or what has just gone, the agent couldn't read either.
        with suppress(PermissionError, FileNotFoundError), links_if_allowed():
            status = entry.stat(follow_symlinks=False)
            # A database can't be opened on a read-only mount.
            if confined and status.st_size > _LARGEST_COPIED and not entry.name.endswith(_DATABASES):
                self.uncopied.append(entry.path)
            elif stat.S_ISREG(status.st_mode) or stat.S_ISLNK(status.st_mode):
                shutil.copy2(usable_path(entry.path), self._copy_at(name), follow_symlinks=False)
                return status.st_size
        return 0

    def preset(self, path: str, data: bytes | None) -> None:
        """Gives a file other contents, or none, before the run starts."""
        name = self.name_of(path)
        target = self._copy_at(name)
        if os.path.realpath(os.path.dirname(path)) != os.path.dirname(path) or os.path.isdir(path):
            return  # A link on the way could lead the write out of the shadow.
        with suppress(OSError):
            target.parent.mkdir(parents=True, exist_ok=True)
            target.unlink(missing_ok=True)
            if data is not None:
                target.write_bytes(data)
            elif self.overlay and sys.platform == "linux":
                os.mknod(target, stat.S_IFCHR, 0)
            self._versions[name] = Version(data)

    def adopt_folder(self, path: str) -> Path | None:
        """Makes it in the shadow, unless a link that the guest made could lead that elsewhere."""
        folder = self._copy_at(self.name_of(path))
        with suppress(OSError):
            if folder.resolve() == folder:
                folder.mkdir(parents=True, exist_ok=True)
                self._adopted.add(path)
                return folder
        return None

    def adopt(self, path: str, *, hide_env: bool) -> None:
        """Copies a real file into a view that started empty, as no change. What the guest has made there stays."""
        name = self.name_of(path)
        if path in self._adopted or name in self._versions or not os.path.isfile(path):
            return
        if self.adopt_folder(os.path.dirname(path)) and not os.path.lexists(target := self._copy_at(name)):
            with suppress(PermissionError, FileNotFoundError):
                if hide_env and is_env_file(path):
                    target.touch()
                    self._versions[name] = Version(b"")
                else:
                    shutil.copy2(path, target)
                self._signatures[name] = _signature(target.lstat())
                self._adopted.add(path)

    def if_holding(self, path: str) -> "FolderView | None":
        return self if path in self._adopted else None

    def mounts(self) -> list[bubblewrap.Mount]:
        if self.overlay:
            return [bubblewrap.overlaid(self.real, self.shadow)]
        return [bubblewrap.writable(self.shadow, self.real), *map(bubblewrap.read_only, self.uncopied)]

    def mark(self) -> None:
        """Whatever is there now is no change."""
        self._signatures = dict(self._scan(""))

    def changes(self) -> Iterator[DiskChange]:
        earlier = self._signatures
        self.mark()
        for name in sorted({name for name, _ in earlier.items() ^ self._signatures.items()}):
            path = self._path_of(name)
            before = self.version(path)
            after = self._versions[name] = _read(str(self.shadow / name)) if self._signatures.get(name) else ABSENT
            if not before == after == ABSENT:
                yield DiskChange(path, before, after)

    def version(self, path: str) -> Version:
        """As of the last look."""
        known = self._versions.get(self.name_of(path))
        return known or (ABSENT if self._starts_empty and path not in self._adopted else _read(path))

    def _scan(self, folder: str) -> Iterator[tuple[str, Signature]]:
        """Deletions come first, so that a file which was made again replaces its own."""
        for entry in _entries(self.shadow / folder):
            name = os.path.join(folder, entry.name)
            try:
                status = os.lstat(usable_path(entry.path))  # What a listing on Windows tells can be stale.
            except OSError:
                continue
            if self.overlay and (stat.S_ISCHR(status.st_mode) or _is_opaque(entry)):
                yield from ((hidden, None) for hidden in self._real_files(name))
            if stat.S_ISDIR(status.st_mode) and not is_link(status):
                yield from self._scan(name)
            elif stat.S_ISREG(status.st_mode) or is_link(status):
                yield name, _signature(status)

    def _real_files(self, name: str) -> Iterator[str]:
        path = os.path.join(self.real, name)
        if os.path.islink(path) or not os.path.isdir(path):
            yield name
            return
        for entry in _entries(path):
            yield from self._real_files(os.path.join(name, entry.name))


def _signature(status: os.stat_result) -> Signature:
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def _entries(folder: str | Path) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(usable_path(folder)) as found:
            return list(found)
    except OSError:
        return []


def _is_opaque(entry: os.DirEntry[str]) -> bool:
    """An overlay's mark on a folder that was removed and made again."""
    if sys.platform == "linux" and entry.is_dir(follow_symlinks=False):
        with suppress(OSError):
            return os.getxattr(entry.path, "user.overlay.opaque") == b"y"
    return False


def _read(path: str) -> Version:
    """A link reads as its target's name, as in git. It is never followed."""
    try:
        status = os.lstat(path := usable_path(path))
        if is_link(status):
            return Version(os.fsencode(os.readlink(path)))
        if not stat.S_ISREG(status.st_mode):
            return ABSENT
        return Version(Path(path).read_bytes()) if status.st_size <= _LARGEST_SHOWN else UNKNOWN
    except (FileNotFoundError, NotADirectoryError):
        return ABSENT
    except (OSError, ValueError):
        return UNKNOWN
