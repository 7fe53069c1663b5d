"""Pruned history, unordered writes and tool calls that went wrong, each beside a twin that must stay quiet."""

import pytest
from langchain.agents.middleware import ToolRetryMiddleware
from langchain_core.messages import RemoveMessage
from langgraph.config import get_store
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode
from langgraph.store.base import InvalidNamespaceError

from tests.doctor.graphs import NODES, appending, keep_newest, plain_agent, run_sql, weather
from tests.doctor.older import save_no_order
from tests.support.agents import Agent, Call, config, task, write

WEATHER = {"city": "Oslo"}


def values(agent):
    return agent.graph.get_state(config("t")).values


def remember(label: int | str) -> str:
    """Keeps a fact."""
    get_store().put(("facts", label), "fact", {"text": "Tea"})
    return "Kept."


@pytest.mark.parametrize("durability", ["sync", "exit"])
@pytest.mark.parametrize("clear_parent", [False, True])
def test_a_pruned_conversation(clear_parent, durability, sqlite_storage, doctor):
    agent = Agent(sqlite_storage)
    for _ in range(2):
        agent.run(durability=durability)
    assert doctor() == []
    keep_newest(sqlite_storage, 1, clear_parent=clear_parent)
    assert not values(agent)["messages"]
    [row] = doctor()
    assert row["severity"] == "error" and row["message"].endswith("added to the conversation.")
    agent.run(write("/after.md", "x"), durability=durability)
    assert doctor() == [row]


@pytest.mark.parametrize("clear_parent", [False, True])
def test_pruned_files_after_the_thread_went_on(clear_parent, sqlite_storage, doctor):
    agent = Agent(sqlite_storage)
    agent.run(write("/before.md", "x"))
    keep_newest(sqlite_storage, 1, clear_parent=clear_parent)
    agent.run(write("/after.md", "x"))
    [row] = doctor()
    assert list(agent.files()) == ["/after.md"] and "the files and the conversation" in row["message"]


@pytest.mark.parametrize("cut_first", [False, True])
def test_a_snapshot_keeps_only_what_was_there_when_it_was_made(cut_first, sqlite_storage, codes):
    agent = Agent(sqlite_storage, tools=[weather])
    agent.run(prompt="First")
    if cut_first:
        keep_newest(sqlite_storage, 1)
    agent.run(*(Call("weather", WEATHER) for _ in range(26)))
    if not cut_first:
        keep_newest(sqlite_storage, 20)
    assert (values(agent)["messages"][0].text != "First") == cut_first
    assert codes() == ["error broken-history" if cut_first else "note broken-history"]


def test_deleted_write_rows(sqlite_storage, codes):
    agent = Agent(sqlite_storage)
    agent.run()
    run_sql(sqlite_storage, "DELETE FROM writes")
    assert not values(agent)["messages"] and codes() == ["error broken-history"]


def test_a_pruned_field_of_the_users_own(sqlite_storage, doctor):
    graph = appending(sqlite_storage.saver, parallel=False)
    graph.invoke({"log": []}, config("t"))
    keep_newest(sqlite_storage, 3, clear_parent=True)
    [row] = doctor()
    assert graph.get_state(config("t")).values["log"] == NODES[-2:] and "the field log" in row["message"]


def test_pruning_a_graph_that_stores_each_step_whole(sqlite_storage, codes):
    agent = plain_agent(sqlite_storage, [weather])
    agent.run(Call("weather", WEATHER))
    keep_newest(sqlite_storage, 1, clear_parent=True)
    assert len(values(agent)["messages"]) == 4 and codes() == []


@pytest.mark.parametrize(("older", "parallel"), [(True, True), (True, False), (False, True)])
def test_parallel_writes_need_their_order(older, parallel, sqlite_storage, codes, monkeypatch):
    if older:
        save_no_order(monkeypatch, sqlite_storage.saver)
    appending(sqlite_storage.saver, parallel=parallel).invoke({"log": []}, config("t"))
    assert codes() == ["warning ambiguous-history"] * (older and parallel)


def test_parallel_tool_results_need_no_order(sqlite_storage, codes, monkeypatch):
    save_no_order(monkeypatch, sqlite_storage.saver)
    Agent(sqlite_storage).run([write("/a.md", "a"), write("/b.md", "b")])
    assert codes() == []


@pytest.mark.parametrize("durability", ["sync", "exit"])
@pytest.mark.parametrize("deep", [False, True])
def test_a_call_that_the_conversation_passed(deep, durability, storage, codes):
    agent = Agent(storage, tools=[weather]) if deep else plain_agent(storage, [weather])
    agent.run(Call("weather", WEATHER, id="reused"), durability=durability)
    agent.run(Call("weather", WEATHER, id="other" if deep else "reused"), interrupt_before=["tools"])
    assert codes(storage=storage) == []
    agent.run(durability=durability)
    assert codes(storage=storage) == ([] if deep else ["warning unanswered-call"])


def test_a_call_whose_result_was_trimmed_away(sqlite_storage, codes):
    agent = plain_agent(sqlite_storage, [weather])
    agent.run(Call("weather", WEATHER))
    _, call, result, _ = values(agent)["messages"]
    agent.graph.update_state(config("t"), {"messages": [RemoveMessage(result.id)]})
    assert codes() == ["warning unanswered-call"]
    agent.graph.update_state(config("t"), {"messages": [RemoveMessage(call.id)]})
    assert codes() == []


def test_any_tool_that_raised_is_named_and_not_its_sibling(storage, doctor):
    agent = plain_agent(storage, [weather, remember])
    agent.run(Call("remember", {"label": "fine"}), thread="healthy")
    with pytest.raises(Exception, match="namespace label"):
        agent.run([Call("weather", WEATHER), Call("remember", {"label": "a.b"})])
    [row] = doctor(storage=storage)
    assert row["thread_id"] == "t" and row["message"].startswith("remember raised") and "a.b" in row["message"]


@pytest.mark.parametrize("older", [False, True])
def test_a_tool_node_of_any_name(older, sqlite_storage, doctor, monkeypatch):
    if older:
        save_no_order(monkeypatch, sqlite_storage.saver)

    def log_in() -> str:
        """Logs in."""
        raise PermissionError

    agent = Agent(sqlite_storage)
    graph = StateGraph(MessagesState).add_node("chat", lambda it: {"messages": agent.model.invoke(it["messages"])})
    graph.add_node("action", ToolNode([log_in, weather])).add_edge(START, "chat").add_edge("chat", "action")
    agent.graph = graph.compile(sqlite_storage.saver)
    with pytest.raises(PermissionError):
        agent.run([Call("weather", WEATHER), Call("log_in", {})])
    [row] = doctor()
    assert row["message"].startswith("One of the calls to weather, log_in raised")


def test_a_subagents_error_is_reported_once(sqlite_storage, doctor):
    with pytest.raises(InvalidNamespaceError):
        Agent(sqlite_storage).run(task(write("/memories/a.md", "Tea")), user_id="a.b")
    assert [(it["code"], it["path"]) for it in doctor()] == [("tool-raised", "/memories/a.md")]


def test_an_error_that_the_model_was_handed(sqlite_storage, doctor):
    agent = plain_agent(sqlite_storage, [remember], middleware=[ToolRetryMiddleware(max_retries=0)])
    agent.run(Call("remember", {"label": 7}), Call("remember", {"label": "seven"}), thread="corrected")
    agent.run(Call("remember", {"label": 7}))
    [row] = doctor()
    assert row["thread_id"] == "t" and "went on without it" in row["message"]


def test_a_call_that_waits_for_a_reviewer_has_not_raised(sqlite_storage, codes):
    Agent(sqlite_storage, interrupt_on={"write_file": True}).run(write("/memories/a.md", "Tea"))
    assert codes() == []


@pytest.mark.parametrize(("node", "found"), [(lambda _: remember("a.b"), 1), (lambda _: 1 / 0, 0)])
def test_a_node_counts_if_the_store_refused_it(node, found, sqlite_storage, codes):
    graph = StateGraph(MessagesState).add_node("reflect", node).add_edge(START, "reflect")
    graph = graph.compile(sqlite_storage.saver, store=sqlite_storage.store)
    with pytest.raises((InvalidNamespaceError, ZeroDivisionError)):
        graph.invoke({"messages": "Hello"}, config("t"))
    assert codes() == ["warning tool-raised"] * found


def test_a_credential_in_an_error_is_masked(sqlite_storage, doctor):
    def log_in() -> str:
        """Logs in."""
        raise RuntimeError("Refused: postgresql://app:made0up1@db.example/app")

    with pytest.raises(RuntimeError):
        plain_agent(sqlite_storage, [log_in]).run(Call("log_in", {}))
    [row] = doctor()
    assert "Refused" in row["message"] and "made0up1" not in row["message"]
