"""What a clean-up selects, previews, changes and undoes."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from inspector.model.address import StoreAddress
from inspector.model.cleanup_rule import CleanupRule, age_text
from inspector.model.item_filter import ItemFilter, pattern_labels
from inspector.model.language import tr
from inspector.model.store import Namespace, item_label, visible_namespace
from inspector.model.text import size_text, visible_name

Noun = Literal["item", "thread", "orphaned embedding", "item or thread"]
Action = Literal["delete", "erase", "add", "edit", "ttl", "embed", "compact", "copy", "move", "move out"]
"""A move is two changes: `move` made the copies, and `move out` deleted the originals."""
CopyBasis = Literal["metadata", "text", "path", "undo file"]
SkipReason = Literal["changed", "gone", "misnamed", "newer", "in place", "expired", "only copy"]

SKIP_REASONS: dict[SkipReason, str] = {
    "changed": "renewed or rewritten since the preview",
    "gone": "already deleted by something else",
    "misnamed": "its stored name is not UTF-8 text, so it can't be picked out",
    "newer": "written or deleted since the change, and left that way",
    "in place": "already as it was before the change",
    "expired": "its TTL has run out since, and this database keeps nothing expired; undo with --renew",
    "only copy": "its original is not back where it was moved from, so this copy stays",
}

_COUNTING_VERBS: dict[Action, str] = {
    "delete": "Deleted",
    "erase": "Erased",
    "embed": "Embedded",
    "compact": "Compacted",
    "copy": "Copied",
    "move": "Moved",
    "move out": "Moved out",
}


def counted(count: int, noun: str) -> str:
    plural = "items and threads" if noun == "item or thread" else f"{noun}s"
    return f"{count:,} {noun if count == 1 else plural}"


@dataclass(frozen=True, slots=True)
class Expired:
    namespace: Namespace = ()


@dataclass(frozen=True, slots=True)
class NotUpdated:
    age: timedelta
    namespace: Namespace = ()


@dataclass(frozen=True, slots=True)
class WholeNamespace:
    namespace: Namespace


@dataclass(frozen=True, slots=True)
class ChosenItems:
    """`doubtful` ones were suggested on evidence that doesn't decide, so their preview starts with none ticked."""

    addresses: tuple[StoreAddress, ...]
    doubtful: bool = False


@dataclass(frozen=True, slots=True)
class MatchingItems:
    """All that pass a filter, but for those that are `spared`."""

    wanted: ItemFilter
    spared: frozenset[StoreAddress] = frozenset()


@dataclass(frozen=True, slots=True)
class ByRules:
    rules: tuple[CleanupRule, ...]


@dataclass(frozen=True, slots=True)
class OrphanedVectors:
    namespace: Namespace = ()


@dataclass(frozen=True, slots=True)
class ChosenThreads:
    """See `ChosenItems` for `doubtful`."""

    thread_ids: tuple[str, ...]
    doubtful: bool = False


@dataclass(frozen=True, slots=True)
class IdleThreads:
    age: timedelta


@dataclass(frozen=True, slots=True)
class CopiedItems:
    """Where a copy or a move took items from, and where it put them. Within one Store, the names are empty."""

    namespace: Namespace
    to_namespace: Namespace
    source: str = ""
    target: str = ""


@dataclass(frozen=True, slots=True)
class OfUser:
    """All of a user's data. `parts` are the ids of an erasure's undo files. One for good doesn't keep the `user`."""

    user: str
    parts: tuple[str, ...] = ()


ItemSelection = Expired | NotUpdated | WholeNamespace | ChosenItems | MatchingItems | ByRules
Selection = ItemSelection | OrphanedVectors | ChosenThreads | IdleThreads


def noun_of(selection: Selection) -> Noun:
    if isinstance(selection, ChosenThreads | IdleThreads):
        return "thread"
    return "orphaned embedding" if isinstance(selection, OrphanedVectors) else "item"


def in_words(selection: Selection | CopiedItems | OfUser, tr: Callable[[str], str] = tr) -> str:
    """Pass `str` for English, as in an undo file's `description`."""
    match selection:
        case CopiedItems(namespace, to_namespace, source, target):
            start, end = f"{source} {visible_namespace(namespace)}", f"{target} {visible_namespace(to_namespace)}"
            return tr("from {0} to {1}").format(start.strip() or tr("the whole Store"), end.strip() or tr("the top"))
        case OfUser(user):
            return tr("the data of {0}").format(visible_name(user)) if user else tr("a user's data")
        case ChosenItems((address,)):
            return address.label
        case ChosenThreads((thread_id,)):
            return visible_name(thread_id)
        case ChosenItems() | ChosenThreads():
            return tr("selected")
        case MatchingItems(wanted):  # Without the filter's words, which an erasure must not keep.
            place = visible_namespace(pattern_labels(wanted.pattern))
            return tr("{0} under {1}").format(tr("selected"), place) if place else tr("selected")
        case ByRules(rules):
            return tr("by the rules {0}").format(", ".join(map(str, rules)))
        case IdleThreads(age):
            return tr("idle for {0}").format(age_text(age))
        case NotUpdated(age):
            what = tr("not updated for {0}").format(age_text(age))
        case Expired():
            what = tr("expired")
        case WholeNamespace():
            what = tr("everything")
        case OrphanedVectors():
            what = tr("without an item")
    return tr("{0} under {1}").format(what, visible_namespace(selection.namespace)) if selection.namespace else what


class Candidate(NamedTuple):
    """One line of a preview. A thread has no namespace, and `name` is its id; an item's is its key."""

    namespace: Namespace | None
    name: str
    size: int
    updated_at: datetime | None = None
    expires_at: datetime | None = None


@dataclass(frozen=True, slots=True)
class Preview:
    """What a deletion would take. The rows stay with the open sources under `id`, and are read in pages."""

    id: int
    database: str
    noun: Noun
    description: str
    count: int
    size: int
    notes: tuple[str, ...] = ()
    refusal: str | None = None
    """Why this connection can't apply it."""


@dataclass(frozen=True, slots=True)
class LongLock:
    """One transaction of `size` bytes, which may keep a SQLite database locked for longer than an agent waits."""

    database: str
    size: int

    @property
    def warning(self) -> str:
        return tr(
            "This changes {0} in one transaction, which may lock {1} for longer than the 5 seconds that an agent"
            ' waits. An agent that writes meanwhile would fail with "database is locked"; stop it first, or choose a'
            " quiet moment."
        ).format(size_text(self.size), self.database)


@dataclass(frozen=True, slots=True)
class Ticks:
    """Which rows of a preview are ticked: all or none, but for those numbered in `flipped`."""

    default: bool = True
    flipped: frozenset[int] = frozenset()

    def __contains__(self, row: int) -> bool:
        return self.default != (row in self.flipped)


class Skipped(NamedTuple):
    namespace: Namespace | None
    name: str
    reason: SkipReason

    @property
    def label(self) -> str:
        return visible_name(self.name) if self.namespace is None else item_label(self.namespace, self.name)


@dataclass(slots=True)
class Outcome:
    """What a deletion or an undo did with its `total` items or threads. `undo_id` is None with nothing to undo."""

    total: int = 0
    done: int = 0
    skipped: list[Skipped] = field(default_factory=list)
    undo_id: str | None = None


@dataclass(frozen=True, slots=True)
class Change:
    """A line of the history. `unsure` more may have been changed, by a batch whose commit was cut off."""

    id: str
    made_at: datetime
    action: Action
    noun: Noun
    chosen: Selection | CopiedItems | OfUser | str
    """Text for one item or thread, and from an undo file older than version 3."""
    database: str
    count: int
    unsure: int = 0
    undone: Literal["no", "partly", "yes"] = "no"
    here: bool = True
    """It was made in a database that is open now."""

    @property
    def description(self) -> str:
        return self.chosen if isinstance(self.chosen, str) else in_words(self.chosen)

    @property
    def summary(self) -> str:
        if verb := _COUNTING_VERBS.get(self.action):
            amount = f"up to {counted(self.count + self.unsure, self.noun)}" if self.unsure else None
            return f"{verb} {amount or counted(self.count, self.noun)}: {self.description}"
        return {"add": "Added ", "edit": "Edited ", "ttl": "Changed the TTL of "}[self.action] + self.description

    @property
    def status(self) -> str:
        if self.action == "erase":
            return "no undo"
        return {"no": "interrupted" if self.unsure else "applied", "partly": "partly undone", "yes": "undone"}[
            self.undone
        ]

    @property
    def can_undo(self) -> bool:
        return self.here and self.action != "erase" and self.undone != "yes"


@dataclass(frozen=True, slots=True)
class ChangeHistory:
    changes: tuple[Change, ...]
    keep_days: int
    problems: tuple[str, ...] = ()


Name = tuple[Namespace | None, str]
"""An item's namespace and key, or None and a thread's id."""


class UndoRow(NamedTuple):
    name: Name
    label: str
    text: str = ""


@dataclass(frozen=True, slots=True)
class UndoChoice:
    """What an undo brings back: all or none, but for those in `flipped`."""

    default: bool = True
    flipped: frozenset[Name] = frozenset()

    def __contains__(self, name: Name) -> bool:
        return self.default != (name in self.flipped)


@dataclass(frozen=True, slots=True)
class UndoPreview:
    """`expired` of the items would come back past their time, so that the next sweep takes them again."""

    change: Change
    count: int
    expired: int
    rows: tuple[UndoRow, ...]
    """The first of the `found` that hold the text that was asked for."""
    found: int
    refusal: str | None = None
    doubtful: bool = False
    """Another database seems to have taken the place of the one that was changed."""
    long_lock: LongLock | None = None


@dataclass(frozen=True, slots=True)
class Copy:
    """A deleted memory that lives on in a thread, which loaded it from `path`, or in an earlier change's undo file."""

    label: str
    basis: CopyBasis
    path: str | None = None
    thread_id: str | None = None
    change_id: str | None = None

    @property
    def doubtful(self) -> bool:
        return self.basis == "path"

    @property
    def how(self) -> str:
        return {
            "metadata": tr("loaded {0} (inferred from its user)"),
            "text": tr("loaded {0} (inferred from its text)"),
            "path": tr("loaded {0}, but nothing decides whose"),
            "undo file": tr("kept in its undo file"),
        }[self.basis].format(self.path)


COPIES_NOTE = (
    "A deleted memory stays in the state, and so in the prompt, of every thread that had loaded or read it,"
    " until that thread is deleted. Backups keep it too."
)
