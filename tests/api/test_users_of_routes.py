"""Who a thread's user is, and where a route leads for them."""

import random

import pytest
from deepagents.backends import StoreBackend, store
from langgraph.store.memory import InMemoryStore

from inspector.analysis.visibility.destinations import refusal
from inspector.api import thread_list
from inspector.model.connection import Connection
from inspector.model.routes import make_route
from inspector.model.run.script import Identity
from inspector.model.users import USER_KEYS
from inspector.sources.opening import open_sources
from tests.doctor.older import search_by_first_letters
from tests.support.agents import Agent, Call, Context, config, write

ITEM = ("--namespace", "users.alice", "--key", "/pay.md")
BY_USER = {"/": "state", "/memories/": "store:users.{user_id}"}


@pytest.fixture
def ask(sqlite_storage, cli):
    return lambda *arguments: cli("who-can-see", *sqlite_storage.sources, *arguments, "--json").json


def test_the_thread_list_knows_each_way_of_recording_a_user(sqlite_storage):
    agent = Agent(sqlite_storage)
    agent.model.teach("Hi", [])
    for key in (*USER_KEYS, "team"):
        given = config(key) | {"metadata": {key: "alice"}}
        agent.graph.invoke({"messages": [("user", "Hi")]}, given, context=Context("alice"))
    with open_sources(Connection(tuple(sqlite_storage.sources))) as sources:
        listed = {row.thread.thread_id: row.user for row in thread_list.thread_page(sources, "id", 10).rows}
        assert listed == dict.fromkeys(USER_KEYS, "alice") | {"team": None}
        assert {name: thread_list.user_of(sources, name) for name in listed} == listed
        *_, found = thread_list.sift_threads(sources, "id", "alice", 10)
        assert found.total == len(USER_KEYS)


@pytest.mark.parametrize("name", USER_KEYS)
def test_every_name_for_the_user_is_filled(sqlite_storage, ask, name):
    Agent(sqlite_storage, BY_USER).run(write("/memories/pay.md", "Private"))
    path = ("--path", "/memories/pay.md", "--route", f"/memories/=store:users.{{{name}}}")
    own = ask(*path, "--thread", "t")
    assert (own["namespace"], own["audience"]) == (
        ["users", "alice"],
        "Every thread of user alice, and no other user's.",
    )
    assert ask(*path, "--thread", "t", "--user", "bob")["namespace"] == ["users", "bob"]
    assert ask(*path)["namespace"] is None
    assert Identity(context={"user_id": "bob"}).values[name] == "bob"


def test_a_name_takes_its_own_value_first_and_only_users_stand_in_for_each_other():
    values = {"user_id": "given", "langgraph_auth_user_id": "signed-in"}
    assert make_route("/", "store:{user}.{user_id}").namespace_for(values) == ("signed-in", "given")
    assert make_route("/", "store:{org}").namespace_for(values) is None


def test_a_namespace_is_refused_exactly_when_the_libraries_raise():
    chance = random.Random(1)
    ids = ["".join(chance.choices("aZ9-_@+:~" * 4 + ".| /*é\0'", k=chance.randrange(5))) for _ in range(300)]
    for namespace in [("langgraph", "a"), ("a", "langgraph"), *(("users", it) for it in ids)]:
        try:
            StoreBackend(store=InMemoryStore(), namespace=lambda _, it=namespace: it).write("/a.md", "a")
        except ValueError:
            assert refusal(namespace), namespace
        else:
            assert refusal(namespace) is None


def test_a_refused_id_leads_nowhere_and_says_why(ask):
    path = ("--path", "/memories/a.md", "--route", "/memories/=store:users.{user_id}", "--user")
    refused = ask(*path, "auth0|42")
    assert refused["namespace"] is None and refused["audience"].startswith("No one. StoreBackend refuses the '|'")
    assert ask(*path, "auth0:42")["namespace"] == ["users", "auth0:42"]


def test_an_id_that_an_older_release_took_keeps_its_namespace(sqlite_storage, ask, monkeypatch):
    monkeypatch.setattr(store, "_validate_namespace", lambda namespace: namespace)
    Agent(sqlite_storage, BY_USER).run(write("/memories/a.md", "Tea"), user_id="auth0|42")
    answer = ask("--path", "/memories/a.md", "--thread", "t")
    assert (answer["namespace"], answer["present"]) == (["users", "auth0|42"], True)


@pytest.mark.parametrize(("reader", "older", "leaks"), [("al", True, True), ("bob", True, False), ("al", False, False)])
def test_a_user_who_was_shown_the_file_is_named(sqlite_storage, ask, monkeypatch, reader, older, leaks):
    if older:
        search_by_first_letters(monkeypatch)
    agent = Agent(sqlite_storage, BY_USER)
    agent.run(write("/memories/pay.md", "Private"))
    agent.run(write("/memories/own.md", "Chess"), Call("ls", {"path": "/memories/"}), thread="r", user_id=reader)
    answer = ask(*ITEM)
    assert answer["shown_to"] == (["Thread r, user al, by ls"] if leaks else [])
    assert ("shown to user al:" in answer["audience"], "no other user's" in answer["audience"]) == (leaks, not leaks)
