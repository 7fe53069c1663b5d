"""Copying, moving and importing Store items, and comparing two Stores."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from inspector.model.cleanup import ChosenItems, MatchingItems
from inspector.model.connection import Connection
from inspector.model.store import Namespace, item_label

ROWS_LISTED = 1_000
"""How many rows of each fate a preview or an outcome lists. The others are only counted."""

Fate = Literal["new", "replaced", "finished", "there", "taken", "unfit", "changed"]
"""What becomes of an item. The first three are copied, and `finished` is one that an earlier move had half moved.

Of the others, the target has the same value (`there`) or another (`taken`), or can't hold it (`unfit`), or the item
was written on either side after the preview (`changed`).
"""
COPIED: tuple[Fate, ...] = ("new", "replaced", "finished")


@dataclass(frozen=True, slots=True)
class StorePart:
    """A namespace and all below it, in the Store that `connection` opens, or else in the one that is open."""

    namespace: Namespace = ()
    connection: Connection | None = None


@dataclass(frozen=True, slots=True)
class CopyRequest:
    """`chosen` narrows the source to some of its items."""

    source: StorePart
    target: StorePart
    chosen: ChosenItems | MatchingItems | None = None
    move: bool = False
    overwrite: bool = False


class CopyRow(NamedTuple):
    """An item, by its name in the source. `reason` says why it is `unfit`."""

    namespace: Namespace
    key: str
    to_namespace: Namespace
    fate: Fate
    reason: str = ""

    @property
    def label(self) -> str:
        return item_label(self.namespace, self.key)


@dataclass(frozen=True, slots=True)
class CopyPreview:
    """What a copy would do. `source` and `target` name the databases, and `notes` say what would not be kept."""

    id: int
    source: str
    target: str
    counts: Mapping[Fate, int]
    size: int
    rows: tuple[CopyRow, ...]
    notes: tuple[str, ...] = ()
    refusal: str | None = None

    @property
    def count(self) -> int:
        """How many would be copied."""
        return sum(self.counts.get(fate, 0) for fate in COPIED)

    @property
    def matched(self) -> int:
        return sum(self.counts.values())


@dataclass(slots=True)
class CopyOutcome:
    """`skipped` counts those that the preview left out too. `changed` lists the first of the others."""

    copied: int = 0
    skipped: int = 0
    changed: list[CopyRow] = field(default_factory=list)
    undo_id: str | None = None
    """For the target. Undoing a move by it puts the originals back too."""


class ItemDifference(NamedTuple):
    """`change` is what the second side has done to it, and `namespace` is as on the first side."""

    namespace: Namespace
    key: str
    change: Literal["added", "modified", "deleted"]
    patch: str | None = None


@dataclass(frozen=True, slots=True)
class StoreComparison:
    """`first` and `second` name the databases. `same` items have equal values on both sides."""

    first: str
    second: str
    differences: tuple[ItemDifference, ...]
    same: int
    warnings: tuple[str, ...] = ()


def rebased(namespace: Namespace, old: Namespace, new: Namespace) -> Namespace:
    """A namespace at or below `old`, in the same place below `new`."""
    return new + namespace[len(old) :]
