"""What is skipped and why, a live agent, undo after the thread has gone on, and being killed."""

import json
import random
import re
import signal
import subprocess
import sys
from datetime import timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest
from langchain_core.tools import tool

import inspector
from inspector.cleanup import compacting, locking
from inspector.model.errors import SourceError
from inspector.sources.compaction import folding
from tests.compaction.checks import compact, reasons, rows, state, undo
from tests.support.agents import Agent, Call, config, task, write
from tests.support.systems import need_fork

WAIT = "inspector.cleanup.compacting._wait_for_readers"
WITHOUT_WAITING = """
import runpy
import inspector.api.cleanup.compacting, inspector.cli.commands.compact, inspector.sources.sql.writing.threads
inspector.cleanup.compacting.GRACE_SECONDS, inspector.cleanup.compacting.THREADS_PER_WAIT = 0, 3
runpy.run_module("tests.cleanup.crashing", run_name="__main__")
"""


def test_a_run_under_way_is_skipped_and_the_others_are_not(saved):
    found = []

    @tool
    def tidy() -> str:
        """Compact, in the middle of a run."""
        found.append(compact(saved))
        return "done"

    agent = Agent(saved, tools=[tidy])
    agent.run(write("/a.md", "one"), thread="quiet")
    agent.run(write("/a.md", "one"), Call("tidy", {}), task(Call("tidy", {})), durability="sync")

    assert [reasons(it) for it in found] == [{"t": "running"}] * 2
    assert [thread.thread_id for thread in found[0].threads] == ["quiet"]


def test_a_run_that_saves_nothing_until_its_end_goes_on_unharmed(saved):
    @tool
    def tidy() -> str:
        """Compact, in the middle of a run."""
        return str(len(compact(saved).threads))

    agent = Agent(saved, tools=[tidy])
    agent.run(write("/a.md", "one"))
    agent.run(Call("tidy", {}), write("/b.md", "two"), durability="exit")

    assert agent.files() == {"/a.md": b"one", "/b.md": b"two"}
    assert [it.text for it in state(agent.graph)[0]["messages"][4:] if it.name == "tidy"] == ["1"]


def test_an_agent_that_is_half_way_through_reading_still_finds_the_history(saved, monkeypatch):
    agent, read = Agent(saved), []
    agent.run(write("/a.md", "one"))
    head, values = saved.saver.get_tuple(config("t")), state(agent.graph)[0]

    def second_half(_=None):
        read.append(saved.saver.get_delta_channel_history(config=head.config, channels=["messages", "files"]))
        return saved.saver.get_tuple(config("t")).checkpoint["channel_values"].keys()

    second_half()
    monkeypatch.setattr(WAIT, lambda _: read.append({"messages", "files"} <= second_half()))
    assert compact(saved).threads

    before, meanwhile, new_readers_need_no_history = read
    for name, history in meanwhile.items():
        # PostgreSQL's checkpoints share a value of the same version, so the reader may meet the snapshot itself.
        assert history == before[name] or (history["seed"].value == values[name] and not history["writes"])
    assert new_readers_need_no_history


def test_a_thread_that_goes_on_after_the_preview_or_during_the_wait_is_left(saved, monkeypatch):
    agent = Agent(saved)
    for thread in ("early", "late", "gone", "quiet"):
        agent.run(write("/a.md", "one"), thread=thread)
    late = [row for row in rows(saved) if "'late'" in row]
    monkeypatch.setattr(WAIT, lambda _: agent.run(write("/b.md", "two"), thread="late"))
    with inspector.open(*saved.sources) as memory:
        plan = memory.compact()
        agent.run(thread="early")
        saved.saver.delete_thread("gone")
        done = plan.apply()
        assert memory.changes().changes[0].count == 1

    assert reasons(done) == {"early": "changed", "late": "changed", "gone": "gone"}
    assert set(late) <= set(rows(saved))
    assert agent.files("late") == {"/a.md": b"one", "/b.md": b"two"}


def test_a_wrong_snapshot_is_caught_before_anything_is_written(saved, monkeypatch):
    Agent(saved).run(write("/a.md", "one"))
    before, fold = rows(saved), folding._fold_messages
    monkeypatch.setattr(folding, "_fold_messages", lambda *given: fold(*given)[1:])

    assert reasons(compact(saved)) == {"t": "differs"}
    assert rows(saved) == before


def test_what_the_database_gives_back_is_checked_before_the_commit(sqlite_storage):
    Agent(sqlite_storage).run(write("/a.md", "one"))
    sqlite_storage.saver.conn.executescript(
        "CREATE TRIGGER spoil AFTER INSERT ON checkpoints WHEN new.parent_checkpoint_id IS NULL"
        " BEGIN UPDATE checkpoints SET metadata = '{}' WHERE rowid = new.rowid; END"
    )
    before = rows(sqlite_storage)

    done = compact(sqlite_storage)

    assert (reasons(done), done.undo_id) == ({"t": "differs"}, None)
    assert rows(sqlite_storage) == before


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        ("DELETE FROM checkpoints WHERE json_extract(CAST(metadata AS TEXT), '$.step') < 2", "broken"),
        ("DELETE FROM writes WHERE channel = 'files'", "broken"),
        ("UPDATE checkpoints SET type = 'pickle'", "unreadable"),
        ("UPDATE checkpoints SET metadata = 'x' WHERE rowid = 2", "unreadable"),
        ("UPDATE writes SET idx = 'x' WHERE channel = 'files'", "unreadable"),
    ],
)
def test_a_damaged_thread_is_not_made_to_look_whole(sqlite_storage, damage, reason):
    Agent(sqlite_storage).run(write("/a.md", "one"))
    sqlite_storage.saver.conn.executescript(damage)
    before = rows(sqlite_storage)

    assert reasons(compact(sqlite_storage)) == {"t": reason}
    assert rows(sqlite_storage) == before


def test_undo_goes_under_what_came_since_but_never_onto_nothing(saved):
    agent = Agent(saved)
    agent.run(write("/a.md", "one"))
    agent.run(write("/a.md", "one"), thread="deleted")
    original, first = [row for row in rows(saved) if "'t'" in row], compact(saved)
    agent.run(write("/b.md", "two"))
    second, now = compact(saved), state(agent.graph)
    saved.saver.delete_thread("deleted")
    before = rows(saved)

    assert {it.name: it.reason for it in undo(saved, first.undo_id).skipped} == {"t": "newer", "deleted": "newer"}
    assert rows(saved) == before
    assert undo(saved, second.undo_id).done == undo(saved, first.undo_id).done == 1
    assert set(original) <= set(rows(saved))
    assert state(agent.graph) == now
    with inspector.open(*saved.sources) as memory:
        assert not memory.doctor().findings


def test_a_step_that_was_left_unfinished_long_ago_is_no_run(sqlite_storage, monkeypatch):
    agent = Agent(sqlite_storage)
    agent.run(write("/a.md", "one"), interrupt_before=["tools"])
    assert reasons(compact(sqlite_storage)) == {"t": "running"}
    monkeypatch.setattr("inspector.sources.compaction.choosing.LONGEST_STEP", timedelta())

    assert compact(sqlite_storage).threads
    agent.invoke(None)
    assert agent.files() == {"/a.md": b"one"}


def test_killed_at_seeded_points_it_loses_nothing_and_can_be_run_again(saved):
    need_fork()
    agent, threads = Agent(saved), "abcde"
    for thread in threads:
        agent.run(thread=thread)
    original, states = rows(saved), [state(agent.graph, thread) for thread in threads]
    points = random.Random(1).sample(range(52), 50 if saved.kind == "sqlite" else 10)
    command, root = [sys.executable, "-c", WITHOUT_WAITING], Path(__file__).parents[2]
    with (
        subprocess.Popen(command, cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process,
        inspector.open(saved.checkpoints_source) as memory,
    ):
        for point in points:
            print(json.dumps([point, ["compact", saved.checkpoints_source, "--yes"]]), file=process.stdin, flush=True)
            assert int(process.stdout.readline()) == -signal.SIGKILL, point
            assert [state(agent.graph, thread) for thread in threads] == states, point
            assert not memory.compact().apply().skipped
            assert [thread.checkpoints for thread in memory.threads()] == [1] * len(threads)
            for change in memory.changes().changes:
                memory.undo(change.id).apply()
                memory.changes(forget=change.id)
            assert rows(saved) == original, point


def test_readers_get_their_time_once_for_each_group(sqlite_storage, monkeypatch):
    for thread in "abc":
        Agent(sqlite_storage).run(write("/a.md", "one"), thread=thread)
    slept = []
    monkeypatch.setattr(compacting, "time", SimpleNamespace(monotonic=lambda: len(slept), sleep=slept.append))
    monkeypatch.setattr(compacting, "GRACE_SECONDS", 5)
    monkeypatch.setattr(compacting, "THREADS_PER_WAIT", 2)
    assert (len(compact(sqlite_storage).threads), len(slept)) == (3, 10)


def test_a_failure_names_the_change_that_undoes_what_went(sqlite_storage, monkeypatch):
    for thread in "ab":
        Agent(sqlite_storage).run(write("/a.md", "one"), thread=thread)
    before = rows(sqlite_storage)
    monkeypatch.setattr(compacting, "THREADS_PER_WAIT", 1)
    sqlite_storage.saver.conn.executescript(
        "CREATE TRIGGER full BEFORE INSERT ON checkpoints WHEN new.thread_id = 'b'"
        " BEGIN SELECT RAISE(ABORT, 'no room'); END"
    )
    with pytest.raises(SourceError, match="no room") as failed:
        compact(sqlite_storage)
    undo(sqlite_storage, re.search(r"Change (\S+) undoes", str(failed.value))[1])
    assert rows(sqlite_storage) == before


def test_a_thread_that_goes_on_just_before_its_first_step_is_left(saved, monkeypatch):
    agent, rewrite = Agent(saved), compacting._rewrite
    agent.run(write("/a.md", "one"))
    monkeypatch.setattr(compacting, "_rewrite", lambda *given: (agent.run(write("/b.md", "two")), rewrite(*given))[1])
    done = compact(saved)
    assert (reasons(done), done.undo_id, len(agent.files())) == ({"t": "changed"}, None, 2)


@pytest.mark.parametrize("kind", ["compact", "delete_threads"])
def test_an_undo_that_is_repeated_counts_only_what_it_brings_back(sqlite_storage, kind):
    for thread in "ab":
        Agent(sqlite_storage).run(write("/a.md", "one"), thread=thread)
    with inspector.open(sqlite_storage.checkpoints_source) as memory:
        change = getattr(memory, kind)(idle="0s").apply().undo_id
        first, rest = memory.undo(change).apply(only="a"), memory.undo(change).apply()
    assert (first.total, first.done, rest.done, [it.name for it in rest.skipped]) == (1, 1, 1, ["a"])


def test_a_long_undo_beside_an_agent_needs_consent(sqlite_storage, monkeypatch):
    Agent(sqlite_storage).run(write("/a.md", "one"))
    change = compact(sqlite_storage).undo_id
    monkeypatch.setitem(locking.SAFE_BYTES, "restore", 1)
    monkeypatch.setattr("inspector.cleanup.undoing._has_company", lambda _: True)
    with inspector.open(sqlite_storage.checkpoints_source) as memory:
        with pytest.raises(SourceError, match="in one transaction"):
            memory.undo(change).apply()
        assert memory.undo(change).apply(may_lock=True).done == 1
