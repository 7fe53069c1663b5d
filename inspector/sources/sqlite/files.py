"""Recognising SQLite files, and folders of them, by their content."""

import os
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path

from inspector.model.address import Place
from inspector.model.errors import SourceError
from inspector.sources.cancellation import Cancellation
from inspector.sources.sql.detect import survey
from inspector.sources.sqlite.database import SqliteDatabase
from inspector.sources.sqlite.driver import SIDECARS, probe

DATABASE_SUFFIXES = (".db", ".sqlite", ".sqlite3")

_SMALLEST_PAGE = 512
_OTHER_FILES_ALLOWED = 3


def is_sqlite(path: Path) -> bool:
    """Links are not followed. Most files are ruled out by their size, without being opened."""
    with suppress(OSError):
        size = path.lstat().st_size
        if size and not size % _SMALLEST_PAGE and path.is_file() and not path.is_symlink():
            return os.access(path, os.R_OK) and probe(path) != "SQLITE_NOTADB"
    return False


def places_in(path: Path) -> tuple[Place, ...]:
    """What a SQLite file holds. Raises only if it can't be read."""
    with closing(SqliteDatabase(path, Cancellation(), quiet=True)) as database:
        tables = database.tables()
        try:
            found = survey(database, tables)[0]
        except SourceError:
            return ()
    held: dict[Place, object] = {"state": found.layout, "store": found.stores}
    return tuple(place for place, tables in held.items() if tables)


def files_near(folder: Path) -> Iterator[Path]:
    """The visible files in a folder and in its own folders, without SQLite's sidecars."""
    below = []
    for entry in _visible(folder):
        if entry.is_dir(follow_symlinks=False):
            below.append(Path(entry.path))
        else:
            yield Path(entry.path)
    for child in below:
        yield from (Path(entry.path) for entry in _visible(child) if not entry.is_dir(follow_symlinks=False))


def is_thread_folder(folder: Path) -> bool:
    """Whether a folder is there to hold checkpointers, unlike a workspace that happens to hold one.

    It holds nothing but databases; or else a few other files, such as a README, and more checkpointers than those.
    """
    databases, others = [], 0
    for path in files_near(folder):
        if is_sqlite(path):
            databases.append(path)
        elif path.suffix not in DATABASE_SUFFIXES and (others := others + 1) > _OTHER_FILES_ALLOWED:
            return False
    return len(list(islice(filter(holds_checkpointer, databases), others + 1))) > others


def holds_checkpointer(path: Path) -> bool:
    try:
        return "state" in places_in(path)
    except SourceError:
        return False


def _visible(folder: Path) -> Iterator[os.DirEntry[str]]:
    with suppress(OSError), os.scandir(folder) as entries:
        yield from (entry for entry in entries if not entry.name.startswith(".") and not entry.name.endswith(SIDECARS))
