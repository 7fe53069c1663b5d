"""Runs the host's commands on the loaded graph."""

import asyncio
import base64
import dataclasses
import inspect
import json
import warnings
from contextlib import AsyncExitStack
from types import SimpleNamespace
from typing import Any

from deepagents.backends.utils import create_file_data
from langchain_core.messages import convert_to_messages
from langgraph.types import Command

from . import loading, routes
from .channel import GuestError, Message, host
from .hooks import savers, stores
from .hooks.models import ReplyStreamer, chooser
from .language import tr

# A real model gets this many graph steps in a turn. The library's own limit would let a loop run for hours.
_REAL_STEPS = 500
_STEPS_PER_MESSAGE = 20


class AttributeDict(dict[str, Any]):
    """Answers both `context.user_id` and `context["user_id"]`, for agents that declare no schema."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"The run's context has no {name!r}")
        return self[name]


class Driver:
    def __init__(self, start: Message, saver: Any) -> None:
        self._start, self._saver, self._store = start, saver, stores.scratch_store()
        # One loop for the whole run: an async factory's resources belong to it.
        self._loop = asyncio.new_event_loop()
        self._closing = AsyncExitStack()
        self._factory: Any = None
        self._made_for: str | None = None
        self._graph: Any = None
        self._table: list[Message] = []
        self._options: Message = {}

    def load(self) -> None:
        asyncio.set_event_loop(self._loop)
        # Older releases warn of the context that the sandbox gives to an agent with no schema for one.
        warnings.filterwarnings(
            "ignore", message=f"(?s)Pydantic serializer warnings.*input_type={AttributeDict.__name__}"
        )
        host.ask("loading")
        routes.identity.update(self._start["identity"])
        agent = self._start["agent"]
        found = (
            loading.import_agent(agent) if agent else loading.built_in(self._start["built_in"], self._start["routes"])
        )
        if callable(found) and not loading.is_graph(found):
            self._factory = found
            self._remake(self._start["identity"])
        else:
            self._adopt(found)
        host.ask("ready", routes=self._table, tools=routes.tool_names(self._graph))

    def run_command(self, command: Message) -> None:
        if command["kind"] == "resume":
            self._invoke(Command(resume=command["answers"]))
            return
        identity = command["identity"]
        routes.identity.update(identity)
        self._remake(identity)
        config = _config(identity)
        config["recursion_limit"] = _REAL_STEPS + _STEPS_PER_MESSAGE * _count(command["steps"])
        config["callbacks"] = [ReplyStreamer()] if command["real"] else []
        self._options = {"config": config, "context": self._context(identity["context"])}
        if command["values"]:
            self._seed(command["values"])
        given: Message = {"messages": convert_to_messages(command["messages"])}
        if command["files"]:
            given["files"] = {
                path: None if data is None else _file_data(base64.b64decode(data))
                for path, data in command["files"].items()
            }
        files = self._files()
        savers.files_by_agent[identity["thread"], ""] = dict(files)
        savers.reported_files[identity["thread"]] = files | given.get("files", {})
        chooser.begin(command["steps"], real=command["real"])
        self._invoke(given)

    def _remake(self, identity: Message) -> None:
        """A factory that takes arguments is called again when they change, as a server would call it for each run."""
        if self._factory is None:
            return
        made_for = json.dumps(identity, sort_keys=True) if inspect.signature(self._factory).parameters else ""
        if made_for != self._made_for:
            runtime = SimpleNamespace(
                store=self._store,
                user=_user(identity),
                context=AttributeDict(identity["context"]),
                access_context="threads.create_run",
            )
            runtime.execution_runtime, runtime.ensure_user = runtime, lambda: runtime.user
            self._adopt(loading.call_factory(self._factory, _config(identity), runtime))
            if self._made_for is not None:
                host.ask("routes", routes=self._table)
            self._made_for = made_for

    def _adopt(self, made: Any) -> None:
        agent = self._start["agent"]
        graph = self._loop.run_until_complete(loading.unwrap(made, self._closing, agent["attribute"] if agent else ""))
        self._graph = graph.copy({"checkpointer": self._saver, "store": self._store, "cache": None})
        backend = routes.backend_of(graph)
        if agent and self._start["routes"]:
            backend = routes.reroute(backend, self._start["routes"], keep_others=not self._start["replace_routes"])
        try:
            self._table = routes.read_table(backend)
        except Exception as error:
            self._table = []
            host.send("notice", message=tr("The agent's backend factory failed outside a run ({0!r}).").format(error))

    def _context(self, values: Message) -> Any:
        schema: Any = getattr(self._graph, "context_schema", None)
        if isinstance(schema, type) and dataclasses.is_dataclass(schema):
            names = {field.name for field in dataclasses.fields(schema)}
        elif hasattr(schema, "model_fields"):
            names = set(schema.model_fields)
        else:
            return AttributeDict(values)
        try:
            return schema(**{name: value for name, value in values.items() if name in names})
        except (TypeError, ValueError) as error:
            if not values:
                return None
            said = " ".join(str(error).split())[:200]
            raise GuestError(
                tr("The context doesn't fit the agent's {0} ({1}).").format(schema.__name__, said)
            ) from None

    def _seed(self, values: Message) -> None:
        """A fork's other channels. Most aren't part of the graph's input, so they go in as an update."""
        known = {name: value for name, value in values.items() if name in self._graph.channels}
        if known:
            self._graph.update_state(self._thread(), known, as_node="tools" if "tools" in self._graph.nodes else None)

    def _thread(self) -> Message:
        return {"configurable": {"thread_id": self._options["config"]["configurable"]["thread_id"]}}

    def _files(self) -> dict[str, Any]:
        return dict(self._graph.get_state(self._thread()).values.get("files") or {})

    def _invoke(self, given: Any) -> None:
        if self._start["agent"] and not loading.needs_sync():
            result = self._loop.run_until_complete(self._graph.ainvoke(given, durability="sync", **self._options))
        else:
            result = self._graph.invoke(given, durability="sync", **self._options)
        if pauses := result.get("__interrupt__") if isinstance(result, dict) else None:
            host.send("paused", pauses=list(map(_pause, pauses)))
            return
        files, reported_files = self._files(), savers.reported_files[self._thread()["configurable"]["thread_id"]]
        differing = (
            path
            for path in files.keys() | reported_files.keys()
            if _content(files.get(path)) != _content(reported_files.get(path))
        )
        host.send("done", corrections={path: files.get(path) for path in sorted(differing)})


def _pause(pause: Any) -> Message:
    return {"id": pause.id, "value": pause.value, "schema": getattr(pause, "response_schema", None)}


def _content(file: Any) -> Any:
    return file.get("content") if isinstance(file, dict) else file


def _count(steps: list[list[Message]]) -> int:
    return len(steps) + sum(_count(call.get("steps", [])) for step in steps for call in step)


def _user(identity: Message) -> Any:
    name = identity["user"]
    return name and AttributeDict(identity=name, display_name=name, is_authenticated=True, permissions=[])


def _config(identity: Message) -> Message:
    """Older agents read from the config what newer ones read from the context, so it goes to both."""
    values = {name: value for name, value in identity["context"].items() if not name.startswith("checkpoint_")}
    values |= {"assistant_id": identity["assistant_id"]} if identity["assistant_id"] else {}
    configurable = values | {"thread_id": identity["thread"]}
    if identity["user"]:
        configurable |= {"langgraph_auth_user": _user(identity), "langgraph_auth_user_id": identity["user"]}
    metadata = {name: value for name, value in values.items() if isinstance(value, str | int | float)}
    # One task at a time: calls stay in one step, but each change on disk has only one possible author.
    return {"configurable": configurable, "metadata": metadata, "max_concurrency": 1}


def _file_data(data: bytes) -> Any:
    try:
        return create_file_data(data.decode())
    except UnicodeDecodeError:
        return {**create_file_data(base64.b64encode(data).decode()), "encoding": "base64"}
