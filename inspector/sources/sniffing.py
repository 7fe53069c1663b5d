"""Telling what a file or a folder holds, by its content."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path

from inspector.model.address import Place
from inspector.model.errors import SourceError
from inspector.model.language import tr
from inspector.sources.cancellation import Cancellation
from inspector.sources.detect import survey
from inspector.sources.sqlite.database import SqliteDatabase

DATABASE_SUFFIXES = (".db", ".sqlite", ".sqlite3")
DEV_SERVER_FOLDER = ".langgraph_api"
DEV_SERVER_URL = "http://127.0.0.1:2024"


_SMALLEST_PAGE = 512
_SIDECARS = ("-wal", "-shm", "-journal")
_OTHER_FILES_ALLOWED = 3


class QuietDatabase(SqliteDatabase):
    """For files that are opened by the hundred, or unasked: it leaves no `-wal` and `-shm` beside one at rest."""

    def _connect(self) -> sqlite3.Connection:
        in_use = any(os.path.exists(self.address + suffix) for suffix in _SIDECARS)
        if in_use or _probe(Path(self.address)) != "SQLITE_CANTOPEN":
            return super()._connect()
        self._frozen = True  # so that it is opened again once a writer appears
        connection = sqlite3.connect(f"{Path(self.address).as_uri()}?immutable=1", uri=True, check_same_thread=False)
        connection.text_factory = lambda data: data.decode("utf-8", "replace")
        return connection


def dev_server_advice() -> str:
    return tr(
        "The memories of `langgraph dev` are pickles in {0}, which are never loaded;"
        " start `langgraph dev`, and open the address that it prints (usually {1})."
    ).format(DEV_SERVER_FOLDER, DEV_SERVER_URL)


def is_sqlite(path: Path) -> bool:
    """Links are not followed. Most files are ruled out by their size, without being opened."""
    with suppress(OSError):
        size = path.lstat().st_size
        if size and not size % _SMALLEST_PAGE and path.is_file() and not path.is_symlink():
            return os.access(path, os.R_OK) and _probe(path) != "SQLITE_NOTADB"
    return False


def places_in(path: Path) -> tuple[Place, ...]:
    """What a SQLite file holds. Raises only if it can't be read."""
    with closing(QuietDatabase(path, Cancellation())) as database:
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


def _probe(path: Path) -> str | None:
    """The error, if any, of a read that takes no lock and makes no file. A database in WAL mode refuses that.

    Only SQLite may open the file: closing it by other means drops every lock that this process holds on it.
    """
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro&nolock=1", uri=True)) as connection:
            connection.execute("PRAGMA schema_version")
    except sqlite3.Error as error:
        return error.sqlite_errorname
    return None


def _visible(folder: Path) -> Iterator[os.DirEntry[str]]:
    with suppress(OSError), os.scandir(folder) as entries:
        yield from (entry for entry in entries if not entry.name.startswith(".") and not entry.name.endswith(_SIDECARS))
