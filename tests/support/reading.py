"""Opening sources below the API, and damaging them behind the libraries' backs."""

import os
import shutil
import sqlite3
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path
from unittest.mock import patch

from inspector.model.connection import Connection
from inspector.sources.opening import open_sources
from tests.support import postgres
from tests.support.programs import unprivileged
from tests.support.systems import is_root


def opened(*sources, **options):
    return open_sources(Connection(tuple(map(str, sources)), **options))


def contents(files):
    return {path: file.data for path, file in files.items()}


def execute(source, statement, parameters=()):
    """Run and commit one statement on a SQLite file or a PostgreSQL URL. Parameters are marked `?`."""
    if "://" in str(source):
        return postgres.execute(source, statement.replace("?", "%s"), parameters or None)
    with closing(sqlite3.connect(source)) as connection, connection:
        return connection.execute(statement, parameters).fetchall()


def replace_file_write(storage, holding, kind, data):
    """Put other bytes in the write row of the `files` channel that holds this text."""
    table, column = ("writes", "value") if storage.kind == "sqlite" else ("checkpoint_writes", "blob")
    source = storage.checkpoints_source
    rows = execute(source, f"SELECT {column} FROM {table} WHERE channel = 'files'")
    (old,) = (row[0] for row in rows if holding.encode() in row[0])
    execute(source, f"UPDATE {table} SET type = ?, {column} = ? WHERE {column} = ?", [kind, data, old])


@contextmanager
def public_folder():
    """A scratch folder that any user can enter, unlike pytest's own."""
    folder = Path(tempfile.mkdtemp(dir="/tmp" if is_root() else None))
    folder.chmod(0o755)
    try:
        yield folder
    finally:
        for path in (folder, *folder.iterdir()):
            path.chmod(0o755)
        shutil.rmtree(folder)


@contextmanager
def without_root():
    """Permissions mean nothing to root. Import what you need first: the stand-in may not be able to."""
    if not is_root():
        yield
        return
    nobody = unprivileged()["user"]
    with public_folder() as home, patch.dict(os.environ, MEMORY_INSPECTOR_HOME=str(home)):
        os.setresuid(nobody, nobody, 0)
        try:
            yield
        finally:
            os.setresuid(0, 0, 0)
