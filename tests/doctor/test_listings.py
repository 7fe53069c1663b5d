"""Listings that reached into a look-alike namespace, as older Stores let them."""

import random
import sqlite3
from contextlib import closing

import pytest
from deepagents.backends.utils import create_file_data
from langgraph.config import get_store

from inspector.analysis.doctor.listings import _like, read_listings, sightings
from inspector.model.connection import Connection
from inspector.model.routes import parse_route
from inspector.sources.opening import open_sources
from tests.doctor.older import search_by_first_letters
from tests.support.agents import Agent, Call, read, write

ROUTES = {"/": "state", "/memories/": "store:users.{user_id}"}
LS = Call("ls", {"path": "/memories/"})


def seen(storage):
    routes = [parse_route(f"{prefix}={target}") for prefix, target in ROUTES.items()]
    with open_sources(Connection(tuple(storage.sources))) as sources:
        found = sightings(sources.store, read_listings(sources.checkpoints.log("reader")), routes)
        return [(it.user, it.address.namespace[1], it.address.key) for it in found if it]


def search_memory() -> str:
    """Searches al's memories."""
    return str(get_store().search(("users", "al")))


@pytest.mark.parametrize("older", [True, False])
@pytest.mark.parametrize(
    ("reader", "call"),
    [
        ("al", LS),
        ("ALICE", LS),
        ("al_ce", LS),
        ("al", Call("glob", {"pattern": "*.md", "path": "/memories/"})),
        ("al", Call("grep", {"pattern": "Private", "path": "/memories/"})),
        ("al", Call("grep", {"pattern": "Private", "path": "/", "output_mode": "content"})),
        ("al", Call("search_memory", {})),
    ],
)
def test_only_an_older_store_shows_anothers_file(reader, call, older, sqlite_storage, monkeypatch):
    if older:
        search_by_first_letters(monkeypatch)
    agent = Agent(sqlite_storage, ROUTES, tools=[search_memory])
    agent.run(write("/memories/salary.md", "Private"))
    agent.run(write("/memories/hobby.md", "Chess"), call, thread="reader", user_id=reader)
    assert seen(sqlite_storage) == [(reader, "alice", "/salary.md")] * older


@pytest.mark.parametrize("older", [True, False])
def test_a_key_that_both_have_leaked_only_if_listed_twice(older, sqlite_storage, monkeypatch):
    if older:
        search_by_first_letters(monkeypatch)
    agent = Agent(sqlite_storage, ROUTES)
    agent.run(write("/memories/prefs.md", "Tea"))
    agent.run(write("/memories/prefs.md", "Coffee"), LS, thread="reader", user_id="al")
    assert seen(sqlite_storage) == [("al", "alice", "/prefs.md")] * older


@pytest.mark.parametrize("sign", ["it was read", "the other's is newer", "the other's folder has more"])
def test_an_own_file_that_has_been_deleted_is_no_leak(sign, sqlite_storage):
    store, old = sqlite_storage.store, create_file_data("x", created_at="2020-01-01T00:00:00+00:00")
    store.put(("users", "al"), "/prefs.md", old)
    steps = [LS, read("/memories/prefs.md")] if sign == "it was read" else [LS]
    Agent(sqlite_storage, ROUTES).run(*steps, thread="reader", user_id="al")
    store.delete(("users", "al"), "/prefs.md")
    store.put(("users", "alice"), "/prefs.md", create_file_data("y") if sign == "the other's is newer" else old)
    if sign == "the other's folder has more":
        store.put(("users", "alice"), "/more.md", old)
    assert seen(sqlite_storage) == []


def test_look_alikes_are_what_sqlite_finds():
    chance = random.Random(0)
    words = sorted({"".join(chance.choices("ab_.", k=chance.randint(1, 5))) for _ in range(200)})
    with closing(sqlite3.connect(":memory:")) as database:
        for pattern in words:
            found = [it for it in words if database.execute("SELECT ? LIKE ?", (it, pattern + "%")).fetchone()[0]]
            assert list(_like(words, pattern)) == found
