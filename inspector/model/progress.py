"""How long work tells of itself: any number of `Progress` and `Partial` values, then one `Result`.

An algorithm only wraps its long loop in `track`. Whoever started the work listens with `reporting_to`: the terminal
draws a bar, and a worker passes the news to the window, lets other requests have a turn, and ends a cancelled job.
"""

import time
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T")

_SECONDS_BETWEEN_REPORTS = 0.03


@dataclass(frozen=True, slots=True)
class Progress:
    """How far long work has come. `stage` is worded for people, and `total` is None where it isn't known."""

    stage: str = ""
    done: int = 0
    total: int | None = None


@dataclass(frozen=True, slots=True)
class Partial(Generic[T]):
    """A value that a generator function yielded: part of the answer, or a first version of it."""

    value: T


@dataclass(frozen=True, slots=True)
class Result(Generic[T]):
    """What a function returned. It ends the stream."""

    value: T


Listener = Callable[[Progress], object]


class _Audience:
    def __init__(self, listener: Listener) -> None:
        self.listener = listener
        self.latest = Progress()
        self.due = time.monotonic() + _SECONDS_BETWEEN_REPORTS

    def tell(self, progress: Progress) -> None:
        self.latest = progress
        self.listener(progress)
        self.due = time.monotonic() + _SECONDS_BETWEEN_REPORTS


_audience: ContextVar[_Audience | None] = ContextVar("audience", default=None)


@contextmanager
def reporting_to(listener: Listener) -> Iterator[None]:
    """Send the progress of whatever runs inside to `listener`, which may raise to stop the work."""
    token = _audience.set(_Audience(listener))
    try:
        yield
    finally:
        _audience.reset(token)


def track(things: Iterable[T], stage: str | None = None, total: int | None = None) -> Iterator[T]:
    """The same things, with progress reported as they are taken. An inner loop gives no `stage`.

    Other requests may run between two things, so hold no lock or transaction across the loop.
    """
    if (audience := _audience.get()) is None:
        yield from things
        return
    if total is None and isinstance(things, Sized):
        total = len(things)
    if stage is not None:
        audience.tell(Progress(stage, 0, total))
    for done, thing in enumerate(things, 1):
        yield thing
        if time.monotonic() > audience.due:
            audience.tell(audience.latest if stage is None else Progress(stage, done, total))


def report(progress: Progress | None = None) -> None:
    """Like `track`, for work that is no plain loop. Without `progress`, it only says that the work goes on."""
    if (audience := _audience.get()) is None:
        return
    if progress is not None and progress != audience.latest:
        audience.tell(progress)
    elif time.monotonic() > audience.due:
        audience.tell(audience.latest)
