"""Store items and their namespaces."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from inspector.model.errors import BadInputError
from inspector.model.files import File
from inspector.model.language import tr
from inspector.model.text import visible_name

Namespace = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Item:
    """`file` is set when `StoreBackend` would accept the value as a file. `raw` is the stored JSON text."""

    namespace: Namespace
    key: str
    value: Any
    raw: bytes
    file: File | None = None
    created_at: datetime | None = None
    updated_at: datetime | None = None
    expires_at: datetime | None = None
    expired: bool = False
    ttl_minutes: float | None = None
    problem: str | None = None
    embedded: tuple[str, ...] | None = None
    """The fields that have a vector, `$` being the whole value. None where the Store keeps no vectors."""
    unread: int = 0
    """The size of a value that the window left in its database for being too large. `raw` is empty then."""

    @property
    def stored_size(self) -> int:
        return self.unread or len(self.raw)

    @property
    def sha256(self) -> str | None:
        return self.file.sha256 if self.file else None

    @property
    def data(self) -> bytes:
        """The file's bytes, or else the stored JSON."""
        return self.file.data if self.file and not self.file.problem else self.raw


class NamespaceCount(NamedTuple):
    """Of `items`, `expired` are past their time and `no_ttl` have none. The rest are live, and will expire."""

    namespace: Namespace
    items: int
    expired: int = 0
    no_ttl: int = 0


@dataclass(frozen=True, slots=True)
class ItemQuery:
    """Items in `namespace` and, unless `exact`, below it. `keys` narrows them to those keys."""

    namespace: Namespace = ()
    exact: bool = False
    expired_only: bool = False
    keys: tuple[str, ...] | None = None


def parse_namespace(text: str) -> Namespace:
    labels = tuple(text.split(".")) if text else ()
    if "" in labels:
        raise BadInputError(
            tr("The namespace {0!r} has an empty label; type it like users.alice.memories.").format(text)
        )
    return labels


def dotted(namespace: Namespace) -> str:
    return ".".join(namespace)


def visible_namespace(namespace: Namespace, separator: str = ".") -> str:
    """A namespace to show, each label as `visible_name` writes it."""
    return separator.join(map(visible_name, namespace))


def item_label(namespace: Namespace, key: str) -> str:
    return f"{visible_namespace(namespace)} {visible_name(key)}"


def is_within(namespace: Namespace, ancestor: Namespace) -> bool:
    return namespace[: len(ancestor)] == ancestor
