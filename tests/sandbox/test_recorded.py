"""Replays and forks of real threads, and the agreement of recorded writes with observed ones."""

import random

import pytest

from inspector.api.writes import list_writes
from inspector.model.connection import Connection
from inspector.model.routes import parse_route
from inspector.model.run import DEFAULT_ROUTES, Call, Compared, Fork, Identity
from inspector.sources.opening import open_sources
from tests.sandbox.runs import delete, edit, landing, read, run, task, write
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


def test_a_replay_keeps_a_reviewers_decisions(corpus, cli):
    case = corpus("hitl")
    done = cli("run", *case.sources, "--replay", "mixed", "--json")
    fields = ("tool_call_id", "path", "outcome", "backend")
    assert done.exit_code == 0
    assert {tuple(row[name] for name in fields) for row in done.json["writes"]} == {
        tuple(row[name] for name in fields) for row in case.expected["writes"]["mixed"]
    }


def test_a_fork_has_the_files_of_its_checkpoint_and_reruns_the_waiting_call(storage):
    if storage.kind == "postgres-kv":
        pytest.skip("Its checkpointer is the same as `postgres`.")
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
