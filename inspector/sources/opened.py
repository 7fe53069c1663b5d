"""A connection's sources, opened: at most one checkpointer and one Store, and any workspaces."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, Self, TypeVar

from inspector.model.address import Place
from inspector.model.connection import Connection
from inspector.model.errors import NotFoundError, SourceError
from inspector.model.language import tr
from inspector.sources.cache import StampedCache
from inspector.sources.cancellation import Cancellation

if TYPE_CHECKING:
    from inspector.sources.protocols import Checkpoints, Store, Workspace

T = TypeVar("T")


class Sources:
    """The first argument of every `api` function. `opening.open_sources` fills it."""

    def __init__(self, connection: Connection, cancellation: Cancellation) -> None:
        self.connection = connection
        self.cancellation = cancellation
        self.checkpoints: Checkpoints | None = None
        self.store: Store | None = None
        self.workspaces: list[Workspace] = []
        self.warnings: list[str] = []
        self.given_by: dict[Place, str] = {}  # which of the connection's sources first gave each place
        self.local_paths: list[str] = []  # the files and folders that the sources name, however they were spelled
        self.cache = StampedCache(32)
        self.closing = ExitStack()
        self._kept: dict[object, Any] = {}

    def need_checkpoints(self) -> Checkpoints:
        if self.checkpoints is None:
            raise SourceError(tr("No checkpointer is open; add the SQLite file or database URL that your saver uses."))
        return self.checkpoints

    def need_store(self) -> Store:
        if self.store is None:
            raise SourceError(tr("No Store is open; add the SQLite file or database URL that your Store uses."))
        return self.store

    def workspace(self, root: str) -> Workspace:
        for workspace in self.workspaces:
            if workspace.root == root:
                return workspace
        raise NotFoundError(tr("{0} is not an open workspace; add that folder as a source.").format(root))

    def keep(self, factory: Callable[[Sources], T]) -> T:
        """The one object that `factory` makes for these sources: a feature's state between requests."""
        if factory not in self._kept:
            self._kept[factory] = factory(self)
        kept: T = self._kept[factory]
        return kept

    def close(self) -> None:
        self.closing.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
