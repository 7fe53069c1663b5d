"""Who owns each thread and namespace, and how that is known."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from inspector.model.address import DiskAddress
from inspector.model.store import Namespace
from inspector.model.user_pattern import UserPattern

ThreadBasis = Literal["metadata", "write", "memory"]
NamespaceBasis = Literal["pattern", "route", "label", "known id", "varies"]


@dataclass(frozen=True, slots=True)
class ThreadOwner:
    """The users that a thread's evidence points to. With several, the thread is under none."""

    candidates: tuple[str, ...]
    basis: ThreadBasis

    @property
    def user(self) -> str | None:
        return self.candidates[0] if len(self.candidates) == 1 else None


@dataclass(frozen=True, slots=True)
class NamespaceOwner:
    """`position` is that of the user's label. With the basis `varies`, only the writes suggest that it is a user."""

    user: str
    position: int
    basis: NamespaceBasis


@dataclass(frozen=True, slots=True)
class User:
    """A person's threads, newest first, and the namespaces that hold their `items`."""

    user: str
    threads: tuple[str, ...]
    namespaces: tuple[Namespace, ...]
    items: int
    inferred: bool
    """No metadata, route or pattern names this user."""


class MemoryUse(NamedTuple):
    """A thread is known to have written to a namespace or a file on disk, or else to have loaded memory from it."""

    thread_id: str
    where: Namespace | DiskAddress
    wrote: bool


@dataclass(frozen=True, slots=True)
class Ownership:
    """What the data decides. A thread with no evidence, and a namespace that is nobody's, are left out.

    `patterns` are those given, or else the shapes of the namespaces that have an owner.
    """

    threads: Mapping[str, ThreadOwner] = field(default_factory=dict)
    namespaces: Mapping[Namespace, NamespaceOwner] = field(default_factory=dict)
    patterns: tuple[UserPattern, ...] = ()
    uses: frozenset[MemoryUse] = frozenset()

    def user_of_thread(self, thread_id: str) -> str | None:
        return owner.user if (owner := self.threads.get(thread_id)) else None

    def user_of_namespace(self, namespace: Namespace) -> str | None:
        return owner.user if (owner := self.namespaces.get(namespace)) else None
