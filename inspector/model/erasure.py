"""What erasing a user would take, and what it leaves."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from inspector.model.address import DiskAddress, StoreAddress
from inspector.model.cleanup import Outcome
from inspector.model.language import tr
from inspector.model.store import Namespace
from inspector.model.text import visible_name

TraceReason = Literal[
    "read-only", "shared thread", "label", "metadata", "loaded", "written", "fits a write", "mentions"
]


class UserTrace(NamedTuple):
    """An item, a file or a thread, by its id, that may be a user's or hold their words.

    `others` are those whose it is or, for a shared thread, whose it is too.
    """

    where: StoreAddress | DiskAddress | str
    reason: TraceReason
    others: tuple[str, ...] = ()

    @property
    def is_anothers(self) -> bool:
        return bool(self.others) and self.reason != "shared thread"

    @property
    def kind(self) -> Literal["item", "file", "thread"]:
        return "thread" if isinstance(self.where, str) else "item" if isinstance(self.where, StoreAddress) else "file"

    @property
    def label(self) -> str:
        return visible_name(self.where) if isinstance(self.where, str) else self.where.label

    @property
    def why(self) -> str:
        others = ", ".join(map(visible_name, self.others))
        said = {
            "read-only": tr("It is theirs, but its source can't be changed here"),
            "shared thread": tr("They share this thread with {0}").format(others),
            "label": tr("Their id is in its namespace or its name"),
            "metadata": tr("Their id is in its metadata"),
            "loaded": tr("It loaded a memory with the same text as theirs"),
            "written": tr("One of their threads wrote to it"),
            "fits a write": tr("One of their threads may have written to it"),
            "mentions": tr("It mentions their id"),
        }[self.reason]
        return tr("{0}; it belongs to {1}").format(said, others) if self.is_anothers else said


class ErasureRow(NamedTuple):
    """A namespace or a thread of the user's, or else a trace. `text` is the start of an item or of a thread."""

    what: Namespace | str | UserTrace
    items: int = 0
    threads: int = 0
    size: int = 0
    orphans: int = 0
    """Vectors whose item has gone."""
    vector_size: int = 0
    text: str = ""

    @property
    def trace(self) -> UserTrace | None:
        return self.what if isinstance(self.what, UserTrace) else None

    @property
    def where(self) -> Namespace | StoreAddress | DiskAddress | str:
        return self.what.where if isinstance(self.what, UserTrace) else self.what

    @property
    def namespace(self) -> Namespace:
        """Empty for a thread or a trace."""
        return () if isinstance(self.what, str | UserTrace) else self.what

    @property
    def can_go(self) -> bool:
        return bool(self.items or self.threads or self.orphans)


@dataclass(frozen=True, slots=True)
class ErasurePreview:
    """The plan stays with the open sources under `id`, and is applied to some of its `rows`, by their numbers."""

    id: int
    databases: tuple[str, ...]
    rows: tuple[ErasureRow, ...]
    notes: tuple[str, ...]
    refusal: str | None


@dataclass(slots=True)
class ErasureOutcome(Outcome):
    """`items` and `threads` are those of `done`. The rest is filled only by erasing for good."""

    items: int = 0
    threads: int = 0
    scrubbed: list[str] = field(default_factory=list)
    """The earlier changes whose undo files held rows of the user, and no longer do."""
    unscrubbed: list[str] = field(default_factory=list)
    """Those whose undo files may still hold some: it isn't known whose a row is, or the file can't be rewritten."""
