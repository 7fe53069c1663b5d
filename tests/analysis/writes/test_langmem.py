"""LangMem's own tools and memory manager, inline and in the background."""

from langchain.agents import create_agent
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from langgraph.graph import START, MessagesState, StateGraph
from langmem import (
    ReflectionExecutor,
    create_manage_memory_tool,
    create_memory_store_manager,
    create_search_memory_tool,
)

from tests.support.agents import Call, ScriptedModel, config

NAMESPACE = ("memories", "{user_id}")
USERS = ("ada", "bo", "cy")


class Extractor(GenericFakeChatModel):
    def bind_tools(self, tools, **options):
        return self


def manager(storage):
    calls = ({"name": "Memory", "args": {"content": f"Fact number {it}"}, "id": f"extract-{it}"} for it in range(99))
    model = Extractor(messages=(AIMessage("", tool_calls=[call]) for call in calls))
    return create_memory_store_manager(model, namespace=NAMESPACE, store=storage.store)


def chat(storage, *nodes):
    def respond(state):
        return {"messages": [AIMessage("Noted.")]}

    built = StateGraph(MessagesState).add_sequence([respond, *nodes]).add_edge(START, "respond")
    graph = built.compile(checkpointer=storage.saver, store=storage.store)
    for who in USERS:
        graph.invoke({"messages": [("user", f"My name is {who}")]}, config(f"{who}-chat", user_id=who))


def test_each_call_of_its_tools_is_traced_and_a_search_is_not(storage, writes_of):
    tools = [create_manage_memory_tool(NAMESPACE), create_search_memory_tool(NAMESPACE)]
    model = ScriptedModel(scripts={})
    agent = create_agent(model, tools, checkpointer=storage.saver, store=storage.store)
    expected = []

    def ask(who, tool, **arguments):
        call = Call(tool, arguments)
        model.teach(call.id, [call])
        result = agent.invoke({"messages": [("user", call.id)]}, config(call.id, user_id=who))["messages"][-2].text
        if tool == "manage_memory":
            expected.append((call.id, ("memories", who), result.split()[-1]))
        return result.split()[-1]

    kept, dropped = (ask("ada", "manage_memory", content=text) for text in ("Likes tea.", "Lives in Lisbon."))
    ask("bo", "manage_memory", content="Likes tea.")
    ask("ada", "manage_memory", content="Likes coffee.", action="update", id=kept)
    ask("ada", "search_memory", query="Likes coffee.")
    ask("ada", "manage_memory", action="delete", id=dropped)

    writes = writes_of(storage.sources)
    assert [(it.tool_call_id, it.namespace, it.key) for it in writes] == expected
    assert [it.change for it in writes] == ["added", "added", "added", "modified", "deleted"]


def test_its_manager_in_a_node_is_claimed_where_times_are_exact(storage, writes_of):
    extract = manager(storage)

    def remember(state):
        extract.invoke({"messages": state["messages"]})

    chat(storage, remember)
    writes = writes_of(storage.sources)
    own = [(it.thread_id, it.node, (it.address or it.candidates[0]).namespace) for it in writes]
    assert own == [(f"{who}-chat", "remember", ("memories", who)) for who in USERS]
    assert {it.evidence for it in writes} == {"unknown" if storage.kind == "sqlite" else "matched"}


def test_its_manager_in_the_background_is_outside_any_run(storage, writes_of):
    chat(storage)
    with ReflectionExecutor(manager(storage), store=storage.store) as executor:
        for who in USERS:
            messages = {"messages": [{"role": "user", "content": f"My name is {who}"}]}
            executor.submit(messages, config(f"{who}-chat", user_id=who), after_seconds=0).result()
    assert len(storage.store.search(("memories",))) == len(USERS)
    assert writes_of(storage.sources) == []
