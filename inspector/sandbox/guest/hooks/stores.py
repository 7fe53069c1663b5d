"""Sends every Store to one copy-on-write overlay of the Store that the host has open."""

import itertools
import json
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from langgraph.store.base import BaseStore, GetOp, Item, ListNamespacesOp, PutOp, SearchItem, SearchOp
from langgraph.store.memory import _compare_values, _does_match

from ..channel import host
from ..language import tr
from .patching import for_every_subclass
from .upkeep import stop_upkeep, tolerant_init

Namespace = tuple[str, ...]

_PAGE = 500
_EVERYTHING = 2**31
_OPERATIONS = ("get", "put", "delete", "search", "list_namespaces")


class StoreOverlay:
    """`changes` is the unhooked `batch` of a scratch Store, and `ask` reads the real one."""

    def __init__(self, changes: Callable[[list[Any]], Any], ask: Callable[..., Any]) -> None:
        self.on_put: list[Callable[[Namespace, str, Any, Any], None]] = []
        """Each is given an item's namespace and key, and its value before and after."""
        self._changes, self._ask = changes, ask
        # Each written item's place in the order of writing: a SQLite Store's times are whole seconds.
        self._shadowed: dict[tuple[Namespace, str], int] = {}
        self._numbers = itertools.count(1)
        self._pages: dict[tuple[Namespace, int], list[Any]] = {}
        self._lock = threading.RLock()

    def batch(self, ops: Iterable[Any]) -> list[Any]:
        """As in the library's Stores, the reads of a batch come before its writes."""
        ops = list(ops)
        with self._lock:
            results = [self._read(op) for op in ops]
            for op in ops:
                if isinstance(op, PutOp):
                    self._put(tuple(op.namespace), op.key, op.value)
        return results

    def _read(self, op: Any) -> Any:
        if isinstance(op, GetOp):
            return self._get(tuple(op.namespace), op.key)
        if isinstance(op, SearchOp):
            return self._search(op)
        return self._namespaces(op) if isinstance(op, ListNamespacesOp) else None

    def _get(self, namespace: Namespace, key: str) -> Any:
        changed = self._changes([GetOp(namespace, key)])[0]
        if changed or (namespace, key) in self._shadowed:
            return changed and Item(**_copied(changed.dict()))
        found = self._ask("get", namespace=namespace, key=key)
        return found and Item(**found)

    def _put(self, namespace: Namespace, key: str, value: Any) -> None:
        before, value = self._get(namespace, key), _copied(value)
        self._changes([PutOp(namespace, key, value)])
        self._shadowed[namespace, key] = next(self._numbers)
        if before or value is not None:
            for listener in self.on_put:
                listener(namespace, key, before and before.value, value)

    def _search(self, op: SearchOp) -> list[SearchItem]:
        if op.query:
            host.send("notice", message=tr("The sandbox has no embeddings, so a semantic search came back unranked."))
        wanted = (op.filter or {}).items()
        matching = (
            item
            for item in self._items(tuple(op.namespace_prefix))
            if all(_compare_values(item["value"].get(name), value) for name, value in wanted)
        )
        return [
            SearchItem(**_copied(item) | {"namespace": tuple(item["namespace"])})
            for item in itertools.islice(matching, op.offset, op.offset + op.limit)
        ]

    def _changed(self, prefix: Namespace) -> list[Any]:
        found = self._changes([SearchOp(prefix, limit=_EVERYTHING)])[0]
        return sorted(
            found, key=lambda it: (self._shadowed.get((tuple(it.namespace), it.key), 0), it.updated_at), reverse=True
        )

    def _items(self, prefix: Namespace) -> Iterator[Any]:
        """The last updated first, as both SQL Stores give them."""
        changed = self._changed(prefix)
        yield from (Item.dict(item) for item in changed)
        hidden = self._shadowed.keys() | {(tuple(item.namespace), item.key) for item in changed}
        for offset in itertools.count(0, _PAGE):
            if (prefix, offset) not in self._pages:
                self._pages[prefix, offset] = self._ask("search", namespace=prefix, offset=offset, limit=_PAGE)
            page = self._pages[prefix, offset]
            yield from (item for item in page if item and (tuple(item["namespace"]), item["key"]) not in hidden)
            if len(page) < _PAGE:
                return

    def _namespaces(self, op: ListNamespacesOp) -> list[Namespace]:
        found = {tuple(labels) for labels in self._ask("list_namespaces")}
        for touched in {namespace for namespace, _ in self._shadowed} & found:
            if not any(tuple(item["namespace"]) == touched for item in self._items(touched)):
                found.remove(touched)
        found |= {tuple(item.namespace) for item in self._changed(())}
        matching = (labels for labels in found if all(_does_match(it, labels) for it in op.match_conditions or ()))
        return sorted({labels[: op.max_depth] for labels in matching})[op.offset : op.offset + op.limit]

    def forget(self, namespace: Namespace, key: str) -> None:
        self._changes([PutOp(namespace, key, None)])
        self._shadowed.pop((namespace, key), None)


def scratch_store() -> Any:
    """A Store to hand to a graph. Like every other, it leads to the overlay."""
    return type("ScratchStore", (BaseStore,), {"supports_ttl": True})()


def install(overlay: StoreOverlay) -> None:
    def report(namespace: Namespace, key: str, before: Any, after: Any) -> None:
        host.send("store", namespace=namespace, key=key, before=before, after=after, **host.author())

    def batch(_self: Any, ops: Iterable[Any]) -> list[Any]:
        return overlay.batch(ops)

    async def abatch(_self: Any, ops: Iterable[Any]) -> list[Any]:
        return overlay.batch(ops)

    def change(cls: Any) -> None:
        cls.batch, cls.abatch = batch, abatch
        # Async Stores would hand these to a background task, which doesn't know the call.
        for name in _OPERATIONS:
            setattr(cls, name, getattr(BaseStore, name))
            setattr(cls, f"a{name}", getattr(BaseStore, f"a{name}"))
        if cls.__name__ == "AsyncBatchedBaseStore":
            cls.supports_ttl = True  # Its own `aput` takes a TTL without asking that.
        stop_upkeep(cls)
        if "__init__" in vars(cls):
            cls.__init__ = tolerant_init(cls.__init__)

    overlay.on_put.append(report)
    for_every_subclass(BaseStore, change)


def _copied(value: Any) -> Any:
    return json.loads(json.dumps(value, default=str))
