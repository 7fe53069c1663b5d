"""Replays and forks of real threads, and the agreement of recorded writes with observed ones."""

import random
from dataclasses import replace

import pytest
from deepagents import FilesystemPermission

from inspector.api import run as api
from inspector.api.writes import list_writes
from inspector.model.connection import Connection
from inspector.model.routes import parse_route
from inspector.model.run.events import ApprovalNeeded, Compared
from inspector.model.run.request import DEFAULT_ROUTES, Fork
from inspector.model.run.script import Call, Decision, Identity
from inspector.sources.opening import open_sources
from tests.sandbox.runs import agent_from, delete, edit, landing, read, run, task, write
from tests.support import agents as real
from tests.support.corpus import fingerprint


def test_what_if_shows_which_writes_moved(sqlite_storage):
    sqlite_storage.store.put(("users", "alice", "memories"), "/old.md", {"content": "first draft"})
    agent = real.Agent(sqlite_storage)
    start = agent.run(real.write("/notes/a.md", "one"), real.edit("/memories/old.md", "first", "second"))
    agent.run(real.write("/abandoned.md", "x"))
    agent.run(
        [real.write("/memories/m.md", "m"), real.write("/workspace/w.md", "w")],
        real.task(real.edit("/notes/a.md", "one", "two"), real.write("/b.md", "b"), name="researcher"),
        real.edit("/b.md", "absent", "x"),
        at=start,
    )
    before = fingerprint(sqlite_storage.sources)

    events = run(replay="t", routes=(parse_route("/notes/=store:notes.{user_id}"),), sources=sqlite_storage.sources)

    events.assert_clean()
    assert fingerprint(sqlite_storage.sources) == before
    (compared,) = events.of(Compared)
    assert all(it.original.tool_call_id == it.replayed.tool_call_id for it in compared.pairs)
    assert sorted(
        (landing(it.replayed), it.replayed.outcome, bool(it.replayed.subagent), it.moved) for it in compared.pairs
    ) == [
        ("disk /w.md", "ok", False, False),
        ("state /b.md", "error", False, False),
        ("state /b.md", "ok", True, False),
        ("store:notes.alice /a.md", "ok", False, True),
        ("store:notes.alice /a.md", "ok", True, True),
        ("store:users.alice.memories /m.md", "ok", False, False),
        ("store:users.alice.memories /old.md", "ok", False, False),
    ]


def test_the_long_result_of_a_tool_that_the_agent_lacks_is_evicted_again(sqlite_storage):
    def fetch() -> str:
        """Returns a long page."""
        return "a line of the page\n" * 6_000

    real.Agent(sqlite_storage, tools=[fetch]).run(real.Call("fetch", {}))
    events = run(replay="t", routes=(parse_route("/=store:all"),), sources=sqlite_storage.sources)
    (pair,) = events.of(Compared)[0].pairs
    assert (pair.replayed.origin, pair.replayed.namespace, pair.moved) == ("eviction", ("all",), True)
    assert pair.replayed.after.data == fetch().encode()


def test_the_route_to_try_is_not_taken_for_the_route_that_was(sqlite_storage, cli):
    real.Agent(sqlite_storage).run(real.write("/memories/m.md", "tea"))
    done = cli("run", *sqlite_storage.sources, "--replay", "t", "--route", "/memories/=store:team", "--json")
    assert [
        (it["original"]["namespace"], it["replayed"]["namespace"], it["moved"]) for it in done.json["compared"]
    ] == [(["users", "alice", "memories"], ["team"], True)]


def test_a_replay_keeps_a_reviewers_decisions(corpus, cli):
    case = corpus("hitl")
    done = cli("run", *case.sources, "--replay", "mixed", "--json")
    fields = ("tool_call_id", "path", "outcome", "backend")
    assert done.exit_code == 0
    assert {tuple(row[name] for name in fields) for row in done.json["writes"]} == {
        tuple(row[name] for name in fields) for row in case.expected["writes"]["mixed"]
    }


def test_a_subagent_that_kept_no_checkpoints_is_replayed_from_the_files_it_handed_back(corpus):
    events = run(replay="release", sources=corpus("v0.0").sources)
    pairs = [pair for pair in events.of(Compared)[0].pairs if pair.original and pair.original.origin == "subagent"]
    assert sorted(landing(pair.replayed) for pair in pairs) == ["state /child.md", "state /notes.md"]
    assert all(it.replayed.after.data == it.original.after.data and it.replayed.subagent for it in pairs)
    assert "weren't recorded" in events.notices and "didn't happen again" not in events.notices


def test_a_replay_tells_apart_calls_that_share_an_id(sqlite_storage):
    def numbered(call):
        return replace(call, id="call_0")

    denied = FilesystemPermission(operations=["write"], paths=["/denied.md"], mode="deny")
    real.Agent(sqlite_storage, permissions=[denied]).run(
        numbered(real.write("/a.md", "a")),
        numbered(real.task(numbered(real.write("/b.md", "b")))),
        numbered(real.task(numbered(real.write("/c.md", "c")))),
        numbered(real.write("/denied.md", "d")),
    )
    events = run(replay="t", sources=sqlite_storage.sources)
    assert [(it.path, it.outcome) for it in events.writes] == [
        ("/a.md", "ok"),
        ("/b.md", "ok"),
        ("/c.md", "ok"),
        ("/denied.md", "refused"),
    ]


@pytest.mark.parametrize("storage", ["postgres"], indirect=True)
def test_a_fork_has_the_files_of_its_checkpoint_and_reruns_the_waiting_call(storage):
    agent = real.Agent(storage)
    waiting = real.edit("/a.md", "one", "two")
    agent.run(real.write("/a.md", "one"), waiting, real.write("/later.md", "later"))
    states = agent.graph.get_state_history(real.config("t"))
    at = next(
        it for it in states if it.next == ("tools",) and it.values["messages"][-1].tool_calls[0]["id"] == waiting.id
    )

    events = run(
        read("/a.md", expect="contains:two"),
        read("/later.md", expect="missing"),
        write("/memories/m.md", "m", expect="store:users.alice.memories"),
        fork=Fork("t", at.config["configurable"]["checkpoint_id"]),
        sources=storage.sources,
    )

    events.assert_clean()
    rerun, _ = events.writes
    assert (rerun.tool_call_id, rerun.thread_id, rerun.before.data, rerun.after.data) == (
        waiting.id,
        "t",
        b"one",
        b"two",
    )


def random_call(chance, depth=0):
    path = f"{chance.choice(['', '/memories', '/workspace'])}/{chance.choice('abc')}.md"
    kind = chance.choices(["write", "edit", "delete", "task"], [5, 3, 1, 0 if depth else 1])[0]
    if kind == "task":
        return task("general-purpose", *(random_call(chance, 1) for _ in range(chance.randint(1, 3))))
    if kind == "edit":
        return edit(path, "text", f"text {chance.random()}")
    return write(path, f"text {chance.random()}\n") if kind == "write" else delete(path)


@pytest.mark.parametrize("seed", [1, 2])
def test_writes_rebuilt_from_a_runs_checkpoints_agree_with_those_observed(tmp_path, seed):
    chance = random.Random(seed)
    calls = []
    for thread, user in (("a", "alice"), ("b", "bob"), ("c", "alice")):
        made = (random_call(chance) for _ in range(12))
        identity = Identity(thread, {"user_id": user})
        calls += (
            Call(it.tool, it.arguments, identity, parallel=n > 0 and chance.random() < 0.2, calls=it.calls)
            for n, it in enumerate(made)
        )
    events = run(*calls, keep_in=str(tmp_path))
    events.assert_clean()
    observed = {write.tool_call_id: write for write in events.writes}
    kept = tuple(str(tmp_path / name) for name in ("checkpoints.sqlite", "store.sqlite", "workspace"))

    for routes in (DEFAULT_ROUTES, ()):
        with open_sources(Connection(kept, routes=routes)) as sources:
            rebuilt = [write for write in list_writes(sources) if write.tool_call_id and write.tool != "task"]
        assert sorted(write.tool_call_id for write in rebuilt) == sorted(observed)
        for found in rebuilt:
            seen = observed[found.tool_call_id]
            for name in ("thread_id", "tool", "path", "outcome", "subagent"):
                assert getattr(found, name) == getattr(seen, name), (name, found, seen)
            for name in ("backend", "namespace", "key"):
                # With no routes given, the record may leave a place open, but never name a wrong one.
                assert getattr(found, name) in (getattr(seen, name), *([] if routes else [None])), (name, found, seen)
            if found.outcome == "ok" and found.after.certainty == "known":
                assert found.after.data == seen.after.data, (found, seen)


REMEMBERING = """
from deepagents import create_deep_agent
from deepagents.backends import CompositeBackend, StateBackend, StoreBackend
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain.tools import ToolRuntime
from langchain_core.language_models import FakeListChatModel

def loaded(runtime: ToolRuntime) -> str:
    "Tells what the thread remembers."
    return f"{runtime.state['memory_contents']} after {runtime.state['messages'][0].content}"

memories = StoreBackend(namespace=lambda run: ("users", run.context.user_id, "memories"))
review = {"write_file": {"allowed_decisions": ["approve", "reject"]}}
agent = create_deep_agent(
    FakeListChatModel(responses=[]),
    [loaded],
    backend=CompositeBackend(StateBackend(), {"/memories/": memories}),
    memory=["/memories/AGENTS.md"],
    middleware=[HumanInTheLoopMiddleware(review, interrupt_mode="per_call")],
)
"""


def test_the_users_agent_forks_with_its_loaded_memory_and_replays_under_other_routes(sqlite_storage, tmp_path, cli):
    namespace = ("users", "alice", "memories")
    sqlite_storage.store.put(namespace, "/AGENTS.md", {"content": "as first loaded"})
    original = real.Agent(sqlite_storage, memory=["/memories/AGENTS.md"])
    original.run(real.write("/memories/m.md", "m"), real.write("/notes/a.md", "a"), prompt="Hello")
    sqlite_storage.store.put(namespace, "/AGENTS.md", {"content": "changed since"})
    agent = agent_from(tmp_path / "project", REMEMBERING)

    def user(sources, run_id, event):
        if isinstance(event, ApprovalNeeded):
            assert (event.allowed, event.write.before.data) == (("approve", "reject"), b"a")
            api.decide(sources, run_id, event.approval_id, Decision("reject"))

    run(
        Call("loaded", expect="contains:'as first loaded'} after Hello"),
        write("/notes/a.md", "b", expect="refused"),
        read("/notes/a.md", expect="found"),
        agent=agent,
        fork=Fork("t"),
        sources=sqlite_storage.sources,
        on_event=user,
    ).assert_clean()

    script = tmp_path / "typo.toml"
    script.write_text('version = 1\n[[call]]\ntool = "write_fiel"\n')
    options = ("--agent", agent.target, "--allow-unprotected", "--route", "/notes/=disk", "--script", script, "--json")
    done = cli("run", *sqlite_storage.sources, "--replay", "t", *options)
    assert [(it["replayed"]["backend"], it["moved"]) for it in done.json["compared"]] == [
        ("store", False),
        ("disk", True),
    ]
    assert done.exit_code == 2 and "line 2: The agent has no tool `write_fiel`" in done.stderr
