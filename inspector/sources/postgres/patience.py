"""Waiting for PostgreSQL: as long as a query needs, but not after a cancel, and not for a server that has stalled."""

import time
from collections.abc import Generator, Mapping
from contextlib import suppress
from typing import Any

import psycopg

from inspector.sources.cancellation import Cancellation
from inspector.sources.database import Row

# After this long a silence, a second connection asks whether the server is alive, and gets as long again to answer.
SILENCE_SECONDS = 5
_CANCEL_SECONDS = 1.0
_LOOK_UP_SECONDS = 0.02


class StalledError(psycopg.OperationalError):
    """The server stopped answering, so the connection was dropped."""


class WatchedConnection(psycopg.Connection[Row]):
    """Looks up while it waits. The waiting thread sends a cancel itself, so none can hit a later query."""

    settings: Mapping[str, Any] = {}
    cancellation: Cancellation | None = None

    def wait(self, gen: Generator[Any, Any, Any], interval: float = _LOOK_UP_SECONDS, *rest: Any, **more: Any) -> Any:
        try:
            return super().wait(self._watched(gen), interval, *rest, **more)
        except StalledError:
            self.pgconn.finish()
            raise

    def _watched(self, exchange: Generator[Any, Any, Any]) -> Generator[Any, Any, Any]:
        heard = time.monotonic()
        cancelled = False
        try:
            wanted = next(exchange)
            while True:
                ready = yield wanted
                if ready:
                    heard = time.monotonic()
                elif cancelled:
                    if time.monotonic() - heard > _CANCEL_SECONDS:
                        raise StalledError
                elif self._cancel_requested():
                    cancelled, heard = True, time.monotonic()
                    with suppress(psycopg.Error):
                        self.cancel_safe(timeout=_CANCEL_SECONDS)
                elif time.monotonic() - heard > SILENCE_SECONDS:
                    if not self._server_answers():
                        raise StalledError
                    heard = time.monotonic()
                wanted = exchange.send(ready)
        except StopIteration as finished:
            return finished.value

    def _cancel_requested(self) -> bool:
        return self.cancellation is not None and self.cancellation.requested

    def _server_answers(self) -> bool:
        """A refusal counts too: a server with no connection to spare is still alive."""
        try:
            psycopg.connect(**{**self.settings, "connect_timeout": SILENCE_SECONDS}).close()
        except psycopg.Error as error:
            return not isinstance(error, psycopg.errors.ConnectionTimeout)
        return True
