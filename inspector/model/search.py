"""What to search for, and what was found."""

import hashlib
from dataclasses import dataclass
from datetime import timedelta
from typing import TYPE_CHECKING, Literal

from inspector.model.address import PLACES, Address, Place
from inspector.model.store import Namespace
from inspector.model.subjects import Given

if TYPE_CHECKING:
    from inspector.model.messages import Message

SearchPlace = Place | Literal["conversation"]
SEARCH_PLACES: tuple[SearchPlace, ...] = (*PLACES, "conversation")
Expiry = Literal["expired", "expiring", "never"]
EXPIRIES: tuple[Expiry, ...] = ("expired", "expiring", "never")


@dataclass(frozen=True, slots=True)
class StoreFilters:
    """Each of `fields` is `NAME` or `NAME=VALUE`, with dots between nested names. Ages count from the last update."""

    namespace: Namespace = ()
    fields: tuple[str, ...] = ()
    older_than: timedelta | None = None
    newer_than: timedelta | None = None
    expiry: Expiry | None = None

    def __bool__(self) -> bool:
        return self != StoreFilters()


@dataclass(frozen=True, slots=True)
class Query:
    """With a filter only the Store's present items are searched, and `text` may be empty."""

    text: str
    is_pattern: bool = False
    match_case: bool = False
    places: tuple[SearchPlace, ...] = PLACES
    earlier: bool = False
    items: StoreFilters = StoreFilters()


@dataclass(frozen=True, slots=True)
class Line:
    """A matching line, masked and cut to size. Without a `number`, it is the path or key that matched."""

    number: int | None
    text: str
    span: tuple[int, int] = (0, 0)


@dataclass(frozen=True, slots=True)
class MessageKey:
    """Finds a message again without holding its text. Not every message has an id."""

    id: str | None
    digest: str

    @classmethod
    def of(cls, message: "Message") -> "MessageKey":
        calls = [(call.id, call.name) for call in message.tool_calls]
        content = ascii((message.role, message.text, message.tool_call_id, calls))
        return cls(message.id, hashlib.sha256(content.encode()).hexdigest())


@dataclass(frozen=True, slots=True)
class Match:
    """One entry and its matching lines, of which `more` were left out.

    `path` is the agent's name for it, where that is known. `rebuilt` is an earlier version that no source holds.
    In a conversation, `address` names the first checkpoint that shows the `message`, or one that holds the loaded
    memory, whose text is in `rebuilt`.
    """

    address: Address
    path: str | None
    lines: tuple[Line, ...]
    more: int = 0
    note: str = ""
    rebuilt: Given | None = None
    thread_id: str | None = None
    thread_title: str | None = None
    in_conversation: bool = False
    message: MessageKey | None = None

    @property
    def place(self) -> SearchPlace:
        return "conversation" if self.in_conversation else self.address.place


@dataclass(frozen=True, slots=True)
class SearchResults:
    """What turned up since the last part. `skipped` says what could not be searched; `cut`, that there is more."""

    matches: tuple[Match, ...] = ()
    skipped: tuple[str, ...] = ()
    cut: bool = False
