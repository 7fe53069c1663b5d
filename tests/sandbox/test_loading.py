"""Agents that aren't a bare deep agent in a variable, and the way out of each failure to load one."""

import os
import sys
import sysconfig
import venv
from dataclasses import replace
from pathlib import Path
from textwrap import dedent

import pytest

from inspector.model.errors import BadInputError
from inspector.model.run.events import Failed, Ready
from inspector.model.run.remedies import Remedy, with_advice
from inspector.model.run.script import Call, Identity
from inspector.sandbox.isolation import helpers
from tests.sandbox.runs import agent_from, needs_bubblewrap, run

# It needs only LangGraph, and keeps whatever it is given in the Store.
PLAIN = """
from __future__ import annotations
import os, subprocess
from dataclasses import dataclass
from typing import Literal, TypedDict
from pydantic import BaseModel
from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
from langchain_core.tools import tool
from langgraph.config import get_store
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition

class Model(GenericFakeChatModel):
    def bind_tools(self, tools, **options):
        return self.bind(tools=tools)

model = Model(messages=iter(()))

def keep(value):
    get_store().put(("kept",), "it", {"value": value})

def graph_of(node, state=MessagesState):
    return StateGraph(state).add_node("only", node).add_edge(START, "only").compile()

@tool
def remember(fact: str, times: int = 1) -> str:
    "Keep a fact."
    keep(fact * times)
    return "kept"

def looping():
    builder = StateGraph(MessagesState).add_node("tools", ToolNode([remember]))
    builder.add_node("model", lambda state: {"messages": [model.bind_tools([remember]).invoke(state["messages"])]})
    return builder.add_edge(START, "model").add_conditional_edges("model", tools_condition).add_edge("tools", "model")
"""
REMEMBER = Call("remember", {"fact": "tea"})


def turn(folder, source, *calls, context=None, python=None, **request):
    agent = replace(agent_from(folder, PLAIN + dedent(source)), python=python)
    return run(*(calls or [REMEMBER]), agent=agent, identity=Identity(context=context or {}), **request)


def kept(events):
    events.assert_clean()
    return events.writes[-1].after.data.decode()


def remedies(events):
    return set(events.of(Failed)[0].remedies)


def test_a_factory_gets_typed_values_settings_and_the_sandboxes_storage(tmp_path):
    source = """
        @dataclass
        class Settings:
            team: str
            size: int = 1

        @dataclass
        class Bundle:
            name: str
            graph: object

        def agent(settings: Settings, limit: int, /, saver, *, store, llm, note: str | None, config={}, mode="own"):
            store.put(("made",), "it", {})
            seen = [settings.team, settings.size + limit, note, mode, config["configurable"]["thread_id"]]
            seen += [llm.invoke("x").type, saver.get_tuple(config)]
            return Bundle("x", graph_of(lambda state: keep(repr(seen))))
    """
    assert remedies(turn(tmp_path, source, context={"team": "blue"})) == {Remedy("context", "limit")}
    events = turn(tmp_path, source, context={"team": "blue", "size": "2", "limit": "3"})
    assert "['blue', 5, None, 'own', 'sandbox', 'ai', None]" in kept(events)


def test_a_graph_takes_its_own_input_and_a_structured_answer_from_the_script(tmp_path):
    source = """
        @dataclass
        class Job:
            topic: str
            options: dict[str, int]

        class Plan(BaseModel):
            kind: Literal["short", "long"]
            steps: list[str]

        def plan(job: Job):
            planner = model.with_structured_output(Plan)
            keep(repr([job.topic, job.options["depth"], planner.invoke("x").kind, planner.invoke("x").kind]))

        agent = graph_of(plan, Job)
    """
    assert remedies(turn(tmp_path, source)) == {Remedy("context", "topic"), Remedy("context", "options")}
    events = turn(tmp_path, source, Call("Plan", {"kind": "long"}), context={"topic": "a", "options": '{"depth": 2}'})
    assert "['a', 2, 'long', 'short']" in kept(events)
    assert "made up its Plan" in events.notices


def test_a_function_that_is_an_entrypoint_gets_the_context_and_the_messages(tmp_path):
    source = """
        from langgraph.func import entrypoint

        @entrypoint()
        def agent(given):
            keep([given["topic"], given["messages"][0].type])
            return "done"
    """
    assert '["tides", "human"]' in kept(turn(tmp_path, source, context={"topic": "tides"}))


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("os.environ['TEAM']", {Remedy("env_files", "TEAM")}),
        ("os.getenv('TEAM').lower()", {Remedy("env_files", "TEAM")}),
        ("os.getenv('TEAM')\nraise ValueError('SHOP_TOKEN must be set')", {Remedy("variable", "SHOP_TOKEN")}),
        (
            "exec(\"os.getenv('SHOP_API_KEY')\")\nraise ValueError('An API key is required')",
            {Remedy("variable", "SHOP_API_KEY")},
        ),
        ("import no_such_package.part", {Remedy("interpreter", "no_such_package")}),
        ("subprocess.run(['installed-nowhere'])", set()),
        ("agent = graph_of(lambda state, runtime: runtime.context.org)", {Remedy("context", "org")}),
    ],
)
def test_a_failure_names_its_way_out(tmp_path, source, expected):
    (tmp_path / ".env").write_text("TEAM=blue\n")
    events = turn(tmp_path, source)
    assert remedies(events) == expected
    assert events.of(Failed)[0].message.endswith(with_advice(").", expected))


def test_a_script_that_waits_for_input_is_offered_for_recording(tmp_path):
    assert remedies(turn(tmp_path, "input()")) == {Remedy("program", str(tmp_path / "agent.py"))}


@needs_bubblewrap
def test_a_hidden_helper_is_named_and_starts_once_allowed(tmp_path, monkeypatch):
    helper = tmp_path / "tools/fact-server"
    helper.parent.mkdir()
    helper.write_text("#!/bin/sh\necho from the helper\n")
    helper.chmod(0o755)
    monkeypatch.setenv("PATH", f"{helper.parent}{os.pathsep}{os.environ['PATH']}")
    source = "said = subprocess.check_output(['fact-server'], text=True)\nagent = graph_of(lambda state: keep(said))"
    assert remedies(turn(tmp_path / "app", source)) == {Remedy("helper", "fact-server")}
    assert "from the helper" in kept(turn(tmp_path / "app", source, helpers=("fact-server",)))


@pytest.mark.skipif(sys.platform == "win32", reason="Programs there are told by their suffix.")
def test_allowing_a_helper_never_shows_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in ("bin/a", ".local/bin/a", "node/bin/a", "a"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch(0o755)
    for name in ("lib", ".local/lib", "node/lib"):
        (tmp_path / name).mkdir()
    shown = helpers.folders(["~/bin/a", "~/.local/bin/a", "~/node/bin/a"])
    assert shown == [str(tmp_path / name) for name in ("bin", ".local/bin", "node")]
    with pytest.raises(BadInputError, match="all your files"):
        helpers.folders(["~/a"])


@needs_bubblewrap
def test_a_plain_graph_runs_with_neither_deepagents_nor_langchain(tmp_path):
    venv.create(tmp_path / "environment", symlinks=True)
    packages, own = next(tmp_path.glob("environment/lib/*/site-packages")), Path(sysconfig.get_path("purelib"))
    for part in own.iterdir():
        if part.name.partition("-")[0] not in ("deepagents", "langchain") and part.suffix != ".pth":
            (packages / part.name).symlink_to(part)
    source = "import importlib.util\nassert not importlib.util.find_spec('langchain')\nagent = looping()"
    agent = agent_from(tmp_path / "app", PLAIN + source)
    # The links' targets are shown to the run as those of a helper would be.
    events = run(REMEMBER, agent=replace(agent, python=str(tmp_path / "environment")), helpers=(sys.executable,))
    assert "tea" in kept(events)
    assert events.writes[-1].tool == "remember"
    (ready,) = events.of(Ready)
    assert ready.interpreter.library.startswith("LangGraph 1.")
    assert ready.tool_schemas["remember"]["required"] == ["fact"]
