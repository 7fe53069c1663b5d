"""Every feature gives a thread the same user, and stale metadata misleads none of them."""

import pytest

from inspector.api import thread_list
from inspector.api.cleanup import deleting
from inspector.api.writes import thread_writes
from inspector.model.cleanup import Ticks, WholeNamespace
from inspector.model.run.request import Fork, RunRequest
from inspector.sandbox.planning.plan import make_plan
from tests.owners.people import MEMORY, People, save, saving_to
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


@pytest.mark.parametrize("named", [True, False])
def test_the_doctor_finds_records_that_users_share(sqlite_storage, named):
    people = People(sqlite_storage, tools=[saving_to("facts")], **{} if named else {"ann": "Tea.", "bob": "Coffee."})

    def shared(user, thread):
        people.run(user, thread, save(f"Something learned in {thread}"), **{"user_id": user} if named else {})
        with people.open() as memory:
            return [it for it in memory.doctor().findings if it.code == "shared-namespace"]

    assert shared("ann", "a1") == shared("ann", "a2") == []
    (finding,) = shared("bob", "b")
    assert finding.fields == {"users": ["ann", "bob"], "namespace": ("facts",), "inferred": not named}
    assert [link.moment.thread_id for link in finding.evidence] == ["a2", "b"]


def test_access(people):
    with people.open(routes=ROUTES) as memory:
        assert memory.who_can_see(MEMORY, thread_id="b").address.namespace == ("users", "bob")


def test_surviving_copies(people):
    with opened(*people.storage.sources) as sources:
        preview = deleting.preview(sources, WholeNamespace(people.of("bob")))
        deleting.apply(sources, preview.id, Ticks())
        copies = [copy for part in deleting.surviving_copies(sources, preview.id, False) for copy in part]
    assert {copy.thread_id for copy in copies} == {"b", "c"}


@pytest.mark.parametrize("request_of_b", [RunRequest(replay="b"), RunRequest(fork=Fork("b"))])
def test_replays_and_forks(people, request_of_b):
    with opened(*people.storage.sources) as sources:
        record = thread_writes(sources, "b") if request_of_b.replay else None
        assert make_plan(sources, request_of_b, record).identity.values["user_id"] == "bob"
