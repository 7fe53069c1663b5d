"""What expires when, for each namespace."""

from dataclasses import dataclass
from datetime import timedelta
from typing import NamedTuple

from inspector.model.store import Namespace

HORIZONS = {
    "1 hour": timedelta(hours=1),
    "1 day": timedelta(days=1),
    "7 days": timedelta(days=7),
    "30 days": timedelta(days=30),
    "1 year": timedelta(days=365),
}
SOON = "7 days"
BUCKETS = len(HORIZONS) + 3  # expired, each horizon, later, no TTL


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
