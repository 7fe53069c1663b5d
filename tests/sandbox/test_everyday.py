"""Agents in the styles that users have."""

import pytest

from inspector.api import run as api
from inspector.cli.write_rows import print_writes
from inspector.model.run.events import Failed
from inspector.model.run.script import Call
from tests.sandbox.runs import agent_from, edit, install_agent, landing, run, write


@pytest.mark.parametrize("level", ["", "none"])
def test_writes_beside_the_project_and_from_threads_keep_their_calls(tmp_path, monkeypatch, capsys, level):
    monkeypatch.setenv("MEMORY_INSPECTOR_SANDBOX", level)
    data = tmp_path / "data"
    (data / "ws").mkdir(parents=True)
    (data / "ws" / "old.txt").write_text("hello")
    agent = api.find_agent(None, f"{install_agent('everyday.py', tmp_path / 'app')}:agent")

    events = run(
        edit("/workspace/old.txt", "hello", "bye", id="edit"),
        Call("in_pool", {"key": "a"}, id="a"),
        Call("in_pool", {"key": "b"}, id="b"),
        Call("in_thread", {"key": "c"}, id="c"),
        Call("export", id="export"),
        Call("migrate", {"path": str(data / "app.db")}, id="migrate"),
        write("/mine/m.md", "m"),
        agent=agent,
    )

    assert [(it.tool_call_id, landing(it)) for it in events.writes[:4]] == [
        ("edit", "disk /old.txt"),
        *((key, f"store:facts {key}") for key in "abc"),
    ]
    assert events.by("edit")[0].address.root == str(data / "ws")
    assert [(it.tool_call_id, it.path) for it in events.writes if it.origin == "outside"] == [
        ("export", str(data / "export.txt")),
        ("migrate", str(data / "app.db")),
    ]
    assert "--user" in events.of(Failed)[0].message
    assert {path.name: path.read_text() for path in data.rglob("*") if path.is_file()} == {"old.txt": "hello"}
    print_writes(events.by("export"))
    assert "(outside)" in capsys.readouterr().out


HAND_BUILT = """
import asyncio, pathlib
from deepagents.backends import FilesystemBackend
from langchain.chat_models import init_chat_model
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition

FilesystemBackend(".", virtual_mode=True)

async def save(name: str, wait: float) -> None:
    "Saves."
    await asyncio.sleep(wait)
    pathlib.Path(name).write_text(name)
    await asyncio.sleep(wait)

model = init_chat_model("anthropic:never-called").bind_tools([save])
agent = StateGraph(MessagesState).add_node("tools", ToolNode([save]))
agent.add_node("model", lambda state: {"messages": [model.invoke(state["messages"])]})
agent.add_edge(START, "model").add_edge("tools", "model").add_conditional_edges("model", tools_condition)
"""


def test_parallel_calls_in_a_hand_built_graph_each_keep_their_own_files(tmp_path):
    events = run(
        Call("save", {"name": "slow", "wait": 0.1}, id="slow"),
        Call("save", {"name": "quick", "wait": 0.08}, id="quick", parallel=True),
        agent=agent_from(tmp_path / "app", HAND_BUILT),
    )
    events.assert_clean()
    assert [(it.tool_call_id, landing(it)) for it in events.writes] == [
        ("slow", "disk /slow"),
        ("quick", "disk /quick"),
    ]


AUDITED = """
import os, pathlib
from deepagents import create_deep_agent
from deepagents.backends import CompositeBackend, FilesystemBackend, StoreBackend
from langchain.agents.middleware import wrap_tool_call

for _ in range(2):
    os.makedirs(ROOT, exist_ok=True)
pathlib.Path(ROOT, "seed.txt").write_text("seed")
assert os.path.isfile(f"{ROOT}/seed.txt") and os.listdir(ROOT) == ["seed.txt"]

@wrap_tool_call
async def audit(request, handler):
    await request.runtime.store.aput(("audit",), request.tool_call["id"], {})
    return await handler(request)

routes = {"/notes/": StoreBackend(namespace=lambda _: ("notes",))}
backend = CompositeBackend(FilesystemBackend(ROOT, virtual_mode=True), routes)
agent = create_deep_agent("anthropic:never-called", middleware=[audit], backend=backend)
"""


def test_a_workspace_made_at_import_and_an_audit_log_leave_each_calls_own_result_clear(tmp_path, monkeypatch):
    monkeypatch.setenv("MEMORY_INSPECTOR_SANDBOX", "none")
    root = tmp_path / "new" / "workspace"
    events = run(
        edit("/seed.txt", "seed", "tree", expect="disk"),
        write("/notes/n.md", "n", id="note", expect="store:notes"),
        edit("/absent.txt", "a", "b", id="failed", expect="error"),
        agent=agent_from(tmp_path / "app", f"ROOT = {str(root)!r}{AUDITED}"),
    )
    events.assert_clean()
    assert [(landing(it), bool(it.route)) for it in events.by("note")] == [
        ("store:audit note", False),
        ("store:notes /n.md", True),
    ]
    assert [(landing(it), it.outcome) for it in events.by("failed")] == [
        ("disk /absent.txt", "error"),
        ("store:audit failed", "ok"),
    ]
    assert not root.parent.exists()
