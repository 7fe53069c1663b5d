"""Long work in slices, so that a worker can serve other requests in between."""

import time
from collections.abc import Iterable, Iterator

_SLICE_SECONDS = 0.03


def paced(steps: Iterable[object]) -> Iterator[None]:
    """Take all the steps, and pause once per slice of time."""
    deadline = time.monotonic() + _SLICE_SECONDS
    for _ in steps:
        if time.monotonic() > deadline:
            yield
            deadline = time.monotonic() + _SLICE_SECONDS
