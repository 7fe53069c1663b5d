"""Histories whose older checkpoints were deleted, and paths that a route cut."""

import sqlite3
from contextlib import closing

import pytest
from deepagents.backends import composite

from inspector.model.writes import ABSENT, UNKNOWN
from tests.support.agents import Agent, edit, write

TEXT = "Prefers green tea in the morning.\n"


def keep_newest(storage, count, clear_parent=False):
    kept = "(SELECT checkpoint_id FROM checkpoints)"
    with closing(sqlite3.connect(storage.checkpoints_source)) as database, database:
        database.execute(
            f"DELETE FROM checkpoints WHERE checkpoint_id NOT IN {kept[:-1]} ORDER BY 1 DESC LIMIT {count})"
        )
        database.execute(f"DELETE FROM writes WHERE checkpoint_id NOT IN {kept}")
        if clear_parent:
            database.execute(
                f"UPDATE checkpoints SET parent_checkpoint_id = NULL WHERE parent_checkpoint_id NOT IN {kept}"
            )


@pytest.mark.parametrize("clear_parent", [False, True])
def test_wherever_the_cut_falls_the_writes_are_the_calls_in_order(sqlite_storage, writes_of, clear_parent):
    calls = [write("/first.md", "first"), *(write(f"/{number % 3}.md", f"{number}\n") for number in range(53))]
    Agent(sqlite_storage).run(*calls)
    made = [call.id for call in calls]
    assert [it.tool_call_id for it in writes_of(sqlite_storage.sources)] == made
    for count in (70, *range(20, 3, -1)):
        keep_newest(sqlite_storage, count, clear_parent)
        writes = writes_of(sqlite_storage.sources)
        listed = [it.tool_call_id for it in writes]
        assert listed == made[-len(listed) :], count
        assert {it.outcome for it in writes} == {"ok"}
        assert all(it.change == "modified" for it in writes if it.tool_call_id in made[4:]), count
        if count == 70:
            assert listed == made
            assert (writes[0].evidence, writes[0].after.data) == ("matched", b"first")


def test_a_result_whose_call_was_cut_off_is_still_that_call(sqlite_storage, writes_of):
    agent, last = Agent(sqlite_storage), edit("/a.md", "one", "two")
    agent.run(write("/a.md", "one"), last)
    first, whole = writes_of(sqlite_storage.sources)
    assert first.before == ABSENT
    keep_newest(sqlite_storage, sum(it >= whole.checkpoint_id for it in agent.checkpoints()))
    (found,) = writes_of(sqlite_storage.sources)
    assert (found.tool, found.tool_call_id, found.before, found.after) == ("edit_file", last.id, UNKNOWN, whole.after)


@pytest.fixture
def routing_by_letters(monkeypatch):
    """deepagents 0.4.4 takes any path that starts with the route's letters."""

    def route(*, default, sorted_routes, path):
        for prefix, backend in sorted_routes:
            if path.startswith(prefix):
                return backend, "/" + path.removeprefix(prefix), prefix
        return default, path, None

    monkeypatch.setattr(composite, "_route_for_path", route)


@pytest.mark.usefixtures("routing_by_letters")
@pytest.mark.parametrize("target", ["store:notes", "state"])
@pytest.mark.parametrize(
    ("prefix", "path", "key"),
    [
        ("/memories", "/memories-old/a.md", "/-old/a.md"),
        ("/memories", "/memories.md", "/.md"),
        ("/memories", "/memories/a.md", "//a.md"),
        ("/memories/", "/memories/a.md", "/a.md"),
    ],
)
def test_a_write_is_traced_to_the_key_that_its_route_left(sqlite_storage, writes_of, target, prefix, path, key):
    Agent(sqlite_storage, {prefix: target}).run(write(path, TEXT), edit(path, "green", "black"))
    for routes in ([], [f"{prefix}={target}"]):
        found = [
            (it.address.path, it.route.prefix, it.cut_by_route) for it in writes_of(sqlite_storage.sources, *routes)
        ]
        assert found == [(key, prefix, key != "/a.md")] * 2


def test_an_item_from_another_time_is_no_cut_key(sqlite_storage, writes_of):
    agent = Agent(sqlite_storage, {"/memories/": "store:notes"})
    agent.run(write("/memories/plan.md", TEXT))
    sqlite_storage.store.delete(("notes",), "/plan.md")
    sqlite_storage.store.put(("notes",), "/an.md", {"content": TEXT})
    assert [it.address for it in writes_of(sqlite_storage.sources)] == [None]
