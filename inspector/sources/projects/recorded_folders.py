"""The folders that a database's threads ran in."""

from contextlib import closing
from pathlib import Path

from inspector.sources.cancellation import Cancellation
from inspector.sources.projects.deepagents_code import folder_connection
from inspector.sources.sql.checkpoints import SqlCheckpoints
from inspector.sources.sql.detect import survey
from inspector.sources.sqlite.database import SqliteDatabase
from inspector.system.paths import is_on_network

_THREADS_ASKED = 100


def recorded_folders(file: Path, cancellation: Cancellation) -> list[str]:
    """The folder that each of the latest threads of a SQLite checkpointer began in, where it records one."""
    with closing(SqliteDatabase(file, cancellation, quiet=True)) as database:
        if (layout := survey(database)[0].layout) is None:
            return []
        checkpoints = SqlCheckpoints(layout, None, cancellation)
        starts = checkpoints.thread_starts(
            [thread.thread_id for thread in checkpoints.threads(limit=_THREADS_ASKED).rows]
        )
    named = (folder_connection(start.metadata) for start in starts.values())
    folders = (connection.sources[0].removeprefix("disk:") for connection in named if connection)
    return [folder for folder in folders if not is_on_network(folder) or file.is_relative_to(Path(folder).anchor)]
