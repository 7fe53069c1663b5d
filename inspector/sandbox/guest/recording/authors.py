"""Who is at work: the thread, the node and the tool call behind whatever happens."""

import sys
import threading
from collections.abc import Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from ..channel import Packet


@dataclass
class ToolRun:
    key: str
    id: str | None
    tool: str
    args: Packet
    place: Packet
    """Where in a graph it runs, as `place_in` gives that."""
    ended: bool = False


running: ContextVar[ToolRun | None] = ContextVar("running_call", default=None)
storing: ContextVar[list[object] | None] = ContextVar("storing", default=None)
"""Set inside a saver or Store, which may pass the work on to its own twin method or to another Store."""


def place_in(config: Mapping[str, Any]) -> Packet:
    given, metadata = config.get("configurable") or {}, config.get("metadata") or {}
    return {
        "thread": None if given.get("thread_id") is None else str(given["thread_id"]),
        "task": given.get("__pregel_task_id"),
        "node": metadata.get("langgraph_node"),
    }


def current_place() -> Packet:
    variable = getattr(sys.modules.get("langchain_core.runnables.config"), "var_child_runnable_config", None)
    return place_in((variable and variable.get()) or {})


def author(place: Packet | None = None) -> Packet:
    """A graph that runs inside a call is that call's subagent, and its nodes answer for their own writes."""
    place, call = place or current_place(), running.get()
    if call is None or call.ended:
        return place
    if place["task"] in (None, call.place["task"]):
        return call.place | {"call": call.key}
    return place | {"subagent": str(call.args.get("subagent_type") or call.tool)}


def follow_into_threads() -> None:
    """Work that a tool hands to a thread is still that call's, but Python passes no context on."""
    thread: Any = threading.Thread
    start = thread.start

    def start_for_call(self: Any) -> None:
        if call := running.get():
            work = self.run
            self.run = lambda: _as(call, None, work)
        start(self)

    thread.start = start_for_call


def follow_into_pools(module: Any) -> None:
    submit = module.ThreadPoolExecutor.submit

    def submit_for_call(self: Any, work: Any, /, *args: Any, **options: Any) -> Any:
        return submit(self, _as, running.get(), storing.get(), work, *args, **options)

    module.ThreadPoolExecutor.submit = submit_for_call


def _as(call: ToolRun | None, within: list[object] | None, work: Any, /, *args: Any, **options: Any) -> Any:
    tokens = running.set(call), storing.set(within)
    try:
        return work(*args, **options)
    finally:
        running.reset(tokens[0])
        storing.reset(tokens[1])
