"""Real graphs whose tools and nodes keep records, on a clock of the test's own, with the truth of who wrote each."""

import contextvars
import random
import sqlite3
import uuid
from contextlib import closing
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from typing import NamedTuple

from langchain_core.messages import AIMessage
from langgraph.config import get_config, get_store
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode
from langgraph.store.base import PutOp

from inspector.api.writes import list_writes
from inspector.model.connection import Connection
from inspector.sources.opening import open_sources
from tests.support.agents import Call

_call_id = contextvars.ContextVar("call id", default=None)


class Put(NamedTuple):
    thread_id: str | None
    call_id: str | None
    namespace: tuple
    key: str


class State(MessagesState, total=False):
    note: str


def call(tool, **arguments):
    return Call(tool, arguments)


def user():
    """Under a name that LangGraph doesn't copy into the checkpoints."""
    return get_config()["configurable"]["__user"]


def thread():
    return get_config()["configurable"]["thread_id"]


def put(area, key, value):
    get_store().put((area, user()), key, value)


def asked(state):
    return [message for message in state["messages"] if message.type == "human"][-1].text


class Project:
    """On SQLite. Every checkpoint and put takes `tick` seconds. Items are dated to the second, unless `exact`."""

    def __init__(self, storage, monkeypatch, *, exact=False, tick=0.004, seed=0):
        self.storage, self.exact, self.tick = storage, exact, tick
        self.now = datetime(2026, 3, 1, 9, 0, 0, 50_001, UTC)
        self.puts, self.nodes, self._times, self._scripts = [], {}, {}, {}
        self._random = random.Random(seed)
        project, batch = self, storage.store.batch

        class Clock(datetime):
            @classmethod
            def now(cls, tz=None):
                return project.wait(project.tick)

        def noting_batch(operations):
            operations = list(operations)
            for operation in operations:
                if isinstance(operation, PutOp):
                    self._note(operation)
            return batch(operations)

        monkeypatch.setattr("langgraph.pregel._checkpoint.datetime", Clock)
        monkeypatch.setattr(type(storage.store), "batch", lambda _, operations: noting_batch(operations))
        for connection in (storage.saver.conn, storage.store.conn):
            connection.execute("PRAGMA synchronous = OFF")

    def wait(self, seconds=3):
        self.now += timedelta(seconds=seconds)
        return self.now

    def new_key(self):
        return str(uuid.UUID(int=self._random.getrandbits(128)))

    def graph(self, *tools, before=(), after=()):
        """A model that calls tools, with some nodes before and after it."""

        def respond(state):
            start = max(at for at, message in enumerate(state["messages"]) if message.type == "human")
            done = sum(message.type == "ai" for message in state["messages"][start:])
            step = (*self._scripts[thread()], "Done.")[done]
            calls = [] if isinstance(step, str) else [step] if isinstance(step, Call) else step
            made = [{"name": it.tool, "args": it.args, "id": it.id} for it in calls]
            return {"messages": [AIMessage("" if calls else step, tool_calls=made)]}

        def noting(request, run):
            token = _call_id.set(request.tool_call["id"])
            try:
                return run(request)
            finally:
                _call_id.reset(token)

        built = StateGraph(State).add_node(respond).add_node("tools", ToolNode(tools, wrap_tool_call=noting))
        for node in (*before, *after):
            built.add_node(node)
        first, last = ([node.__name__ for node in nodes] for nodes in (before, after))
        for start, end in [*pairwise([START, *first, "respond"]), *pairwise(last), ("tools", "respond")]:
            built.add_edge(start, end)
        following = last[0] if last else END
        built.add_conditional_edges("respond", lambda state: "tools" if state["messages"][-1].tool_calls else following)
        return built.compile(checkpointer=self.storage.saver, store=self.storage.store)

    def start(self, graph, thread_id, who, *steps, prompt="Hello", named=False, durability="sync"):
        """A turn that takes a step for each `next`. If `named`, the user is in its metadata."""
        self._scripts[thread_id] = steps
        values = {"thread_id": thread_id, "__user": who}
        config = {"configurable": values, "metadata": {"user_id": who} if named else {}, "max_concurrency": 1}
        return graph.stream({"messages": [("user", prompt)]}, config, stream_mode="values", durability=durability)

    def turn(self, *arguments, **options):
        list(self.start(*arguments, **options))

    def open(self):
        with closing(sqlite3.connect(self.storage.store_source)) as database, database:
            for (namespace, key), at in self._times.items():
                text = f"{at:%Y-%m-%d %H:%M:%S.%f}"[: None if self.exact else 19]
                update = "UPDATE store SET updated_at = ?, created_at = ? WHERE prefix = ? AND key = ?"
                database.execute(update, (text, text[:19], ".".join(namespace), key))
        self._times.clear()
        return open_sources(Connection(tuple(self.storage.sources)))

    def writes(self, **filters):
        with self.open() as sources:
            return list_writes(sources, **filters)

    def claimed(self):
        """Fails if any claim is wrong."""
        found = {Put(it.thread_id, it.tool_call_id, it.namespace, it.key) for it in self.writes() if it.address}
        assert not found - set(self.puts), "wrong claims"
        return found

    def last_puts(self):
        """For each item that is still there, if a run put it last."""
        last = {(it.namespace, it.key): it for it in self.puts}
        return {it for place, it in last.items() if it.thread_id and self.storage.store.get(*place)}

    def _note(self, operation):
        try:
            thread_id, node = thread(), get_config()["metadata"]["langgraph_node"]
        except (RuntimeError, KeyError):
            thread_id = node = None
        self.puts.append(Put(thread_id, _call_id.get(), operation.namespace, operation.key))
        self.nodes[self.puts[-1]] = node
        self._times[operation.namespace, operation.key] = self.wait(self.tick)
