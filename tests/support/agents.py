"""Drive a real `create_deep_agent` on real savers and Stores. Only the chat model is scripted.

    def test_example(storage):                       # sqlite, postgres and postgres-kv in turn
        agent = Agent(storage)                       # ROUTES, unless given others
        first = agent.run(write("/a.md", "one"), thread="t", user_id="alice")
        agent.run(
            [write("/memories/m.md", "x"), write("/workspace/w.md", "y")],  # a list is one parallel step
            edit("/a.md", "one", "two"),
            [task(write("/b.md", "b")), task(delete("/a.md"), name="researcher")],  # parallel subagents
        )
        agent.run(write("/c.md", "c"), at=first)     # a fork; `run` returns the checkpoint it ended on
        agent.files(at=first)                        # the library's own answer: {path: bytes}
        storage.sources                              # the strings that open all this

`write(...)` and the others return a `Call`, whose `id` is the tool call's id. `agent.graph`, `storage.saver` and
`storage.store` are the real objects. For one kind only, use the `sqlite_storage` fixture or `open_storage`.
"""

from __future__ import annotations

import base64
import sqlite3
import uuid
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from deepagents import create_deep_agent
from deepagents.backends import CompositeBackend, FilesystemBackend, StateBackend, StoreBackend
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.store.postgres import PostgresStore
from langgraph.store.sqlite import SqliteStore

ROUTES = {"/": "state", "/memories/": "store:users.{user_id}.memories", "/workspace/": "disk"}
SUBAGENTS = ("researcher", "writer")  # beside the library's own "general-purpose"


def _unique():
    return uuid.uuid4().hex[:12]


@dataclass(frozen=True)
class Call:
    tool: str
    args: dict[str, Any]
    steps: tuple = ()  # what the subagent of a `task` call does
    id: str = field(default_factory=lambda: f"call_{_unique()}")


def write(path, content):
    return Call("write_file", {"file_path": path, "content": content})


def edit(path, old, new, replace_all=False):
    return Call("edit_file", {"file_path": path, "old_string": old, "new_string": new, "replace_all": replace_all})


def delete(path):
    return Call("delete", {"file_path": path})


def read(path):
    return Call("read_file", {"file_path": path})


def task(*steps, name="general-purpose"):
    return Call("task", {"description": f"Task {_unique()}", "subagent_type": name}, steps)


class ScriptedModel(BaseChatModel):
    """Finds its script and place from the conversation, so forks, resumes and parallel subagents need no state."""

    scripts: dict[str, list[list[Call]]]

    def teach(self, prompt, steps):
        self.scripts[prompt] = [[step] if isinstance(step, Call) else list(step) for step in steps]
        for step in self.scripts[prompt]:
            for call in step:
                if call.tool == "task":
                    self.teach(call.args["description"], call.steps)

    @property
    def _llm_type(self):
        return "scripted"

    def bind_tools(self, tools, **kwargs):
        return self

    def _generate(self, messages, stop=None, run_manager=None, **kwargs):
        asked = max(index for index, message in enumerate(messages) if message.type == "human")
        steps = self.scripts[messages[asked].text]
        done = sum(message.type == "ai" for message in messages[asked:])
        calls = [{"name": c.tool, "args": c.args, "id": c.id} for c in steps[done]] if done < len(steps) else []
        return ChatResult(generations=[ChatGeneration(message=AIMessage("" if calls else "Done.", tool_calls=calls))])


@dataclass
class Storage:
    """A saver, a Store and a workspace, with the source string of each."""

    kind: str
    saver: Any
    store: Any
    checkpoints_source: str
    store_source: str
    workspace: Path

    @property
    def sources(self):
        return list(dict.fromkeys([self.checkpoints_source, self.store_source, str(self.workspace)]))


@contextmanager
def open_storage(kind, folder, url=None):
    """`kind` is sqlite, mongodb, postgres or postgres-kv (`langgraph-store-postgres`, which has no TTL)."""
    workspace = folder / "workspace"
    workspace.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        if kind == "mongodb":
            from tests.support.mongodb_agents import saver_and_store

            yield Storage(kind, *stack.enter_context(saver_and_store(url)), url, url, workspace)
            return
        if kind == "sqlite":
            sources = str(folder / "checkpoints.sqlite"), str(folder / "store.sqlite")
            saver = SqliteSaver(stack.enter_context(closing(sqlite3.connect(sources[0], check_same_thread=False))))
            store = stack.enter_context(SqliteStore.from_conn_string(sources[1]))
            store.setup()
        else:
            sources = url, url
            saver = stack.enter_context(PostgresSaver.from_conn_string(url))
            store = stack.enter_context({"postgres": _official_store, "postgres-kv": _kv_store}[kind](url))
        saver.setup()
        yield Storage(kind, saver, store, *sources, workspace)


@contextmanager
def _official_store(url):
    with PostgresStore.from_conn_string(url) as store:
        store.setup()
        yield store


@contextmanager
def _kv_store(url):
    import langgraph_store_postgres
    import sqlalchemy

    engine = sqlalchemy.create_engine(url)
    try:
        yield langgraph_store_postgres.PostgresStore(engine=engine)
    finally:
        engine.dispose()


@dataclass
class Context:
    user_id: str


class Agent:
    """`routes` are written as for `--route`. Other `options`, such as `interrupt_on`, go to `create_deep_agent`."""

    def __init__(self, storage, routes=ROUTES, **options):
        self.routes = routes
        self.model = ScriptedModel(scripts={})
        backends = {prefix: _backend(target, storage.workspace) for prefix, target in routes.items()}
        defaults = {
            "backend": CompositeBackend(default=backends.pop("/", StateBackend()), routes=backends),
            "subagents": [{"name": name, "description": name, "system_prompt": name} for name in SUBAGENTS],
            "context_schema": Context,
            "checkpointer": storage.saver,
            "store": storage.store,
        }
        self.graph = create_deep_agent(self.model, **defaults | options)

    @property
    def route_options(self):
        return [f"--route={prefix}={target}" for prefix, target in self.routes.items()]

    def run(self, *steps, thread="t", user_id="alice", at=None, prompt=None, **options):
        """One turn, from the head or from checkpoint `at`. Returns the new head. `options` go to `invoke`."""
        prompt = prompt or f"Turn {_unique()}"
        self.model.teach(prompt, steps)
        return self.invoke({"messages": [("user", prompt)]}, thread=thread, user_id=user_id, at=at, **options)

    def invoke(self, given, *, thread="t", user_id="alice", at=None, **options):
        """Like `run`, with raw input: `None` replays from `at`, and a `Command` resumes."""
        self.graph.invoke(given, config(thread, at, user_id=user_id), context=Context(user_id), **options)
        return self.graph.checkpointer.get_tuple(config(thread)).checkpoint["id"]

    def checkpoints(self, thread="t"):
        """The ids of the thread's own checkpoints on every branch, oldest first."""
        return sorted(saved.checkpoint["id"] for saved in self.graph.checkpointer.list(config(thread)))

    def files(self, thread="t", at=None):
        """The state's files according to `get_state`, as `{path: bytes}`."""
        files = self.graph.get_state(config(thread, at)).values.get("files", {})
        return {path: _content(file) for path, file in files.items()}


def config(thread, at=None, **extra):
    checkpoint = {"checkpoint_id": at} if at else {}
    return {"configurable": {"thread_id": thread, "checkpoint_ns": "", **checkpoint, **extra}}


def _content(file):
    return base64.b64decode(file["content"]) if file.get("encoding") == "base64" else file["content"].encode()


def _backend(target, workspace):
    place, _, detail = target.partition(":")
    if place == "store":
        labels = detail.split(".")
        return StoreBackend(namespace=lambda run: tuple(it.format(user_id=run.context.user_id) for it in labels))
    return FilesystemBackend(detail or workspace, virtual_mode=True) if place == "disk" else StateBackend()
