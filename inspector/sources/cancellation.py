"""Stopping a read from another thread, even one that waits for a name, a connection or a blocked socket."""

import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from inspector.model.errors import CancelledError

T = TypeVar("T")

LOOK_UP_SECONDS = 0.02


class Cancellation:
    """Long loops call `check`, and databases look at `requested` while a query runs."""

    def __init__(self) -> None:
        self.requested = False

    def request(self) -> None:
        self.requested = True

    def clear(self) -> None:
        self.requested = False

    def check(self) -> None:
        if self.requested:
            raise CancelledError


def in_thread(work: Callable[[], T]) -> Future[T]:
    """Unlike a pool's threads, this one doesn't hold up the exit."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


def result_of(future: Future[T], cancellation: Cancellation, seconds: float = math.inf) -> T:
    deadline = time.monotonic() + seconds
    while not wait([future], LOOK_UP_SECONDS).done:
        cancellation.check()
        if time.monotonic() > deadline:
            raise TimeoutError
    return future.result()
