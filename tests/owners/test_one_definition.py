"""Every feature gives a thread the same user, and stale metadata misleads none of them."""

import pytest

from inspector.api import thread_list
from inspector.api.cleanup import deleting
from inspector.model.cleanup import Ticks, WholeNamespace
from tests.owners.people import MEMORY, People
from tests.support.agents import read, write
from tests.support.reading import opened

ROUTES = {"/memories/": "store:users.{user_id}"}


@pytest.fixture
def people(sqlite_storage):
    """The metadata of all threads names ann, who ran first."""
    people = People(sqlite_storage, ann="Likes tea.", bob="Likes coffee.")
    people.run("ann", "a", write("/team/a.md", "From the first"), write("/old/AGENTS.md", "Stays"), user_id="ann")
    people.run("bob", "b", write("/team/b.md", "From the second"), read("/old/AGENTS.md"), user_id="ann")
    people.run("bob", "c", write("/memories/c.md", "Of the second"), user_id="ann")
    people.as_on_deepagents_05()
    return people


def test_threads_and_their_list(people):
    with people.open() as memory:
        assert [it.thread_id for it in memory.threads(user="bob")] == ["c", "b"]
        assert [it.thread_id for it in memory.threads(user="bob", limit=1)] == ["c"]
    with opened(*people.storage.sources) as sources:
        assert {row.user for row in thread_list.thread_page(sources, "id", 9).rows} == {None}
        for user, threads in (("ann", ["a"]), ("bob", ["b", "c"])):
            *_, page = thread_list.sift_threads(sources, "id", user, 9)
            assert [row.thread.thread_id for row in page.rows] == threads
        assert thread_list.user_of(sources, "b") == "bob"


def test_the_doctor(people):
    with people.open() as memory:
        found = {it.code: it for it in memory.doctor().findings}
    assert found["shared-namespace"].fields == {"users": ["ann", "bob"], "namespace": ("team",), "inferred": True}
    assert "memory-in-thread" not in found  # The thread that looked for the file is another user's.


def test_access(people):
    with people.open(routes=ROUTES) as memory:
        assert memory.who_can_see(MEMORY, thread_id="b").address.namespace == ("users", "bob")


def test_surviving_copies(people):
    with opened(*people.storage.sources) as sources:
        preview = deleting.preview(sources, WholeNamespace(people.of("bob")))
        deleting.apply(sources, preview.id, Ticks())
        copies = [copy for part in deleting.surviving_copies(sources, preview.id, False) for copy in part]
    assert {copy.thread_id for copy in copies} == {"b", "c"}
