"""All the disk that a run has: views of real folders, and scratch space that takes every other write."""

import os
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from inspector.model.address import DiskAddress
from inspector.model.run.events import Isolation
from inspector.model.writes import UNKNOWN, Version
from inspector.sandbox.isolation import bubblewrap
from inspector.sandbox.isolation.folder_view import DiskChange, FolderView


class Disk:
    def __init__(self, scratch: Path, level: Isolation, workspaces: Sequence[str]) -> None:
        self.confined = level.level != "none"
        self.roots: set[str] = set()
        """Where the agent's disk backends point."""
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
        place = Path(tempfile.mkdtemp(dir=self._scratch))
        self._elsewhere = FolderView("/", place / "root", starts_empty=True)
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
                view = FolderView(real, below.joinpath(*Path(real).parts[1:]), overlay=overlay)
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
        return next((it for it in (self.temporary, *self.views) if Path(path).is_relative_to(it.real)), None)

    def seen_as(self, path: str) -> str:
        view = None if self.confined else self.view_of(path)
        return os.path.normpath(view.shadow / os.path.relpath(path, view.real)) if view else path

    def mounts(self) -> list[bubblewrap.Mount]:
        views = (mount for view in (self.temporary, *self.views) for mount in view.mounts())
        return [bubblewrap.writable(self._elsewhere.shadow, "/"), *views]

    def mark(self) -> None:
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
            if root := max((root for root in roots if Path(path).is_relative_to(root)), key=len, default=None):
                return DiskAddress(root, "/" + Path(path).relative_to(root).as_posix())
        return None

    def version(self, address: DiskAddress) -> Version:
        path = real_path(address)
        view = self.view_of(path)
        return view.version(path) if view and os.path.realpath(path) == path else UNKNOWN


def real_path(address: DiskAddress) -> str:
    return os.path.normpath(os.path.join(address.root, address.path.lstrip("/")))
