"""The `Workspace` adapter for a folder on this computer."""

import os
import stat
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path

from inspector.model.disk import DiskEntry
from inspector.model.errors import NotFoundError, SourceError
from inspector.model.language import tr
from inspector.sources.cancellation import Cancellation
from inspector.system.files import is_link
from inspector.system.paths import is_one_name, plain_path, usable_path

_SMALL = 65_536


class FolderWorkspace:
    def __init__(self, root: Path, cancellation: Cancellation) -> None:
        self.root = plain_path(os.path.realpath(root))
        self.label = os.path.basename(self.root) or self.root
        self._below = os.path.join(self.root, "")
        self._cancellation = cancellation

    def entries(self, folder: str = "/") -> Sequence[DiskEntry]:
        self._cancellation.check()
        try:
            with os.scandir(self._inside(folder)) as found:
                entries = [_describe(f"{folder.rstrip('/')}/{entry.name}", usable_path(entry.path)) for entry in found]
        except OSError as error:
            raise SourceError(tr("Can't list {0} in {1}: {2}.").format(folder, self.label, error.strerror)) from error
        return sorted(entries, key=lambda entry: (entry.kind != "folder", entry.path.casefold(), entry.path))

    def walk(self) -> Iterator[DiskEntry]:
        folders = ["/"]
        while folders:
            folder = folders.pop()
            try:
                entries = self.entries(folder)
            except SourceError as error:
                yield DiskEntry(folder, "folder", problem=str(error))
                continue
            yield from (entry for entry in entries if entry.kind != "folder")
            folders += (entry.path for entry in reversed(entries) if entry.kind == "folder")

    def entry(self, path: str) -> DiskEntry | None:
        folder, _, name = path.rpartition("/")
        try:
            location = usable_path(os.path.join(self._inside(folder), name))
        except (SourceError, OSError):
            return None
        return _describe(path, location) if is_one_name(name) and os.path.lexists(location) else None

    def read(self, path: str, limit: int | None = None, offset: int = 0) -> bytes:
        self._cancellation.check()
        try:
            location = self._inside(path)
            # Opening a FIFO would wait for a writer.
            if not stat.S_ISREG((status := os.stat(location)).st_mode):
                raise SourceError(tr("{0} is not a regular file, so it has no contents to show.").format(path))
            with open(location, "rb") as file:
                file.seek(offset)
                # A read reserves all that it is asked for, however small the file.
                return file.read(limit and min(limit, max(status.st_size, _SMALL)))
        except (FileNotFoundError, NotADirectoryError) as error:
            raise NotFoundError(tr("There is no {0} in {1}.").format(path, self.label)) from error
        except OSError as error:
            raise SourceError(tr("Can't read {0} in {1}: {2}.").format(path, self.label, error.strerror)) from error

    def _inside(self, path: str) -> str:
        try:
            # Without `strict`, a link that loops ends the resolving early, and later links go unchecked.
            location = plain_path(os.path.realpath(usable_path(self._below + path.lstrip("/")), strict=True))
        except ValueError as error:
            raise SourceError(tr("{0!r} can't be the name of a file.").format(path)) from error
        if location != self.root and not location.startswith(self._below):
            raise SourceError(tr("{0} leads outside the workspace, so it is not followed.").format(path))
        return usable_path(location)


def _describe(path: str, location: str) -> DiskEntry:
    try:
        status = os.lstat(location)
        modified_at = datetime.fromtimestamp(status.st_mtime, UTC)
        if is_link(status):
            return DiskEntry(path, "link", 0, modified_at, link_target=os.readlink(location))
    except (OSError, ValueError, OverflowError) as error:
        return DiskEntry(path, "file", problem=tr("It can't be read: {0}.").format(getattr(error, "strerror", error)))
    if stat.S_ISREG(status.st_mode):
        return DiskEntry(path, "file", status.st_size, modified_at)
    return DiskEntry(path, "folder" if stat.S_ISDIR(status.st_mode) else "special", 0, modified_at)
