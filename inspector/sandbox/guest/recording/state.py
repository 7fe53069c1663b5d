"""Reports changes to a graph's `files`. It watches the graph's own loop, which is there even with no checkpointer."""

import functools
from collections.abc import Iterator, Mapping
from typing import Any

from ..channel import Packet
from . import disk, savers, tools
from .authors import ToolRun, author, place_in
from .journal import harmless, journal

_AT_START = "_memory_inspector_files"

_reported_within: dict[str, dict[str, Any]] = {}
"""By task: the files that a graph which ran inside it has reported."""


def watch_loop(module: Any) -> None:
    tick, put_writes = module.PregelLoop.tick, module.PregelLoop.put_writes

    @functools.wraps(tick)
    def begin_step(self: Any, *args: Any, **options: Any) -> Any:
        # Up to 0.4, a CompositeBackend changes the channel's own dictionary as it writes.
        more = tick(self, *args, **options)
        setattr(self, _AT_START, _files_in(self))
        return more

    @functools.wraps(put_writes)
    def watched(self: Any, task_id: str, writes: Any, *args: Any, **options: Any) -> Any:
        _end_task(self, task_id, writes)
        return put_writes(self, task_id, writes, *args, **options)

    module.PregelLoop.tick, module.PregelLoop.put_writes = begin_step, watched
    for loop in (module.SyncPregelLoop, module.AsyncPregelLoop):
        loop.__init__ = _with_history(loop.__init__)


def watch_updates(module: Any) -> None:
    """`update_state` goes past the loop, and doesn't tell what it replaced."""
    graph = module.Pregel
    update, aupdate = graph.update_state, graph.aupdate_state

    @functools.wraps(update)
    def plain(self: Any, config: Any, values: Any, *args: Any, **options: Any) -> Any:
        updated = update(self, config, values, *args, **options)
        _report_update(config, values)
        return updated

    @functools.wraps(aupdate)
    async def awaited(self: Any, config: Any, values: Any, *args: Any, **options: Any) -> Any:
        updated = await aupdate(self, config, values, *args, **options)
        _report_update(config, values)
        return updated

    graph.update_state, graph.aupdate_state = plain, awaited


@harmless
def _report_update(config: Any, values: Any) -> None:
    files = values.get("files") if isinstance(values, Mapping) else None
    for path, file in files.items() if isinstance(files, Mapping) else ():
        journal.send("state", path=str(path), after=file, origin="update_state", **place_in(config))


def _with_history(init: Any) -> Any:
    """An agent with no checkpointer would leave no thread to open, so it gets one that only writes."""

    @functools.wraps(init)
    def recorded(self: Any, given: Any, *args: Any, **options: Any) -> None:
        where = (options.get("config") or {}).get("configurable") or {}
        alone = "__pregel_task_id" not in where and not hasattr(given, "resume")
        files = options.get("specs", {}).get("files")
        # A plain graph's own field of that name has no reducer.
        has_files = files is not None and type(files).__name__ != "LastValue"
        if alone and has_files and not options.get("checkpointer", True):
            options["checkpointer"] = savers.write_only(str(where.get("thread_id", "unsaved")))
        init(self, given, *args, **options)

    return recorded


@harmless
def _end_task(loop: Any, task_id: str, writes: Any) -> None:
    disk.report(None)
    disk.report(task_id)
    calls, inner = tools.ended_in.pop(task_id, []), _reported_within.pop(task_id, {})
    task = getattr(loop, "tasks", {}).get(task_id)
    node = task.name if task else None
    is_input = node in (None, "__start__")
    updates = [value for channel, value in writes if channel == "files"]
    # A subagent starts with a copy of its parent's files.
    if updates and not (is_input and loop.is_nested):
        by = author(place_in(loop.config) | {"task": task_id, "node": None if is_input else node})
        for path, before, after in _changes(loop, updates):
            if loop.is_nested:
                _reported_within.setdefault(place_in(loop.config)["task"], {})[path] = after
            # It hands all of them back, too. Those that it changed were reported when it did.
            if path not in inner or inner[path] != after:
                fields = by | _writer(calls, path) | ({"origin": "input"} if is_input else {})
                journal.send("state", path=path, before=before, after=after, **fields)
    if calls:
        journal.send("saved", calls=[call.key for call in calls])


@harmless
def _files_in(loop: Any) -> dict[str, Any]:
    channel = loop.channels.get("files")
    held = channel.get() if channel is not None and channel.is_available() else None
    return dict(held) if isinstance(held, Mapping) else {}


def _changes(loop: Any, updates: list[Any]) -> Iterator[tuple[str, Any, Any]]:
    channel, changed = loop.channels.get("files"), dict[str, Any]()
    held = (getattr(loop, _AT_START) if hasattr(loop, _AT_START) else _files_in(loop)) or {}
    for update in updates:
        overwrites = type(update).__name__ == "Overwrite"
        update = (update.value or {}) if overwrites else update
        if not isinstance(update, Mapping):
            continue
        if overwrites or type(channel).__name__ == "LastValue":
            update = dict.fromkeys([*held, *changed]) | dict(update)
        for path, after in update.items():
            before = changed.get(path, held.get(path))
            if isinstance(path, str) and after != before:
                changed[path] = after
                yield path, before, after


def _writer(calls: list[ToolRun], path: str) -> Packet:
    """A task is one call, except in a hand-built graph whose node makes several."""
    named = [call for call in calls if str(call.args.get("file_path", "")).endswith(path.lstrip("/"))]
    fitting = calls if len(calls) == 1 else named[-1:]
    return {"call": fitting[0].key} if fitting else {}
