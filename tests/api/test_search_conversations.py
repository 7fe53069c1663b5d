"""Search in messages, calls, results and loaded memory, and the way from a match to its message."""

import operator
import random
import re
from typing import Annotated, TypedDict

import pytest
from deepagents.backends.utils import create_file_data
from langchain_core.messages import AIMessage, HumanMessage, RemoveMessage
from langgraph.graph import START, MessagesState, StateGraph

from inspector.api.search import search
from inspector.api.thread_tabs import find_message
from inspector.model.connection import Connection
from inspector.model.search import MessageKey, Query
from inspector.model.subjects import Moment
from inspector.sources.opening import open_sources
from tests.support.agents import Agent, Call, config, read, task, write
from tests.support.corpus import CASES

MADE_UP_KEY = "sk-ant-" + "made0up1" * 4
MEMORY = ("users", "alice", "memories"), "/AGENTS.md"


@pytest.fixture
def sources(sqlite_storage):
    with open_sources(Connection(tuple(sqlite_storage.sources))) as opened:
        yield opened


def found(sources, text, **options):
    parts = search(sources, Query(text, places=("conversation",), **options))
    return [match for part in parts for match in part.matches]


def notes(sources, text):
    return [match.note for match in found(sources, text)]


def opened_at(sources, match):
    """The moment that the chat opens at, the message's number, and the message."""
    moment, number = find_message(sources, Moment(match.thread_id, match.address.checkpoint_id), match.message)
    messages = sources.checkpoints.state(moment.thread_id, moment.checkpoint_id).messages
    return moment, number, None if number is None else messages[number]


def around(agent, saver, store=None):
    return StateGraph(MessagesState).add_node("agent", agent).add_edge(START, "agent").compile(saver, store=store)


def look_up(topic: str, order: int = 0, exact: bool = False, password: str = "") -> str:
    """Look a topic up."""
    return "It is made of quince."


def test_each_kind_of_text_is_found_once_in_its_thread(storage):
    storage.store.put(*MEMORY, create_file_data("# Food\nAllergic to walnuts.\n"))
    agent = Agent(storage, tools=[look_up], memory=["/memories/AGENTS.md"])
    agent.run(Call("look_up", {"topic": "marmalade", "order": 987654321, "exact": True}), prompt="Some porridge?")
    agent.run(task(write("/a.md", "a kumquat"), name="writer"))
    storage.store.delete(*MEMORY)
    agent.run(thread="other")
    expected = {
        "PORRIDGE": "user's message",
        "marmalade": "call to look_up",
        "987654321": "call to look_up",
        ": true": "call to look_up",
        "quince": "result of look_up",
        "walnuts": "loaded memory",
        "kumquat": "call to write_file, subagent writer",
    }
    with open_sources(Connection(tuple(storage.sources))) as sources:
        for text, note in expected.items():
            [match] = found(sources, text)
            assert (match.place, match.thread_id, match.note) == ("conversation", "t", note)
            assert [line.text[slice(*line.span)].lower() for line in match.lines] == [text.lower()]
        moment, number, message = opened_at(sources, match)
        assert sources.checkpoints.log("t").checkpoint(moment.checkpoint_id).ns.startswith("tools:")
        assert (number, message.tool_calls[0].args["content"]) == (1, "a kumquat")
        assert len(found(sources, "^some por+idge", is_pattern=True)) == 1
        assert not [match for part in search(sources, Query("porridge")) for match in part.matches]


def test_a_message_on_an_abandoned_branch_opens_on_that_branch(sqlite_storage, sources):
    agent = Agent(sqlite_storage)
    fork = agent.run(prompt="First")
    abandoned = agent.run(prompt="Try quince")
    agent.run(prompt="Try pears", at=fork)
    [match] = found(sources, "quince")
    assert match.note == "user's message, another branch"
    assert opened_at(sources, match)[:2] == (Moment("t", abandoned), 2)
    assert opened_at(sources, found(sources, "First")[0])[:2] == (Moment("t"), 0)


def test_a_removed_message_opens_at_its_own_step(sqlite_storage, sources):
    graph = around(lambda _: {"messages": [AIMessage("Noted")]}, sqlite_storage.saver)
    graph.invoke({"messages": [HumanMessage("My quince", id="gone")]}, config("t"))
    graph.update_state(config("t"), {"messages": [RemoveMessage("gone")]})
    [match] = found(sources, "quince")
    moment, _, message = opened_at(sources, match)
    assert moment.checkpoint_id and message.text == "My quince"


def test_memory_of_each_run_of_an_agent_inside_a_graph(sqlite_storage, sources):
    agent = Agent(sqlite_storage, memory=["/memories/AGENTS.md"], checkpointer=None)
    agent.graph = around(agent.graph, sqlite_storage.saver, sqlite_storage.store)
    for number, fruit in enumerate(["pears", "quince", "quince"]):
        sqlite_storage.store.put(*MEMORY, create_file_data(f"Likes {fruit}"))
        agent.run(prompt=f"Question {number}")
    assert [match.rebuilt.version.data for match in found(sources, "Likes")] == [b"Likes pears", b"Likes quince"]
    assert notes(sources, "Question") == ["user's message"] * 3
    assert notes(sources, "Done.") == ["agent's reply"] * 3


class Appended(TypedDict):
    messages: Annotated[list, operator.add]


@pytest.mark.parametrize("shape", ["deep", "plain", "nested", "no ids"])
def test_repeated_words_are_found_as_often_as_they_were_said(sqlite_storage, sources, shape):
    def reply(_):
        return {"messages": [AIMessage("Done.")]}

    agent, saver = Agent(sqlite_storage), sqlite_storage.saver
    if shape == "no ids":
        agent.graph = StateGraph(Appended).add_node(reply).add_edge(START, "reply").compile(checkpointer=saver)
    elif shape != "deep":
        agent.graph = around(around(reply, None) if shape == "nested" else reply, saver)
    said = random.Random(shape).choices(["yes please", "never"], k=6)
    for prompt in said:
        agent.model.teach(prompt, [])
        agent.invoke({"messages": [HumanMessage(prompt) if shape == "no ids" else ("user", prompt)]})
    for prompt in set(said):
        numbers = [opened_at(sources, match)[1] for match in found(sources, prompt)]
        assert numbers == [2 * turn for turn, it in enumerate(said) if it == prompt]


def test_secrets_are_found_but_never_shown(sqlite_storage, sources):
    (sqlite_storage.workspace / ".env").write_text("A=1\nB=plainword\n")
    agent = Agent(sqlite_storage, tools=[look_up])
    steps = (
        read("/workspace/.env"),
        write("/.env", "C=plainword"),
        Call("look_up", {"topic": "", "password": "plainword"}),
    )
    agent.run(*steps, prompt=f"Use {MADE_UP_KEY}")
    assert notes(sources, "plainword") == ["result of read_file", "call to write_file", "call to look_up"]
    assert notes(sources, MADE_UP_KEY) == ["user's message"]
    shown = repr(found(sources, ".", is_pattern=True))
    assert "plainword" not in shown and "made0up1" not in shown


def test_only_threads_that_may_match_are_read(sqlite_storage, sources, monkeypatch):
    agent = Agent(sqlite_storage)
    for thread, prompt in (("a", "pears"), ("b", "marmalade")):
        agent.run(thread=thread, prompt=prompt)
    asked, logs = [], sources.checkpoints.logs
    monkeypatch.setattr(sources.checkpoints, "logs", lambda ids: asked.extend(ids) or logs(ids))
    assert notes(sources, "marmalade") == ["user's message"] and asked == ["b"]


@pytest.mark.parametrize("name", [name for name in CASES if name != "store-namespaces"])
def test_every_release_gives_each_message_once_and_opens_it(name, corpus):
    with open_sources(Connection(tuple(corpus(name).sources))) as sources:
        matches = [match for match in found(sources, r"\w", is_pattern=True) if match.message]
        unsaved = [match for match in matches if opened_at(sources, match)[1] is None]
        dropped = ["result of write_file", "result of edit_file"] if name == "crash-pending" else []
        assert [match.note for match in unsaved] == dropped
        matches = [match for match in matches if match not in unsaved]
        opened = [opened_at(sources, match) for match in matches]
        assert [MessageKey.of(it).digest for *_, it in opened] == [match.message.digest for match in matches]
        assert len({(moment, number) for moment, number, _ in opened}) == len(matches)
        for thread in sources.checkpoints.threads().rows:
            present = sources.checkpoints.state(thread.thread_id).messages
            said = {number for number, it in enumerate(present) if it.tool_calls or re.search(r"\w", it.text)}
            assert {number for moment, number, _ in opened if moment == Moment(thread.thread_id)} == said
        texts = sorted({line.text[:12] for match in matches for line in match.lines})
        for text in random.Random(name).sample(texts, min(2, len(texts))):
            assert found(sources, text) == found(sources, re.escape(text), is_pattern=True)
