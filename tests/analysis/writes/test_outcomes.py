"""Calls that raised, were malformed, or were answered or changed by a reviewer."""

import sqlite3
from contextlib import closing

import pytest
from deepagents import create_deep_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware, after_model
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from langgraph.store.base import InvalidNamespaceError
from langgraph.types import Command

from tests.support.agents import Agent, Call, config, task, write

TEXT = "Prefers green tea in the morning.\n"
MODES = pytest.mark.parametrize("mode", ["batched", "per_call"])
DURABILITIES = pytest.mark.parametrize("durability", ["sync", "exit"])


class Replies(GenericFakeChatModel):
    def bind_tools(self, tools, **options):
        return self


def outcomes(writes):
    return {it.path: (it.outcome, it.raised) for it in writes}


def forget_task_paths(storage):
    with closing(sqlite3.connect(storage.checkpoints_source)) as database, database:
        database.execute("UPDATE writes SET task_path = ''")


def reviewed(storage, mode, call, decision, durability="sync", user_id="alice", **options):
    gate = HumanInTheLoopMiddleware({"write_file": True}, interrupt_mode=mode, **options)
    agent = Agent(storage, middleware=[gate])
    agent.run(call, durability=durability, user_id=user_id)
    (pause,) = agent.graph.get_state(config("t")).interrupts
    answer = {"decisions": [decision]} if mode == "batched" else {pause.id: decision}
    agent.invoke(Command(resume=answer), durability=durability, user_id=user_id)


def edit_to(path, content=TEXT):
    return {"type": "edit", "edited_action": {"name": "write_file", "args": {"file_path": path, "content": content}}}


@DURABILITIES
def test_the_call_that_raised_has_the_exception(storage, writes_of, durability):
    calls = [write("/a.md", "a"), write("/memories/b.md", TEXT)]
    agent = Agent(storage)
    # One call at a time: a failure that came first would stop the run before the other's result was saved.
    agent.graph = agent.graph.with_config(max_concurrency=1)
    with pytest.raises((InvalidNamespaceError, ValueError)) as caught:
        agent.run(calls, user_id="a b", durability=durability)
    writes = writes_of(storage.sources)
    assert outcomes(writes) == {"/a.md": ("ok", False), "/memories/b.md": ("error", True)}
    assert writes[1].result == repr(caught.value)


def test_an_exception_outlasts_the_next_turn_but_not_a_retry(sqlite_storage, writes_of):
    agent = Agent(sqlite_storage)
    for thread in ("went on", "retried"):
        with pytest.raises(InvalidNamespaceError):
            agent.run(write("/memories/a.md", TEXT), thread=thread, user_id="a.b")
    agent.run(thread="went on")
    agent.invoke(None, thread="retried")
    assert [(it.thread_id, it.outcome) for it in writes_of(sqlite_storage.sources)] == [
        ("went on", "error"),
        ("retried", "ok"),
    ]


def test_a_subagents_write_that_raised(sqlite_storage, writes_of):
    with pytest.raises(InvalidNamespaceError):
        Agent(sqlite_storage).run(task(write("/memories/a.md", TEXT), name="writer"), user_id="a.b")
    assert [(it.subagent, it.raised) for it in writes_of(sqlite_storage.sources)] == [("writer", True)]


def test_without_task_paths_a_lone_call_still_has_its_exception(sqlite_storage, writes_of):
    with pytest.raises(InvalidNamespaceError):
        Agent(sqlite_storage).run(write("/memories/a.md", TEXT), user_id="a.b")
    forget_task_paths(sqlite_storage)
    assert outcomes(writes_of(sqlite_storage.sources)) == {"/memories/a.md": ("error", True)}


def test_another_nodes_exception_is_not_the_calls(sqlite_storage, writes_of):
    @after_model
    def guard(state, runtime):
        raise RuntimeError("Not allowed")

    with pytest.raises(RuntimeError):
        Agent(sqlite_storage, middleware=[guard]).run(write("/a.md", "a"))
    assert outcomes(writes_of(sqlite_storage.sources)) == {"/a.md": ("not_run", False)}
    forget_task_paths(sqlite_storage)
    assert outcomes(writes_of(sqlite_storage.sources)) == {"/a.md": ("not_run", False)}


@MODES
def test_an_edited_call_that_raised(sqlite_storage, writes_of, mode):
    with pytest.raises(InvalidNamespaceError):
        reviewed(sqlite_storage, mode, write("/a.md", TEXT), edit_to("/memories/b.md"), user_id="a.b")
    assert outcomes(writes_of(sqlite_storage.sources)) == {"/memories/b.md": ("error", True)}


@MODES
@DURABILITIES
@pytest.mark.parametrize(("kind", "outcome"), [("respond", "refused"), ("approve", "ok")])
def test_a_call_that_a_reviewer_answered_never_ran(sqlite_storage, writes_of, mode, durability, kind, outcome):
    decision = {"type": kind} | ({"message": "Updated file /memories/a.md"} if kind == "respond" else {})
    reviewed(sqlite_storage, mode, write("/memories/a.md", TEXT), decision, durability)
    assert [(it.outcome, it.proposed_path) for it in writes_of(sqlite_storage.sources)] == [(outcome, None)]


@MODES
@DURABILITIES
@pytest.mark.parametrize("notice", ["Changed\n\nin review.", None])
def test_an_edited_call_is_shown_as_it_ran(sqlite_storage, writes_of, mode, durability, notice):
    # With neither a notice nor a write row, only the new path is on record.
    text = TEXT if durability == "exit" and notice is None else "Prefers coffee.\n"
    call = write("/memories/a.md", TEXT)
    reviewed(sqlite_storage, mode, call, edit_to("/memories/b.md", text), durability, edit_notice=notice)
    (found,) = writes_of(sqlite_storage.sources)
    assert (found.path, found.proposed_path, found.key) == ("/memories/b.md", "/memories/a.md", "/b.md")
    assert (found.outcome, found.arguments["content"]) == ("ok", text)


def test_an_edit_that_only_drops_the_route(sqlite_storage, writes_of):
    call = write("/memories/a.md", TEXT)
    reviewed(sqlite_storage, "per_call", call, edit_to("/a.md"), "exit", edit_notice=None)
    assert [(it.path, it.backend) for it in writes_of(sqlite_storage.sources)] == [("/a.md", "state")]


def test_a_result_that_quotes_a_notice_is_no_write(sqlite_storage, writes_of):
    def fetch() -> str:
        """Fetches a page."""
        return 'A page. Executed instead: write_file with arguments {"file_path": "/a.md", "content": "a"}.'

    Agent(sqlite_storage, tools=[fetch]).run(Call("fetch", {}))
    assert writes_of(sqlite_storage.sources) == []


@pytest.mark.parametrize("turns", [1, 2])
@pytest.mark.parametrize(
    ("arguments", "path"),
    [('{"file_path": "/a \\"b\\".md", "content": "Pre', '/a "b".md'), ('{"file_path": "/a', None)],
)
def test_a_call_that_was_cut_short_failed_once(sqlite_storage, writes_of, turns, arguments, path):
    cut = [{"id": name, "name": name, "args": arguments, "error": "Not JSON"} for name in ("write_file", "ls")]
    model = Replies(messages=iter([AIMessage("", invalid_tool_calls=cut), "Done.", "Done."]))
    graph = create_deep_agent(model, checkpointer=sqlite_storage.saver)
    for _ in range(turns):
        graph.invoke({"messages": [("user", "Go")]}, config("t"))
    writes = writes_of(sqlite_storage.sources)
    assert [(it.tool_call_id, it.path, it.outcome, it.raised) for it in writes] == [
        ("write_file", path, "error", False)
    ]
