"""Keeps a copy of all that any checkpointer is given. The checkpointer does its own work as ever."""

import functools
import inspect
import itertools
import sqlite3
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from ..hooks.patching import for_every_subclass, wrap_once
from ..kept import KeptStorage
from . import postgres
from .authors import storing
from .journal import harmless, journal, tell_missed

_NAMES = "_memory_inspector_names"
_TASK_PATHS = "SELECT task_id, task_path FROM writes WHERE thread_id = ?"
_naming = threading.Lock()
_kept: KeptStorage


def watch(base: Any, kept: KeptStorage) -> None:
    """`base` is the module `langgraph.checkpoint.base`."""
    global _kept
    _kept = kept

    def change(cls: Any) -> None:
        postgres.stand_in_for_saver(cls)
        for name in () if cls.__module__ == __name__ else ("put", "put_writes", "delete_thread"):
            wrap_once(cls, name, functools.partial(_plain, name))
            wrap_once(cls, f"a{name}", functools.partial(_awaited, name))

    for_every_subclass(base.BaseCheckpointSaver, change)


def _plain(name: str, method: Any) -> Any:
    @functools.wraps(method)
    def watched(self: Any, *args: Any, **options: Any) -> Any:
        if storing.get() is not None:
            return method(self, *args, **options)
        with _saving(self, name, method, args, options) as new_thread:
            if new_thread is not None:
                _meet(self, new_thread)
            return method(self, *args, **options)

    return watched


def _awaited(name: str, method: Any) -> Any:
    @functools.wraps(method)
    async def watched(self: Any, *args: Any, **options: Any) -> Any:
        if storing.get() is not None:
            return await method(self, *args, **options)
        with _saving(self, name, method, args, options) as new_thread:
            if new_thread is not None:
                await _ameet(self, new_thread)
            return await method(self, *args, **options)

    return watched


@contextmanager
def _saving(saver: Any, name: str, method: Any, args: tuple[Any, ...], options: Mapping[str, Any]) -> Iterator[Any]:
    """Gives the thread's id if this saver is writing to it for the first time, and else None."""
    if options:
        args = tuple(inspect.signature(method).bind(saver, *args, **options).arguments.values())[1:]
    thread = args[0] if name == "delete_thread" else args[0]["configurable"].get("thread_id")
    token = storing.set([saver])
    try:
        yield None if str(thread) in _names(saver) or name == "delete_thread" else thread
    finally:
        storing.reset(token)
    _keep(saver, name, str(thread), args)


@harmless
def _keep(saver: Any, name: str, thread: str, args: tuple[Any, ...]) -> None:
    if name == "delete_thread":
        if (kept_as := _names(saver).pop(thread, None)) is not None:
            _kept.delete_thread(kept_as)
    elif name == "put":
        _kept.put(saver.serde, _names(saver).setdefault(thread, thread), *args[:3])
    else:
        _kept.put_writes(saver.serde, _names(saver).setdefault(thread, thread), *args[:4])


def _names(saver: Any) -> dict[str, str]:
    """The names under which a saver's threads are kept."""
    names: dict[str, str] = vars(saver).setdefault(_NAMES, {})
    return names


@harmless
def _meet(saver: Any, thread: Any) -> None:
    """Files and messages are stored as changes, so a thread that goes on from earlier needs its past kept first."""
    config = {"configurable": {"thread_id": thread}}
    with suppress(NotImplementedError):
        if _needs_past(saver, str(thread), list(saver.list(config, limit=1))):
            paths = postgres.task_paths
            with suppress(AttributeError, sqlite3.Error):
                if isinstance(saver.conn, sqlite3.Connection):
                    paths = dict(saver.conn.execute(_TASK_PATHS, [str(thread)]))
            _keep_past(saver, str(thread), list(saver.list(config)), paths)


async def _ameet(saver: Any, thread: Any) -> None:
    config = {"configurable": {"thread_id": thread}}
    try:
        if _needs_past(saver, str(thread), [saved async for saved in saver.alist(config, limit=1)]):
            paths = postgres.task_paths
            with suppress(AttributeError, sqlite3.Error):
                paths = dict(await saver.conn.execute_fetchall(_TASK_PATHS, [str(thread)]))
            _keep_past(saver, str(thread), [saved async for saved in saver.alist(config)], paths)
    except NotImplementedError:
        pass
    except Exception as error:
        tell_missed(error)


def _needs_past(saver: Any, thread: str, newest: list[Any]) -> bool:
    where = newest[0].config["configurable"] if newest else None
    with _naming:
        if thread in _names(saver):
            return False
        name, is_kept = _kept.name_for(thread, where and (where.get("checkpoint_ns", ""), where["checkpoint_id"]))
        _names(saver)[thread] = name
    if name != thread and not is_kept:
        journal.send("same_thread", thread=thread, name=name)
    return bool(newest) and not is_kept


def _keep_past(saver: Any, thread: str, history: list[Any], task_paths: Mapping[str, str]) -> None:
    """A saver's own API leaves out the task paths, which name the nodes and order parallel writes."""
    name = _names(saver)[thread]
    for saved in history:
        parent = saved.parent_config["configurable"]["checkpoint_id"] if saved.parent_config else None
        config = {"configurable": saved.config["configurable"] | {"checkpoint_id": parent}}
        _kept.put(saver.serde, name, config, saved.checkpoint, saved.metadata)
        by_task = sorted(saved.pending_writes or (), key=lambda write: write[0])
        for task, writes in itertools.groupby(by_task, key=lambda write: write[0]):
            own = [write[1:3] for write in writes]
            _kept.put_writes(saver.serde, name, saved.config, own, task, task_paths.get(task, ""))


def write_only(thread: str) -> Any:
    """A checkpointer for one run, which keeps its steps and never gives any back."""
    return _write_only_class()(_kept.name_for(thread, None)[0])


@functools.cache
def _write_only_class() -> Any:
    from langgraph.checkpoint.base import BaseCheckpointSaver

    class WriteOnlySaver(BaseCheckpointSaver[int]):
        def __init__(self, thread: str) -> None:
            super().__init__()
            self._thread = thread

        def get_tuple(self, config: Any) -> None:
            return None

        def put(self, config: Any, checkpoint: Any, metadata: Any, new_versions: Any) -> Any:
            harmless(_kept.put)(self.serde, self._thread, config, checkpoint, metadata)
            return config

        def put_writes(self, config: Any, writes: Any, task_id: str, task_path: str = "") -> None:
            harmless(_kept.put_writes)(self.serde, self._thread, config, writes, task_id, task_path)

        async def aget_tuple(self, config: Any) -> None:
            return None

        async def aput(self, config: Any, checkpoint: Any, metadata: Any, new_versions: Any) -> Any:
            return self.put(config, checkpoint, metadata, new_versions)

        async def aput_writes(self, config: Any, writes: Any, task_id: str, task_path: str = "") -> None:
            self.put_writes(config, writes, task_id, task_path)

    return WriteOnlySaver
