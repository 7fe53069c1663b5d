"""An agent meets the same Store, variables and routes in the sandbox as outside it."""

import json
import random
import sqlite3
from contextlib import closing

import pytest
from deepagents.backends import CompositeBackend, StateBackend, StoreBackend
from langgraph.store.memory import InMemoryStore

from inspector.api import run as api
from inspector.model.connection import Connection
from inspector.model.errors import BadInputError
from inspector.model.routes import Route, resolve
from inspector.model.run.script import Call
from inspector.model.secrets import MASK
from inspector.sandbox.guest.routes import read_table
from inspector.sandbox.isolation import store_view
from inspector.sources.opening import open_sources
from tests.sandbox.runs import agent_from, run

AGENT = """
import os
from deepagents import create_deep_agent
from langgraph.config import get_store

def search(put: list[str]) -> str:
    "Puts, then searches."
    for key in put:
        get_store().put(("notes", "x"), key, {})
    return " ".join(item.key for item in get_store().search(("notes",)))

def variables() -> str:
    "Tells its variables."
    return " ".join(os.environ.get(name, "unset") for name in ("STAGE", "WORKERS", "SERVICE_TOKEN"))

agent = create_deep_agent("anthropic:never-called", tools=[search, variables])
"""


@pytest.fixture
def notes(sqlite_storage):
    """Items whose order in time is not that of their keys or namespaces."""
    for second, (label, key) in enumerate(["xc", "ya", "xb", "yd"]):
        sqlite_storage.store.put(("notes", label), key, {"text": key})
        with closing(sqlite3.connect(sqlite_storage.store_source)) as database, database:
            database.execute("UPDATE store SET updated_at = ? WHERE key = ?", (f"2025-01-01 00:00:0{second}", key))
    return sqlite_storage


def test_a_search_gives_the_last_updated_first(notes, tmp_path):
    events = run(
        Call("search", {"put": []}, id="stored"),
        Call("search", {"put": ["m", "c", "z", "m"]}, id="changed"),
        agent=agent_from(tmp_path / "app", AGENT),
        sources=[notes.store_source],
    )
    assert events.call("stored").result.split() == [it.key for it in notes.store.search(("notes",))] == list("dbac")
    assert events.call("changed").result.split() == list("mzcdba")


@pytest.mark.parametrize("bytes_kept", [0, 20, 1000])
def test_pages_follow_that_order_whatever_is_kept_in_memory(notes, monkeypatch, bytes_kept):
    monkeypatch.setattr(store_view, "_BYTES_KEPT", bytes_kept)
    with open_sources(Connection((notes.store_source,))) as sources:
        view = store_view.StoreView(sources.store, {})
        pages = [view.answer({"kind": "search", "namespace": [], "offset": at, "limit": 3}) for at in (0, 3)]
    assert [[item["value"]["text"] for item in page] for page in pages] == [list("dba"), ["c"]]


def configured(folder, env):
    agent_from(folder, AGENT)
    (folder / "langgraph.json").write_text(json.dumps({"graphs": {"agent": "./agent.py:agent"}, "env": env}))
    (folder / ".env").write_text("STAGE=hidden\n")
    return api.find_agent(None, str(folder))


@pytest.mark.parametrize(
    ("env", "given", "told"),
    [
        ({"STAGE": "test", "WORKERS": 2, "SERVICE_TOKEN": "0123456789"}, (), "test 2 MASK"),
        ({"STAGE": "test"}, ("STAGE=mine",), "mine unset unset"),
        (".env", (), "unset unset unset"),
    ],
)
def test_variables_in_langgraph_json(tmp_path, env, given, told):
    agent = configured(tmp_path / "app", env)
    assert run(Call("variables", id="v"), agent=agent, environment=given).call("v").result == told.replace("MASK", MASK)
    assert "0123456789" not in repr(agent)


def test_a_variable_that_no_process_can_have_is_named(tmp_path):
    with pytest.raises(BadInputError, match=r"'A=B' in langgraph\.json"):
        run(Call("variables"), agent=configured(tmp_path / "app", {"A=B": "c"}))


@pytest.mark.parametrize("seed", range(40))
def test_the_flat_table_leads_where_nested_composites_do(seed):
    chance, store, numbers = random.Random(seed), InMemoryStore(), iter(range(1000))

    def backend(depth):
        if depth == 0 or chance.random() < 0.3:
            label = str(next(numbers))
            return StoreBackend(store=store, namespace=lambda _: (label,))
        prefixes = chance.sample(["/a/", "/a", "/b/", "/a/b/", "/a/a/", "/a/b/a/", "/ab/", "b/"], 3)
        return CompositeBackend(backend(depth - 1), {prefix: backend(depth - 1) for prefix in prefixes})

    nested = backend(3)
    routes = [Route(row["prefix"], "store", tuple(row["namespace"])) for row in read_table(nested)]
    for number in range(30):
        path = "/" + "/".join([*chance.choices(["a", "b", "ab"], k=chance.randrange(5)), f"{number}.md"])
        nested.write(path, path)
        route, key = resolve(routes, path)
        assert store.get(route.namespace, key).value["content"] == path


def test_a_route_of_the_default_that_nothing_hides_stays():
    inner = CompositeBackend(StateBackend(), {"/team/": StateBackend(), "/memories/team/": StateBackend()})
    table = read_table(CompositeBackend(inner, {"/memories/": StateBackend()}))
    assert [row["prefix"] for row in table] == ["/", "/team/", "/memories/"]
