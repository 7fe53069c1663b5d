"""What expires when, for each namespace."""

from dataclasses import dataclass
from typing import NamedTuple

from inspector.model.store import Namespace


class Amount(NamedTuple):
    items: int
    size: int


class Lifetimes(NamedTuple):
    """A namespace's items, and those below it. Each item is in exactly one of the four amounts."""

    namespace: Namespace
    expired: Amount
    soon: Amount
    live: Amount
    no_ttl: Amount
    has_children: bool


@dataclass(frozen=True, slots=True)
class ExpiryOverview:
    """`schedule` counts the expired items, those due by each of `HORIZONS` and not earlier, and those due later."""

    database: str
    has_ttl: bool
    total: Lifetimes
    children: tuple[Lifetimes, ...]
    schedule: tuple[int, ...]
    orphans: int
    left_out: int = 0
    """Children beyond the limit: those with the fewest expired items."""


@dataclass(frozen=True, slots=True)
class Availability:
    """Why the Store, and why threads, can't be cleaned up. None means that they can."""

    store: str | None
    threads: str | None
