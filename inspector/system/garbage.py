"""Keeping the garbage collector out of the way while many small values are built."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


def collect_rarely() -> None:
    """For a process of our own. Importing and reading threads make many objects, and few cycles."""
    gc.set_threshold(50_000, 100)


def skip_last_collection() -> None:
    """For a process that is about to end, and has closed all that it opened."""
    gc.freeze()


@contextmanager
def collector_paused() -> Iterator[None]:
    """The cycle collector would walk a growing list of values again and again, and find no cycle in it."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
