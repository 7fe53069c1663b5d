"""Agents and graphs that aren't deep agents, and what people do to their rows."""

import sqlite3
from contextlib import closing
from typing import Annotated, TypedDict

from langchain.agents import create_agent
from langgraph.channels.delta import DeltaChannel
from langgraph.graph import START, StateGraph

from tests.support.agents import Agent, Context

NODES = list("abcdefghij")


class Log(TypedDict):
    log: Annotated[list, DeltaChannel(lambda kept, writes: sum(writes, kept))]


def appending(saver, *, parallel):
    """Each node adds its name to a delta channel."""
    graph = StateGraph(Log)
    for node, earlier in zip(NODES, [START, *NODES], strict=False):
        graph.add_node(node, lambda _, node=node: {"log": [node]}).add_edge(START if parallel else earlier, node)
    return graph.compile(checkpointer=saver)


def plain_agent(storage, tools, **options):
    """LangChain's own agent, driven like an `Agent`."""
    agent = Agent(storage)
    agent.graph = create_agent(
        agent.model, tools, checkpointer=storage.saver, store=storage.store, context_schema=Context, **options
    )
    return agent


def weather(city: str) -> str:
    """Tells the weather."""
    return "Sunny."


def run_sql(storage, script):
    with closing(sqlite3.connect(storage.checkpoints_source)) as database:
        database.executescript(script)


def keep_newest(storage, count, *, clear_parent=False):
    kept = "(SELECT checkpoint_id FROM checkpoints)"
    newest = f"(SELECT checkpoint_id FROM checkpoints ORDER BY 1 DESC LIMIT {count})"
    run_sql(storage, f"DELETE FROM checkpoints WHERE checkpoint_id NOT IN {newest}")
    run_sql(storage, f"DELETE FROM writes WHERE checkpoint_id NOT IN {kept}")
    if clear_parent:
        run_sql(storage, f"UPDATE checkpoints SET parent_checkpoint_id = NULL WHERE parent_checkpoint_id NOT IN {kept}")
