"""Reads an agent's route table from its backend, and builds backends from a table."""

import copy
import gc
import inspect
import re
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from contextvars import copy_context
from types import SimpleNamespace
from typing import Any

from langchain_core.runnables.config import var_child_runnable_config
from langchain_core.utils.function_calling import convert_to_openai_tool

from .channel import GuestError, Packet
from .hooks import backends
from .hooks.paths import real_path
from .language import tr

if backends.HAS_DEEPAGENTS:
    from deepagents.backends import CompositeBackend, FilesystemBackend, StateBackend, StoreBackend
    from langchain.agents.middleware import AgentMiddleware

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_MARK = re.compile(r"--ask--(\w+?)--end--")

identity: Packet = {"values": {}, "assistant_id": None}
"""Whom the current turn runs for."""


def tool_schemas(graph: Any) -> dict[str, Packet]:
    """By name, the JSON schema of what a model gives to each tool."""
    schemas: dict[str, Packet] = {}
    for tool in _tools(graph):
        schemas.setdefault(tool.name, {})
        with suppress(Exception):  # A model couldn't call it either, but a script can.
            schemas[tool.name] = schemas[tool.name] or convert_to_openai_tool(tool)["function"]["parameters"]
    return schemas


def _tools(graph: Any) -> list[Any]:
    """The tools of every tool node, also where the agent is a node of a larger graph."""
    graphs = (graph, *(found for _, found in graph.get_subgraphs(recurse=True)))
    nodes = (getattr(node, "bound", None) for inner in graphs for node in getattr(inner, "nodes", {}).values())
    return [tool for node in nodes for tool in getattr(node, "tools_by_name", {}).values()]


def backend_of(graph: Any) -> Any:
    """The backend or backend factory of the file tools."""
    for tool in _tools(graph) if backends.HAS_DEEPAGENTS else ():
        function = getattr(tool, "func", None) if tool.name in ("write_file", "read_file") else None
        held = inspect.getclosurevars(function).nonlocals if inspect.isfunction(function) else {}
        if (backend := getattr(held.get("self"), "backend", None) or held.get("backend")) is not None:
            return backend
    return None


def read_table(backend: Any) -> list[Packet]:
    """Namespaces are functions, so each is called with a runtime whose every value is a placeholder."""

    def read() -> list[Packet]:
        runtime = _placeholder_runtime()
        var_child_runnable_config.set(runtime.config)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return _rows("/", backend(runtime) if _is_factory(backend) else backend)

    return [] if backend is None else copy_context().run(read)


def _is_factory(backend: Any) -> bool:
    return isinstance(backend, type) or (callable(backend) and not hasattr(backend, "read"))


def _rows(prefix: str, backend: Any) -> list[Packet]:
    if isinstance(backend, CompositeBackend):
        rows = _composite_rows(backend)
        return rows if prefix == "/" else [_below(prefix, row) for row in rows if row["prefix"].startswith("/")]
    if isinstance(backend, StateBackend):
        return [{"prefix": prefix, "backend": "state"}]
    if isinstance(backend, StoreBackend):
        return [{"prefix": prefix, "backend": "store", "namespace": _namespace(backend)}]
    if isinstance(backend, FilesystemBackend):
        root = real_path(backend.cwd)
        return [{"prefix": prefix, "backend": "disk", "root": root, "virtual": backend.virtual_mode}]
    backends.watch(type(backend))
    return [{"prefix": prefix, "backend": "other", "class": type(backend).__name__}]


def _composite_rows(composite: Any) -> list[Packet]:
    """One flat table, where the longest prefix wins. So an inner route that an outer one hides is left out."""

    def taken(path: str) -> str | None:
        fitting = (it for it in composite.routes if (path.rstrip("/") + "/").startswith(it.rstrip("/") + "/"))
        return max(fitting, key=len, default=None)

    branches = [(None, composite.default), *composite.routes.items()]
    return [row for prefix, it in branches for row in _rows(prefix or "/", it) if taken(row["prefix"]) == prefix]


def _below(prefix: str, row: Packet) -> Packet:
    return row | {"prefix": prefix if row["prefix"] == "/" else prefix.rstrip("/") + row["prefix"]}


def _namespace(backend: Any) -> list[str] | None:
    try:
        return [_MARK.sub(r"{\1}", label) for label in backend._get_namespace()]
    except Exception:
        return None


def _mark(name: str) -> str:
    """A placeholder in the characters that a namespace allows."""
    return f"--ask--{name}--end--"


class _Placeholders(dict[str, Any]):
    def __missing__(self, name: str) -> Any:
        return _mark(name)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self[name]

    def __bool__(self) -> bool:
        return True

    def get(self, name: str, default: Any = None) -> Any:
        return default if name.startswith("_") and name not in self else self[name]


def _placeholder_runtime() -> Any:
    user = _Placeholders(identity=_mark("user"))
    # Before 0.5, the default namespace has the assistant's id in it only where there is one.
    metadata = _Placeholders(assistant_id=identity["assistant_id"] and _mark("assistant_id"))
    runtime = SimpleNamespace(context=_Placeholders(), state={}, store=None, tool_call_id=None, stream_writer=None)
    runtime.server_info, runtime.execution_info = _Placeholders(user=user), _Placeholders()
    configurable = _Placeholders(langgraph_auth_user=user, __pregel_runtime=runtime)
    runtime.config = {"configurable": configurable, "metadata": metadata}
    return runtime


def build(table: Sequence[Packet], base: Any = None, runtime: Any = None, *, shell: bool = False) -> Any:
    """`table` laid over the backend `base`. Before 0.5, backends are made for each `runtime`."""
    made = {"/": base}
    if isinstance(base, CompositeBackend):
        made = {"/": base.default, **base.routes}
    made |= {row["prefix"]: _backend(row, runtime, shell=shell and row["prefix"] == "/") for row in table}
    composite = CompositeBackend(default=made.pop("/") or _backend({"backend": "state"}, runtime), routes=made)
    if hasattr(base, "artifacts_root"):
        composite.artifacts_root = base.artifacts_root
    return composite


def _backend(row: Packet, runtime: Any, *, shell: bool = False) -> Any:
    if row["backend"] == "disk" and shell:
        from deepagents.backends import LocalShellBackend

        return LocalShellBackend(row["root"], virtual_mode=True, inherit_env=True)
    if row["backend"] == "disk":
        return FilesystemBackend(row["root"], virtual_mode=True)
    kind: Any = StateBackend if row["backend"] == "state" else StoreBackend
    parameters = inspect.signature(kind).parameters
    bound = [runtime] if "runtime" in parameters and parameters["runtime"].default is inspect.Parameter.empty else []
    if kind is StateBackend:
        return kind(*bound)
    if "namespace" in parameters:
        return kind(*bound, namespace=_filling(row["namespace"]))
    backend = kind(*bound)
    backend._get_namespace = _filling(row["namespace"])
    return backend


def _filling(labels: Sequence[str]) -> Callable[..., tuple[str, ...]]:
    def value(found: re.Match[str]) -> str:
        metadata = (var_child_runnable_config.get() or {}).get("metadata")
        if isinstance(metadata, _Placeholders):
            return _mark(found[1])
        if identity["values"].get(found[1]) is None:
            said = tr("The namespace {0} needs {1}; set it in the call's context.")
            raise GuestError(said.format(".".join(labels), found[1]))
        return str(identity["values"][found[1]])

    return lambda *_runtime: tuple(_PLACEHOLDER.sub(value, label) for label in labels)


def reroute(backend: Any, table: Sequence[Packet], *, keep_others: bool) -> Any:
    """Changes a loaded agent's routes, for its subagents too. Returns the backend or factory now in use."""
    if backend is None:
        raise GuestError(tr("This agent's backend couldn't be found, so its routes can't be changed."))
    holders = [found for found in gc.get_objects() if issubclass(type(found), AgentMiddleware)]
    if not _is_factory(backend) and "runtime" not in inspect.signature(StateBackend).parameters:
        composite = build(table, copy.copy(backend) if keep_others else None)
        backend.__class__, backend.__dict__ = CompositeBackend, composite.__dict__
        return backend

    def factory(runtime: Any) -> Any:
        base = backend(runtime) if _is_factory(backend) else backend
        return build(table, base if keep_others else None, runtime)

    for holder in holders:
        vars(holder).update({name: factory for name, value in vars(holder).items() if value is backend})
        # In 0.3 the file tools hold the backend themselves.
        for tool in getattr(holder, "tools", None) or ():
            for function in (getattr(tool, "func", None), getattr(tool, "coroutine", None)):
                for cell in getattr(function, "__closure__", None) or ():
                    if cell.cell_contents is backend:
                        cell.cell_contents = factory
    return factory
