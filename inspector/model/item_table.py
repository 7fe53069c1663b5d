"""The Store as a table, beside a tree of its namespaces."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from inspector.model.address import StoreAddress
from inspector.model.item_filter import FieldPath, Pattern
from inspector.model.store import Namespace
from inspector.model.writes import Write


class ItemRow(NamedTuple):
    """`fields` are a record's plain values, as short texts. `size` is of the stored value, and `score` of a search."""

    address: StoreAddress
    preview: str
    is_file: bool
    fields: Mapping[FieldPath, str]
    size: int
    updated_at: datetime | None
    expires_at: datetime | None
    expired: bool
    embedded: tuple[str, ...] | None
    problem: str | None
    score: float | None = None
    remark: str = ""
    left_out: bool = False
    """A search would not have returned it."""
    starts_group: bool = False


@dataclass(frozen=True, slots=True)
class ItemTable:
    """`fields` are those of the rows, the most telling first, and the first `suggested` are worth a column."""

    rows: tuple[ItemRow, ...] = ()
    has_more: bool = False
    fields: tuple[FieldPath, ...] = ()
    suggested: int = 0


class NamespaceRow(NamedTuple):
    """A line of the tree, counted with all below it. With `left_out`, it stands for so many more of its children."""

    pattern: Pattern
    items: int
    expired: int = 0
    has_children: bool = False
    open: bool = False
    left_out: int = 0


class Owner(NamedTuple):
    user: str
    inferred: bool


class Author(NamedTuple):
    """An item's last write. Without one, several may fit, or else it came from the inspector or no run."""

    write: Write | None
    undecided: bool = False
    by_inspector: bool = False


@dataclass(frozen=True, slots=True)
class Origins:
    """A part of what is known about some items. A namespace whose owner the data doesn't decide has None."""

    owners: Mapping[Namespace, Owner | None] = field(default_factory=dict)
    authors: Mapping[StoreAddress, Author] = field(default_factory=dict)
