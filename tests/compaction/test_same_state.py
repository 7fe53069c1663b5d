"""After compacting, the real agent has the same state and goes on, and undo brings back every row."""

import operator
import random
import sqlite3
from contextlib import closing
from datetime import timedelta
from types import SimpleNamespace
from typing import Annotated, NotRequired, TypedDict

import pytest
from Crypto.Cipher import AES
from langchain.agents.middleware import AgentMiddleware, AgentState
from langchain_core.messages import AIMessage, RemoveMessage
from langgraph.channels.delta import DeltaChannel
from langgraph.checkpoint.serde.encrypted import EncryptedSerializer
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import START, StateGraph
from langgraph.types import Command, Overwrite

import inspector
from tests.compaction.checks import compact, reasons, rows, state, undo
from tests.support.agents import Agent, config, delete, edit, task, write
from tests.support.corpus import CASES, needs_postgres

APPROVE = Command(resume={"decisions": [{"type": "approve"}]})
KEY = "sixteen byte key"


def add_cents(total, writes):
    return {"cents": total.get("cents", 0) + sum(it["cents"] for it in writes)}


def random_turn(agent, rng):
    path, known = f"/{rng.randrange(3)}.md", agent.checkpoints()
    file = {"content": str(rng.random()), "encoding": "utf-8"}
    match rng.randrange(8) if known else 0:
        case 0 | 1:
            agent.run(write(path, str(rng.random())), durability=rng.choice(["sync", "exit"]))
        case 2:
            agent.run([delete(path), task(write("/sub.md", "s"))])
        case 3:
            finished = [at for at in known if not agent.graph.get_state(config("t", at)).next]
            agent.run(at=rng.choice(finished))
        case 4:
            update = rng.choice([{path: file}, {path: None}, Overwrite({path: file})])
            agent.graph.update_state(config("t"), {"files": update}, as_node="model")
        case 5 | 6:
            named = [it.id for it in state(agent.graph)[0]["messages"] if it.id]
            changes = [RemoveMessage(rng.choice(named)), AIMessage("Edited.", id=rng.choice(named))]
            agent.graph.update_state(config("t"), {"messages": [rng.choice(changes)]}, as_node="model")
            agent.run()
        case 7:
            agent.model.teach("Hello", [])
            given = ["Before", {"role": "assistant", "content": "Yes", "name": "bot"}, ("system", "Be brief")]
            agent.invoke({"messages": [*given, {"role": "user", "content": [{"type": "text", "text": "Hello"}]}]})


@pytest.mark.parametrize("seed", range(2))
def test_any_history_reads_the_same_at_every_checkpoint_that_stays(saved, seed):
    agent, rng, changes = Agent(saved), random.Random(f"{saved.kind}{seed}"), []
    for _ in range(3):
        for _ in range(3):
            random_turn(agent, rng)
        keep, known = rng.choice([1, 1, 2, 7]), agent.checkpoints()
        states, before = {at: state(agent.graph, at=at) for at in known[-12:]}, rows(saved)
        done = compact(saved, keep=keep)
        assert not done.skipped
        assert set(known[-keep:]) <= set(agent.checkpoints())
        assert all(state(agent.graph, at=at) == states[at] for at in agent.checkpoints() if at in states)
        if done.threads and rng.random() < 0.5:
            assert undo(saved, done.undo_id).done == 1
            assert rows(saved) == before
        elif done.threads:
            changes.append((done.undo_id, before))
    now = state(agent.graph)
    for change_id, before in reversed(changes):
        assert undo(saved, change_id).done == 1
        assert set(before) <= set(rows(saved))
        assert state(agent.graph) == now


@pytest.mark.parametrize("name", [name for name in CASES if not needs_postgres(name) and name != "store-namespaces"])
def test_what_real_releases_wrote(corpus, name, tmp_path):
    case = corpus(name)
    serde = EncryptedSerializer.from_pycryptodome_aes() if "LANGGRAPH_AES_KEY" in case.env else None
    with closing(sqlite3.connect(case.sources[0], check_same_thread=False)) as connection:
        saver = SqliteSaver(connection, serde=serde)
        storage = SimpleNamespace(kind="sqlite", saver=saver, store=None, workspace=tmp_path, sources=case.sources)
        storage.checkpoints_source = case.sources[0]
        agent, threads = Agent(storage, {"/": "state"}), list(case.expected["threads"])
        saver.setup()

        def read():
            with inspector.open(*case.sources) as memory:
                files = [inspector.to_json(memory.files(thread)) for thread in threads]
            return files, [state(agent.graph, thread) for thread in threads if name != "js"]

        known, before = read(), rows(storage)
        done = compact(storage)
        assert read() == known
        assert done.threads or name == "js"
        assert set(reasons(done).values()) <= ({"reducer"} if name == "js" else set())
        if done.undo_id:
            undo(storage, done.undo_id)
        assert rows(storage) == before


def test_a_subagent_that_waits_for_a_reviewer_does_not_start_over(saved):
    agent = Agent(saved, interrupt_on={"edit_file": True})
    agent.run(task(write("/first.md", "one")))
    agent.run(task(write("/workspace/plan.md", "draft"), edit("/workspace/plan.md", "draft", "final")))
    before = state(agent.graph)
    (saved.workspace / "plan.md").write_text("my draft")

    assert compact(saved).threads
    assert state(agent.graph) == before
    agent.invoke(APPROVE)

    assert (saved.workspace / "plan.md").read_text() == "my final"


def test_a_subgraph_with_a_memory_of_its_own_keeps_it(saved):
    class Inner(TypedDict):
        log: Annotated[list, operator.add]
        count: int

    inner = StateGraph(Inner).add_node("note", lambda state: {"log": ["x"], "count": len(state["log"]) + 1})
    outer = StateGraph(TypedDict("Outer", {"count": int}))
    outer.add_node("inner", inner.add_edge(START, "note").compile(checkpointer=True))
    graph = outer.add_edge(START, "inner").compile(checkpointer=saved.saver)
    for _ in range(3):
        graph.invoke({"count": 0}, config("t"))

    assert compact(saved).threads[0].checkpoints_after == 2
    assert graph.invoke({"count": 0}, config("t")) == {"count": 4}


@pytest.mark.parametrize(("node", "metadata"), [("model", {}), ("buy", {"ls_integration": "deepagents"})])
def test_neither_a_name_nor_an_inherited_mark_is_evidence_of_a_reducer(saved, node, metadata):
    class State(TypedDict):
        files: Annotated[dict, DeltaChannel(add_cents, snapshot_frequency=5)]

    graph = StateGraph(State).add_node(node, lambda state: {"files": {"cents": 5}}).add_edge(START, node)
    graph = graph.compile(checkpointer=saved.saver).with_config(metadata=metadata)
    for _ in range(7):
        graph.invoke({}, config("t"))

    (thread,) = compact(saved).threads

    assert thread.kept_for == ("files",)
    assert reasons(compact(saved)) == {"t": "reducer"}
    assert graph.invoke({}, config("t")) == {"files": {"cents": 40}}


def test_a_deep_agents_own_field_keeps_its_writes_and_the_rest_shrinks(saved):
    class Spending(AgentState):
        spent: NotRequired[Annotated[dict, DeltaChannel(add_cents)]]

    class Counting(AgentMiddleware):
        state_schema = Spending

        def after_agent(self, state, runtime):
            return {"spent": {"cents": 5}} if len(state["messages"]) > 4 else None

    agent = Agent(saved, middleware=[Counting()])
    for number in range(3):
        agent.run(write(f"/{number}.md", "x"))
    before = state(agent.graph)

    (thread,) = compact(saved).threads

    assert thread.kept_for == ("spent",)
    assert thread.checkpoints_after < thread.checkpoints_before / 2
    assert state(agent.graph) == before
    assert before[0]["spent"] == {"cents": 10}


@pytest.mark.parametrize(
    ("given", "is_certain"),
    [
        (["Text", ("ai", ""), {"type": "system", "content": "Be brief", "id": "s", "additional_kwargs": {}}], True),
        ({"role": "assistant", "content": [{"type": "text", "text": "Yes"}], "name": "bot"}, True),
        ([{"role": "developer", "content": "Be brief"}], False),
        ([{"role": "user", "content": "Hello", "mood": "good"}], False),
        ([{"role": "tool", "content": "Done", "tool_call_id": "1"}], False),
        (Overwrite([AIMessage("Only this")]), False),
    ],
)
def test_input_that_was_saved_as_given_is_converted_or_keeps_its_writes(sqlite_storage, given, is_certain):
    agent, saver = Agent(sqlite_storage), sqlite_storage.saver
    agent.run()
    agent.run(task())
    saver.put_writes(saver.get_tuple(config("t")).parent_config, [("messages", given)], "raw", "~~")
    before = state(agent.graph)

    assert compact(sqlite_storage).threads[0].kept_for == (() if is_certain else ("messages",))
    assert state(agent.graph) == before


@pytest.mark.parametrize("mode", [AES.MODE_EAX, AES.MODE_GCM], ids=["eax", "gcm"])
def test_snapshots_are_encrypted_like_the_rest(saved, mode, monkeypatch):
    from langgraph.checkpoint.serde.base import CipherProtocol

    class Cipher(CipherProtocol):
        def encrypt(self, plaintext):
            cipher = AES.new(KEY.encode(), mode)
            ciphertext, tag = cipher.encrypt_and_digest(plaintext)
            return "aes", cipher.nonce + tag + ciphertext

        def decrypt(self, name, data):
            return AES.new(KEY.encode(), mode, nonce=data[:16]).decrypt_and_verify(data[32:], data[16:32])

    saved.saver.serde = EncryptedSerializer(Cipher())
    agent = Agent(saved)
    agent.run(write("/a.md", "confidential"))
    before = state(agent.graph)
    with pytest.raises(inspector.EncryptionError):
        compact(saved)
    monkeypatch.setenv("LANGGRAPH_AES_KEY", KEY)

    assert compact(saved).threads
    assert state(agent.graph) == before
    assert "confidential" not in "".join(rows(saved))


def test_an_old_step_keeps_the_parent_that_holds_its_sends(sqlite_storage, monkeypatch):
    monkeypatch.setattr("inspector.sources.compaction.choosing.LONGEST_STEP", timedelta())
    agent, saver = Agent(sqlite_storage), sqlite_storage.saver
    agent.run(write("/a.md", "one"), interrupt_before=["tools"])
    head = saver.get_tuple(config("t"))
    del head.checkpoint["channel_values"]["__pregel_tasks"]  # as before LangGraph 0.5
    saver.put(head.parent_config, head.checkpoint, head.metadata, {})

    assert compact(sqlite_storage).threads[0].checkpoints_after == 2
