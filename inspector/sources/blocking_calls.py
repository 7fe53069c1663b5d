"""Waiting, until a cancel, for a call that can't be interrupted: looking up a name, connecting, or a blocked socket."""

import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from inspector.sources.cancellation import Cancellation

T = TypeVar("T")

LOOK_UP_SECONDS = 0.02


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
