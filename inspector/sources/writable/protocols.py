"""What an adapter supplies so that its data can be cleaned up, edited and put back.

A `Writable` only reads: it finds what a change would take. Its `Writer` makes a confirmed change. Rows are the
adapter's own, and `cleanup` only carries them to the undo file and back.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from types import MappingProxyType
from typing import Any, ClassVar, Literal, NamedTuple

from inspector.model.address import StoreAddress
from inspector.model.cleanup import Action, Noun, Skipped, SkipReason
from inspector.model.editing import Ttl
from inspector.model.errors import SourceError
from inspector.model.language import tr
from inspector.model.store import Item, ItemQuery, Namespace
from inspector.sources.protocols import Store

Kind = Literal["store", "threads"]
Key = tuple[str, ...]
"""An item's namespace, spelled as the adapter likes, and its key; or a thread's id alone."""
Row = tuple[Any, ...]
"""Cells of None, int, float, str, bytes or `RawText`. One cell may be a whole document or dump."""
Tables = Sequence[tuple[str, Sequence[str]]]
"""The name of each table, collection or kind of key that a change touches, with the names of its rows' cells."""
RowPage = tuple[int, Sequence[Row]]
"""A position in `Tables`, and some of that table's rows."""
LeftAlone = dict[Key, SkipReason]
Vectors = Mapping[str, Sequence[float]]
"""An item's vectors, by the name of the field that each stands for."""
NO_VECTORS: Vectors = MappingProxyType({})
StoredTime = datetime | str | None
"""Text is spelled as `SqliteStore` spells it, so that a copy between two such Stores parses none."""

_ITEMS_PER_PAGE = 2_000
_BYTES_PER_PAGE = 4_000_000


@dataclass(frozen=True, slots=True)
class RawText:
    """Stored text that isn't UTF-8."""

    data: bytes


class CandidateRow(NamedTuple):
    """An item or thread that a preview found. Its `mark` changes when it does, and holds only in this process.

    An item's times are anything that `read_time` reads. A thread's `updated_at` is its newest checkpoint's id.
    """

    key: Key
    mark: int
    size: int
    updated_at: Any = None
    expires_at: Any = None


class Batch(NamedTuple):
    """One step of a change: the rows that these keys had in each table, and those that replace them."""

    keys: Sequence[Key]
    before: Sequence[Sequence[Row]]
    after: Sequence[Sequence[Row]]


Save = Callable[[Batch], None]
"""Puts a batch on the disk, or raises. See `Writer`."""


class Fingerprint(NamedTuple):
    """What a database with no identifier is known again by. Undo files keep it as `landmarks`.

    `rows` are a table's first and last, each as digests of its key and of itself. `bounds` are the primary keys
    between which rows were passed over, if any were.
    """

    file: str
    taken_at: str
    rows: Sequence[Sequence[str]]
    bounds: Sequence[Sequence[Any]]


class ItemChange(NamedTuple):
    """A new `value` as JSON, a new TTL or both, for an item that still has the `raw` value `base`, or is absent.

    `kept_vectors` takes the names of its vectors, and gives the new name of each that outlives the new value.
    `vectors` are stored beside those, in place of any of the same name. They may be all that changes.
    """

    key: Key
    base: bytes | None
    value: str | None
    ttl: Ttl
    kept_vectors: Callable[[Sequence[object]], Mapping[str, str]]
    vectors: Vectors = NO_VECTORS


class WholeItem(NamedTuple):
    """An item as it travels between Stores. `value` is JSON text.

    `native` is the value as its own kind of database has it, if it holds what JSON lacks, such as a date.
    `vector_times` say when its vectors were made, since one that is older than the item stands for an old text.
    """

    namespace: Namespace
    key: str
    value: bytes
    created_at: StoredTime = None
    updated_at: StoredTime = None
    expires_at: StoredTime = None
    ttl_minutes: float | None = None
    vectors: Vectors = NO_VECTORS
    native: object = None
    vector_times: Mapping[str, StoredTime] | None = None

    @classmethod
    def of(cls, item: Item) -> "WholeItem":
        assert not item.unread
        times = item.created_at, item.updated_at, item.expires_at
        return cls(item.namespace, item.key, item.raw, *times, item.ttl_minutes)


class HeldItem(NamedTuple):
    """What stands under a key. `value` is as `Item.raw` has it, and `row` is what `delete` takes."""

    value: bytes
    created_at: Any
    row: CandidateRow


class VectorRoom(NamedTuple):
    """The vectors that a Store takes: `most` for one item, of `size` numbers each. None means any.

    Unless `named`, it doesn't record which field a vector stands for.
    """

    most: int | None = None
    size: int | None = None
    named: bool = True


class TtlRoom(NamedTuple):
    """What a Store keeps of an item's TTL. By default, nothing."""

    expiry: bool = False
    length: Literal["exact", "whole minutes"] | None = None
    """The minutes by which a read renews it."""
    for_all: timedelta | None = None
    """Every item expires this long after its `updated_at`."""
    drops_expired: bool = False
    """The database deletes what has expired by itself, with no sweep."""


class JsonLimits(NamedTuple):
    """The ways in which a Store fails to give JSON back as it was put."""

    rounds_past_64_bits: bool = False
    drops_exponents: bool = False
    refuses_nul: bool = False
    reorders_fields: bool = False


class Writer(ABC):
    """A connection that can write. A method that takes `save` is one short step, and returns the keys it left alone.

    It must call `save` with the rows before the step becomes final, and change nothing if that raises. In a
    transaction, that is just before the commit. With none: read, save, and then change each row on condition that it
    is as it was read. Saved keys may yet be left alone, and a step that took no effect may start over and save again.
    """

    tables: Tables

    @abstractmethod
    def delete(self, found: Sequence[CandidateRow], save: Save) -> LeftAlone:
        """Delete all rows of those whose marks are unchanged. The others are `changed` or `gone`."""

    @abstractmethod
    def close(self) -> None: ...


class StoreWriter(Writer):
    @abstractmethod
    def put(self, changes: Sequence[ItemChange], save: Save) -> LeftAlone: ...

    def copy_in(self, items: Mapping[Key, WholeItem], bases: Mapping[Key, bytes], save: Save) -> LeftAlone:
        """Store each under its key, where that is free or still has its value in `bases`. The others are `changed`.

        Nothing of a replaced item remains. The items fit the Store's rooms, and only their times may be missing.
        """
        raise SourceError(tr("This kind of Store can't be copied into; copy into another."))

    @abstractmethod
    def restore(self, batch: Batch, action: Action, *, renew: bool) -> LeftAlone:
        """Give `batch.keys` their rows of `before`, if they have those of `after`. Others are `in place` or `newer`.

        With `renew`, an expired item's TTL starts afresh.
        """


class ThreadWriter(Writer):
    """A large thread is copied through `pages` before its step. By default it is deleted like any other."""

    @abstractmethod
    def restore(self, keys: Sequence[Key], saved: Callable[[], Iterable[RowPage]]) -> Sequence[Key]:
        """Put back those that have no rows, so that no agent reads half of one. Returns the others."""

    @abstractmethod
    def holds(self, key: Key, saved: Iterable[RowPage]) -> bool:
        """Whether the thread has exactly its saved rows. `saved` may have other threads' too."""

    def checksum(self, key: Key) -> Hashable:
        """Differs after any change to the thread's rows."""
        return None

    def pages(self, key: Key) -> Generator[RowPage]:
        """The thread's rows, a few megabytes at a time, with no writer kept waiting."""
        yield from ()

    def delete_large(self, found: CandidateRow, checksum: Hashable, save: Save) -> LeftAlone:
        """Like `delete`, but what `pages` gave is not saved again. `checksum` is from before those, if there is one."""
        return self.delete([found], save)


class Writable(ABC):
    kind: ClassVar[Kind]

    @property
    @abstractmethod
    def name(self) -> str:
        """Enough for a person to be sure which database is about to change. It holds no password."""

    @property
    @abstractmethod
    def identity(self) -> str:
        """The same whatever address reaches the database. Undo files and rules keep it, so it never changes."""

    @abstractmethod
    def locate(self, key: Key) -> tuple[Namespace | None, str]:
        """An item's namespace and key, or None and a thread's id."""

    @abstractmethod
    def open(self, noun: Noun, saved: Tables | None = None, *, wipe: bool | None = None) -> Writer:
        """To restore, `saved` are the undo file's tables. `wipe` asks for freed space to be overwritten, or not."""

    def why_not(self, action: Action) -> str | None:
        """Why this database can't take such a change, if it can't."""
        return None

    def check_tables(self, saved: Tables) -> None:
        """Raise a `SourceError` if rows of this shape can't be put back."""
        return

    def fingerprint(self) -> Fingerprint | None:
        """Only for a database whose `identity` is merely its address. The next two are asked if there is one."""
        return None

    def was_moved_from(self, name: str, fingerprint: Fingerprint) -> bool:
        return False

    def seems_replaced(self, fingerprint: Fingerprint, changed: Iterable[Key]) -> bool:
        """Whether another database has taken its place. `changed` are the keys of our own changes, and slow to read."""
        return False

    def key_of_row(self, columns: Sequence[str], row: Row) -> Key:
        """Whose a saved row is, so that one user can be taken out of an undo file. By default, its first cells."""
        return tuple(row[: 2 if self.kind == "store" else 1])

    def skipped(self, key: Key, reason: SkipReason) -> Skipped:
        return Skipped(*self.locate(key), reason)

    def label(self, key: Key) -> str:
        return self.skipped(key, "gone").label


class WritableStore(Writable):
    kind = "store"
    json_limits = JsonLimits()
    separator = "."
    """What no label may hold."""
    has_own_limits = False
    """Whether `check_item` refuses anything."""

    def __init__(self, store: Store) -> None:
        self.store = store

    @abstractmethod
    def open(self, noun: Noun, saved: Tables | None = None, *, wipe: bool | None = None) -> StoreWriter: ...

    @abstractmethod
    def find_items(self, query: ItemQuery, age: timedelta | None = None) -> Iterator[CandidateRow]:
        """With `age`, only items not updated for that long. One whose time can't be read is never old."""

    @abstractmethod
    def saved_items(self, tables: Tables, batch: Batch) -> Iterator[tuple[Key, Any, Any]]:
        """The key, the value as JSON and the expiry time of each item in `batch.before`."""

    def key(self, address: StoreAddress) -> Key:
        return self.prefix(address.namespace), address.key

    def prefix(self, namespace: Namespace) -> str:
        """The first part of its items' keys."""
        return self.separator.join(namespace)

    def whole_items(self, query: ItemQuery) -> Iterator[list[WholeItem]]:
        """`store.items` in pages of a few megabytes, without vectors."""
        return in_pages(WholeItem.of(self.store.whole(item)) for item in self.store.items(query))

    def vector_times(self, items: Sequence[WholeItem]) -> Sequence[Mapping[str, StoredTime] | None]:
        """For each item, when each of its vectors was made, if the Store records that."""
        return [None] * len(items)

    def held(self, keys: Sequence[Key]) -> Mapping[Key, HeldItem]:
        """Those that exist, as they are this moment."""
        raise SourceError(tr("This kind of Store can't be copied into; copy into another."))

    def ttl_room(self) -> TtlRoom:
        return TtlRoom()

    def vector_room(self) -> VectorRoom | None:
        """None if it can't hold vectors."""
        return None

    def copying_notes(self) -> Sequence[str]:
        """What else to tell someone who is about to copy items into it from another kind of Store."""
        return ()

    def locate(self, key: Key) -> tuple[Namespace, str]:
        return tuple(key[0].split(self.separator)), key[1]

    def find_orphans(self, under: Namespace) -> Iterator[CandidateRow]:
        """The embeddings of items that have gone."""
        return iter(())

    def deletion_notes(self) -> Sequence[str]:
        """What to tell someone who is about to delete items."""
        return ()

    def can_look_up(self, name: str) -> bool:
        """False for text that the database would answer with an error."""
        return True

    def check_ttl(self, ttl: Ttl) -> None:
        """Raise a `BadInputError` if an item can't have it."""
        return

    def check_item(self, namespace: Namespace, text: str) -> None:
        """Raise a `BadInputError` if this namespace or this JSON is past a limit that only this database has."""
        return

    def as_stored(self, text: str) -> str:
        """JSON as the database would give it back."""
        return text

    def has_vectors(self) -> bool:
        return False

    def vector_names(self, item: Item) -> Sequence[str]:
        return ()


def in_pages(items: Iterable[WholeItem]) -> Iterator[list[WholeItem]]:
    page: list[WholeItem] = []
    size = 0
    for item in items:
        page.append(item)
        size += len(item.value)
        if size >= _BYTES_PER_PAGE or len(page) == _ITEMS_PER_PAGE:
            yield page
            page, size = [], 0
    if page:
        yield page


class WritableCheckpoints(Writable):
    kind = "threads"
    locks_everything = False
    """While one thread is deleted or restored, no agent can write any."""

    @abstractmethod
    def open(self, noun: Noun, saved: Tables | None = None, *, wipe: bool | None = None) -> ThreadWriter: ...

    @abstractmethod
    def find_threads(self, keys: Sequence[Key]) -> Sequence[CandidateRow]:
        """Those that exist, with all of their agents."""

    def locate(self, key: Key) -> tuple[None, str]:
        return None, key[0]

    def is_open_elsewhere(self) -> bool:
        """Whether an agent may be using it. Asked before a confirmed change, if it `locks_everything`."""
        return True
