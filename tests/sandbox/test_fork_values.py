"""The state values that a fork carries."""

import operator
from typing import Annotated, TypedDict

import pytest
from langgraph.graph import START, StateGraph

from inspector.model.connection import Connection
from inspector.model.run.request import Fork
from inspector.model.run.script import Identity
from inspector.sandbox.planning.forks import read_fork
from inspector.sources.opening import open_sources
from tests.support.agents import config


class State(TypedDict):
    topic: str
    notes: Annotated[list, operator.add]


def test_a_value_with_writes_that_only_the_graph_can_combine_is_left_out(sqlite_storage):
    def fail(state):
        raise RuntimeError

    graph = StateGraph(State).add_node("a", lambda state: {"notes": ["new"]}).add_edge(START, "a")
    given = {"topic": "tea", "notes": ["old"]}
    graph.compile(sqlite_storage.saver).invoke(given, config("whole"))
    graph = StateGraph(State).add_node("a", lambda state: {"notes": ["new"]}).add_node("b", fail)
    graph.add_edge(START, "a").add_edge(START, "b")
    with pytest.raises(RuntimeError):
        graph.compile(sqlite_storage.saver).invoke(given, config("cut") | {"max_concurrency": 1})

    with open_sources(Connection((sqlite_storage.checkpoints_source,))) as sources:
        whole, cut = (read_fork(sources.checkpoints, Fork(name), Identity()) for name in ("whole", "cut"))
    assert (whole.seed.values, whole.notices) == ({"topic": "tea", "notes": ["old", "new"]}, ())
    assert cut.seed.values == {"topic": "tea"} and "leaves out notes" in cut.notices[-1]
