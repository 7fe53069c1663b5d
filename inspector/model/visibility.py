"""The answer to "Who can see this?"."""

from dataclasses import dataclass

from inspector.model.address import Address, Place
from inspector.model.findings import Link


@dataclass(frozen=True, slots=True)
class Question:
    """A path as the agent would type it. Without `user`, the thread's own is taken."""

    path: str
    thread_id: str | None = None
    user: str | None = None


@dataclass(frozen=True, slots=True)
class Visibility:
    """The texts are whole sentences. `present` is None when that can't be known, and `state` then says why."""

    path: str | None
    place: Place
    address: Address | None
    present: bool | None
    route: str
    where: str
    state: str
    audience: str
    lifetime: str
    sharers: tuple[Link, ...] = ()
    """Threads that are known to have written there."""
    instead: tuple[Link, ...] = ()
    """Where a file that isn't there, or has expired, is instead."""
    notes: tuple[str, ...] = ()
    shown_to: tuple[Link, ...] = ()
    """Threads of a look-alike namespace whose recorded listing showed it."""
