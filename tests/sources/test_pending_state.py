"""The state of a step that paused, other AES modes, and rarer messages, against what the library reads."""

import operator
from typing import Annotated, TypedDict

import pytest
from Crypto.Cipher import AES
from langgraph.checkpoint.serde.encrypted import EncryptedSerializer
from langgraph.graph import START, StateGraph
from langgraph.types import Overwrite, interrupt

from inspector.formats.blobs import KeyMismatchError, decode
from inspector.formats.messages import as_list, read_message
from inspector.model.connection import Connection
from inspector.sources.opening import open_sources
from tests.support.agents import config


class Plan(TypedDict, total=False):
    city: str
    days: int
    sights: Annotated[list, operator.add]
    costs: Annotated[list, operator.add]
    approved: bool


def test_the_finished_tasks_of_a_paused_step_show(storage):
    chosen = {"city": "Oslo", "days": 3, "sights": ["fjord"], "costs": Overwrite([5])}
    graph = (
        StateGraph(Plan).add_node("choose", lambda _: chosen).add_node("ask", lambda _: {"approved": interrupt("?")})
    )
    graph = graph.add_edge(START, "choose").add_edge(START, "ask").compile(checkpointer=storage.saver)
    graph.invoke({"city": "undecided", "sights": ["museum"], "costs": [1]}, config("t"))
    with open_sources(Connection(tuple(storage.sources))) as sources:
        now = sources.checkpoints.state("t")
        saved = sources.checkpoints.state("t", now.checkpoint_id)
    # Only the graph knows that `sights` adds up, so both parts are shown.
    assert now.values == graph.get_state(config("t")).values | {
        "sights": {"snapshot": ["museum"], "writes": [["fjord"]]}
    }
    assert len(now.problems) == 2
    assert (saved.values, saved.problems) == (graph.get_state(config("t", now.checkpoint_id)).values, ())


@pytest.mark.parametrize("mode", [AES.MODE_EAX, AES.MODE_GCM])
def test_only_the_right_key_opens_either_mode(mode):
    key = b"0123456789abcdef"
    stored = EncryptedSerializer.from_pycryptodome_aes(key=key, mode=mode).dumps_typed({"city": "Oslo"})
    assert decode(*stored, key) == {"city": "Oslo"}
    with pytest.raises(KeyMismatchError):
        decode(*stored, key[::-1])


def test_a_developer_message_is_a_system_message():
    (message,) = map(read_message, as_list([["developer", "Be brief."]]))
    assert (message.role, message.text) == ("system", "Be brief.")
