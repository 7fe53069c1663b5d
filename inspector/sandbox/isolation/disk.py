"""All the disk that a run has: views of real folders, and scratch space that takes every other write."""

import os
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from inspector.model.address import DiskAddress
from inspector.model.errors import SourceError
from inspector.model.language import tr
from inspector.model.progress import track
from inspector.model.run.events import Isolation
from inspector.model.writes import UNKNOWN, Version
from inspector.sandbox.isolation import bubblewrap
from inspector.sandbox.isolation.folder_view import EVERYWHERE, TOOLING, DiskChange, FolderView
from inspector.system.paths import mirror_name

_MOST_BROUGHT_IN = 512 << 20
_MOST_FILES_BROUGHT_IN = 20_000


class Disk:
    def __init__(self, scratch: Path, level: Isolation, workspaces: Sequence[str]) -> None:
        self.confined = level.level != "none"
        self.roots: set[str] = set()
        """Where the agent's disk backends point."""
        self.is_marked = False
        self.views: list[FolderView] = []
        self._scratch, self._may_overlay, self._workspaces = scratch, level.overlay, workspaces
        self.temporary = FolderView(str(scratch / "tmp"), scratch / "tmp", starts_empty=True)

    @property
    def moved(self) -> dict[str, str]:
        """With no OS sandbox a view can't stand at its folder's own path, so the guest is told where it is."""
        return {} if self.confined else {view.real: str(view.shadow) for view in self.views}

    @property
    def mirror(self) -> str | None:
        """Those views lie below this as their folders lie below the root, so that `..` leads to the same neighbours."""
        return None if self.confined else str(self._elsewhere.shadow)

    def prepare(self, folders: Iterable[str], *, hide_env: bool) -> None:
        """Starts afresh with views of these folders."""
        self._hide_env = hide_env
        place = Path(tempfile.mkdtemp(dir=self._scratch))
        self._elsewhere = FolderView(EVERYWHERE, place / "root", starts_empty=True)
        for needed in ("/tmp", os.path.expanduser("~")) if self.confined else ():
            (self._elsewhere.shadow / needed.lstrip("/")).mkdir(parents=True, exist_ok=True)
        self.views, self.roots = [], set()
        named = sorted(set(folders), key=len)
        for real in sorted(set(map(os.path.realpath, named)), key=len):
            if self.lacks(real):
                overlay = (
                    self._may_overlay
                    and not self._scratch.is_relative_to(real)
                    and bubblewrap.can_overlay(real, self._scratch)
                )
                below = place / str(len(self.views)) if self.confined else self._elsewhere.shadow
                view = FolderView(real, below / mirror_name(real), overlay=overlay)
                self.views.append(view)
                view.prepare(hide_env=hide_env, confined=self.confined, skip=self._scratch)
        # A root that is reached through a link must lead to the same view as its real path does.
        for link in filter(self.lacks, named) if self.confined else ():
            inside = self._elsewhere.shadow / link.lstrip("/")
            if not any(Path(link).is_relative_to(other) for other in named if other != link and self.lacks(other)):
                inside.parent.mkdir(parents=True, exist_ok=True)
                with suppress(FileExistsError):
                    inside.symlink_to(os.path.realpath(link))

    def lacks(self, folder: str) -> bool:
        """Whether a view of this folder could be added."""
        return not (self.view_of(folder) or bubblewrap.is_system(folder) or Path(folder).is_relative_to(self._scratch))

    def view_of(self, path: str) -> FolderView | None:
        return next((it for it in (self.temporary, *self.views) if _is_within(path, it.real)), None)

    def seen_as(self, path: str) -> str:
        view = None if self.confined else self.view_of(path) or self._elsewhere.if_holding(path)
        return os.path.normpath(view.shadow / view.name_of(path)) if view else path

    def make_folder(self, path: str) -> str | None:
        """An empty stand-in, where no view shows the folder. Like the next three, it returns a copy's own path."""
        return self._bring_in(path, [path], [])

    def bring_in_file(self, path: str) -> str | None:
        return self._bring_in(path, [], [path])

    def bring_in_database(self, path: str) -> str | None:
        """A SQLite file with its log or, if it is yet to be made, its folder."""
        folder = os.path.dirname(path)
        return self._bring_in(path, [folder] if os.path.isdir(folder) else [], [path, f"{path}-wal"])

    def bring_in_folder(self, root: str) -> str | None:
        """Nothing can be mounted in a running sandbox, and a program must not run twice. So this copies."""
        folders, files, size = [], [], 0
        for folder, inner, names in track(os.walk(root)):
            inner[:] = (it for it in inner if it not in TOOLING and self.lacks(os.path.join(folder, it)))
            folders.append(folder)
            for path in (os.path.join(folder, name) for name in names):
                with suppress(OSError):
                    size += os.lstat(path).st_size
                    files.append(path)
            if size > _MOST_BROUGHT_IN or len(files) > _MOST_FILES_BROUGHT_IN:
                raise SourceError(
                    tr(
                        "{0} is too large to copy while the program runs; name it as a source, or under Other folders,"
                        " and record again."
                    ).format(root)
                )
        return self._bring_in(root, folders, files)

    def _bring_in(self, path: str, folders: Iterable[str], files: Iterable[str]) -> str | None:
        if self.view_of(path) or Path(path).is_relative_to(self._scratch):
            return None
        for folder in folders:
            self._elsewhere.adopt_folder(folder)
        for file in track(files):
            self._elsewhere.adopt(file, hide_env=self._hide_env)
        return None if self.confined else str(self._elsewhere.shadow / mirror_name(path))

    def mounts(self) -> list[bubblewrap.Mount]:
        views = (mount for view in (self.temporary, *self.views) for mount in view.mounts())
        return [bubblewrap.writable(self._elsewhere.shadow, "/"), *views]

    def mark(self) -> None:
        self.is_marked = True
        for folder in (self._elsewhere, self.temporary, *self.views):
            folder.mark()

    def changes(self) -> Iterator[DiskChange]:
        for folder in self.views:
            yield from folder.changes()
        yield from (change for change in self._elsewhere.changes() if not self.view_of(change.path))
        yield from (change for change in self.temporary.changes() if self.address(change.path))

    def address(self, path: str) -> DiskAddress | None:
        """In an open workspace if it can be, so that its pane shows it. None is outside every workspace."""
        for roots in (self._workspaces, self.roots):
            if root := max((root for root in roots if _is_within(path, root)), key=len, default=None):
                return DiskAddress(root, "/" + Path(path).relative_to(root).as_posix())
        return None

    def version_at(self, path: str) -> Version:
        """As of the last look."""
        return (self.view_of(path) or self._elsewhere).version(path)

    def version(self, address: DiskAddress) -> Version:
        path = real_path(address)
        view = self.view_of(path)
        return view.version(path) if view and os.path.realpath(path) == path else UNKNOWN


def _is_within(path: str, folder: str) -> bool:
    """For normalised paths. It is asked of every write, and `pathlib` is slow."""
    return os.path.normcase(os.path.join(path, "")).startswith(os.path.normcase(os.path.join(folder, "")))


def real_path(address: DiskAddress) -> str:
    return os.path.normpath(os.path.join(address.root, address.path.lstrip("/")))
