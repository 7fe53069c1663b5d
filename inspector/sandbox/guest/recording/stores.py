"""Reports each item that any Store is given, and keeps it. The Store does its own work as ever."""

import functools
from collections.abc import Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any

from ..hooks.patching import for_every_subclass, wrap_once
from ..kept import KeptStorage
from . import postgres
from .authors import author, storing
from .journal import harmless, journal, tell_missed


def watch(base: Any, kept: KeptStorage) -> None:
    """`base` is the module `langgraph.store.base`."""

    def reads_for(store: Any, ops: list[Any]) -> list[Any]:
        """The reads that find what the batch will replace. They must not put off an item's expiry."""
        within = storing.get()
        if within is not None and within[0] is store:
            return []
        quietly = {"refresh_ttl": False} if "refresh_ttl" in base.GetOp._fields else {}
        return [base.GetOp(op.namespace, op.key, **quietly) for op in ops if isinstance(op, base.PutOp)]

    @contextmanager
    def writing(store: Any, ops: list[Any]) -> Iterator[list[Any]]:
        found: list[Any] = []
        outer, within = storing.get(), [store]
        token = storing.set(within)
        try:
            yield found
        finally:
            storing.reset(token)
        if outer is not None:
            outer.append(store)
        # A Store that wraps another is seen at the inner one, where its items really land.
        if len(within) == 1:
            _report(kept, [op for op in ops if isinstance(op, base.PutOp)], found)

    def plain(batch: Any) -> Any:
        @functools.wraps(batch)
        def watched(self: Any, ops: Any) -> Any:
            if not (reads := reads_for(self, ops := list(ops))):
                return batch(self, ops)
            with writing(self, ops) as found:
                try:
                    found += batch(self, reads)
                except Exception as error:
                    tell_missed(error)
                return batch(self, ops)

        return watched

    def awaited(abatch: Any) -> Any:
        @functools.wraps(abatch)
        async def watched(self: Any, ops: Any) -> Any:
            if not (reads := reads_for(self, ops := list(ops))):
                return await abatch(self, ops)
            with writing(self, ops) as found:
                try:
                    found += await abatch(self, reads)
                except Exception as error:
                    tell_missed(error)
                return await abatch(self, ops)

        return watched

    async def aput(self: Any, *args: Any, **options: Any) -> None:
        """Unlike the base class, a batching Store takes a TTL whether or not it says that it supports one."""
        lenient = SimpleNamespace(supports_ttl=True, ttl_config=getattr(self, "ttl_config", None), abatch=self.abatch)
        await base.BaseStore.aput(lenient, *args, **options)

    def change(cls: Any) -> None:
        postgres.stand_in_for_store(cls)
        wrap_once(cls, "batch", plain)
        wrap_once(cls, "abatch", awaited)
        if cls.__name__ == "AsyncBatchedBaseStore":
            # It would hand these to a background task, which doesn't know the call.
            cls.aput, cls.adelete = aput, base.BaseStore.adelete

    for_every_subclass(base.BaseStore, change)


@harmless
def _report(kept: KeptStorage, puts: list[Any], found: list[Any]) -> None:
    """`found` holds what each put replaced, or nothing if the Store wouldn't tell."""
    by, latest = author(), dict[Any, Any]()
    for index, op in enumerate(puts):
        namespace, key = tuple(op.namespace), str(op.key)
        before = latest.get((namespace, key), found and found[index] and found[index].value)
        latest[namespace, key] = op.value
        if found and before is None:
            if op.value is None:
                continue
            if kept.has_item(namespace, key):
                journal.send("same_item", namespace=namespace, key=key)
        known = {"before": before} if found else {}
        harmless(kept.put_item)(namespace, key, op.value, getattr(op, "ttl", None))
        journal.send("store", namespace=namespace, key=key, after=op.value, **known, **by)
