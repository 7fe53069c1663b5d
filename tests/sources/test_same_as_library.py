"""Whatever a real agent does, our files and messages equal `get_state` at every checkpoint.

HISTORY_SEEDS=50 tries more histories.
"""

import os
import random

import pytest
from deepagents.backends.utils import create_file_data
from langgraph.types import Overwrite

import inspector
from tests.support.agents import Agent, config, delete, edit, task, write
from tests.support.corpus import CASES, fingerprint
from tests.support.reading import contents, opened

PATHS = ("/a.md", "/b.md", "/notes/c.md", "/notes/文.md", "/memories/m.md")


def random_call(chance, depth=0):
    path = chance.choice(PATHS)
    kind = chance.choices(("write", "edit", "delete", "task"), (5, 3, 2, 0 if depth else 1.5))[0]
    if kind == "write":
        return write(path, f"x {chance.randrange(1000)}\n" + chance.choice(("", "é\r\n", "😀")))
    if kind == "edit":
        return edit(path, "x", f"x{chance.randrange(10)}")
    if kind == "delete":
        return delete(chance.choice((path, "/notes")))
    return task(*(random_call(chance, 1) for _ in range(chance.randint(1, 2))))


def random_turn(chance, agent):
    earlier = agent.checkpoints()
    at = chance.choice(earlier) if earlier and chance.random() < 0.35 else None
    if earlier and chance.random() < 0.25:
        written = {chance.choice(PATHS): create_file_data(f"x set {chance.randrange(1000)}")}
        update = chance.choice((written, {chance.choice(PATHS): None}, Overwrite(written)))
        agent.graph.update_state(config("t", at), {"files": update}, as_node="tools")
        return
    steps = [[random_call(chance) for _ in range(chance.choice((1, 1, 3)))] for _ in range(chance.randint(1, 3))]
    agent.run(*steps, at=at, durability=chance.choice(("sync", "async", "exit")))


def assert_same_thread(reader, agent, thread="t"):
    """The body for every `Checkpoints` adapter."""
    log = reader.log(thread)
    file_log = reader.file_log(thread)
    assert sorted(checkpoint.checkpoint_id for checkpoint in log.of_agent()) == agent.checkpoints()
    assert not log.problems
    for at in (*agent.checkpoints(), None):
        values = agent.graph.get_state(config(thread, at)).values
        files = {path: file["content"].encode() for path, file in values.get("files", {}).items()}
        assert contents(reader.files(thread, at).files) == files, at
        if at:
            assert contents(log.files_at(at)) == contents(file_log.files_at(at)) == files, at
        state = reader.state(thread, at)
        assert state.values.get("files", {}) == values.get("files", {})
        theirs = [(message.type, message.text) for message in values.get("messages", [])]
        assert [(message.role, message.text) for message in state.messages] == theirs, at


def assert_same_as_library(agent, storage):
    before = fingerprint(storage.sources)
    with opened(*storage.sources) as sources:
        assert_same_thread(sources.checkpoints, agent)
    assert fingerprint(storage.sources) == before


@pytest.mark.parametrize("seed", range(int(os.environ.get("HISTORY_SEEDS", "2"))))
def test_random_histories(storage, seed):
    chance = random.Random(f"{storage.kind} {seed}")
    agent = Agent(storage)
    for _ in range(8):
        random_turn(chance, agent)
    assert_same_as_library(agent, storage)


def test_history_that_passes_a_snapshot(storage):
    agent = Agent(storage)
    agent.run(*(write(f"/{number % 7}.md", str(number)) for number in range(49)), delete("/1.md"), delete("/2.md"))
    with opened(*storage.sources) as sources:
        assert any(checkpoint.stores_files for checkpoint in sources.checkpoints.log("t").checkpoints)
    assert_same_as_library(agent, storage)


def test_finished_calls_of_a_paused_step_are_pending(storage):
    agent = Agent(storage, interrupt_on={"delete": True})

    agent.run([write("/done.md", "x"), task(delete("/done.md"))])
    with inspector.open(*storage.sources) as memory:
        snapshot = memory.files("t")
    assert [change.path for change in snapshot.pending] == ["/done.md"]
    assert_same_as_library(agent, storage)


@pytest.mark.parametrize("name", CASES)
def test_corpus(corpus, name):
    case = corpus(name)
    before = case.fingerprint()

    def hashes(files):
        return {path: file.sha256 for path, file in files.items()}

    with opened(*case.sources) as sources:
        for thread_id, thread in case.expected["threads"].items():
            log = sources.checkpoints.log(thread_id)
            assert log.head == thread["head"]
            assert {it.checkpoint_id: hashes(log.files_at(it.checkpoint_id)) for it in log.of_agent()} == thread[
                "checkpoints"
            ]
            for at, files in thread["checkpoints"].items():
                assert hashes(sources.checkpoints.files(thread_id, at).files) == files
            assert hashes(sources.checkpoints.files(thread_id).files) == thread.get(
                "pending", thread["checkpoints"][log.head]
            )
    if case.expected["store"]:
        with inspector.open(*case.sources) as memory:
            items = {(item.namespace, item.key): (item.value, item.sha256, item.expired) for item in memory.items()}
        assert items == {
            (tuple(it["namespace"]), it["key"]): (it["value"], it["sha256"], it["expired"])
            for it in case.expected["store"]
        }
    assert case.fingerprint() == before


def test_large_threads_are_read_one_at_a_time_and_small_ones_together(storage, monkeypatch):
    monkeypatch.setattr("inspector.sources.sql.checkpoints.BYTES_PER_READ", 200_000)
    sizes = {"a": 1, "b": 1, "large": 200_000, "c": 1}
    for thread, size in sizes.items():
        Agent(storage).run(write("/f.md", "x" * size), thread=thread)
    with opened(*storage.sources) as sources:
        read, batches = sources.checkpoints._read_logs, []
        monkeypatch.setattr(sources.checkpoints, "_read_logs", lambda ids, size: batches.append(ids) or read(ids, size))
        assert list(sources.checkpoints.logs([*sizes, "absent"])) == list(map(sources.checkpoints.log, sizes))
    assert batches == [["a", "b"], ["large"], ["c", "absent"]]
