"""Hand-built graphs that run a model's calls in every way but a `ToolNode`."""

import asyncio
import pathlib
import time

from deepagents.backends import FilesystemBackend
from langchain.chat_models import init_chat_model
from langchain_core.messages import ToolMessage
from langchain_core.tools import tool
from langgraph.config import get_store
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode

FilesystemBackend(".", virtual_mode=True)


@tool
def keep(place: str, by: str = "") -> str:
    """Writes to the Store, to disk, or nowhere."""
    if place == "store":
        get_store().put(("facts",), "latest", {"text": "tea"})
    elif place == "disk":
        pathlib.Path("fact.txt").write_text(str(time.time_ns()))
    time.sleep(0.02)
    return f"kept in {place}"


model = init_chat_model("anthropic:never-called").bind_tools([keep])


def think(state):
    pathlib.Path("log.txt").write_text(str(len(state["messages"])))
    return {"messages": [model.invoke(state["messages"])]}


def answering(run):
    def act(state):
        return {"messages": [ToolMessage(run(it), tool_call_id=it["id"]) for it in state["messages"][-1].tool_calls]}

    return act


async def gathered(state):
    return {"messages": await asyncio.gather(*map(keep.ainvoke, state["messages"][-1].tool_calls))}


def plain(state):
    calls = state["messages"][-1].tool_calls
    return {
        "messages": [{"role": "tool", "content": keep.func(**it["args"]), "tool_call_id": it["id"]} for it in calls]
    }


def silent(state):
    keep.func(**state["messages"][-1].tool_calls[0]["args"])


def in_one_node(state):
    messages = []
    while (reply := model.invoke(state["messages"] + messages)).tool_calls:
        messages += reply, *(ToolMessage(keep.invoke(it["args"]), tool_call_id=it["id"]) for it in reply.tool_calls)
    return {"messages": [*messages, reply]}


WAYS = {
    "tool_node": ToolNode([keep]),
    "whole_call": answering(lambda call: keep.invoke(call).content),
    "arguments": answering(lambda call: keep.invoke(call["args"])),
    "more_arguments": answering(lambda call: keep.invoke(call["args"] | {"by": "node"})),
    "gathered": gathered,
    "plain": plain,
    "silent": silent,
}


def agent(config):
    way, graph = config["configurable"]["way"], StateGraph(MessagesState)
    if way == "in_one_node":
        return graph.add_node(in_one_node).add_edge(START, "in_one_node").compile()
    graph.add_node(think).add_node("act", WAYS[way]).add_edge(START, "think").add_edge("act", "think")
    return graph.add_conditional_edges("think", lambda state: "act" if state["messages"][-1].tool_calls else END)
