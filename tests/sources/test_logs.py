import sqlite3
from contextlib import closing

import pytest

from tests.support.agents import Agent, edit, task, write
from tests.support.reading import opened


def test_logs_read_together_are_those_read_one_by_one(storage):
    agent = Agent(storage)
    agent.run(write("/a.md", "one"), edit("/a.md", "one", "two"), thread="t")
    agent.run(task(write("/b.md", "b")), thread="u")
    with opened(*storage.sources) as sources:
        reader = sources.checkpoints
        assert list(reader.logs(["u", "gone", "t"])) == [reader.log("u"), reader.log("t")]


def test_a_copied_thread_does_not_share_the_writes_of_its_original(sqlite_storage):
    Agent(sqlite_storage).run(write("/a.md", "one"))
    with closing(sqlite3.connect(sqlite_storage.checkpoints_source)) as database:
        for table in ("checkpoints", "writes"):
            database.executescript(
                f"CREATE TEMP TABLE copy AS SELECT * FROM {table}; UPDATE copy SET thread_id = 'copy';"
                f" INSERT INTO {table} SELECT * FROM copy; DROP TABLE copy"
            )
    with opened(*sqlite_storage.sources) as sources:
        original, copy = sources.checkpoints.logs(["t", "copy"])
        assert original.checkpoints == copy.checkpoints == sources.checkpoints.log("t").checkpoints


@pytest.mark.parametrize("bytes_per_read", [1, 5_000])
def test_a_thread_read_in_pages_is_the_one_read_whole(storage, monkeypatch, bytes_per_read):
    agent = Agent(storage)
    agent.run(write("/a.md", "one"), task(write("/b.md", "b"), edit("/a.md", "one", "two")))
    agent.run(edit("/b.md", "b", "c"), durability="exit")

    def read():
        with opened(*storage.sources) as sources:
            reader = sources.checkpoints
            return reader.log("t"), reader.file_log("t"), list(reader.logs(["gone", "t"]))

    whole = read()
    for module in ("checkpoints", "paging"):
        monkeypatch.setattr(f"inspector.sources.sql.{module}.BYTES_PER_READ", bytes_per_read)
    assert read() == whole
