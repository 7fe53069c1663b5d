"""A thread's writes as a whole, and the routes learned from them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from inspector.model.errors import Problem
from inspector.model.routes import Route
from inspector.model.store import Namespace
from inspector.model.writes import Write


@dataclass(frozen=True, slots=True)
class Branch:
    """One line of the main agent's checkpoints, and the ids of the writes on it."""

    tip: str
    step: int | None
    updated_at: datetime | None
    write_ids: frozenset[str]
    is_head: bool = False


@dataclass(frozen=True, slots=True)
class ThreadWrites:
    """Oldest first, on every branch. While `provisional`, other threads may still add evidence."""

    thread_id: str
    writes: tuple[Write, ...]
    branches: tuple[Branch, ...] = ()
    problems: tuple[Problem, ...] = ()
    provisional: bool = False
    routes: tuple[Route, ...] = ()
    """Those given, and those learned on the way."""


@dataclass(frozen=True, slots=True)
class WritesPage:
    """A part of one `ThreadWrites`. The `last` part carries all that is not a write."""

    part: ThreadWrites
    last: bool
    without_contents: frozenset[str] = frozenset()
    """Ids of the writes whose contents and arguments were too large to send along."""


@dataclass(frozen=True, slots=True)
class LearnedRoute:
    """A row of the route table. A Store route has no namespace if its `namespaces` follow no one pattern."""

    route: Route
    given: bool = False
    writes: int = 0
    threads: int = 0
    namespaces: tuple[Namespace, ...] = ()
    """A few of those that it was seen to lead to."""
    contested: bool = False
    """Other writes show the same prefix leading to another place."""


@dataclass(frozen=True, slots=True)
class RouteTable:
    routes: tuple[LearnedRoute, ...]
    threads_read: int
    threads_total: int


class LaneCounts(NamedTuple):
    """A thread's successful writes, by where they landed."""

    state: int
    store: int
    disk: int


def count_lanes(writes: Iterable[Write]) -> LaneCounts:
    counts = Counter(write.backend for write in writes if write.outcome == "ok")
    return LaneCounts(counts["state"], counts["store"], counts["disk"])
