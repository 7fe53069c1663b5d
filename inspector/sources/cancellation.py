"""Stopping a read from another thread."""

from inspector.model.errors import CancelledError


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
