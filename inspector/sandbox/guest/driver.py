"""Runs the host's commands on the loaded graph."""

import asyncio
import base64
import inspect
import json
import warnings
from contextlib import AsyncExitStack
from types import SimpleNamespace
from typing import Any

from langchain_core.messages import convert_to_messages
from langgraph.errors import GraphRecursionError
from langgraph.types import Command

from . import answers, arguments, loading, remedies, routes
from .channel import GuestError, Packet, host
from .hooks import savers, stores
from .hooks.backends import HAS_DEEPAGENTS
from .hooks.models import ReplyStreamer, ScriptedModel, chooser
from .language import tr

# A real model gets this many graph steps in a turn. The library's own limit would let a loop run for hours.
_REAL_STEPS = 500
_STEPS_PER_MESSAGE = 20
_MESSAGES_TOLD = 200
_MESSAGE_FIELDS = {"type", "role", "content", "id", "name", "tool_calls", "tool_call_id", "status"}


class AttributeDict(dict[str, Any]):
    """Answers both `context.user_id` and `context["user_id"]`, for agents that declare no schema."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"The run's context has no {name!r}", name=name, obj=self)
        return self[name]


class Driver:
    def __init__(self, start: Packet, saver: Any) -> None:
        self._start, self._saver, self._store = start, saver, stores.scratch_store()
        # One loop for the whole run: an async factory's resources belong to it.
        self._loop = asyncio.new_event_loop()
        self._closing = AsyncExitStack()
        self._factory: Any = None
        self._made_for: str | None = None
        self._graph: Any = None
        self._table: list[Packet] = []
        self._options: Packet = {}

    def load(self) -> None:
        asyncio.set_event_loop(self._loop)
        # Older releases warn of the context that the sandbox gives to an agent with no schema for one.
        warnings.filterwarnings(
            "ignore", message=f"(?s)Pydantic serializer warnings.*input_type={AttributeDict.__name__}"
        )
        host.ask("loading")
        routes.identity.update(self._start["identity"])
        answers.install()
        agent = self._start["agent"]
        found = (
            loading.import_agent(agent) if agent else loading.built_in(self._start["built_in"], self._start["routes"])
        )
        if callable(found) and not loading.is_graph(found):
            self._factory = found
            self._remake(self._start["identity"])
        else:
            self._adopt(found)
        host.ask("ready", routes=self._table, tools=routes.tool_schemas(self._graph))

    def run_command(self, command: Packet) -> None:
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
        is_first = not any(self._values().values())
        messages = convert_to_messages(command["messages"])
        given = arguments.graph_input(self._graph, messages, identity["context"], is_first=is_first)
        if command["real"] and isinstance(given, dict) and "messages" not in given:
            host.send("notice", message=tr("The graph takes no messages, so it got the context and not the prompt."))
        sent_files = {
            path: None if data is None else _file_data(base64.b64decode(data))
            for path, data in command["files"].items()
        }
        if sent_files:
            given["files"] = sent_files
        files = self._files()
        savers.files_by_agent[identity["thread"], ""] = dict(files)
        savers.reported_files[identity["thread"]] = files | sent_files
        chooser.begin(command["steps"], real=command["real"])
        try:
            self._invoke(given)
        except GraphRecursionError as error:
            if command["real"]:
                raise
            said = tr("The graph went on after the script's last call; end the script with the call that finishes it.")
            raise GuestError(said) from error

    def _remake(self, identity: Packet) -> None:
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
            supplied = {"config": _config(identity), "runtime": runtime, "model": ScriptedModel()}
            supplied |= {"checkpointer": self._saver, "store": self._store}
            self._adopt(arguments.call_factory(self._factory, identity["context"], supplied))
            if self._made_for is not None:
                host.ask("routes", routes=self._table)
            self._made_for = made_for

    def _adopt(self, made: Any) -> None:
        agent = self._start["agent"]
        graph = self._loop.run_until_complete(loading.unwrap(made, self._closing, agent["attribute"] if agent else ""))
        self._graph = graph.copy({"checkpointer": self._saver, "store": self._store, "cache": None})
        remedies.input_fields.update(arguments.input_fields(graph) or ())
        backend = routes.backend_of(graph)
        if agent and self._start["routes"]:
            backend = routes.reroute(backend, self._start["routes"], keep_others=not self._start["replace_routes"])
        try:
            self._table = routes.read_table(backend)
        except Exception as error:
            self._table = []
            host.send("notice", message=tr("The agent's backend factory failed outside a run ({0!r}).").format(error))

    def _context(self, values: Packet) -> Any:
        schema: Any = getattr(self._graph, "context_schema", None)
        if arguments.fields_of(schema) is None:
            return AttributeDict(values)
        try:
            return arguments.make(schema, values)
        except remedies.MissingValueError:
            if values:
                raise
            return None  # Many agents never read it.

    def _seed(self, values: Packet) -> None:
        """A fork's other channels. Most aren't part of the graph's input, so they go in as an update."""
        known = {name: value for name, value in values.items() if name in self._graph.channels}
        if known:
            self._graph.update_state(self._thread(), known, as_node="tools" if "tools" in self._graph.nodes else None)

    def _thread(self) -> Packet:
        return {"configurable": {"thread_id": self._options["config"]["configurable"]["thread_id"]}}

    def _files(self) -> dict[str, Any]:
        files = self._values().get("files")
        return dict(files) if isinstance(files, dict) else {}

    def _values(self) -> Packet:
        values = self._graph.get_state(self._thread()).values
        return values if isinstance(values, dict) else {"messages": values}

    def conversation(self) -> list[Packet]:
        """The end of the current thread's messages, for the Chat tab."""
        try:
            messages = convert_to_messages(self._values().get("messages", [])[-_MESSAGES_TOLD:])
        except Exception:
            return []  # No turn has begun, or a field of that name holds something else.
        return [message.model_dump(include=_MESSAGE_FIELDS) for message in messages]

    def _invoke(self, given: Any) -> None:
        if self._start["agent"] and not loading.needs_sync():
            result = self._loop.run_until_complete(self._graph.ainvoke(given, durability="sync", **self._options))
        else:
            result = self._graph.invoke(given, durability="sync", **self._options)
        if pauses := result.get("__interrupt__") if isinstance(result, dict) else None:
            host.send("paused", pauses=list(map(_pause, pauses)), messages=self.conversation())
            return
        files, reported_files = self._files(), savers.reported_files[self._thread()["configurable"]["thread_id"]]
        differing = (
            path
            for path in files.keys() | reported_files.keys()
            if _content(files.get(path)) != _content(reported_files.get(path))
        )
        corrections = {path: files.get(path) for path in sorted(differing)}
        host.send("done", corrections=corrections, messages=self.conversation())


def _pause(pause: Any) -> Packet:
    return {"id": pause.id, "value": pause.value, "schema": getattr(pause, "response_schema", None)}


def _content(file: Any) -> Any:
    return file.get("content") if isinstance(file, dict) else file


def _count(steps: list[list[Packet]]) -> int:
    return len(steps) + sum(_count(call.get("steps", [])) for step in steps for call in step)


def _user(identity: Packet) -> Any:
    name = identity["user"]
    return name and AttributeDict(identity=name, display_name=name, is_authenticated=True, permissions=[])


def _config(identity: Packet) -> Packet:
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
    if not HAS_DEEPAGENTS:
        return {"content": data.decode(errors="replace")}
    from deepagents.backends.utils import create_file_data

    try:
        return create_file_data(data.decode())
    except UnicodeDecodeError:
        return {**create_file_data(base64.b64encode(data).decode()), "encoding": "base64"}
