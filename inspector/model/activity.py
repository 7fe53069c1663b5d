"""The log of all memory: every thread's writes, and the Store's items that no write explains, newest first."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Literal

from inspector.model.address import Address, Place
from inspector.model.cleanup_rule import parse_age
from inspector.model.errors import BadInputError
from inspector.model.files import ChangeKind
from inspector.model.item_filter import ItemFilter, Pattern
from inspector.model.language import tr
from inspector.model.store import Namespace
from inspector.model.writes import Write

Untraced = Literal["no_run", "undecided", "inspector", "pending"]
"""Why an item has no write: no recorded run made it, several may have, a change here did, or it isn't traced yet."""


@dataclass(frozen=True, slots=True)
class ActivityEntry:
    """A write or, with `untraced`, the last update of a Store item that no write explains.

    `user` is the thread's, and `owner` the namespace's. `text` is a line of what it added, with secrets masked.
    `added` and `removed` count lines, where both versions are known.
    """

    at: datetime | None
    place: Place | None
    address: Address | None
    namespace: Namespace | None
    text: str
    write: Write | None = None
    untraced: Untraced | None = None
    user: str | None = None
    owner: str | None = None
    thread_title: str | None = None
    change: ChangeKind | None = None
    added: int | None = None
    removed: int | None = None

    @property
    def id(self) -> object:
        return (self.write.thread_id, self.write.id) if self.write else self.address

    @property
    def tool(self) -> str | None:
        """The tool or node that wrote, or else how the write came about."""
        if (write := self.write) is None:
            return None
        return write.tool or (write.node if write.origin == "other" else None) or write.origin


@dataclass(frozen=True, slots=True)
class ActivityFilter:
    """An entry must pass every part. `user` keeps the writes of that user's threads, and those to their namespaces.

    `learned` keeps what outlives its thread: writes to the Store or the disk that succeeded and left a text.
    `since` and `until` are times, or lengths of time before now.
    """

    user: str | None = None
    pattern: Pattern = ()
    places: tuple[Place, ...] = ()
    tool: str | None = None
    since: datetime | timedelta | None = None
    until: datetime | timedelta | None = None
    learned: bool = False
    text: str = ""

    def span(self) -> tuple[datetime | None, datetime | None]:
        now = datetime.now(UTC)
        start, end = (now - it if isinstance(it, timedelta) else it for it in (self.since, self.until))
        return start, end

    def passes(self, entry: ActivityEntry) -> bool:
        """Whatever its time."""
        target = entry.write.target if entry.write else None
        return (
            (self.user is None or self.user in (entry.user, entry.owner))
            and (not self.pattern or ItemFilter(self.pattern).covers(entry.namespace or ()))
            and (not self.places or entry.place in self.places)
            and (self.tool is None or entry.tool == self.tool)
            and (not self.learned or _is_learned(entry))
            and (not self.text or self._is_in(entry.text, target, entry.address.path if entry.address else None))
        )

    def _is_in(self, *texts: str | None) -> bool:
        return any(self.text.casefold() in text.casefold() for text in texts if text)


@dataclass(frozen=True, slots=True)
class ActivityPage:
    """`users` and `tools` are those of the whole log. While `provisional`, the newest writes aren't fully traced."""

    entries: tuple[ActivityEntry, ...]
    has_more: bool = False
    users: tuple[str, ...] = ()
    tools: tuple[str, ...] = ()
    provisional: bool = False
    problems: tuple[str, ...] = ()


def parse_time(time: str | datetime | timedelta) -> datetime | timedelta:
    """An age such as `36h`, or a date and time such as `2026-03-01 09:00`, which is local unless it has a zone."""
    try:
        if isinstance(time, str):
            text = time.strip()
            time = datetime.fromisoformat(text) if text[4:5] == "-" else parse_age(text)
        return time if isinstance(time, timedelta) else time.astimezone(UTC)
    except (ValueError, OverflowError, OSError, BadInputError):
        said = tr("{0!r} is not a time; give an age like 36h or 7d, or a date like 2026-03-01 or 2026-03-01 09:00.")
        raise BadInputError(said.format(time)) from None


def _is_learned(entry: ActivityEntry) -> bool:
    """A write whose place isn't known may have been to either, unless the State recorded it."""
    write = entry.write
    if write is None:
        return entry.untraced != "inspector"
    is_overflow = write.origin in ("eviction", "summary")
    return entry.place != "state" and entry.change in ("added", "modified") and not (write.lost or is_overflow)
