"""`Inspector`: what other programs may rely on from release to release, and what each command calls.

A method turns plain arguments into values and calls one `api` function. It imports that function itself, so that a
command loads only what it uses.
"""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Self

from inspector.api import store, threads
from inspector.api.arguments import Labels, as_limit, as_namespace
from inspector.model.connection import Connection
from inspector.model.errors import BadInputError
from inspector.model.routes import make_route
from inspector.model.store import Item, ItemQuery, Namespace, NamespaceCount
from inspector.sources.opening import open_sources

if TYPE_CHECKING:
    from inspector.model.diff import FilePatch
    from inspector.model.files import File, Snapshot
    from inspector.model.projects import Project
    from inspector.model.results import Results
    from inspector.model.thread_list import Opening, Thread
    from inspector.model.threads import Checkpoint, State
    from inspector.model.writes import Write
    from inspector.sources.opened import Sources

PathText = str | os.PathLike[str]


class Inspector:
    """An agent's memory, from `inspector.open`. `Inspector()` has no sources, which is enough for `project`.

    A namespace is a sequence of labels, or text with dots between them.
    """

    def __init__(self, connection: Connection | None = None, wanted: Namespace = ()) -> None:
        self._connection = connection or Connection()
        self._wanted = wanted
        self._opened: Sources | None = None
        self._closed = False
        self._warnings: list[str] = []

    # Threads

    def threads(self, *, limit: int | None = None) -> list[Thread]:
        """Newest first."""
        return list(threads.list_threads(self._sources, limit=as_limit(limit)).rows)

    def thread_starts(self, thread_ids: Sequence[str]) -> Mapping[str, Opening]:
        """How each thread began: its title, which is its first message, and its metadata."""
        return threads.thread_openings(self._sources, thread_ids)

    def history(self, thread_id: str, *, files_only: bool = False) -> list[Checkpoint]:
        """The main agent's checkpoints on every branch, parents first. `files_only` may skip messages, for speed."""
        return threads.thread_history(self._sources, thread_id, files_only=files_only)

    def files(self, thread_id: str, *, at: str | None = None) -> Snapshot:
        """Without the checkpoint `at`, what the agent would see now, pending writes included."""
        return threads.thread_files(self._sources, thread_id, at)

    def file(self, thread_id: str, path: str, *, at: str | None = None) -> File:
        """One of `files`. If the rest of the thread is damaged, `warnings` says so."""
        snapshot = self.files(thread_id, at=at)
        file = threads.file_in(snapshot, path)
        self._warnings += (problem.message for problem in snapshot.problems if problem.message not in self._warnings)
        return file

    def state(self, thread_id: str, *, at: str | None = None, reveal: bool = False) -> State:
        """Every channel as plain data. Secrets in `values` are masked unless `reveal`."""
        return threads.thread_state(self._sources, thread_id, at, reveal=reveal)

    def diff(
        self,
        thread_id: str,
        start: str | None = None,
        end: str | None = None,
        *,
        to_thread: str | None = None,
        path: str | None = None,
        for_reading: bool = False,
        masked: bool = False,
    ) -> Results[FilePatch]:
        """A git patch for each State file that differs between two checkpoints, or two threads. None means now.

        `for_reading` leaves binary data out, and `masked` hides secrets. With either, the patches may not apply.
        """
        from inspector.api.diff import patches
        from inspector.model.subjects import Moment, TreeComparison

        if start is None and to_thread is None:
            raise BadInputError("There is nothing to compare with; give a checkpoint from history(), or to_thread.")
        trees = TreeComparison(Moment(thread_id, start), Moment(thread_id if to_thread is None else to_thread, end))
        return patches(self._sources, trees, path, for_reading=for_reading, masked=masked)

    # The Store

    def namespaces(self, namespace: Labels = ()) -> list[NamespaceCount]:
        """Those at or below `namespace` that hold items themselves."""
        return store.list_namespaces(self._sources, as_namespace(namespace))

    def items(self, namespace: Labels = (), *, expired: bool = False, limit: int | None = None) -> Iterator[Item]:
        """Items at or below `namespace`, expired ones included. With `expired`, only those."""
        query = ItemQuery(as_namespace(namespace), expired_only=expired)
        return store.list_items(self._sources, query, as_limit(limit))

    def item(self, namespace: Labels, key: str) -> Item:
        """The item in exactly that namespace."""
        return store.get_item(self._sources, as_namespace(namespace), key)

    # All three places

    def writes(
        self,
        thread_id: str | None = None,
        *,
        namespace: Labels | None = None,
        key: str | None = None,
        path: str | None = None,
    ) -> list[Write]:
        """Oldest first, each with where it landed and how that is known."""
        from inspector.api.writes import list_writes

        return list_writes(self._sources, thread_id, None if namespace is None else as_namespace(namespace), key, path)

    # The connection

    def project(self, folder: PathText = ".") -> Project:
        """Where a project keeps its memory. Nothing in it is run or connected to."""
        from inspector.api.projects import find_project

        return find_project(self._sources, os.fspath(folder))

    @property
    def warnings(self) -> tuple[str, ...]:
        """What the command line would print on standard error, such as a route that can't match."""
        self._check_open()
        return tuple(self._warnings)

    def connect(self) -> Self:
        """Open the sources now, and not when a method first needs them."""
        _ = self._sources
        return self

    def close(self) -> None:
        if self._opened:
            self._opened.close()
        self._opened, self._closed = None, True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def _sources(self) -> Sources:
        self._check_open()
        if self._opened is None:
            self._opened = open_sources(self._connection, wanted=self._wanted)
            self._opened.warnings[:0] = self._warnings
            self._warnings = self._opened.warnings
        return self._opened

    def _check_open(self) -> None:
        if self._closed:
            raise BadInputError("This inspector is closed; call inspector.open() again.")


def open(
    *sources: PathText,
    routes: Mapping[str, str] | None = None,
    schema: str | None = None,
    store_table: str | None = None,
    aes_key: str | None = None,
    api_key_env: str | None = None,
    project: PathText | None = None,
) -> Inspector:
    """Open SQLite files, database URLs, workspace folders and saved connections, in any order.

    `routes` maps a prefix to `state`, `disk`, `disk:PATH` or `store:NAMESPACE`. Without `aes_key`,
    `LANGGRAPH_AES_KEY` opens encrypted checkpoints. `project` is a folder in which to find the sources not given.
    """
    connection = Connection(
        tuple(os.fspath(source) for source in sources),
        schema=schema,
        routes=tuple(make_route(prefix, target) for prefix, target in (routes or {}).items()),
        store_table=store_table,
        aes_key=aes_key,
        api_key_env=api_key_env,
    )
    notes: list[str] = []
    if project is not None:
        from inspector.api.projects import fill_from_project
        from inspector.settings.connections import expand_saved

        connection, notes = fill_from_project(expand_saved(connection), os.fspath(project))
    if not connection.sources:
        unfound = [] if project is None else [f"Nothing in {connection.project} can be opened unasked.", *notes]
        advice = "No source was given; name a SQLite file, a database URL or a workspace folder."
        raise BadInputError(" ".join(unfound) or advice)
    memory = Inspector(connection)
    memory._warnings += notes
    return memory.connect()
