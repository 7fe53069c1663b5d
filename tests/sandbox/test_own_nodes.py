"""Graphs whose own nodes run the tools, and deep agents that are a node of one."""

import pytest

from inspector.api import run as api
from inspector.model.run.events import Checked, Failed, Ready
from inspector.model.run.script import Call, Identity
from tests.sandbox.runs import agent_from, delete, edit, install_agent, landing, run, task, write

WATCHED = ("tool_node", "whole_call", "arguments", "more_arguments", "gathered", "in_one_node")
PLACES = {"store": "store:facts", "disk": "disk", "nowhere": "nothing"}


def keep(way, place, expect, *, parallel=False):
    identity, name = Identity(f"{way}-{parallel}", {"way": way}), f"{way}-{place}-{expect}-{parallel}"
    return Call("keep", {"place": place}, identity, expect, parallel, id=name)


@pytest.fixture
def play(tmp_path):
    agent = api.find_agent(None, f"{install_agent('own_nodes.py', tmp_path / 'app')}:agent")

    def play(*calls):
        events = run(*calls, agent=agent)
        assert not events.of(Failed), events.of(Failed)[0].details
        return events

    return play


def test_a_call_is_judged_alike_however_a_node_runs_it(play):
    for parallel, ways in ((False, (*WATCHED, "plain")), (True, WATCHED)):
        calls = [keep(way, place, "nothing", parallel=parallel) for way in ways for place in PLACES]
        events = play(*calls)
        verdicts = [(it.actual, it.met) for it in events.of(Checked)]
        assert verdicts == [(place, place == "nothing") for _ in ways for place in PLACES.values()]
        assert {it.path.rpartition("/")[2] for it in events.writes if not it.tool_call_id} == {"log.txt"}
        assert all(events.call(it.id).result == f"kept in {it.arguments['place']}" for it in calls)


def test_a_write_that_may_be_any_calls_meets_no_expectation(play):
    events = play(
        keep("plain", "store", "store", parallel=True),
        keep("plain", "nowhere", "nothing", parallel=True),
        keep("silent", "store", "nothing"),
    )
    assert [(it.actual.partition(":")[0], it.met) for it in events.of(Checked)] == [("unknown", False)] * 3
    assert [it.tool_call_id for it in events.writes if it.backend == "store"] == [None, None]


def test_several_plain_calls_that_write_nothing_are_in_no_doubt(play):
    play(
        keep("plain", "nowhere", "nothing", parallel=True), keep("plain", "away", "nothing", parallel=True)
    ).assert_clean()


NESTED = """
from deepagents import create_deep_agent
from deepagents.backends import CompositeBackend, StateBackend, StoreBackend
from deepagents.backends.utils import create_file_data
from deepagents.middleware.filesystem import FilesystemState
from langgraph.graph import START, StateGraph

backend = CompositeBackend(StateBackend(), {"/memories/": StoreBackend(namespace=lambda rt: ("team",))})

def around(inner):
    return StateGraph(FilesystemState).add_node("agent", inner).add_edge(START, "agent")

def report(state):
    return {"files": {"/report.md": create_file_data("done")}}

def deep(**options):
    return create_deep_agent("anthropic:never-called", backend=backend, **options)

async def invoking(state):
    return await deep_agent.ainvoke(state)

deep_agent = deep()
inner = {"node": deep_agent, "twice": around(deep_agent).compile(), "function": invoking}
inner["own_saver"] = deep(checkpointer=True)
agent = around(inner[SHAPE]).add_node(report).add_edge("agent", "report").compile()
"""


@pytest.mark.parametrize("shape", ["node", "twice", "function", "own_saver"])
def test_a_nested_deep_agent_is_the_main_agent_and_each_write_is_listed_once(tmp_path, shape):
    events = run(
        write("/a.md", "one", id="a", expect="state"),
        edit("/a.md", "one", "two", id="edit"),
        write("/memories/m.md", "m", id="m", expect="store:team"),
        task("general-purpose", write("/b.md", "b", id="b")),
        write("/gone.md", "soon", id="gone"),
        delete("/gone.md", id="delete"),
        agent=agent_from(tmp_path / "app", f"SHAPE = {shape!r}\n{NESTED}"),
    )
    events.assert_clean()
    assert [(it.tool_call_id, it.subagent, landing(it)) for it in events.writes] == [
        ("a", None, "state /a.md"),
        ("edit", None, "state /a.md"),
        ("m", None, "store:team /m.md"),
        ("b", "general-purpose", "state /b.md"),
        ("gone", None, "state /gone.md"),
        ("delete", None, "state /gone.md"),
        (None, None, "state /report.md"),
    ]
    assert not events.notices
    assert "write_file" in events.of(Ready)[0].tools
