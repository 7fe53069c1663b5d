"""Each user at a glance, and one user in full."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple

from inspector.model.address import DiskAddress
from inspector.model.browsing import ThreadRow
from inspector.model.findings import Finding, Severity
from inspector.model.item_filter import Pattern
from inspector.model.item_table import ItemRow
from inspector.model.store import Namespace

PeopleSort = Literal["active", "id", "memories", "size", "findings"]


class Person(NamedTuple):
    """What is None hasn't been worked out yet. `gravest` is the severity of the worst finding."""

    user: str
    inferred: bool
    threads: int
    memories: int
    active_at: datetime | None
    memory_bytes: int | None
    thread_bytes: int | None
    findings: int | None
    gravest: Severity | None

    @property
    def size(self) -> int | None:
        return None if self.memory_bytes is None or self.thread_bytes is None else self.memory_bytes + self.thread_bytes


@dataclass(frozen=True, slots=True)
class PeoplePage:
    """The first of the `total` users that match, and how much is under no user."""

    rows: tuple[Person, ...]
    total: int
    unowned_threads: int
    unowned_memories: int


class MemoryKind(NamedTuple):
    """A user's items in `namespace`, such as their `semantic` ones. `newest` has the first few."""

    name: str
    namespace: Namespace
    items: int
    expired: int
    newest: tuple[ItemRow, ...] = ()


class SharedPlace(NamedTuple):
    """Something that a user has in common with `others`: a namespace, a file on disk, or a thread by its id.

    With `owner`, it is one user's namespace. `wrote` is false if this user's threads only loaded from it, or never
    came to it.
    """

    where: Namespace | DiskAddress | str
    others: tuple[str, ...]
    wrote: bool = False
    owner: str | None = None


@dataclass(frozen=True, slots=True)
class PersonProfile:
    """`pattern` covers all of the user's namespaces and no others, where one can. `threads` are the newest."""

    person: Person
    kinds: tuple[MemoryKind, ...]
    pattern: Pattern | None
    threads: tuple[ThreadRow, ...]
    findings: tuple[Finding, ...]
    shared: tuple[SharedPlace, ...]
