"""Ties whatever happens to the tool call during which it happens."""

import asyncio
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakValueDictionary

from langchain_core.messages import ToolMessage
from langgraph.config import get_config
from langgraph.errors import GraphBubbleUp
from langgraph.prebuilt import ToolNode

from ..channel import Packet, host
from ..language import tr


@dataclass
class RunningCall:
    id: str
    tool: str
    args: Packet
    parent: "RunningCall | None"
    inner_files: dict[str, Any] = field(default_factory=dict)
    """The files of the subagent that this call ran."""
    began: bool = False

    @property
    def key(self) -> str:
        return key_of(self.id, self.parent)


current: ContextVar[RunningCall | None] = ContextVar("current_call", default=None)
by_task: dict[str | None, list[RunningCall]] = {}
for_nodes: dict[str, RunningCall] = {}
"""By key: the unfinished calls of a model in a hand-built graph, which any node may run in any way."""
recorded_results: dict[str, Packet | None] = {}
"""In a replay, by key: the results of calls that a reviewer refused, or whose tool this agent may lack."""
digest_of: list[Callable[[str], str | None]] = []
_one_at_a_time: WeakValueDictionary[str | None, asyncio.Lock] = WeakValueDictionary()


def key_of(call_id: str, parent: RunningCall | None) -> str:
    return f"{parent.key}|{call_id}" if parent else call_id


def current_key() -> str | None:
    running = current.get()
    return running.key if running else None


def task_id() -> str | None:
    try:
        return str(get_config()["configurable"]["__pregel_task_id"])
    except (RuntimeError, KeyError):
        return None


def author() -> Packet:
    """The fields by which a message tells the host whose change it reports."""
    return {"call": current_key(), "task": task_id(), "node": _node()}


def _node() -> str | None:
    try:
        return str(get_config()["metadata"]["langgraph_node"])
    except (RuntimeError, KeyError):
        return None


def subagent_of(parent: RunningCall | None) -> str | None:
    return str(parent.args.get("subagent_type") or parent.tool) if parent else None


def describe(call: Any, parent: RunningCall | None) -> Packet:
    return {
        "call": key_of(call["id"], parent),
        "id": call["id"],
        "tool": call["name"],
        "args": call["args"],
        "subagent": subagent_of(parent),
    }


def tool_messages(value: Any) -> Iterator[ToolMessage]:
    if isinstance(value, ToolMessage):
        yield value
    elif isinstance(value, dict) and value.get("role", value.get("type")) == "tool" and "tool_call_id" in value:
        status = "error" if value.get("status") == "error" else "success"
        yield ToolMessage(value.get("content") or "", tool_call_id=value["tool_call_id"], status=status)
    elif isinstance(value, list | tuple):
        for entry in value:
            yield from tool_messages(entry)
    elif isinstance(update := getattr(value, "update", None), dict):
        yield from tool_messages(update.get("messages"))


def text_of(message: Any) -> str:
    if isinstance(message.content, str):
        return message.content
    blocks = (block if isinstance(block, dict) else {"text": block} for block in message.content)
    return "".join(str(block.get("text", "")) for block in blocks)


def install() -> None:
    host.author = author
    node: Any = ToolNode
    run_one, arun_one = node._run_one, node._arun_one
    execute, aexecute = node._execute_tool_sync, node._execute_tool_async

    def run(self: Any, call: Any, *args: Any, **options: Any) -> Any:
        with watching(call) as results:
            results.append(_recorded(self, call) or run_one(self, call, *args, **options))
        return results[0]

    async def arun(self: Any, call: Any, *args: Any, **options: Any) -> Any:
        # The tool node of a hand-built graph gathers several calls in one task, whatever `max_concurrency` says.
        async with _one_at_a_time.setdefault(task_id(), asyncio.Lock()):
            with watching(call) as results:
                results.append(_recorded(self, call) or await arun_one(self, call, *args, **options))
        return results[0]

    # These two are called from inside the middleware, which is what evicts a long result.
    def run_tool(self: Any, request: Any, *args: Any) -> Any:
        return _recorded(self, request.tool_call, evicted=True) or execute(self, request, *args)

    async def arun_tool(self: Any, request: Any, *args: Any) -> Any:
        return _recorded(self, request.tool_call, evicted=True) or await aexecute(self, request, *args)

    node._run_one, node._arun_one = run, arun
    node._execute_tool_sync, node._execute_tool_async = run_tool, arun_tool
    _follow_into_threads()


def _follow_into_threads() -> None:
    """Work that a tool hands to a pool or a thread is still that call's, but Python passes no context on."""
    pool: Any = ThreadPoolExecutor
    thread: Any = threading.Thread
    submit, start = pool.submit, thread.start

    def submit_for_call(self: Any, work: Any, /, *args: Any, **options: Any) -> Any:
        return submit(self, _as, current.get(), work, *args, **options)

    def start_for_call(self: Any) -> None:
        if running := current.get():
            work = self.run
            self.run = lambda: _as(running, work)
        start(self)

    pool.submit, thread.start = submit_for_call, start_for_call


def _as(running: RunningCall | None, work: Any, /, *args: Any, **options: Any) -> Any:
    token = current.set(running)
    try:
        return work(*args, **options)
    finally:
        current.reset(token)


def _recorded(node: Any, call: Any, *, evicted: bool = False) -> ToolMessage | None:
    result = recorded_results.get(current_key() or "")
    if not result or result["evicted"] != evicted or not (result["always"] or call["name"] not in node.tools_by_name):
        return None
    if not result["always"]:
        host.send(
            "notice",
            message=tr("This agent has no `{0}` tool, so its recorded results were reused.").format(call["name"]),
        )
    return ToolMessage(result["text"], tool_call_id=call["id"], name=call["name"], status=result["status"])


@contextmanager
def watching(call: Any) -> Iterator[list[Any]]:
    """The host looks at the disk on both sides of a call. Calls run one at a time, so it knows whose change it sees."""
    running = RunningCall(call["id"], call["name"], call["args"], current.get())
    by_task.setdefault(task_id(), []).append(running)
    proposed = for_nodes.get(running.key, running)
    proposed.began = True
    host.ask("began", during=current_key(), **describe(call, running.parent))
    token = current.set(running)
    results: list[Any] = []
    try:
        yield results
    except Exception as error:
        paused = isinstance(error, GraphBubbleUp)
        proposed.began = not paused
        host.ask("ended", call=running.key, text=None if paused else f"{type(error).__name__}: {error}", failed=True)
        raise
    else:
        answer = next((message for message in tool_messages(results) if message.tool_call_id == running.id), None)
        failed = answer is not None and answer.status == "error"
        digest = None
        if running.tool == "read_file" and digest_of and not failed:
            digest = digest_of[0](str(running.args.get("file_path")))
        host.ask("ended", call=running.key, text=text_of(answer) if answer else "", failed=failed, sha256=digest)
    finally:
        current.reset(token)
