"""A compacted thread is not broken, and its files, title and user are what they were."""

from langgraph.graph import START, MessagesState, StateGraph

import inspector
from tests.compaction.checks import compact
from tests.support.agents import Agent, Context, config, edit, task, write


def shown(storage):
    with inspector.open(*storage.sources) as memory:
        names = sorted(thread.thread_id for thread in memory.threads())
        return (
            {name: (memory.files(name).files, memory.files(name).problems) for name in names},
            {name: start.title for name, start in memory.thread_starts(names).items()},
            {user.user: sorted(user.threads) for user in memory.users()},
            [finding.code for finding in memory.doctor().findings],
        )


def test_the_user_outlives_the_steps_that_told(saved):
    agent = Agent(saved)
    agent.run(write("/a.md", "one"), edit("/a.md", "one", "two"), thread="named", prompt="The first")
    agent.graph.update_state(config("named"), {"files": {}}, as_node="model")  # It names no user.
    agent.run(thread="shared", user_id="alice")
    agent.run(thread="shared", user_id="bob")
    agent.model.teach("Note it", [write("/memories/m.md", "tea")])
    agent.graph.invoke({"messages": [("user", "Note it")]}, config("inferred"), context=Context("carol"))
    before = shown(saved)
    assert before[2] == {"alice": ["named"], "carol": ["inferred"]}

    assert len(compact(saved).threads) == 3
    saved.store.put(("users", "carol", "memories"), "/m.md", {"content": "coffee", "encoding": "utf-8"})

    assert shown(saved) == before
    agent.run(thread="shared", user_id="bob")
    assert compact(saved).threads
    assert shown(saved)[2] == before[2]


def test_an_agent_that_is_a_node_keeps_its_last_files(saved):
    agent = Agent(saved, checkpointer=None)
    graph = StateGraph(MessagesState, context_schema=Context).add_node("agent", agent.graph)
    graph = graph.add_node("after", lambda state: None).add_edge(START, "agent").add_edge("agent", "after")
    agent.graph = graph.compile(checkpointer=saved.saver)
    agent.run(write("/old.md", "one"))
    agent.run(task(write("/new.md", "two")))
    before = shown(saved)
    assert list(before[0]["t"][0]) == ["/new.md"]

    assert compact(saved).threads[0].checkpoints_after == 2

    assert shown(saved) == before
    assert not compact(saved).threads


def test_no_write_is_dated_at_the_step_that_only_stores_it(sqlite_storage):
    agent = Agent(sqlite_storage)
    agent.run(write("/a.md", "one"), prompt="The first")
    agent.run(write("/b.md", "two"))
    compact(sqlite_storage, keep=7)
    with inspector.open(*sqlite_storage.sources) as memory:
        assert [(it.path, it.step is None) for it in memory.writes("t")] == [("/a.md", True), ("/b.md", False)]
        assert memory.thread_starts("t")["t"].title == "The first"
        assert not memory.doctor().findings
