"""Stands in for LangGraph's PostgreSQL savers and Stores, since no connection leaves the sandbox.

The host reads the real database for them, read-only, and what they are given stays in memory. Each process tells the
others what it wrote, so that they seem to share one database.
"""

import base64
import functools
import inspect
import itertools
import threading
from typing import Any

from ..channel import GuestError, Packet
from ..hooks.databases import address_of
from ..hooks.patching import do_nothing, do_nothing_async
from ..hooks.upkeep import stop_upkeep
from .authors import storing
from .journal import SharedLog, journal

task_paths: dict[str, str] = {}
"""By task, for the threads that were read."""

_SAVER_MODULES = ("langgraph.checkpoint.postgres", "langgraph.checkpoint.postgres.aio")
_STORE_MODULES = ("langgraph.store.postgres.base", "langgraph.store.postgres.aio")
_SHALLOW = "langgraph.checkpoint.postgres.shallow"
_SAVER_METHODS = ("get_tuple", "list", "put", "put_writes", "delete_thread", "prune", "get_delta_channel_history")
_CHANGING = ("put", "put_writes", "delete_thread")
_PLACE = ("thread_id", "checkpoint_ns", "checkpoint_id")
_LAYOUT_VERSION = 4


def stand_in_for_store(cls: Any) -> None:
    if cls.__module__ not in _STORE_MODULES:
        return

    def batch(self: Any, ops: Any) -> Any:
        return _store(address_of(self.conn)).batch(ops)

    async def abatch(self: Any, ops: Any) -> Any:
        return batch(self, ops)

    cls.batch, cls.abatch = batch, abatch
    stop_upkeep(cls)


class _StoreCopy:
    def __init__(self, address: str) -> None:
        from langgraph.store.memory import InMemoryStore

        from ..hooks.stores import StoreOverlay

        changes = functools.partial(inspect.unwrap(InMemoryStore.batch), InMemoryStore())
        self._overlay = StoreOverlay(changes, functools.partial(_ask, address))
        self._shared = SharedLog(f"store {address}")

    def batch(self, ops: Any) -> Any:
        from langgraph.store.base import PutOp

        self._overlay.batch([PutOp(tuple(namespace), key, value) for namespace, key, value in self._shared.news()])
        results = self._overlay.batch(ops := list(ops))
        for op in ops:
            if isinstance(op, PutOp):
                self._shared.add([op.namespace, op.key, op.value])
        return results


_store = functools.cache(_StoreCopy)


def stand_in_for_saver(cls: Any) -> None:
    if cls.__module__ not in (*_SAVER_MODULES, _SHALLOW):
        return

    def redirect(name: str) -> Any:
        @functools.wraps(getattr(cls, name))
        def method(self: Any, *args: Any, **options: Any) -> Any:
            return _saver(address_of(self.conn)).call(self.serde, name, args, options)

        return method

    for name in (it for plain in _SAVER_METHODS for it in (plain, f"a{plain}") if it in vars(cls)):
        setattr(cls, name, redirect(name))
    if "setup" in vars(cls):
        cls.setup = do_nothing_async if inspect.iscoroutinefunction(cls.setup) else do_nothing


class _SaverCopy:
    """A database's threads in memory, each read when it is first asked for."""

    def __init__(self, address: str) -> None:
        from langgraph.checkpoint.memory import InMemorySaver

        self._memory: Any = InMemorySaver()
        self._address = address
        self._read: set[str] = set()
        self._lock = threading.RLock()
        self._shared = SharedLog(f"saver {address}")

    def call(self, serde: Any, name: str, args: tuple[Any, ...], options: Packet) -> Any:
        method, plain_name = getattr(self._memory, name), name.removeprefix("a")
        given = [*args, *options.values()]
        with self._lock:
            self._memory.serde = serde
            token = storing.set([self])
            try:
                for change, blob in self._shared.news():
                    theirs = self._load(blob)
                    self._read_threads(change, theirs[0])
                    getattr(self._memory, change)(*theirs)
                self._read_threads(plain_name, given[0] if given else None)
            finally:
                storing.reset(token)
            if plain_name in _CHANGING:
                self._share(plain_name, *inspect.signature(method).bind(*args, **options).arguments.values())
        return method(*args, **options)

    def _share(self, change: str, subject: Any, *rest: Any) -> None:
        if isinstance(subject, dict):
            subject = {"configurable": {name: subject["configurable"].get(name) for name in _PLACE}}
        kind, data = self._memory.serde.dumps_typed([subject, *rest])
        self._shared.add([change, [kind, base64.b64encode(data).decode()]])

    def _read_threads(self, method: str, subject: Any) -> None:
        """`subject` is the method's first argument: a config, one thread id or several, or None for every thread."""
        if isinstance(subject, dict):
            subject = subject.get("configurable", {}).get("thread_id")
        if subject is None:
            subject = _ask(self._address, "threads") if method == "list" else []
        for thread in subject if isinstance(subject, list | tuple) else [subject]:
            if thread not in self._read:
                self._fill(thread, _ask(self._address, "thread", thread=str(thread)))
                self._read.add(thread)

    def _fill(self, thread: Any, found: Packet) -> None:
        configs = {}
        for row in found["checkpoints"]:
            where = {"thread_id": thread, "checkpoint_ns": row["ns"]}
            values = row["values"] | {name: self._load(blob) for name, blob in row["blobs"].items()}
            checkpoint = {"v": _LAYOUT_VERSION, **row["checkpoint"], "channel_values": values, "updated_channels": None}
            parent = {"configurable": where | {"checkpoint_id": row["parent"]}}
            configs[checkpoint["id"]] = self._memory.put(
                parent, checkpoint, row["metadata"], checkpoint["channel_versions"]
            )
        for (checkpoint_id, task, path), rows in itertools.groupby(found["writes"], key=lambda row: row["by"]):
            if checkpoint_id in configs:
                task_paths[task] = path
                writes = [(row["channel"], self._load(row["blob"])) for row in rows]
                self._memory.put_writes(configs[checkpoint_id], writes, task, path)

    def _load(self, blob: list[str]) -> Any:
        return self._memory.serde.loads_typed((blob[0], base64.b64decode(blob[1])))


_saver = functools.cache(_SaverCopy)


def _ask(address: str, question: str, /, **fields: Any) -> Any:
    try:
        return journal.ask("postgres", address=address, question={"kind": question, **fields})
    except GuestError as error:
        import psycopg

        raise psycopg.OperationalError(str(error)) from None
