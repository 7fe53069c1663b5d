"""Reports each tool call, whether a `ToolNode` makes it or the program's own code."""

import functools
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ..channel import Packet
from . import disk
from .authors import ToolRun, author, running
from .journal import harmless, journal

_LONGEST_RESULT = 10_000

ended_in: dict[str, list[ToolRun]] = {}
"""By task: its calls so far. What they wrote to the State shows only when the task ends."""


def watch_tool_node(module: Any) -> None:
    """It runs the middleware too, which is what evicts a long result."""
    _watch(module.ToolNode, "_run_one", "_arun_one", lambda _node, call, _options: call)


def watch_tools(module: Any) -> None:
    def call_of(tool: Any, given: Any, options: Packet) -> Packet | None:
        outer, call_id = running.get(), options.get("tool_call_id")
        # A tool that another tool uses works for the outer call.
        if outer and author().get("call") == outer.key:
            return None
        return {"id": call_id, "name": tool.name, "args": given if isinstance(given, dict) else {"input": given}}

    _watch(module.BaseTool, "run", "arun", call_of)


def _watch(cls: Any, name: str, async_name: str, call_of: Any) -> None:
    run, arun = getattr(cls, name), getattr(cls, async_name)

    def begin(self: Any, args: tuple[Any, ...], options: Packet) -> Any:
        given = args[0] if args else options.get("tool_input", options.get("call"))
        return _watching(harmless(call_of)(self, given, options))

    @functools.wraps(run)
    def plain(self: Any, *args: Any, **options: Any) -> Any:
        with begin(self, args, options) as results:
            results.append(run(self, *args, **options))
        return results[0]

    @functools.wraps(arun)
    async def awaited(self: Any, *args: Any, **options: Any) -> Any:
        with begin(self, args, options) as results:
            results.append(await arun(self, *args, **options))
        return results[0]

    setattr(cls, name, plain)
    setattr(cls, async_name, awaited)


@contextmanager
def _watching(call: Packet | None) -> Iterator[list[Any]]:
    results: list[Any] = []
    if not (run := call and _begin(call)):
        yield results
        return
    token = running.set(run)
    try:
        yield results
    except BaseException as error:
        results.append(error)
        raise
    finally:
        running.reset(token)
        _end(run, results[0])


@harmless
def _begin(call: Packet) -> ToolRun:
    place = author()
    place.pop("call", None)
    disk.report(None)
    run = ToolRun(journal.new_key(), call["id"], call["name"], call["args"], place)
    journal.send("began", **place, call=run.key, id=run.id, tool=run.tool, args=run.args)
    return run


@harmless
def _end(run: ToolRun, result: Any) -> None:
    disk.report(run.key)
    run.ended = True
    text, failed = _answer(result)
    paused = any(kind.__name__ == "GraphBubbleUp" for kind in type(result).__mro__)
    journal.send("ended", call=run.key, text=None if paused else text[:_LONGEST_RESULT], failed=failed)
    if task := run.place["task"]:
        ended_in.setdefault(task, []).append(run)
    else:
        journal.send("saved", calls=[run.key])


def _answer(result: Any) -> tuple[str, bool]:
    if isinstance(result, BaseException):
        return f"{type(result).__name__}: {result}", True
    if isinstance(result, list) and result and hasattr(result[-1], "goto"):
        result = result[-1]
    if hasattr(result, "goto"):  # A `Command`, whose update holds the answer.
        messages = result.update.get("messages") if isinstance(result.update, dict) else None
        result = messages[-1] if isinstance(messages, list) and messages else ""
    content = getattr(result, "content", result)
    if isinstance(content, list):
        content = "".join(str(block.get("text", "") if isinstance(block, dict) else block) for block in content)
    return str(content), getattr(result, "status", None) == "error"
