"""Makes the graph: the built-in agent, or the user's from their unchanged source."""

import hashlib
import inspect
import os
import sys
from contextlib import AsyncExitStack
from typing import Any

from langgraph.pregel import Pregel

from . import routes
from .channel import GuestError, Packet
from .hooks import calls
from .hooks.models import ScriptedModel
from .hooks.patching import subclasses
from .importing import import_target
from .language import tr


def built_in(spec: Packet, table: list[Packet]) -> Any:
    from deepagents import FilesystemPermission, create_deep_agent

    # The library refuses permissions beside a shell, which could get round them.
    backend = routes.build(table, shell=spec["shell"] and not spec["permissions"])

    def digest(path: str) -> str | None:
        content = backend.download_files([path if path.startswith("/") else f"/{path}"])[0].content
        return None if content is None else hashlib.sha256(content).hexdigest()

    calls.digest_of.append(digest)
    return create_deep_agent(
        ScriptedModel(),
        [long_result],
        backend=backend,
        subagents=[{"name": name, "description": name, "system_prompt": name} for name in spec["subagents"]],
        interrupt_on=dict.fromkeys(spec["interrupt_on"], True) or None,
        permissions=[FilesystemPermission(**rule) for rule in spec["permissions"]] or None,
    )


def long_result(lines: int = 5_000) -> str:
    """Returns many lines of text, as a search or a download might."""
    return "".join(f"Line {number} of a result too long for the model.\n" for number in range(1, lines + 1))


def import_agent(agent: Packet) -> Any:
    module, target = import_target(agent), agent["target"]
    if not hasattr(module, agent["attribute"]):
        graphs = ", ".join(name for name, value in vars(module).items() if is_graph(value))
        said = (
            tr("{0} has no {1!r}; its graphs are: {2}.")
            if graphs
            else tr("{0} has no {1!r}; name its graph, or a function that returns one.")
        )
        raise GuestError(said.format(os.path.basename(target), agent["attribute"], graphs))
    return getattr(module, agent["attribute"])


def is_graph(value: Any) -> bool:
    # Not `isinstance`, which would wake the lazy proxies among a module's names.
    return issubclass(type(value), Pregel)


async def unwrap(made: Any, closing: AsyncExitStack, name: str) -> Any:
    if inspect.isawaitable(made):
        made = await made
    if hasattr(made, "__aenter__"):
        made = await closing.enter_async_context(made)
    elif hasattr(made, "__enter__"):
        made = closing.enter_context(made)
    if not is_graph(made) and is_graph(getattr(made, "bound", None)):
        made = made.bound.with_config(made.config)
    if not is_graph(made) and not hasattr(made, "compile"):
        made = _held_graph(made) or made
    if not is_graph(made) and hasattr(made, "compile"):
        made = made.compile()
    if not is_graph(made):
        said = tr("{0!r} gives a {1}; name a graph, or a function that returns one.")
        raise GuestError(said.format(name, type(made).__name__))
    return made


def _held_graph(holder: Any) -> Any:
    """A factory may return its graph in a tuple, or in an object of its own. Of several, only a plain name decides."""
    if isinstance(holder, tuple):
        held = dict(zip(getattr(holder, "_fields", map(str, range(len(holder)))), holder, strict=True))
    else:
        names = (*getattr(holder, "__dict__", ()), *getattr(type(holder), "__slots__", ()))
        held = holder if isinstance(holder, dict) else {name: getattr(holder, name, None) for name in names}
    graphs = {str(name).lstrip("_"): value for name, value in held.items() if is_graph(value)}
    fitting = [graphs[name] for name in ("agent", "graph", "app") if name in graphs] or list(graphs.values())
    return fitting[0] if len(fitting) == 1 else None


def needs_sync() -> bool:
    """Agents run asynchronously, as on the Agent Server, unless some middleware can't."""
    if (middleware := sys.modules.get("langchain.agents.middleware")) is None:
        return False
    base = middleware.AgentMiddleware
    return any(
        getattr(kind, hook) is not getattr(base, hook) and getattr(kind, f"a{hook}") is getattr(base, f"a{hook}")
        for kind in subclasses(base)
        for hook in ("wrap_model_call", "wrap_tool_call")
    )
