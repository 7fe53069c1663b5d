"""Follows the tool calls of a hand-built graph, whose own nodes may run them with no `ToolNode`.

A node that invokes the tool is watched like a `ToolNode`. One that calls a plain function, or does the work itself,
shows only by the answer that it returns, so the host holds what a node changes until the node has ended.
"""

import asyncio
import functools
import threading
from collections.abc import Iterable
from typing import Any
from weakref import WeakValueDictionary

from langchain_core.messages import ToolMessage
from langchain_core.tools import BaseTool

from ..channel import Packet, host
from . import calls

agent_loops: set[str | None] = set()
"""The tasks in which `create_agent` asks its model. Those calls always go to its `ToolNode`."""
_locks: WeakValueDictionary[object, Any] = WeakValueDictionary()


def note_reply(reply: Any) -> None:
    """Takes a model's `ChatResult`."""
    made = [call for it in reply.generations[:1] for call in getattr(it.message, "tool_calls", ()) if call["id"]]
    if made and calls.task_id() not in agent_loops:
        waiting = [calls.RunningCall(call["id"], call["name"], call["args"], calls.current.get()) for call in made]
        calls.for_nodes.update({call.key: call for call in waiting})
        host.ask("awaited", calls=[call.key for call in waiting], during=calls.current_key())


def end_node(task_id: str, ran: Iterable[calls.RunningCall], answered: Iterable[str]) -> None:
    """`answered` holds the keys of the calls whose results the node returned."""
    if not calls.for_nodes:
        return
    unseen = [key for key in answered if key in calls.for_nodes and not calls.for_nodes.pop(key).began]
    for call in ran:
        if calls.for_nodes.get(call.key, call).began:
            calls.for_nodes.pop(call.key, None)
    host.ask("node_ended", task=task_id, answered=unseen, during=calls.current_key())


def install() -> None:
    tool: Any = BaseTool
    run, arun = tool.run, tool.arun

    @functools.wraps(run)
    def watched_run(self: Any, tool_input: Any, *args: Any, **options: Any) -> Any:
        if not (call := _claim(self.name, tool_input, options.get("tool_call_id"))):
            return run(self, tool_input, *args, **options)
        with _lock(threading.Lock), calls.watching(call) as results:
            result = run(self, tool_input, *args, **options)
            results += result, ToolMessage(str(result), tool_call_id=call["id"])
        return result

    @functools.wraps(arun)
    async def watched_arun(self: Any, tool_input: Any, *args: Any, **options: Any) -> Any:
        if not (call := _claim(self.name, tool_input, options.get("tool_call_id"))):
            return await arun(self, tool_input, *args, **options)
        async with _lock(asyncio.Lock):
            with calls.watching(call) as results:
                result = await arun(self, tool_input, *args, **options)
                results += result, ToolMessage(str(result), tool_call_id=call["id"])
        return result

    tool.run, tool.arun = watched_run, watched_arun


def _lock(kind: Any) -> Any:
    """A node may start several calls at once, but a change on disk must have one possible author."""
    return _locks.setdefault((kind, calls.task_id(), calls.current_key()), kind())


def _claim(name: str, given: Any, call_id: str | None) -> Packet | None:
    """The model's call that a tool is being run for. Many nodes pass on only its arguments, and some add to them."""
    parent = calls.current.get()
    waiting = [call for call in tuple(calls.for_nodes.values()) if call.parent is parent]
    if call_id is not None:
        fitting = [call for call in waiting if call.id == call_id]
    else:
        named = [call for call in waiting if call.tool == name]
        fitting = [call for call in named if call.args == given] or [call for call in named if _holds(given, call.args)]
    if not fitting:
        return None
    call = min(fitting, key=lambda call: call.began)
    call.began = True
    return {"id": call.id, "name": call.tool, "args": call.args}


def _holds(given: Any, arguments: Packet) -> bool:
    return arguments.items() <= given.items() if isinstance(given, dict) else [given] == list(arguments.values())
