"""Ordinary ways of using an agent, which must get no error or warning, and the faults that hide among them."""

import pytest
from deepagents import FilesystemPermission
from deepagents.backends.utils import create_file_data
from langgraph.types import Command

from tests.support.agents import ROUTES, Agent, Context, config, delete, edit, read, task, write


@pytest.fixture
def grave(cli, sqlite_storage):
    """The errors and warnings, which must be the same with the agent's routes as without."""

    def run(agent=None):
        def found(*options):
            rows = cli("doctor", *sqlite_storage.sources, *options, "--json").json
            return [(it["code"], it["namespace"], it["key"] or it["path"]) for it in rows if it["severity"] != "note"]

        assert agent is None or found() == found(*agent.route_options)
        return found()

    return run


def run_with_user_only_in_context(agent, *steps, thread, user):
    agent.model.teach(thread, steps)
    agent.graph.invoke({"messages": [("user", thread)]}, config(thread), context=Context(user))


@pytest.mark.parametrize(
    "routes",
    [
        {"/": "state"},
        {"/": "disk"},
        {"/": "store:{user_id}.filesystem"},
        {"/": "store:u-{user_id}", "/scratch/": "state"},
        {"/": "disk", "/memories/": "store:memories.{user_id}", "/memories/work/": "store:memories.{user_id}.work"},
    ],
    ids=str,
)
def test_other_layouts(routes, sqlite_storage, grave):
    agent = Agent(sqlite_storage, routes)
    for user in ("alice", "bob"):
        paths = ("/plan.md", "/memories/prefs.md", "/memories/work/a.md", "/scratch/memories/a.md")
        agent.run([write(path, f"one, {user}") for path in paths], thread=user, user_id=user)
        agent.run(edit("/memories/prefs.md", "one", "two"), task(read("/plan.md")), thread=user, user_id=user)
    agent.run(write("/memories/prefs.md", "anew"), delete("/memories/work/a.md"), thread="again")
    assert grave(agent) == []


def test_a_namespace_that_everyone_only_reads(sqlite_storage, grave):
    sqlite_storage.store.put(("policies",), "/rules.md", create_file_data("Be kind."))
    read_only = [FilesystemPermission(operations=["write"], paths=["/policies/**"], mode="deny")]
    agent = Agent(sqlite_storage, ROUTES | {"/policies/": "store:policies"}, permissions=read_only)
    for user in ("alice", "bob"):
        steps = read("/policies/rules.md"), write("/policies/rules.md", "Be kind."), write("/memories/m.md", "Tea")
        agent.run(*steps, thread=user, user_id=user)
    assert grave(agent) == []


def test_one_conversation_with_two_users(sqlite_storage, grave):
    agent = Agent(sqlite_storage, {"/": "store:room"})
    agent.run(write("/a.md", "a"))
    agent.run(write("/b.md", "b"), user_id="bob")
    assert grave(agent) == []


def test_one_user_overwrites_the_others_memory(sqlite_storage, grave):
    agent = Agent(sqlite_storage, {"/": "state", "/memories/": "store:filesystem"})
    agent.run(write("/memories/prefs.md", "Tea"))
    agent.run(write("/memories/prefs.md", "Green tea"), thread="again")
    assert grave(agent) == []
    agent.run(write("/memories/prefs.md", "Coffee"), thread="other", user_id="bob")
    assert grave(agent) == [("shared-namespace", ["filesystem"], None)]


def test_a_user_whose_memories_were_removed_shares_nothing(sqlite_storage, grave):
    agent = Agent(sqlite_storage)
    for user in ("alice", "bob"):
        agent.run(write("/memories/prefs.md", user), thread=user, user_id=user)
    sqlite_storage.store.delete(("users", "alice", "memories"), "/prefs.md")
    assert grave(agent) == []


def test_users_that_only_the_context_names(sqlite_storage, grave):
    agent = Agent(sqlite_storage, ROUTES | {"/team/": "store:team"})
    for thread, user in (("a", "alice"), ("b", "alice")):
        steps = [write(f"/memories/{thread}.md", thread), write(f"/team/{thread}.md", "For all")]
        run_with_user_only_in_context(agent, steps, thread=thread, user=user)
    run_with_user_only_in_context(agent, write("/memories/c.md", "c"), thread="c", user="bob")
    assert grave(agent) == []
    run_with_user_only_in_context(
        agent, [write("/memories/d", "d"), write("/team/d", "For all")], thread="d", user="bob"
    )
    assert grave(agent) == [("shared-namespace", ["team"], None)]


def test_plain_records(sqlite_storage, grave):
    store, memories = sqlite_storage.store, ("users", "alice", "memories")
    agent = Agent(sqlite_storage)
    agent.run(write("/memories/m.md", "Tea"))
    store.put(("facts",), "0b5e1c1e", {"content": "Likes tea", "kind": "Memory"}, ttl=60)
    store.put(("pages",), "/api/users", {"status": 200, "next_page_token": "CAESB3Vz0ZXJz12"})
    store.put(memories, "alice@example.com", {"name": "Alice"})
    store.put(memories, "ui.theme", {"dark": True})
    agent.graph.update_state(config("t", page_token="CAESB3Vz0ZXJz12"), {"messages": []})
    assert grave(agent) == []
    store.put(("seeded",), "AGENTS.md", create_file_data("Its key has no slash."))
    assert grave(agent) == [("invisible-item", ["seeded"], "AGENTS.md")]


def test_a_projects_own_blobs(sqlite_storage, grave):
    (folder := sqlite_storage.workspace / "blobs").mkdir()
    for number in range(12):
        (folder / f"photo-{number}.png").write_bytes(b"\x89PNG")
    assert grave() == []


@pytest.mark.parametrize("durability", ["sync", "exit"])
def test_forks_reviews_and_updates(durability, sqlite_storage, grave):
    agent = Agent(sqlite_storage, interrupt_on={"delete": True})
    agent.run(write("/a.md", "1"), edit("/a.md", "1", "2"), durability=durability)
    for at in agent.checkpoints()[-5:]:
        agent.run(write("/a.md", at), at=at, durability=durability)
        agent.graph.update_state(config("t", at), {"files": {"/a.md": create_file_data("set")}}, as_node="tools")
    for decision in ("reject", "approve", None):
        agent.run([write("/a.md", "1"), write("/b.md", "1")], delete("/a.md"), thread="r", durability=durability)
        if decision:
            agent.invoke(Command(resume={"decisions": [{"type": decision}]}), thread="r", durability=durability)
    agent.run(
        [task(write("/x.md", "x"), write("/tmp.md", "t")), task(write("/y.md", "y"))], thread="r", durability=durability
    )
    assert grave(agent) == []


def test_a_lost_change_that_was_made_again_and_then_built_on(sqlite_storage, grave):
    agent = Agent(sqlite_storage)
    agent.run(write("/a.md", "one"), [edit("/a.md", "one", "two"), task(write("/b.md", "b"))], task(delete("/b.md")))
    assert sorted(grave()) == [("lost-write", None, "/a.md"), ("lost-write", None, "/b.md")]
    agent.run(edit("/a.md", "one", "two"), edit("/a.md", "two", "three"), delete("/b.md"), write("/b.md", "new"))
    assert grave() == []
