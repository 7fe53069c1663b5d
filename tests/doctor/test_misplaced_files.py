"""Files in the wrong place, and records in the way of files, each beside a twin that must stay quiet."""

import pytest
from deepagents.backends import StoreBackend
from deepagents.backends.utils import create_file_data

from tests.doctor.older import route_by_first_letters
from tests.support.agents import ROUTES, Agent, Call, Context, config, read, write

MEMORIES = ("users", "alice", "memories")


@pytest.mark.parametrize(("prefix", "cut"), [("/memories", True), ("/memories2/", False)])
def test_a_cut_key(prefix, cut, sqlite_storage, codes, monkeypatch):
    route_by_first_letters(monkeypatch)
    agent = Agent(sqlite_storage, {"/": "state", prefix: "store:notes"})
    agent.run(write("/memories2/plan.md", "May"))
    assert codes() == codes(*agent.route_options) == ["warning cut-key"] * cut


def test_a_key_whose_slash_was_doubled(sqlite_storage, doctor, monkeypatch):
    route_by_first_letters(monkeypatch)
    Agent(sqlite_storage, {"/": "state", "/memories": "store:notes"}).run(write("/memories/a.md", "Tea"))
    assert [it["key"] for it in doctor() if "doubled its slash" in it["message"]] == ["//a.md"]


@pytest.mark.parametrize(("prefix", "doubled"), [("/memories/", True), ("/", False), ("/mem/", False)])
def test_a_key_that_repeats_its_route(prefix, doubled, sqlite_storage, codes):
    sqlite_storage.store.put(("notes",), "/memories/prefs.md", create_file_data("Tea"))
    agent = Agent(sqlite_storage, {prefix: "store:notes"})
    agent.run(write(f"{prefix}todo.md", "Call"))
    assert codes() == codes(*agent.route_options) == ["warning doubled-route"] * doubled


def test_a_folder_that_repeats_its_route_is_a_note(sqlite_storage, codes):
    agent = Agent(sqlite_storage)
    agent.run(write("/workspace/a.md", "a"), write("/workspace/docs/workspace/b.md", "b"))
    assert codes() == []
    agent.run(write("/workspace/workspace/c.md", "c"))
    assert codes() == ["note doubled-route"]


@pytest.mark.parametrize(
    ("path", "repeated"),
    [("/home/ann/app/workspace/a.md", True), ("/home/ann/a.md", False), ("/src/workspace/a", False)],
)
def test_the_root_of_a_workspace_that_was_moved(path, repeated, sqlite_storage, codes):
    Agent(sqlite_storage, {"/": "disk"}).run(write(path, "Done"))
    assert codes() == ["warning repeated-root"] * repeated


@pytest.mark.parametrize(
    ("path", "look", "user", "found"),
    [
        ("/memories/a.md", Call("ls", {"path": "/memories/"}), "alice", ["warning memory-in-thread"]),
        ("/agent/memory/a.md", read("/agent/memory/a.md"), "alice", ["warning memory-in-thread"]),
        ("/AGENTS.md", read("/AGENTS.md"), "alice", ["warning memory-in-thread"]),
        ("/memories/a.md", read("/memories/a.md"), "bob", ["note memory-in-thread"]),
        ("/memories/a.md", read("/b.md"), "alice", ["note memory-in-thread"]),
        ("/src/memory/a.py", read("/b.md"), "alice", []),
        ("/draft.md", read("/draft.md"), "alice", []),
    ],
)
def test_a_memory_that_stayed_in_its_thread(path, look, user, found, sqlite_storage, codes):
    agent = Agent(sqlite_storage, {"/": "state"})
    agent.run(write(path, "Tea"))
    agent.run(look, thread="later", user_id=user)
    assert codes() == found


def test_a_memory_that_is_meant_for_its_thread(sqlite_storage, codes):
    agent = Agent(sqlite_storage, {"/": "state", "/memories/": "state"})
    agent.run(write("/memories/a.md", "Tea"))
    agent.model.teach("Seeded", [])
    agent.invoke({"messages": "Seeded", "files": {"/memory/AGENTS.md": create_file_data("Tea")}}, thread="seeded")
    assert codes() == []


@pytest.mark.parametrize(
    ("namespace", "value"),
    [
        (MEMORIES, {"content": {"drink": "tea"}}),
        (MEMORIES, {"content": [{"type": "text"}]}),
        ((*MEMORIES, "facts"), {"content": 0}),
        (MEMORIES, {"content": None}),
        (MEMORIES, {"drink": "tea"}),
        (MEMORIES[:2], {"content": {"drink": "tea"}}),
        (("users", "alice", "memories2"), {"content": {"drink": "tea"}}),
    ],
)
def test_a_record_is_an_error_exactly_when_grep_raises(namespace, value, sqlite_storage, codes):
    sqlite_storage.store.put(MEMORIES, "/a.md", create_file_data("Tea"))
    sqlite_storage.store.put(namespace, "profile", value)
    try:
        raises = not StoreBackend(store=sqlite_storage.store, namespace=lambda _: MEMORIES).grep("Tea", "/").matches
    except TypeError:
        raises = True
    assert ("error invisible-item" in codes()) == raises


@pytest.mark.parametrize(
    ("folder", "found"), [("/blobs", 1), ("/a/b/blobs", 1), ("/blobs/sha256", 0), ("/hub/models--a--b/blobs", 0)]
)
def test_offloaded_pictures_under_any_root(folder, found, sqlite_storage, codes):
    for number in range(10):
        sqlite_storage.store.put(("files",), f"{folder}/{number:064x}", create_file_data(str(number)))
    assert codes() == ["warning overflow-in-store"] * found


@pytest.mark.parametrize("wrote", [False, True])
def test_a_given_route_is_not_asked_for(wrote, sqlite_storage, cli):
    """The user is only in the run's context, so the route's namespace can't be filled from the metadata."""
    agent = Agent(sqlite_storage, ROUTES, memory=["/memories/AGENTS.md"])
    for user in ("alice", "bob"):
        sqlite_storage.store.put(("users", user, "memories"), "/AGENTS.md", create_file_data(user))
    agent.model.teach("Hello", [write("/memories/a.md", "Tea")] * wrote)
    agent.graph.invoke({"messages": "Hello"}, config("t"), context=Context("alice"))
    asked = "doctor", *sqlite_storage.sources, *agent.route_options, "--json"
    done = cli(*asked)
    assert (done.json, done.stderr) == ([], "")
    sqlite_storage.store.put(MEMORIES, "/AGENTS.md", create_file_data("changed"))
    done = cli(*asked)
    assert [(it["code"], it["namespace"]) for it in done.json] == [("stale-memory", list(MEMORIES) if wrote else None)]
    assert done.stderr == ""
