"""The worker's side: requests take turns, each until it next reports progress or yields a value.

They are greenlets, not threads: beside a busy thread, SQLite waits for Python's lock at every row, and meanwhile holds
the file's lock against a live agent.
"""

import os
import pickle
import queue
import signal
import socket
import threading
from collections.abc import Generator
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from greenlet import getcurrent, greenlet

from inspector.formats.blobs import limit_size
from inspector.model.errors import CancelledError, InspectorError
from inspector.model.faults import report_fault
from inspector.model.language import tr
from inspector.model.progress import Partial, Progress, Result, reporting_to
from inspector.settings.translations import use_language
from inspector.sources.cancellation import Cancellation
from inspector.sources.opened import Sources
from inspector.sources.opening import open_sources
from inspector.worker.wire import HEADER, Cancel, Reply, Request, frame

_GRACE_SECONDS = 5
# Decoding takes three or four times a value's size in memory, and can't be cancelled.
_LARGEST_VALUE = 200_000_000


@dataclass
class _Job:
    request: Request
    work: greenlet | None = None
    cancelled: bool = False


def serve(channel: socket.socket) -> None:
    # These reach the whole process group. The window decides about Ctrl+C; the others end a worker as its closing does.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for number in signal.Signals:
        if number.name in ("SIGTERM", "SIGHUP"):
            signal.signal(number, lambda *_: _stop_listening(channel))
    limit_size(_LARGEST_VALUE)
    _Server(channel).run()


def _stop_listening(channel: socket.socket) -> None:
    with suppress(OSError):
        channel.shutdown(socket.SHUT_RDWR)


class _Server:
    def __init__(self, channel: socket.socket) -> None:
        self._channel = channel
        self._scheduler = getcurrent()
        self._turns: queue.SimpleQueue[_Job | None] = queue.SimpleQueue()
        self._jobs: dict[int, _Job] = {}
        self._running: _Job | None = None
        self._switching = threading.Lock()
        self._cancellation = Cancellation()
        self._sources: Sources | None = None
        self._opening = -1
        self._language: str | None = None

    def run(self) -> None:
        threading.Thread(target=self._listen, daemon=True).start()
        while job := self._turns.get():
            self._switch_to(job)
            unfinished = self._advance(job)
            self._switch_to(None)
            if unfinished:
                self._turns.put(job)
            else:
                self._drop(job)
        self._close_sources()

    def _listen(self) -> None:
        try:
            with suppress(OSError, EOFError, pickle.UnpicklingError), self._channel.makefile("rb") as stream:
                while len(header := stream.read(HEADER.size)) == HEADER.size:
                    message = pickle.loads(stream.read(HEADER.unpack(header)[0]))
                    if isinstance(message, Cancel):
                        self._cancel(message.id)
                    else:
                        self._jobs[message.id] = job = _Job(message)
                        self._turns.put(job)
        finally:
            # The window has gone, or can't be understood. Jobs get a moment to tidy up, but a stuck one no more.
            for request_id in list(self._jobs):
                self._cancel(request_id)
            self._turns.put(None)
            deadline = threading.Timer(_GRACE_SECONDS, os._exit, [1])
            deadline.daemon = True
            deadline.start()

    def _switch_to(self, job: _Job | None) -> None:
        """With None, nothing can be cancelled: that is for tidying up."""
        with self._switching:
            self._running = job
            self._cancellation.requested = bool(job and job.cancelled)

    def _cancel(self, request_id: int) -> None:
        with self._switching:
            if job := self._jobs.get(request_id):
                job.cancelled = True
                if job is self._running:
                    self._cancellation.request()

    def _advance(self, job: _Job) -> bool:
        """Run a job until it has something to tell, and send that. True if there is more to do."""
        if job.cancelled:
            return False
        try:
            job.work = job.work or greenlet(partial(self._work, job, self._open(job)))
            event = job.work.switch()
            self._send(Reply(job.request.id, event))
            return not isinstance(event, Result)
        except InspectorError as error:
            failure = error
        except MemoryError:
            failure = InspectorError(
                tr("There is not enough memory to read that; close other programs, or choose a smaller part.")
            )
        except Exception as error:
            failure = report_fault(error)
        self._send(Reply(job.request.id, failure))
        return False

    def _work(self, job: _Job, sources: Sources) -> Result[Any]:
        def tell(event: Progress | Partial[Any]) -> None:
            if job is self._running:  # One that is tidying up runs to its end.
                self._scheduler.switch(event)

        with reporting_to(tell):
            answer = job.request.function(sources, *job.request.args, **job.request.kwargs)
            if not isinstance(answer, Generator):
                return Result(answer)
            with closing(answer):
                for value in answer:
                    tell(Partial(value))
        return Result(None)

    def _open(self, job: _Job) -> Sources:
        request = job.request
        if request.language != self._language:
            self._language = request.language
            use_language(request.language)
        if self._sources is None or request.opening != self._opening:
            self._switch_to(None)
            self._close_sources()
            self._switch_to(job)
            self._sources, self._opening = open_sources(request.connection, self._cancellation), request.opening
        return self._sources

    def _close_sources(self) -> None:
        for job in list(self._jobs.values()):
            if job.work:
                job.cancelled = True
                self._drop(job)
                self._send(Reply(job.request.id, CancelledError()))
        if self._sources:
            self._sources.close()
        self._sources = None

    def _drop(self, job: _Job) -> None:
        self._jobs.pop(job.request.id, None)
        if job.work:
            with suppress(InspectorError):
                job.work.throw()

    def _send(self, reply: Reply) -> None:
        data = frame(reply)
        with suppress(OSError):
            self._channel.sendall(data)
