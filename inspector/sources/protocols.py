"""The three kinds of source. Everything above this layer sees only these.

An adapter supplies the abstract methods. The others work as they are, and it overrides those that its database
can answer more quickly.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from datetime import UTC, datetime
from heapq import nsmallest
from itertools import groupby, islice
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from inspector.formats.blobs import any_size
from inspector.model.disk import DiskEntry
from inspector.model.errors import NotFoundError
from inspector.model.files import Snapshot, overflow_folder
from inspector.model.free_space import FreeSpace
from inspector.model.horizons import BUCKETS, HORIZONS
from inspector.model.language import tr
from inspector.model.page import Page
from inspector.model.progress import track
from inspector.model.store import Item, ItemQuery, Namespace, NamespaceCount, item_label
from inspector.model.thread_list import Thread, ThreadOrder, ThreadStart

if TYPE_CHECKING:
    from inspector.model.findings import SourceFault
    from inspector.model.item_filter import ItemFilter, ItemOrder
    from inspector.model.threads import State, ThreadLog
    from inspector.model.vectors import Distance, ItemName, ItemVectors, RankedItems, Vector, VectorQuery

Clue = Sequence[str]
"""Pieces that a match must hold in that order.

They have no capital ASCII letter, and no character that JSON may write with a backslash other than as `\\uXXXX`.
"""

FILES_SAMPLED = 20
_ITEMS_PER_BATCH = 200


class StoredSizes(NamedTuple):
    """A thread's bytes. The checkpoints themselves are under None, and `unsplit` are writes of unknown channels."""

    by_channel: Mapping[str | None, int]
    unsplit: int = 0


class ItemSizes(NamedTuple):
    """The bytes of a namespace's items. Each counts as the first kind that fits it."""

    expired: int
    overflow: int
    files: int
    other: int


class OrphanedEmbeddings(NamedTuple):
    """The embeddings of one item that no longer exists."""

    namespace: Namespace
    key: str
    vectors: int
    size: int


class PromptMemory(NamedTuple):
    """The memory files in an agent's prompt, by path, and the metadata of its run."""

    metadata: Mapping[str, Any]
    texts: dict[str, bytes]

    @classmethod
    def of(cls, metadata: Mapping[str, Any], texts: Mapping[str, str]) -> PromptMemory:
        return cls(metadata, {path: text.encode(errors="replace") for path, text in texts.items()})


class _Source(ABC):
    """What a checkpointer and a Store have in common."""

    label: str
    """A short name for people, with no password in it."""
    writable: str | None = None
    """`module:name` of what makes its writing side. It is a name, so that reading never imports what writes."""

    @property
    def address(self) -> str:
        """Names the database in the same way each time it is opened. It may hold a password."""
        return self.label

    @abstractmethod
    def stamp(self) -> Hashable:
        """Cheap to get, and different after any change. It may also differ when nothing changed."""

    def why_read_only(self) -> str:
        """Asked only if `writable` is None."""
        return tr("{0} can only be read; open the database that it came from to change that.").format(self.label)

    def free_space(self) -> FreeSpace | None:
        """What deleted rows have left empty, if the database tells. It must take no lock that stops a writer."""
        return None

    def faults(self) -> Iterable[SourceFault]:
        """What is wrong in a way that only this kind of database can be, for the doctor to list."""
        return ()


class Checkpoints(_Source):
    """A checkpointer's threads.

    `at` names a checkpoint of any agent in the thread. Without it: the head, with its pending writes.
    """

    keeps_history = True
    """False for a shallow saver, which keeps only each thread's latest checkpoint."""
    keeps_writes = False
    """Whether a log's tasks come from the saver's own write records, so that they name every channel written."""
    checkpoints_per_read = 500
    """How many to ask for at a time. A server does better with more, since each read is a round trip."""
    has_key = False
    """Whether it was given a key to decrypt with. Nothing that it reads is then kept on disk."""

    @abstractmethod
    def threads(self, order: ThreadOrder = "newest", offset: int = 0, limit: int | None = None) -> Page[Thread]: ...

    @abstractmethod
    def thread_starts(self, thread_ids: Sequence[str]) -> Mapping[str, ThreadStart]:
        """How each of those that exist began."""

    @abstractmethod
    def log(self, thread_id: str) -> ThreadLog: ...

    @abstractmethod
    def files(self, thread_id: str, at: str | None = None) -> Snapshot: ...

    @abstractmethod
    def state(self, thread_id: str, at: str | None = None) -> State: ...

    def file_log(self, thread_id: str, *, with_steps: bool = False) -> ThreadLog:
        """Like `log`, but it may hold only the main agent's checkpoints, and only what changes their files.

        `with_steps` also asks for each checkpoint's `nodes` and `channels`.
        """
        return self.log(thread_id)

    def logs(self, thread_ids: Sequence[str]) -> Iterator[ThreadLog]:
        """The logs of those that exist, in the order asked for."""
        for thread_id in thread_ids:
            with suppress(NotFoundError):
                yield self.log(thread_id)

    def memories(self, threads: Sequence[Thread]) -> Mapping[str, Mapping[str, str]]:
        """The texts that each thread has loaded as its memory, by path."""
        from inspector.model.threads import MEMORY_CHANNEL

        memories = {}
        for thread in threads:
            with suppress(NotFoundError):
                if isinstance(loaded := self.state(thread.thread_id).values.get(MEMORY_CHANNEL), dict):
                    memories[thread.thread_id] = {path: text for path, text in loaded.items() if isinstance(text, str)}
        return memories

    def loaded_by_any_agent(self, threads: Sequence[Thread]) -> Mapping[str, PromptMemory]:
        """Like `memories`, but also where the deep agent is a node of a graph that loads none."""
        memories = self.memories(threads)
        starts = self.thread_starts(list(memories))
        return {name: PromptMemory.of(start.metadata, memories[name]) for name, start in starts.items()}

    def active_after(self, time: datetime, checkpoints: int) -> Sequence[str]:
        """The threads of the next so many checkpoints: a shortcut, and empty if finding them would take a search."""
        return ()

    def scan_mentions(self, text: str, threads: Sequence[Thread]) -> Iterator[Set[str]]:
        """The ids of those of the threads that may hold this exact text, in quick parts, which may be empty."""
        yield {thread.thread_id for thread in threads}

    def candidate_threads(
        self, thread_ids: Sequence[str], clues: Sequence[Clue], channel: str | None = "files"
    ) -> Set[str]:
        """Those in which some value of the channel, or of any for None, may match a clue. Never too few."""
        return set(thread_ids)

    def thread_sizes(self, thread_ids: Sequence[str]) -> Mapping[str, StoredSizes]:
        """A thread is left out if the source doesn't tell its stored size."""
        return {}

    def field_sizes(self, thread_ids: Sequence[str]) -> Iterator[tuple[str | None, int]]:
        """Channels and the bytes of their stored copies and writes, to be added up. None has what can't be read."""
        for sizes in self.thread_sizes(thread_ids).values():
            yield from ((channel, size) for channel, size in sizes.by_channel.items() if channel is not None)

    def thread_digests(self, thread_ids: Sequence[str]) -> Mapping[str, str]:
        """For each thread, a text that changes with any of its rows. One that is left out is not kept in the index."""
        return {}

    def undecodable_bytes(self, thread_id: str, checkpoint_id: str) -> bytes | None:
        """The first value that can't be decoded, among a checkpoint's own and those of its writes."""
        return None

    def sample_threads(self) -> Sequence[str]:
        """At most one thread to try an AES key on. Empty if the source decrypts its checkpoints itself."""
        return ()


class VectorIndex(ABC):
    """A Store's vectors, searched as its library searches them."""

    fields_setting = "fields"
    """The key of an index config that names the fields to embed."""
    joins_fields = False
    """An item has one vector, of all its texts joined by newlines, and nothing records which fields those were."""
    query_method = "embed_documents"
    """How the library embeds a query."""

    @abstractmethod
    def size(self) -> int | None:
        """The numbers in one vector. None if any size would do, since there is none yet."""

    @abstractmethod
    def listing(self, query: ItemQuery) -> Iterator[ItemVectors]:
        """Every item, with a vector or without, in the order of `Store.items`."""

    @abstractmethod
    def items(self, names: Sequence[ItemName]) -> Mapping[ItemName, Item]:
        """Those that exist, wherever they lie."""

    @abstractmethod
    def rank(self, query: VectorQuery, limit: int, nearest: int = 0) -> RankedItems:
        """What `store.search` returns for this `limit`, and so many of the nearest items. Either may be 0."""

    def skipping_note(self) -> str:
        """Why the library's search can pass over one of the nearest items."""
        return tr("The Store's search skips an item: it looks at only so many vectors, or its index is approximate.")

    def distance_note(self, distance: Distance) -> str | None:
        """What to say if the library doesn't rank by this distance as its name suggests."""
        return None


class Store(_Source):
    """A Store's items."""

    has_ttl = False
    """Whether items tell their expiry."""
    shows_vectors = False
    """Whether its embeddings, if it has any, can be read."""

    @abstractmethod
    def items(self, query: ItemQuery, offset: int = 0, limit: int | None = None) -> Iterator[Item]:
        """By namespace and key, in short batches: no cursor stays open while the caller works."""

    def namespaces(self) -> Sequence[NamespaceCount]:
        """Each namespace that holds items itself, sorted."""
        counts: defaultdict[Namespace, Counter[str]] = defaultdict(Counter)
        for item in self.items(ItemQuery()):
            counts[item.namespace].update(items=1, expired=int(item.expired), no_ttl=int(item.expires_at is None))
        return [NamespaceCount(name, it["items"], it["expired"], it["no_ttl"]) for name, it in sorted(counts.items())]

    def get(self, namespace: Namespace, key: str) -> Item | None:
        return next(self.items(ItemQuery(namespace, exact=True, keys=(key,))), None)

    def whole(self, item: Item) -> Item:
        """The item with its stored bytes, however many, for saving or copying it."""
        if not item.unread:
            return item
        with any_size():
            if found := self.get(item.namespace, item.key):
                return found
        raise NotFoundError(tr("{0} was deleted meanwhile; try again.").format(item_label(item.namespace, item.key)))

    def rough_count(self) -> int:
        """About how many items there are, or 0 if only counting them would tell."""
        return 0

    def candidate_items(
        self, query: ItemQuery, value_clues: Sequence[Clue], key_clues: Sequence[Clue], ascii_clue: Clue
    ) -> Iterator[list[Item]]:
        """The items that may match any clue, never too few, in order, with one list for each short read.

        `ascii_clue` may also hold slashes, and is true only of a value that is all ASCII and escapes none.
        """
        items = self.items(query)
        return iter(lambda: list(islice(items, _ITEMS_PER_BATCH)), [])

    def item_page(self, wanted: ItemFilter, order: ItemOrder, offset: int, limit: int) -> list[Item]:
        """Some of the items that match, in this order."""
        from inspector.model.item_filter import ItemOrder

        if order == ItemOrder():
            return list(islice(self._matching(wanted), offset, offset + limit))
        return order.first(self._matching(wanted), offset + limit, order.of)[offset:]

    def matching_keys(self, wanted: ItemFilter) -> Iterator[tuple[Namespace, str]]:
        """The namespace and key of every match, each namespace's together."""
        return ((item.namespace, item.key) for item in self._matching(wanted))

    def count_matching(self, wanted: ItemFilter) -> int:
        return sum(1 for _ in self.matching_keys(wanted))

    def _matching(self, wanted: ItemFilter) -> Iterator[Item]:
        now = datetime.now(UTC)
        return (item for item in track(self.items(wanted.scope)) if wanted.matches(item, now))

    def embedded_fields(self, items: Sequence[Item]) -> Sequence[Sequence[str]] | None:
        """For each item, the fields that have a vector; `$` is the whole value. None if no vectors can be seen."""
        return None

    def vectors(self, items: Sequence[Item]) -> Sequence[Mapping[str, Vector]] | None:
        """For each item, its vectors by field. None if no vectors can be seen."""
        return None

    def vector_index(self) -> VectorIndex | str:
        """What searches by meaning, or else the reason why that can't be done."""
        return tr("Searching by meaning works on SQLite and PostgreSQL Stores, and {0} is neither.").format(self.label)

    def namespace_sizes(self) -> Iterator[tuple[Namespace, ItemSizes]]:
        """Add them up: a namespace may come more than once."""
        for item in self.items(ItemQuery()):
            kind = [item.expired, bool(overflow_folder(item.key)), item.key.startswith("/"), True].index(True)
            yield item.namespace, ItemSizes._make(len(item.raw) * (kind == number) for number in range(4))

    def largest_items(self, namespace: Namespace, limit: int) -> Sequence[tuple[str, int]]:
        """Keys and sizes of the namespace's own items, the largest first."""
        sizes = ((item.key, len(item.raw)) for item in self.items(ItemQuery(namespace, exact=True)))
        return nsmallest(limit, sizes, key=lambda it: (-it[1], it[0]))

    def expiry_buckets(self) -> Iterator[tuple[Namespace, list[int]]]:
        """For each namespace that holds items itself: the count in each of `BUCKETS`, and then the bytes in each."""
        now = datetime.now(UTC)
        horizons = [now + span for span in HORIZONS.values()]
        for namespace, items in groupby(self.items(ItemQuery()), lambda item: item.namespace):
            totals = [0] * 2 * BUCKETS
            for item in items:
                bucket = (
                    0 if item.expired else 1 + bisect(horizons, item.expires_at) if item.expires_at else BUCKETS - 1
                )
                totals[bucket] += 1
                totals[BUCKETS + bucket] += len(item.raw)
            yield namespace, totals

    def some_files(self, namespaces: Sequence[Namespace]) -> list[Item]:
        """A few of the files that lie directly in these namespaces, under a key that is a path."""
        items = (item for namespace in namespaces for item in self.items(ItemQuery(namespace, exact=True)))
        return list(islice((item for item in items if item.file and item.key.startswith("/")), FILES_SAMPLED))

    def blob_keys(self) -> Iterator[str]:
        """Enough keys to tell every folder that holds offloaded blobs. Other keys may be among them."""
        return (item.key for item in self.items(ItemQuery()))

    def embedding_sizes(self) -> Iterator[tuple[Namespace, int]]:
        return iter(())

    def orphaned_vectors(self) -> Iterator[OrphanedEmbeddings]:
        """By namespace and key."""
        return iter(())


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
