"""The three kinds of source. Everything above this layer sees only these."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol, runtime_checkable

from inspector.model.disk import DiskEntry
from inspector.model.files import Snapshot
from inspector.model.page import Page
from inspector.model.store import Item, ItemQuery, Namespace, NamespaceCount
from inspector.model.thread_list import Opening, Thread, ThreadOrder

if TYPE_CHECKING:
    from inspector.model.threads import State, ThreadLog


class Checkpoints(Protocol):
    """`at` names a checkpoint of any agent in the thread. Without it: the head, with its pending writes."""

    @property
    def label(self) -> str:
        """A short name for people, with no password in it."""

    @property
    def keeps_history(self) -> bool:
        """False for a shallow saver, which keeps only each thread's latest checkpoint."""

    def threads(self, order: ThreadOrder = "newest", offset: int = 0, limit: int | None = None) -> Page[Thread]: ...

    def openings(self, thread_ids: Sequence[str]) -> Mapping[str, Opening]: ...

    def log(self, thread_id: str) -> "ThreadLog": ...

    def files(self, thread_id: str, at: str | None = None) -> Snapshot: ...

    def state(self, thread_id: str, at: str | None = None) -> "State": ...

    def threads_mentioning(self, text: str) -> frozenset[str] | None:
        """Every thread whose record may hold this exact text, or None if only decoding can tell."""

    def stamp(self) -> Hashable:
        """Cheap to get, and different after any change. It may also differ when nothing changed."""


class StoredSizes(NamedTuple):
    """A thread's bytes. The checkpoints themselves are under None, and `unsplit` are writes of unknown channels."""

    by_channel: Mapping[str | None, int]
    unsplit: int = 0


@runtime_checkable
class MeasuredCheckpoints(Protocol):
    def stored_sizes(self, thread_id: str) -> StoredSizes | None:
        """None if the source turns out not to tell."""


class Store(Protocol):
    @property
    def label(self) -> str: ...

    @property
    def has_ttl(self) -> bool:
        """Whether items tell their expiry."""

    def namespaces(self) -> Sequence[NamespaceCount]:
        """Each namespace that holds items itself, sorted."""

    def items(self, query: ItemQuery, offset: int = 0, limit: int | None = None) -> Iterator[Item]:
        """By namespace and key, in short batches: no cursor stays open while the caller works."""

    def get(self, namespace: Namespace, key: str) -> Item | None: ...

    def stamp(self) -> Hashable: ...


class Workspace(Protocol):
    """Paths start with a slash. Links are shown, and never followed out of the root."""

    @property
    def label(self) -> str: ...

    @property
    def root(self) -> str: ...

    def entries(self, folder: str = "/") -> Sequence[DiskEntry]:
        """Folders first, then by name."""

    def walk(self) -> Iterator[DiskEntry]:
        """Everything but the folders themselves, unless they can't be read."""

    def entry(self, path: str) -> DiskEntry | None: ...

    def read(self, path: str, limit: int | None = None, offset: int = 0) -> bytes: ...
