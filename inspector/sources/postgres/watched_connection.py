"""Waiting for PostgreSQL: as long as a query needs, but not after a cancel, and not for a server that has stalled."""

import time
from collections.abc import Generator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, Self

import psycopg
from psycopg import pq
from psycopg.adapt import PyFormat, Transformer
from psycopg.waiting import Ready, Wait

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

    def read(self, sql: str, parameters: Sequence[Any]) -> list[Row]:
        """All rows of one statement, in a read-only transaction of its own, in one round trip.

        psycopg's own pipeline asks for a flush after its sync, which a pooler takes for the start of more work.
        """
        server, adapting = self.pgconn, Transformer(self)
        text, values = sql.encode(), adapting.dump_sequence(parameters, [PyFormat.AUTO] * len(parameters))
        try:
            server.enter_pipeline_mode()
            server.send_query_params(b"BEGIN READ ONLY", None)
            server.send_query_params(text, values, adapting.types, adapting.formats, pq.Format.BINARY)
            server.send_query_params(b"ROLLBACK", None)
            server.pipeline_sync()
            results: list[pq.abc.PGresult] = self.wait(self._until_sync())
            server.exit_pipeline_mode()
        except BaseException:
            server.finish()  # Its answers may be half read.
            raise
        if failed := next((it for it in results if it.status == pq.ExecStatus.FATAL_ERROR), None):
            self.rollback()
            raise psycopg.errors.error_from_result(failed)
        adapting.set_pgresult(results[1])
        return adapting.load_rows(0, results[1].ntuples, tuple)

    def _until_sync(self) -> Generator[Wait, int, list[pq.abc.PGresult]]:
        server, results = self.pgconn, list[pq.abc.PGresult]()
        while server.flush():
            if (yield Wait.RW) & Ready.R:
                server.consume_input()
        while server.status == pq.ConnStatus.OK:
            if server.is_busy():
                if (yield Wait.R):
                    server.consume_input()
            elif result := server.get_result():
                if result.status == pq.ExecStatus.PIPELINE_SYNC:
                    return results
                results.append(result)
        raise psycopg.OperationalError(server.get_error_message())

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
