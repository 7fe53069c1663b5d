"""Sends every checkpointer to the scratch one, and watches what is written there."""

import functools
import inspect
from collections.abc import Mapping, Sequence
from typing import Any

from langchain_core.messages import AIMessage
from langgraph.checkpoint.base import BaseCheckpointSaver

from ..channel import host
from ..kept import KeptStorage
from . import calls, node_calls
from .patching import do_nothing, do_nothing_async, for_every_subclass

_NOT_STORAGE = ("with_allowlist",)

copies: list[KeptStorage] = []
files_by_agent: dict[tuple[str, str], dict[str, Any]] = {}
"""By thread and checkpoint namespace."""
reported_files: dict[str, dict[str, Any]] = {}
"""By thread: the files as the host believes them to be."""
known_messages: set[str | None] = set()
_reported_within: dict[str | None, dict[str, Any]] = {}
"""By task: the files that a graph which ran inside it has reported."""


def watched(saver_class: Any) -> Any:
    def put_writes(self: Any, config: Any, writes: Any, task_id: str, task_path: str = "") -> None:
        saver_class.put_writes(self, config, writes, task_id, task_path)
        for kept in copies:
            kept.put_writes(self.serde, str(config["configurable"]["thread_id"]), config, writes, task_id, task_path)
        _observe(config["configurable"], writes, task_id, task_path)

    def put(self: Any, config: Any, checkpoint: Any, metadata: Any, new_versions: Any) -> Any:
        for kept in copies:
            kept.put(self.serde, str(config["configurable"]["thread_id"]), config, checkpoint, metadata)
        return saver_class.put(self, config, checkpoint, metadata, new_versions)

    return type("ScratchSaver", (saver_class,), {"put": put, "put_writes": put_writes, "is_scratch": True})


def install(scratch: Any) -> None:
    names = [
        name
        for name, member in vars(BaseCheckpointSaver).items()
        if inspect.isfunction(member) and not name.startswith("_") and name not in _NOT_STORAGE
    ]

    def redirect(cls: Any, name: str) -> None:
        original = getattr(cls, name)

        @functools.wraps(getattr(BaseCheckpointSaver, name))
        def method(self: Any, *args: Any, **options: Any) -> Any:
            if getattr(type(self), "is_scratch", False):
                return original(self, *args, **options)
            return getattr(scratch, name)(*args, **options)

        setattr(cls, name, method)

    def change(cls: Any) -> None:
        for name in names:
            redirect(cls, name)
        for name in ("setup", "asetup"):
            if hasattr(cls, name):
                setattr(cls, name, do_nothing_async if inspect.iscoroutinefunction(getattr(cls, name)) else do_nothing)

    for_every_subclass(BaseCheckpointSaver, change)


def _observe(where: Mapping[str, Any], writes: Sequence[tuple[str, Any]], task_id: str, task_path: str) -> None:
    thread = str(where["thread_id"])
    files = files_by_agent.setdefault((thread, where.get("checkpoint_ns", "")), {})
    # LangGraph saves in the background, but with the context of the agent whose task this is.
    parent = calls.current.get()
    if parent:
        parent.inner_files = files
    running = calls.by_task.pop(task_id, [])
    is_input = task_path.endswith("__start__")
    inner = _reported_within.pop(task_id, {})
    for update in (value for channel, value in writes if channel == "files"):
        for path, file in _as_update(update, files).items():
            before = files.pop(path, None)
            if file is not None:
                files[path] = file
            if file == before or is_input:
                continue
            if outer_task := calls.task_id():
                _reported_within.setdefault(outer_task, {})[path] = file
            # A subagent or a nested graph hands back all its files. Those that it changed were reported when it did.
            by_subagent = file is not None and any(call.inner_files.get(path) == file for call in running)
            if not by_subagent and (path not in inner or inner[path] != file):
                reported_files.setdefault(thread, {})[path] = file
                host.send("state", call=_writer(running, path), task=task_id, path=path, before=before, after=file)
    said = [value for channel, value in writes if channel == "messages"]
    for value in said:
        _note_calls(value, parent, report=not is_input)
    answers = {calls.key_of(it.tool_call_id, parent): it for it in calls.tool_messages([] if is_input else said)}
    node_calls.end_node(task_id, running, answers)
    for key, answer in answers.items():
        host.send("answered", call=key, text=calls.text_of(answer)[:2000], failed=answer.status == "error")
    if running:
        host.send("saved", calls=[call.key for call in running])


def _as_update(value: Any, files: Mapping[str, Any]) -> Mapping[str, Any]:
    if type(value).__name__ == "Overwrite":
        return dict.fromkeys(files) | dict(value.value or {})
    return value if isinstance(value, Mapping) else {}


def _writer(running: Sequence[calls.RunningCall], path: str) -> str | None:
    """A task is one call, except in a hand-built graph whose tool node takes several."""
    named = (call for call in running if str(call.args.get("file_path", "")).endswith(path.lstrip("/")))
    return next(named, running[-1]).key if running else None


def _note_calls(value: Any, parent: calls.RunningCall | None, *, report: bool) -> None:
    """Calls that a reviewer rejects never reach the tool node, so only the conversation tells of them."""
    for message in value if isinstance(value, list) else [value]:
        if isinstance(message, AIMessage) and message.id not in known_messages:
            known_messages.add(message.id)
            for call in message.tool_calls if report else ():
                host.send("proposed", **calls.describe(call, parent))
