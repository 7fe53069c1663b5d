"""Who owns each thread and namespace, and how that is known."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from inspector.model.address import DiskAddress
from inspector.model.errors import BadInputError
from inspector.model.language import tr
from inspector.model.store import Namespace, dotted, parse_namespace

USER_LABEL = "{user_id}"
ANY_LABEL = "*"

ThreadBasis = Literal["metadata", "write", "memory"]
NamespaceBasis = Literal["pattern", "route", "label", "known id", "varies"]


@dataclass(frozen=True, slots=True)
class UserPattern:
    """Where the user's id stands in a namespace, such as `orgs.*.users.{user_id}`. It covers all below it too."""

    labels: Namespace

    def __str__(self) -> str:
        return dotted(self.labels)

    @property
    def position(self) -> int:
        return next(at for at, label in enumerate(self.labels) if USER_LABEL in label)

    def user_in(self, namespace: Namespace) -> str | None:
        """Labels match whole and by case."""
        if len(namespace) < len(self.labels):
            return None
        user = None
        for wanted, label in zip(self.labels, namespace, strict=False):
            head, is_user, tail = wanted.partition(USER_LABEL)
            if is_user and label.startswith(head) and label.endswith(tail) and len(label) > len(head + tail):
                user = label[len(head) : len(label) - len(tail)]
            elif is_user or wanted not in (ANY_LABEL, label):
                return None
        return user


def parse_user_pattern(text: str) -> UserPattern:
    labels = parse_namespace(".".join(label.strip() for label in text.split(".")))
    others = [label.replace(USER_LABEL, "") for label in labels if label != ANY_LABEL]
    if text.count(USER_LABEL) != 1 or any(mark in label for label in others for mark in "*{}"):
        raise BadInputError(
            tr(
                "The user pattern {0!r} must have {1} once, and * only as a whole label; type it like orgs.*.users.{1}."
            ).format(text, USER_LABEL)
        )
    return UserPattern(labels)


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
