"""Landings that the corpus doesn't cover, each written by a real agent."""

import os
import random
import shutil
from dataclasses import replace

import pytest
from deepagents.backends.utils import create_file_data
from langgraph.types import Command

from inspector.analysis.writes import thread_index
from inspector.analysis.writes.tracing import follow_thread
from inspector.api.writes import keep_routes, known_routes, route_table, thread_writes
from inspector.model.address import DiskAddress, StoreAddress
from inspector.model.connection import Connection
from inspector.model.routes import parse_route, resolve
from inspector.model.writes import ABSENT, UNKNOWN, Version
from inspector.sources.opening import open_sources
from tests.support.agents import ROUTES, Agent, Context, delete, edit, task, write

ALICE, BOB = ("users", "alice", "memories"), ("users", "bob", "memories")
TEXT = "Prefers green tea in the morning.\n"
GIVEN = [f"{prefix}={target}" for prefix, target in ROUTES.items()]


def anonymously(agent, *steps, thread, user, **options):
    """The user is only in the run's context, which no database keeps."""
    agent.model.teach(prompt := f"{thread} {random.random()}", steps)
    config = {"configurable": {"thread_id": thread}}
    agent.graph.invoke({"messages": [("user", prompt)]}, config, context=Context(user), **options)


def strip_times(storage):
    for item in storage.store.search(()):
        storage.store.put(item.namespace, item.key, {"content": item.value["content"], "encoding": "utf-8"})


def landings(writes):
    return [(write.backend, write.namespace) for write in writes]


def test_two_users_with_the_same_key_and_text(storage, writes_of):
    agent = Agent(storage)
    for user in ("alice", "bob"):
        agent.run(write("/memories/prefs.md", TEXT), thread=user, user_id=user)
    assert landings(writes_of(storage.sources)) == [("store", ALICE), ("store", BOB)]
    strip_times(storage)
    assert landings(writes_of(storage.sources)) == [("store", ALICE), ("store", BOB)]


def test_without_user_ids_time_decides_or_else_nothing_does(sqlite_storage, writes_of):
    agent = Agent(sqlite_storage)
    for user in ("alice", "bob"):
        anonymously(agent, write("/memories/prefs.md", TEXT), thread=user, user=user)
    assert landings(writes_of(sqlite_storage.sources)) == [("store", ALICE), ("store", BOB)]
    strip_times(sqlite_storage)
    both = {StoreAddress(ALICE, "/prefs.md"), StoreAddress(BOB, "/prefs.md")}
    for found in writes_of(sqlite_storage.sources):
        assert (found.backend, found.evidence, set(found.candidates)) == (None, "unknown", both)
    for found in writes_of(sqlite_storage.sources, *GIVEN):
        assert (found.backend, found.namespace, found.key, found.evidence) == ("store", None, "/prefs.md", "routed")


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize("order", [("alice", "bob"), ("bob", "alice"), ("old bob", "alice", "bob")])
def test_another_users_item_is_never_taken_for_one_that_is_gone(sqlite_storage, writes_of, order, named):
    agent = Agent(sqlite_storage)
    for thread in order:
        call, user = write("/memories/prefs.md", "Old.\n" if "old" in thread else TEXT), thread.split()[-1]
        agent.run(call, thread=thread, user_id=user) if named else anonymously(agent, call, thread=thread, user=user)
    sqlite_storage.store.delete(ALICE, "/prefs.md")
    assert landings(writes_of(sqlite_storage.sources, thread_id="alice")) == [("store", None)]
    with open_sources(Connection(tuple(sqlite_storage.sources))) as sources:
        assert next(follow_thread(sources, (), "alice")).writes[0].namespace is None


@pytest.mark.parametrize("copied", [False, True])
@pytest.mark.parametrize("order", ["store first", "disk first", "parallel"])
def test_the_same_bytes_in_the_store_and_on_disk(sqlite_storage, writes_of, order, copied):
    calls = [write("/memories/a.md", TEXT), write("/workspace/a.md", TEXT)]
    Agent(sqlite_storage).run(*{"store first": calls, "disk first": calls[::-1], "parallel": [calls]}[order])
    if copied:
        os.utime(sqlite_storage.workspace / "a.md")
    found = {it.path: it for it in writes_of(sqlite_storage.sources)}
    if order == "parallel":
        assert {(it.backend, it.evidence) for it in found.values()} == {(None, "unknown")}
        assert {address.place for it in found.values() for address in it.candidates} == {"store", "disk"}
    else:
        assert (found["/memories/a.md"].namespace, found["/workspace/a.md"].backend) == (ALICE, "disk")


@pytest.mark.parametrize("threads", ["tt", "tu"])
def test_with_no_store_open_its_writes_are_not_put_on_disk(sqlite_storage, writes_of, threads):
    agent = Agent(sqlite_storage)
    agent.run(write("/note.md", TEXT), write("/memories/a.md", TEXT), thread=threads[0])
    agent.run(write("/workspace/a.md", TEXT), thread=threads[1])
    sources = sqlite_storage.checkpoints_source, sqlite_storage.workspace
    assert [it.backend for it in writes_of(sources)] == ["state", None, "disk"]
    assert landings(writes_of(sources[:1], *GIVEN)) == [("state", None), ("store", ALICE), ("disk", None)]


def test_with_no_workspace_open_a_store_default_does_not_claim_its_writes(sqlite_storage, writes_of):
    agent = Agent(sqlite_storage, {"/": "store:files", "/workspace/": "disk", "/scratch/": "state"})
    agent.run(write("/a.md", TEXT), write("/workspace/b.md", "b"), write("/scratch/c.md", "c"), delete("/scratch"))
    found = writes_of(sqlite_storage.sources[:2])
    assert landings(found) == [("store", ("files",)), (None, None), ("state", None), ("state", None)]
    assert (found[2].address.path, found[2].route, found[3].removed) == (
        "/c.md",
        parse_route("/scratch/=state"),
        ("/c.md",),
    )


def test_a_longer_route_whose_item_is_gone_is_not_mistaken_for_the_shorter(sqlite_storage, writes_of):
    agent = Agent(sqlite_storage, ROUTES | {"/memories/shared/": "store:org"})
    agent.run(write("/memories/a.md", TEXT), write("/memories/shared/b.md", "Team notes.\n"))
    sqlite_storage.store.delete(("org",), "/b.md")
    assert landings(writes_of(sqlite_storage.sources)) == [("store", ALICE), (None, None)]


def test_overwritten_and_deleted_later(storage, writes_of):
    agent = Agent(storage)
    agent.run(
        write("/memories/a.md", "one\n"), write("/memories/b.md", "b\n"), write("/workspace/w.md", "1"), thread="1"
    )
    agent.run(write("/memories/a.md", "two\n"), delete("/memories/b.md"), thread="2")
    agent.run(edit("/memories/a.md", "two", "three"), write("/workspace/w.md", "2"), thread="3")
    found = writes_of(storage.sources)
    assert landings(found) == [("store", ALICE)] * 2 + [("disk", None)] + [("store", ALICE)] * 3 + [("disk", None)]
    assert [(it.before, it.after) for it in found if it.key == "/a.md"] == [
        (ABSENT, Version(b"one\n", "rebuilt")),
        (Version(b"one\n", "rebuilt"), Version(b"two\n", "rebuilt")),
        (Version(b"two\n", "rebuilt"), Version(b"three\n")),
    ]
    assert (found[2].before, found[2].address) == (UNKNOWN, DiskAddress(str(storage.workspace.resolve()), "/w.md"))


def test_a_placeholder_is_filled_from_the_threads_own_matches(sqlite_storage, writes_of):
    routes = ROUTES | {"/drafts/": "store:drafts.{user_id}"}
    agent = Agent(sqlite_storage, routes)
    gone = write("/drafts/x.md", "x"), delete("/drafts/x.md")
    anonymously(agent, write("/memories/a.md", TEXT), *gone, thread="1", user="alice")
    anonymously(agent, *gone, thread="2", user="bob")
    found = writes_of(sqlite_storage.sources, *(f"{prefix}={target}" for prefix, target in routes.items()))
    assert [it.namespace for it in found] == [ALICE, ("drafts", "alice"), ("drafts", "alice"), None, None]


def test_a_given_route_to_state_does_not_overrule_the_record(sqlite_storage, writes_of):
    Agent(sqlite_storage).run(write("/a.md", "a"), write("/memories/a.md", TEXT))
    assert landings(writes_of(sqlite_storage.sources, "/=state")) == [("state", None), ("store", ALICE)]
    assert landings(writes_of(sqlite_storage.sources, "/=disk"))[0] == ("state", None)


@pytest.mark.parametrize("durability", ["sync", "exit"])
def test_call_ids_that_repeat(sqlite_storage, writes_of, durability):
    agent = Agent(sqlite_storage)
    for thread in ("t", "t", "u"):
        calls = write("/a.md", "one"), edit("/a.md", "nine", "ten"), edit("/a.md", "one", "two")
        agent.run(*(replace(call, id="call_0") for call in calls), thread=thread, durability=durability)
    found = writes_of(sqlite_storage.sources)
    assert [(it.outcome, it.after.data) for it in found] == [("ok", b"one"), ("error", None), ("ok", b"two")] * 3
    assert len({(it.thread_id, it.id) for it in found}) == 9


def test_an_exit_run_that_ends_in_a_snapshot(sqlite_storage, writes_of):
    calls = [write(f"/n/{number % 30}.md", str(number)) for number in range(52)]
    rest = edit("/n/3.md", "33", "x"), delete("/n/4.md"), write("/memories/m.md", TEXT)
    Agent(sqlite_storage).run(*calls, *rest, durability="exit")
    found = writes_of(sqlite_storage.sources)
    assert [it.tool_call_id for it in found] == [call.id for call in (*calls, *rest)]
    assert landings(found) == [("state", None)] * 54 + [("store", ALICE)]
    assert (found[52].before.data, found[52].after.data) == (b"33", b"x")


def test_writes_that_no_file_tool_made(sqlite_storage, writes_of):
    def dump() -> str:
        """Returns too much."""
        return "row\n" * 30_000

    agent = Agent(sqlite_storage, {"/": "state", "/large_tool_results/": "store:overflow"}, tools=[dump])
    agent.model.teach("Go", [replace(write("", ""), tool="dump", args={})])
    agent.invoke({"messages": [("user", "Go")], "files": {"/in.md": {"content": "in", "encoding": "utf-8"}}})
    agent.graph.update_state({"configurable": {"thread_id": "t"}}, {"files": {"/in.md": None}})
    found = [(it.origin, it.tool_call_id, it.backend, it.change) for it in writes_of(sqlite_storage.sources)]
    assert found == [
        ("input", None, "state", "added"),
        ("eviction", None, "store", "modified"),
        ("update_state", None, "state", "deleted"),
    ]


def test_calls_in_a_conversation_passed_as_input_did_not_run_here(sqlite_storage, writes_of):
    agent = Agent(sqlite_storage)
    agent.run(write("/a.md", "a"), thread="first")
    earlier = agent.graph.get_state({"configurable": {"thread_id": "first"}}).values["messages"]
    agent.model.teach("Again", [write("/b.md", "b")])
    agent.invoke({"messages": [*earlier, ("user", "Again")]}, thread="second")
    assert [it.path for it in writes_of(sqlite_storage.sources, thread_id="second")] == ["/b.md"]


def test_a_person_who_answers_for_the_tool_has_refused_it(sqlite_storage, writes_of):
    agent = Agent(sqlite_storage, interrupt_on={"write_file": {"allowed_decisions": ["approve", "respond"]}})
    agent.run(write("/a.md", "a"))
    (waiting,) = writes_of(sqlite_storage.sources)
    agent.invoke(Command(resume={"decisions": [{"type": "respond", "message": "I'll do it myself."}]}))
    (answered,) = writes_of(sqlite_storage.sources)
    assert (waiting.outcome, answered.outcome, answered.id) == ("not_run", "refused", waiting.id)


def test_branches(sqlite_storage):
    agent = Agent(sqlite_storage)
    fork = agent.run(write("/common.md", "c"))
    agent.run(task(write("/left.md", "l"), name="writer"))
    agent.run(write("/right.md", "r"), at=fork)
    with open_sources(Connection(tuple(sqlite_storage.sources))) as sources:
        found = thread_writes(sources, "t")
    lines = [
        (branch.is_head, [it.path for it in found.writes if it.id in branch.write_ids]) for branch in found.branches
    ]
    assert lines == [(True, ["/common.md", "/right.md"]), (False, ["/common.md", "/left.md"])]


def test_one_thread_among_many_reads_only_related_ones(sqlite_storage, monkeypatch):
    agent = Agent(sqlite_storage)
    agent.run(write("/memories/a.md", TEXT), thread="witness")
    for number in range(8):
        agent.run(write("/plan.md", "plan"), thread=f"other {number}")
    agent.run(write("/memories/b.md", "b"), delete("/memories/b.md"), thread="asked")
    monkeypatch.setattr(thread_index, "MOST_RELATED", 5)
    with open_sources(Connection(tuple(sqlite_storage.sources))) as sources:
        read, summarise_thread = [], thread_index.summarise_thread
        monkeypatch.setattr(
            thread_index,
            "summarise_thread",
            lambda log, *last: read.append(log.thread_id) or summarise_thread(log, *last),
        )
        assert landings(thread_writes(sources, "asked").writes) == [("store", ALICE)] * 2
    assert set(read) == {"asked", "witness"}


def test_routes_are_learned_and_kept(corpus, inspector_home, tmp_path):
    case = corpus("composite")
    with open_sources(Connection(tuple(case.sources))) as sources:
        table = route_table(sources)
        learned = [replace(row.route, root=None) for row in table.routes]
        assert {route.prefix: route.target for route in learned} == case.routes
        keep_routes(sources, learned)
    given = parse_route("/workspace/=state")
    with open_sources(Connection(tuple(reversed(case.sources)), routes=(given,))) as sources:
        assert {route.prefix: route.target for route in known_routes(sources)} == case.routes | {given.prefix: "state"}
        (kept,) = inspector_home.rglob("routes/*.json")
        for text, complaint in (('{"version": 2}', "newer Memory Inspector"), ("[", "is damaged")):
            kept.write_text(text)
            assert known_routes(sources) == (given,)
            assert complaint in sources.warnings[-1]
    with open_sources(Connection((shutil.copy(case.sources[0], tmp_path / "other.sqlite"),))) as sources:
        assert (known_routes(sources), sources.warnings) == ((), [])


@pytest.mark.parametrize("seed", sorted({13, 16, 21, 24, 59, *range(int(os.environ.get("PLACING_SEEDS", 0)))}))
def test_no_landing_is_ever_claimed_wrongly(sqlite_storage, writes_of, seed):
    """Few names and fewer texts, so that nearly everything looks like something else."""
    chance = random.Random(seed)
    routes = ROUTES | {"/team/": "store:org.team", "/scratch/": "state"}
    agent, users = Agent(sqlite_storage, routes), {}
    named, durability = chance.random() < 0.5, chance.choice(["sync", "sync", "exit"])

    def call():
        path = chance.choice(["/", "/memories/", "/memories/", "/team/", "/workspace/", "/scratch/"])
        path += chance.choice(["a.md", "b.md", "sub/a.md"])
        text = chance.choice([TEXT, "Prefers coffee in the morning.\n"])
        return chance.choice([write(path, text)] * 4 + [edit(path, "morning", "late evening")] * 2 + [delete(path)])

    for number in range(5):
        thread, user = str(number), users.setdefault(str(number), chance.choice(["alice", "bob"]))
        steps = [call() if chance.random() < 0.8 else [call(), call()] for _ in range(5)]
        if named:
            agent.run(*steps, thread=thread, user_id=user, durability=durability)
        else:
            anonymously(agent, *steps, thread=thread, user=user, durability=durability)
    table = [parse_route(f"{prefix}={target}") for prefix, target in routes.items()]
    checkpoints, store, workspace = sqlite_storage.sources
    for sources in (sqlite_storage.sources, (checkpoints, store), (checkpoints, workspace)):
        found = [it for it in writes_of(sources) if it.outcome == "ok" and it.tool]
        assert any(it.backend for it in found)
        for it in found:
            route, key = resolve(table, it.path)
            truth = route.backend, route.namespace_for({"user_id": users[it.thread_id]}), key
            claim = it.backend, it.namespace, it.address.path if it.address else it.key
            assert all(claimed in (None, true) for claimed, true in zip(claim, truth, strict=True)), it


def test_a_failed_edit_does_not_print_a_secret(sqlite_storage, cli):
    Agent(sqlite_storage).run(write("/.env", "KEY=one\n"), edit("/.env", "KEY=hunter2", "KEY=two"))
    done = cli("writes", *sqlite_storage.sources, "--json")
    assert ([row["outcome"] for row in done.json], "hunter2" in done.stdout) == (["ok", "error"], False)


def test_an_old_edit_that_two_threads_made_is_not_claimed_by_undoing(sqlite_storage, writes_of, monkeypatch):
    monkeypatch.setattr("inspector.analysis.writes.matching._MOST_EDITS", 1)
    team, gone = (Agent(sqlite_storage, {"/memories/": f"store:{name}"}) for name in ("team", "gone"))
    for name in ("team", "gone"):
        sqlite_storage.store.put((name,), "/m.md", create_file_data("Revision 0."))
    edits = [("/memories/m.md", f"Revision {it}.", f"Revision {it + 1}.") for it in range(6)]
    gone.run(edit(*edits[0]), thread="gone", user_id=None)
    sqlite_storage.store.delete(("gone",), "/m.md")
    for number, arguments in enumerate(edits):
        team.run(edit(*arguments), thread=f"t{number}", user_id=None)
    found = {it.thread_id: it.namespace for it in writes_of(sqlite_storage.sources)}
    assert found["gone"] is None
    assert [found[f"t{number}"] for number in range(1, 6)] == [("team",)] * 5
