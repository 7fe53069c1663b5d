"""Undo files of every earlier version still list and restore. Never regenerate these files."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import inspector
from inspector.cleanup.undo_file import undo_folder
from tests.cleanup.stores import dump


@pytest.mark.parametrize("version", [1, 2])
def test_deleted_items_and_a_deleted_thread_come_back(version, tmp_path):
    saved, source = Path(__file__).with_name(str(version)) / "changes", str(tmp_path / "moved.sqlite")
    with closing(sqlite3.connect(source)) as connection:
        connection.executescript((saved / "before.sql").read_text(encoding="utf-8"))
        original = dump(source)
        connection.executescript(
            "DELETE FROM store WHERE prefix = 'old';"
            "DELETE FROM checkpoints WHERE thread_id = 'old'; DELETE FROM writes WHERE thread_id = 'old'"
        )
    undo_folder().mkdir(parents=True)
    for path in saved.glob("*.undo"):
        assert path.read_bytes().startswith(b"memory-inspector undo %d\n" % version)
        shutil.copyfile(path, undo_folder() / path.name)
    with inspector.open(source) as memory:
        restored = {it.description: memory.undo(it.id).apply().done for it in memory.changes().changes}
    assert (restored, dump(source)) == ({"everything under old": 2, "old": 1}, original)
