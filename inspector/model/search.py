"""What to search for, and what was found."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Literal

from inspector.model.address import PLACES, Address, Place
from inspector.model.store import Namespace
from inspector.model.subjects import Given

Expiry = Literal["expired", "expiring", "never"]
EXPIRIES: tuple[Expiry, ...] = ("expired", "expiring", "never")


@dataclass(frozen=True, slots=True)
class ItemFilter:
    """Each of `fields` is `NAME` or `NAME=VALUE`, with dots between nested names. Ages count from the last update."""

    namespace: Namespace = ()
    fields: tuple[str, ...] = ()
    older_than: timedelta | None = None
    newer_than: timedelta | None = None
    expiry: Expiry | None = None

    def __bool__(self) -> bool:
        return self != ItemFilter()


@dataclass(frozen=True, slots=True)
class Query:
    """With a filter only the Store's present items are searched, and `text` may be empty."""

    text: str
    is_pattern: bool = False
    match_case: bool = False
    places: tuple[Place, ...] = PLACES
    earlier: bool = False
    items: ItemFilter = ItemFilter()


@dataclass(frozen=True, slots=True)
class Line:
    """A matching line, masked and cut to size. Without a `number`, it is the path or key that matched."""

    number: int | None
    text: str
    span: tuple[int, int] = (0, 0)


@dataclass(frozen=True, slots=True)
class Match:
    """One entry and its matching lines, of which `more` were left out.

    `path` is the agent's name for it, where that is known. `rebuilt` is an earlier version that no source holds.
    """

    address: Address
    path: str | None
    lines: tuple[Line, ...]
    more: int = 0
    note: str = ""
    rebuilt: Given | None = None
    thread_id: str | None = None
    thread_title: str | None = None


@dataclass(frozen=True, slots=True)
class SearchResults:
    """What turned up since the last part. `skipped` says what could not be searched; `cut`, that there is more."""

    matches: tuple[Match, ...] = ()
    skipped: tuple[str, ...] = ()
    cut: bool = False
