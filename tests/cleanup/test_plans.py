"""The Python API's plans, and the progress that they report."""

from datetime import timedelta

import pytest

import inspector
from inspector.model.editing import RacedError
from inspector.model.errors import BadInputError
from inspector.model.progress import reporting_to


@pytest.fixture
def memory(sqlite_bench):
    for key in ("ab", "a", "b"):
        sqlite_bench.put("n", key, expires_in=-5)
    with inspector.open(sqlite_bench.source) as memory:
        yield memory


@pytest.mark.parametrize(
    "choice",
    [
        {},
        {"namespace": "n"},
        {"namespace": "", "expired": True},
        {"namespace": (), "expired": True},
        {"everything": True},
        {"keys": ["a"]},
        {"namespace": "n", "expired": True, "everything": True},
        {"namespace": "n", "rules": ["n=1d"]},
        {"older_than": timedelta(days=-1)},
        {"saved_rules": True},
    ],
    ids=str,
)
def test_a_choice_that_could_take_too_much_is_refused(memory, choice):
    with pytest.raises(BadInputError):
        memory.purge(**choice)


def test_one_key_is_not_its_letters(memory):
    assert [row.name for row in memory.purge("n", keys="ab").rows] == ["ab"]


def test_an_edit_that_was_raced_says_how(memory, sqlite_bench):
    plan = memory.put("n", "a", value={"content": "ours"}, ttl=timedelta(hours=1))
    sqlite_bench.put("n", "a", "theirs")
    with pytest.raises(RacedError) as raced:
        plan.apply()
    assert ("ours" in plan.patch, "theirs" in raced.value.patch) == (True, True)
    assert memory.item("n", "a").value["content"] == "theirs"


def test_each_step_reports_its_progress(memory, monkeypatch, tmp_path):
    monkeypatch.setattr("inspector.cleanup.deleting.ITEMS_PER_BATCH", 2)
    heard = []
    with reporting_to(heard.append):
        memory.export(tmp_path / "out.jsonl", namespace=())
        memory.undo(memory.purge(expired=True).apply().undo_id).apply()
    assert {(it.stage, it.done, it.total) for it in heard} >= {
        ("Exporting", 0, None),
        ("Finding what would be deleted", 3, None),
        *((stage, done, 3) for stage in ("Deleting", "Restoring") for done in (0, 2)),
    }
