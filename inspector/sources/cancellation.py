"""Stopping a read from another thread."""

from collections.abc import Callable

from inspector.model.errors import CancelledError


class Cancellation:
    """Long loops call `check`. Databases register a way to break off the query in progress."""

    def __init__(self) -> None:
        self.requested = False
        self._interrupts: list[Callable[[], None]] = []

    def on_request(self, interrupt: Callable[[], None]) -> None:
        self._interrupts.append(interrupt)

    def request(self) -> None:
        self.requested = True
        for interrupt in self._interrupts:
            interrupt()

    def clear(self) -> None:
        self.requested = False

    def check(self) -> None:
        if self.requested:
            raise CancelledError
