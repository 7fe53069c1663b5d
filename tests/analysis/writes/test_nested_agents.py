"""A deep agent that is a node of a plain graph."""

import pytest
from deepagents.middleware.filesystem import FilesystemState
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.store.base import InvalidNamespaceError
from langgraph.types import Command

from inspector.analysis.steps import steps_of
from inspector.analysis.tree.thread import thread_tree
from inspector.api.diff import last_change
from inspector.api.threads import thread_files
from inspector.model.address import StateAddress
from inspector.model.connection import Connection
from inspector.model.subjects import Moment
from inspector.model.tree import Span
from inspector.sources.opening import open_sources
from tests.support.agents import Agent, Context, edit, task, write

TEXT = "Prefers green tea in the morning.\n"


def around(nodes, state=MessagesState, **storage):
    graph = StateGraph(state, context_schema=Context).add_sequence(list(nodes.items()))
    return graph.add_edge(START, next(iter(nodes))).compile(**storage)


def nested(storage, shape="node", checkpointer=None, **options):
    agent = Agent(storage, checkpointer=checkpointer, **options)
    inner = agent.graph
    nodes = {
        "node": {"agent": inner},
        "function": {"agent": lambda state: inner.invoke(state)},
        "twice nested": {"team": around({"agent": inner})},
        "beside a plain graph": {"agent": inner, "after": around({"rest": lambda state: {}})},
        "shared files": {"agent": inner},
    }[shape]
    state = FilesystemState if shape == "shared files" else MessagesState
    agent.graph = around(nodes, state, checkpointer=storage.saver, store=storage.store)
    return agent


def opened(storage):
    return open_sources(Connection(tuple(storage.sources)))


def rows(writes):
    return [(it.path, it.outcome, it.evidence, it.subagent) for it in writes]


@pytest.mark.parametrize("checkpointer", [None, True])
@pytest.mark.parametrize("shape", ["node", "function", "twice nested", "beside a plain graph", "shared files"])
def test_each_call_is_one_write_of_the_main_agent(sqlite_storage, writes_of, shape, checkpointer):
    agent = nested(sqlite_storage, shape, checkpointer)
    agent.run(write("/a.md", "one"), write("/memories/m.md", TEXT))
    agent.run(task(write("/b.md", "two"), name="writer"), edit("/b.md", "two", "three"))
    writes = writes_of(sqlite_storage.sources)
    assert rows(writes) == [
        ("/a.md", "ok", "recorded", None),
        ("/memories/m.md", "ok", "matched", None),
        ("/b.md", "ok", "recorded", "writer"),
        ("/b.md", "ok", "recorded", None),
    ]
    assert writes[0].step < writes[-1].step
    with opened(sqlite_storage) as sources:
        assert sources.checkpoints.files("t").files["/b.md"].data == b"three"
        assert {it.agent for it in steps_of(sources.checkpoints.log("t"))} - {"after"} == {None, "writer"}


def test_an_agent_without_checkpoints_still_has_its_store_write_matched(sqlite_storage, writes_of):
    nested(sqlite_storage, checkpointer=False).run(write("/memories/m.md", TEXT))
    assert rows(writes_of(sqlite_storage.sources)) == [("/memories/m.md", "ok", "matched", None)]


def test_several_agents_go_by_their_nodes(sqlite_storage, writes_of):
    agent = Agent(sqlite_storage, checkpointer=None)
    agent.model.teach("Check it", [write("/review.md", "fine")])
    nodes = {"author": agent.graph, "ask": lambda state: {"messages": [("user", "Check it")]}, "critic": agent.graph}
    agent.graph = around(nodes, checkpointer=sqlite_storage.saver, store=sqlite_storage.store)
    agent.run(write("/draft.md", "one"))
    writes = writes_of(sqlite_storage.sources)
    assert [(it.path, it.subagent) for it in writes] == [("/draft.md", "author"), ("/review.md", "critic")]


def test_the_files_are_those_of_the_last_run_on_the_branch(storage):
    agent = nested(storage)
    first = agent.run(write("/first.md", "1"))
    second = agent.run(write("/second.md", "2"))
    agent.run(task(write("/fork.md", "3")), at=first)
    with opened(storage) as sources:
        checkpoints = sources.checkpoints
        moments = (agent.checkpoints()[0], first, second, None)
        expected = [[], ["/first.md"], ["/second.md"], ["/fork.md"]]
        assert [list(checkpoints.files("t", at).files) for at in moments] == expected
        assert [len(thread_tree(checkpoints, Moment("t", at)).children((), Span(0, 9))[0]) for at in moments] == [
            0,
            1,
            1,
            1,
        ]
        forked = next(
            it for it in checkpoints.log("t").of_agent() if it.parent_id == first and it.checkpoint_id > second
        )
        assert list(checkpoints.files("t", forked.checkpoint_id).files) == ["/first.md"]
        assert checkpoints.files("t").node == "agent"


def test_a_subagents_files_are_not_the_threads(sqlite_storage):
    with pytest.raises(InvalidNamespaceError):
        nested(sqlite_storage).run(task(write("/a.md", "1"), write("/memories/m.md", TEXT)), user_id="a.b")
    with opened(sqlite_storage) as sources:
        assert not sources.checkpoints.files("t").files


def test_a_pause_inside_the_node(sqlite_storage, writes_of):
    agent = nested(sqlite_storage, interrupt_on={"edit_file": True})
    agent.run(write("/a.md", "one"), edit("/a.md", "one", "two"))
    assert [it.outcome for it in writes_of(sqlite_storage.sources)] == ["ok", "not_run"]
    with opened(sqlite_storage) as sources:
        assert sources.checkpoints.files("t").files["/a.md"].data == b"one"
    agent.invoke(Command(resume={"decisions": [{"type": "reject"}]}))
    assert [it.outcome for it in writes_of(sqlite_storage.sources)] == ["ok", "refused"]


def test_a_files_last_change_is_found_inside_the_node(sqlite_storage):
    nested(sqlite_storage).run(write("/a.md", "one"), edit("/a.md", "one", "two"))
    with opened(sqlite_storage) as sources:
        change = last_change(sources, StateAddress("t", "/a.md"))
        sides = [thread_files(sources, "t", it.checkpoint_id) for it in (change.before, change.after)]
    assert [it.files["/a.md"].data for it in sides] == [b"one", b"two"]
