"""Each step names its nodes and the state fields that they changed, and any field can be compared."""

import operator
from typing import Annotated, TypedDict

import pytest
from langgraph.graph import START, StateGraph
from langgraph.types import Send

from inspector.api.fields import field_between
from inspector.api.threads import thread_history
from inspector.model.connection import Connection
from inspector.model.subjects import Moment, TreeComparison
from inspector.model.writes import ABSENT
from inspector.sources.opening import open_sources

CONFIG = {"configurable": {"thread_id": "t"}}


class Order(TypedDict, total=False):
    order: str
    price: dict
    checks: Annotated[list, operator.add]


def opened(storage):
    return open_sources(Connection(sources=tuple(storage.sources)))


def graph(saver):
    built = StateGraph(Order)
    built.add_node("quote", lambda state: {"price": {"net": 10, "api_key": "hunter2hunter2"}})
    built.add_node("check", lambda name: {"checks": [name]})
    built.add_node("audit", lambda name: None)
    built.add_node("discount", lambda state: {"price": {"net": 0}})
    built.add_conditional_edges("quote", lambda state: [Send("check", "a"), Send("audit", "b"), Send("check", "c")])
    return built.add_edge(START, "quote").add_edge("check", "discount").compile(checkpointer=saver)


@pytest.mark.parametrize("messages", [False, True])
def test_steps_name_nodes_that_were_sent_to_and_an_edit_by_hand_names_none(storage, messages):
    app = graph(storage.saver)
    app.invoke({"order": "tea"}, CONFIG)
    app.update_state(CONFIG, {"order": "coffee"})
    with opened(storage) as sources:
        steps = [(it.nodes, it.channels) for it in thread_history(sources, "t", messages=messages)]
    assert steps == [
        ((), ()),
        (("__start__",), ("order",)),
        (("quote",), ("price",)),
        (("check", "audit"), ("checks",)),
        (("discount",), ("price",)),
        ((), ("order",)),
    ]


def test_a_field_is_compared_with_the_step_before_and_its_secrets_are_masked(sqlite_storage):
    graph(sqlite_storage.saver).invoke({"order": "tea"}, CONFIG)
    with opened(sqlite_storage) as sources:
        start, quote, check, discount = (Moment("t", it.checkpoint_id) for it in thread_history(sources, "t")[1:])
        first, last = (
            field_between(sources, TreeComparison(*it), "price") for it in ((start, quote), (check, discount))
        )
    assert first.before.version == ABSENT
    assert b'"net": 10' in last.before.version.data
    assert b"hunter2" not in last.before.version.data
    assert last.after.version.data == b'{\n  "net": 0\n}\n'
