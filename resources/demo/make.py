"""Writes the demo by running a real agent: `python make.py FOLDER PREFIX=TARGET...`."""

import sqlite3
import sys
from contextlib import closing
from pathlib import Path

from earlier import play_earlier_threads
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.store.sqlite import SqliteStore
from latest import play_latest_thread
from meaning import add_index, import_facts
from skills import play_skills_thread
from stage import Stage
from support import play_support_threads
from texts import workspace_files


def make(folder: Path, routes: dict[str, str]) -> None:
    workspace = folder / "workspace"
    for name, content in workspace_files().items():
        (workspace / name).parent.mkdir(parents=True, exist_ok=True)
        (workspace / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    with (
        closing(sqlite3.connect(folder / "checkpoints.sqlite", check_same_thread=False)) as checkpoints,
        SqliteStore.from_conn_string(str(folder / "store.sqlite")) as store,
    ):
        for connection in (checkpoints, store.conn):
            connection.execute("PRAGMA synchronous = OFF")
        store.setup()
        add_index(store, folder)
        stage = Stage(SqliteSaver(checkpoints), store, workspace, routes)
        play_skills_thread(stage)
        play_support_threads(stage)
        import_facts(stage)
        play_earlier_threads(stage)
        play_latest_thread(stage)


if __name__ == "__main__":
    make(Path(sys.argv[1]), dict(route.split("=", 1) for route in sys.argv[2:]))
