import pytest

from inspector.api.cleanup import deleting
from inspector.model.cleanup import ChosenThreads, Ticks
from tests.cleanup.stores import dump
from tests.support.agents import Agent, task, write
from tests.support.reading import opened

pytestmark = pytest.mark.parametrize("storage", ["sqlite", "postgres"], indirect=True)


def test_a_thread_goes_whole_like_delete_thread_and_comes_back(storage, cli):
    agent, source = Agent(storage), storage.checkpoints_source
    agent.run(write("/a.md", "a"), task(write("/b.md", "b")), thread="t1")
    agent.run(write("/c.md", "c"), thread="t10")
    original = dump(source)
    assert [cli("delete-threads", source, "--idle", age, "--json").json["matched"] for age in ("1h", "0s")] == [0, 2]

    change = cli("delete-threads", source, "--thread", "t1", "--yes", "--json").json["undo"]
    without = dump(source)
    assert cli("undo", source, "--id", change, "--json").json == {"restored": 1, "skipped": 0}
    assert dump(source) == original
    assert agent.files("t1") == {"/a.md": b"a", "/b.md": b"b"}
    storage.saver.delete_thread("t1")
    assert dump(source) == without


def test_a_thread_that_went_on_is_neither_deleted_nor_mixed_with_its_past(storage, cli):
    agent, source = Agent(storage), storage.checkpoints_source
    for thread in ("busy", "reused"):
        agent.run(write("/a.md", "a"), thread=thread)
    with opened(source) as sources:
        preview = deleting.preview(sources, ChosenThreads(("busy", "reused")))
        assert all(row.size > 1000 for row in deleting.preview_rows(sources, preview.id).rows)
        assert "last 15 minutes" in preview.notes[0]
        agent.run(write("/b.md", "b"), thread="busy")
        result = deleting.apply(sources, preview.id, Ticks())
    assert [(entry.name, entry.reason) for entry in result.skipped] == [("busy", "changed")]

    agent.run(write("/new.md", "n"), thread="reused")
    current = dump(source)
    assert cli("undo", source, "--id", result.undo_id, "--json").json == {"restored": 0, "skipped": 1}
    assert dump(source) == current
