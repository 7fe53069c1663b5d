"""Waiting for PostgreSQL: as long as a query needs, but not after a cancel, and not for a server that has stalled."""

import time
from collections.abc import Generator, Mapping
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, Self

import psycopg

from inspector.sources.blocking_calls import LOOK_UP_SECONDS, in_thread, result_of
from inspector.sources.cancellation import Cancellation
from inspector.sources.sql.database import Row

# After this long a silence, a second connection asks whether the server is alive, and gets as long again to answer.
SILENCE_SECONDS = 5
_CANCEL_SECONDS = 1.0


class StalledError(psycopg.OperationalError):
    """The server stopped answering, so the connection was dropped."""


class WatchedConnection(psycopg.Connection[Row]):
    """Looks up while it waits. The waiting thread sends a cancel itself, so none can hit a later query."""

    settings: Mapping[str, Any] = {}
    cancellation = Cancellation()

    @classmethod
    def open(cls, settings: Mapping[str, Any], cancellation: Cancellation) -> Self:
        """It prepares no statement and sets nothing for the session: both leak into pools."""
        attempt = in_thread(lambda: cls.connect(prepare_threshold=None, cursor_factory=psycopg.RawCursor, **settings))
        try:
            connection = result_of(attempt, cancellation)
        except BaseException:
            attempt.add_done_callback(_hang_up)
            raise
        connection.settings, connection.cancellation = settings, cancellation
        return connection

    def wait(self, gen: Generator[Any, Any, Any], interval: float = LOOK_UP_SECONDS, *rest: Any, **more: Any) -> Any:
        try:
            return super().wait(self._watched(gen), interval, *rest, **more)
        except StalledError:
            self.pgconn.finish()
            raise

    def _watched(self, exchange: Generator[Any, Any, Any]) -> Generator[Any, Any, Any]:
        heard = time.monotonic()
        cancelled = False
        probe: Future[bool] | None = None
        try:
            wanted = next(exchange)
            while True:
                ready = yield wanted
                if ready:
                    heard, probe = time.monotonic(), None
                elif cancelled:
                    if time.monotonic() - heard > _CANCEL_SECONDS:
                        raise StalledError
                elif self.cancellation.requested:
                    cancelled, heard = True, time.monotonic()
                    with suppress(psycopg.Error):
                        self.cancel_safe(timeout=_CANCEL_SECONDS)
                elif probe and probe.done():
                    if not probe.result():
                        raise StalledError
                    heard, probe = time.monotonic(), None
                elif not probe and time.monotonic() - heard > SILENCE_SECONDS:
                    probe = in_thread(self._server_answers)
                wanted = exchange.send(ready)
        except StopIteration as finished:
            return finished.value

    def _server_answers(self) -> bool:
        """A refusal counts too: a server with no connection to spare is still alive."""
        try:
            psycopg.connect(**{**self.settings, "connect_timeout": SILENCE_SECONDS}).close()
        except psycopg.Error as error:
            return not isinstance(error, psycopg.errors.ConnectionTimeout)
        return True


def _hang_up(attempt: Future[Any]) -> None:
    if not attempt.exception():
        attempt.result().close()
