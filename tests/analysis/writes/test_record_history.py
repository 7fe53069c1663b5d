"""A record's versions and blame, and the text that a thread had loaded as the one before its write."""

import json

import pytest
from deepagents.backends.utils import create_file_data
from langgraph.config import get_store

from inspector import open as open_inspector
from inspector.api.blame import blame
from inspector.api.timeline import lane_counts, placed_pages
from inspector.api.versions import entry_history
from inspector.api.writes import record_authors
from inspector.model.address import StoreAddress
from inspector.model.writes import ABSENT, UNKNOWN, Authored
from tests.support.agents import Agent, write
from tests.support.records import Project, call, put, user

FACT, PROFILE = StoreAddress(("facts", "ada"), "fact-0001"), StoreAddress(("profile", "ada"), "main")


def keep(text: str, id: str = "") -> str:
    """Keep a fact."""
    put("facts", FACT.key, {"kind": "Fact", "fact": {"text": text}})
    return f"{'updated' if id else 'created'} {FACT.key}"


def set_field(field: str, value: str) -> str:
    """Set one field of the profile."""
    old = get_store().get(("profile", user()), "main")
    put("profile", "main", {**(old.value if old else {}), field: value})
    return "Saved."


@pytest.fixture
def project(sqlite_storage, monkeypatch):
    return Project(sqlite_storage, monkeypatch)


@pytest.fixture
def updated(project):
    graph = project.graph(keep)
    project.turn(graph, "first", "ada", call("keep", text="Likes green tea"))
    project.wait()
    project.turn(graph, "second", "ada", call("keep", text="Likes black coffee", id=FACT.key))
    return project


def setters(sources, address):
    return {it.text.strip(" ,"): it.write.thread_id if it.write else it.set_by for it in blame(sources, address)}


def test_each_call_is_a_version_and_the_earlier_one_is_rebuilt(updated):
    with updated.open() as sources:
        first, second = entry_history(sources, FACT).revisions
        lines = setters(sources, FACT)
    assert (first.write.thread_id, first.write.before, first.version.certainty) == ("first", ABSENT, "rebuilt")
    assert json.loads(first.version.data) == {"kind": "Fact", "fact": {"text": "Likes green tea"}}
    assert (second.write.thread_id, second.counts) == ("second", (1, 1))
    assert (lines['"kind": "Fact"'], lines['"text": "Likes black coffee"']) == ("first", "second")


def test_the_timeline_gets_the_write_on_its_branch_with_the_text_before(updated):
    with updated.open() as sources:
        first, last = (page.part for page in placed_pages(sources, "second"))
        assert lane_counts(sources, ["second"])["second"] == (0, 1, 0)
    (made,) = last.writes
    assert (first.provisional, last.provisional) == (True, False)
    assert (made.address, made.change, made.step) == (FACT, "modified", 2)
    assert b"green tea" in made.before.data
    assert made.id in last.branches[0].write_ids


def test_a_field_is_blamed_on_the_call_that_gave_it_and_the_rest_on_nobody(project):
    project.storage.store.put(PROFILE.namespace, PROFILE.key, {"plan": "free"})
    graph = project.graph(set_field)
    for thread, who, field, value in [
        ("a", "ada", "city", "Lisbon"),
        ("b", "ada", "food", "ramen"),
        ("c", "bo", "x", "y"),
    ]:
        project.wait()
        project.turn(graph, thread, who, call("set_field", field=field, value=value), named=True)
    with project.open() as sources:
        lines = setters(sources, PROFILE)
        assert entry_history(sources, PROFILE).revisions[0].version == UNKNOWN
    assert [lines[it] for it in ('"plan": "free"', '"city": "Lisbon"', '"food": "ramen"')] == ["unknown", "a", "b"]


def test_a_change_outside_any_run_says_so(updated):
    updated.wait()
    updated.storage.store.put(FACT.namespace, FACT.key, {"kind": "Fact", "fact": {"text": "Imported from the CRM"}})
    with updated.open() as sources:
        assert [it.kind for it in entry_history(sources, FACT).revisions] == ["write", "write", "outside"]
        assert setters(sources, FACT)['"text": "Imported from the CRM"'] == "outside"
        assert record_authors(sources, [FACT]) == {FACT: Authored()}


def test_a_change_through_the_inspector_says_so_until_it_is_undone_or_overwritten(updated):
    def last_version():
        with updated.open() as sources:
            last = entry_history(sources, FACT).revisions[-1]
            assert bool(record_authors(sources, [FACT])[FACT].change) == (last.kind == "inspector")
            return last.kind, last.change_id

    def edit():
        with open_inspector(*updated.storage.sources) as memory:
            return memory.put(FACT.namespace, FACT.key, value={"fact": {"text": "Put right by hand"}}).apply()

    assert last_version() == ("write", None)
    change = edit()
    assert last_version() == ("inspector", change)
    with open_inspector(*updated.storage.sources) as memory:
        memory.undo(change).apply()
    assert last_version() == ("write", None)
    edit()
    updated.storage.store.put(FACT.namespace, FACT.key, {"fact": {"text": "Imported from the CRM"}})
    updated._times.clear()
    assert last_version() == ("outside", None)


def test_the_memory_that_a_thread_loaded_is_the_text_before_its_first_write(sqlite_storage, writes_of):
    sqlite_storage.store.put(("users", "alice", "memories"), "/AGENTS.md", create_file_data("Seeded by hand.\n"))
    path = "/memories/AGENTS.md"
    Agent(sqlite_storage, memory=[path]).run(write(path, "Prefers green tea.\n"), write(path, "Prefers coffee.\n"))
    first, second = writes_of(sqlite_storage.sources)
    assert (first.before.data, first.reasons[-1].code) == (b"Seeded by hand.\n", "before_loaded")
    assert second.before.data == b"Prefers green tea.\n"
