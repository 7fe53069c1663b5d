"""Adds three threads to a database with whichever LangGraph is installed, and prints that release's own answers.

    python write.py FILE_OR_URL > ANSWERS.json

README.md names the releases that wrote the files beside this one.
"""

import datetime
import json
import operator
import sqlite3
import sys
from typing import Annotated, TypedDict

from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langgraph.graph import END, START, StateGraph
from langgraph.graph.message import add_messages


class State(TypedDict, total=False):
    messages: Annotated[list, add_messages]
    files: Annotated[dict, operator.or_]
    count: Annotated[int, operator.add]
    topic: str
    when: datetime.datetime


def agent(state):
    call = {"name": "save", "args": {}, "id": f"call_{len(state['messages'])}"}
    when = datetime.datetime(2024, 11, 1)
    return {"messages": [AIMessage("", tool_calls=[call])], "count": 1, "topic": "topic", "when": when}


def tools(state):
    number = len(state["messages"])
    result = ToolMessage("Saved", tool_call_id=f"call_{number - 1}")
    return {"messages": [result], "files": {f"/{number}.md": f"文 {number}", "/last": str(number)}}


def open_saver(target):
    if "://" not in target:
        from langgraph.checkpoint.sqlite import SqliteSaver

        return SqliteSaver(sqlite3.connect(target, check_same_thread=False))
    import psycopg
    from langgraph.checkpoint.postgres import PostgresSaver

    saver = PostgresSaver(psycopg.connect(target, autocommit=True, row_factory=psycopg.rows.dict_row))
    saver.setup()
    return saver


def answers(graph, config):
    for state in graph.get_state_history(config):
        where = state.config["configurable"]
        yield (
            where.get("checkpoint_id") or where["thread_ts"],
            {
                "files": state.values.get("files", {}),
                "messages": [[message.type, message.content] for message in state.values.get("messages", [])],
                "channels": sorted(name for name, value in state.values.items() if value),
            },
        )


def main(target):
    builder = StateGraph(State)
    builder.add_node("agent", agent)
    builder.add_node("tools", tools)
    for edge in ((START, "agent"), ("agent", "tools"), ("tools", END)):
        builder.add_edge(*edge)
    saver = open_saver(target)
    graph = builder.compile(checkpointer=saver)
    threads = {name: {"configurable": {"thread_id": name}} for name in ("chat", "seeded", "paused")}
    graph.invoke({"messages": [HumanMessage("Hello")]}, threads["chat"])
    graph.update_state(threads["seeded"], {"messages": [HumanMessage("Seeded")]}, as_node="tools")
    builder.compile(saver, interrupt_before=["tools"]).invoke({"messages": [("user", "Wait")]}, threads["paused"])
    print(json.dumps({name: dict(answers(graph, config)) for name, config in threads.items()}))
    saver.conn.close()


if __name__ == "__main__":
    main(sys.argv[1])
