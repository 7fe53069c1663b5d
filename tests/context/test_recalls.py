"""The records that tools gave back: in a thread's context, and among a record's readers."""

import time

import pytest
from langchain.tools import ToolRuntime, tool
from langmem import create_search_memory_tool

from inspector.api.versions import entry_history
from inspector.model.address import StoreAddress
from tests.context.watched import WatchedModel, deep_agent, turn
from tests.support.agents import Call
from tests.support.reading import opened as open_sources

TEA, CATS = "3f2a9c10-0001", "3f2a9c10-0002"
FACTS = {TEA: "Drinks green tea every morning", CATS: "养了两只猫，名字叫小白和小黑，都很可爱"}


def facts_of(user):
    return "users", user, "facts"


@tool
def with_keys(runtime: ToolRuntime) -> str:
    """Lists facts."""
    return "\n".join(f"[{it.key}] {it.value['text']}" for it in runtime.store.search(facts_of(runtime.context.user_id)))


@tool
def texts_only(runtime: ToolRuntime) -> str:
    """Lists facts."""
    return "\n".join(f"- {it.value['text']}" for it in runtime.store.search(facts_of(runtime.context.user_id)))


@tool
def save(text: str, runtime: ToolRuntime) -> str:
    """Keeps a fact."""
    runtime.store.put(facts_of(runtime.context.user_id), "3f2a9c10-0003", {"text": text})
    return f"Saved memory 3f2a9c10-0003: {text}"


@tool
def echo(text: str) -> str:
    """Says it back."""
    return text


def play(storage, *calls, users=("alice", "bob")):
    """Both users have the same keys and texts."""
    model = WatchedModel()
    agent = deep_agent(
        storage, model, tools=[with_keys, texts_only, save, echo, create_search_memory_tool(facts_of("{user_id}"))]
    )
    for user in users:
        for key, text in FACTS.items():
            storage.store.put(facts_of(user), key, {"text": text})
        turn(agent, model, "Hello", *calls, thread=user, user=user)


def recalled(memory):
    items = [item for part in memory.context("alice").parts for item in part.recalled]
    assert {it.address.namespace for it in items} <= {facts_of("alice")}
    return {it.address.key: "deleted" if it.deleted else (it.certain, it.stale) for it in items}


def readers(storage, key):
    with open_sources(*storage.sources) as sources:
        history = entry_history(sources, StoreAddress(facts_of("alice"), key))
    assert all(it.at and it.thread_id in dict(history.titles) for it in history.readers)
    return [(it.thread_id, it.tool, it.certain, it.times, it.tool_call_id) for it in history.readers]


@pytest.mark.parametrize("name", ["search_memory", "with_keys", "texts_only"])
def test_a_tool_that_lists_records(name, sqlite_storage, opened):
    calls, certain = (
        [Call(name, {"query": "tea"} if name == "search_memory" else {}) for _ in "ab"],
        name != "texts_only",
    )
    play(sqlite_storage, *calls)
    assert recalled(opened(sqlite_storage)) == {TEA: (certain, False), CATS: (certain, False)}
    assert readers(sqlite_storage, TEA) == readers(sqlite_storage, CATS) == [("alice", name, certain, 2, calls[1].id)]


@pytest.mark.parametrize("name", ["search_memory", "with_keys"])
def test_records_that_changed_since(name, sqlite_storage, opened):
    play(sqlite_storage, Call(name, {"query": "tea"} if name == "search_memory" else {}), users=["alice"])
    time.sleep(1.05 - time.time() % 1)  # SQLite dates an item to the second.
    sqlite_storage.store.put(facts_of("alice"), TEA, {"text": "Drinks only coffee these days"})
    sqlite_storage.store.delete(facts_of("alice"), CATS)
    assert recalled(opened(sqlite_storage)) == {TEA: (True, True)} | (
        {CATS: "deleted"} if name == "search_memory" else {}
    )


def test_saving_and_repeating_are_no_recall(sqlite_storage, opened):
    calls = (
        Call("save", {"text": "Walks to work on Fridays"}),
        Call("echo", {"text": FACTS[TEA]}),
        Call("echo", {"text": TEA}),
    )
    play(sqlite_storage, *calls, users=["alice"])
    assert recalled(opened(sqlite_storage)) == {}
    assert readers(sqlite_storage, TEA) == readers(sqlite_storage, "3f2a9c10-0003") == []
