"""`inspector.open()`: the queries that other programs may rely on from release to release."""

import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Self

from inspector.api import store, threads, writes
from inspector.model.connection import Connection
from inspector.model.errors import BadInputError
from inspector.model.files import Snapshot
from inspector.model.routes import make_route
from inspector.model.store import Item, ItemQuery, Namespace, NamespaceCount, parse_namespace
from inspector.model.thread_list import Thread
from inspector.model.threads import Checkpoint, State
from inspector.model.writes import Write
from inspector.sources.opened import Sources
from inspector.sources.opening import open_sources


class Inspector:
    """Open sources, from `inspector.open`. A namespace is a sequence of labels, or text with dots between them."""

    def __init__(self, sources: Sources) -> None:
        self._opened: Sources | None = sources

    @property
    def warnings(self) -> tuple[str, ...]:
        """What the command line would print on standard error, such as a route that can't match."""
        return tuple(self._sources.warnings)

    def threads(self, *, limit: int | None = None) -> list[Thread]:
        """Newest first."""
        return list(threads.list_threads(self._sources, limit=_checked(limit)).rows)

    def history(self, thread_id: str) -> list[Checkpoint]:
        """The main agent's checkpoints on every branch, parents first."""
        return threads.thread_history(self._sources, thread_id)

    def files(self, thread_id: str, *, at: str | None = None) -> Snapshot:
        """Without the checkpoint `at`, what the agent would see now, pending writes included."""
        return threads.thread_files(self._sources, thread_id, at)

    def state(self, thread_id: str, *, at: str | None = None, reveal: bool = False) -> State:
        """Every channel as plain data. Secrets in `values` are masked unless `reveal`."""
        return threads.thread_state(self._sources, thread_id, at, reveal=reveal)

    def namespaces(self, namespace: str | Sequence[str] = ()) -> list[NamespaceCount]:
        """Those at or below `namespace` that hold items themselves."""
        return store.list_namespaces(self._sources, _labels(namespace))

    def items(
        self, namespace: str | Sequence[str] = (), *, expired: bool = False, limit: int | None = None
    ) -> Iterator[Item]:
        """Items at or below `namespace`, expired ones included. With `expired`, only those."""
        query = ItemQuery(_labels(namespace), expired_only=expired)
        return store.list_items(self._sources, query, _checked(limit))

    def item(self, namespace: str | Sequence[str], key: str) -> Item:
        return store.get_item(self._sources, _labels(namespace), key)

    def writes(
        self,
        thread_id: str | None = None,
        *,
        namespace: str | Sequence[str] | None = None,
        key: str | None = None,
        path: str | None = None,
    ) -> list[Write]:
        """Oldest first, each with where it landed and how that is known."""
        labels = None if namespace is None else _labels(namespace)
        return writes.list_writes(self._sources, thread_id, labels, key, path)

    def close(self) -> None:
        if self._opened:
            self._opened.close()
        self._opened = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def _sources(self) -> Sources:
        if self._opened is None:
            raise BadInputError("This inspector is closed; call inspector.open() again.")
        return self._opened


def open(
    *sources: str | os.PathLike[str],
    routes: Mapping[str, str] | None = None,
    schema: str | None = None,
    store_table: str | None = None,
    aes_key: str | None = None,
) -> Inspector:
    """Open SQLite files, database URLs and workspace folders, in any order, for reading only.

    `routes` maps a prefix to `state`, `disk`, `disk:PATH` or `store:NAMESPACE`. Without `aes_key`,
    `LANGGRAPH_AES_KEY` opens encrypted checkpoints.
    """
    if not sources:
        raise BadInputError("No source was given; name a SQLite file, a database URL or a workspace folder.")
    connection = Connection(
        tuple(os.fspath(source) for source in sources),
        schema=schema,
        routes=tuple(make_route(prefix, target) for prefix, target in (routes or {}).items()),
        store_table=store_table,
        aes_key=aes_key,
    )
    return Inspector(open_sources(connection))


def _labels(namespace: str | Sequence[str]) -> Namespace:
    return parse_namespace(namespace) if isinstance(namespace, str) else tuple(namespace)


def _checked(limit: int | None) -> int | None:
    if limit is not None and limit < 0:
        raise BadInputError(f"The limit {limit} is negative; give None for no limit.")
    return limit
