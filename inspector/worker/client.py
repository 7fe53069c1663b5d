"""The window's side: awaitable calls to a worker process.

Cancelling the awaiting task cancels the work. Its progress goes to the task's `reporting_to` listener.
"""

import asyncio
import io
import pickle
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import aclosing, suppress
from itertools import count
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

from inspector.model.connection import Connection
from inspector.model.errors import InspectorError
from inspector.model.language import tr
from inspector.model.progress import Partial, Progress, Result, report
from inspector.worker.process import WorkerProcess, start_process
from inspector.worker.wire import HEADER, Cancel, Reply, Request, frame

if TYPE_CHECKING:
    from collections.abc import AsyncGenerator

    from inspector.sources.opened import Sources

P = ParamSpec("P")
T = TypeVar("T")
_Answer = Partial[Any] | Result[Any]

_EXIT_SECONDS = 6.0
_PIECE_BYTES = 2**20


class _Link:
    """One worker process, and the requests that wait for it."""

    def __init__(self, started: WorkerProcess) -> None:
        self.process, self.socket = started
        self.waiting: dict[int, asyncio.Queue[Reply]] = {}
        self.alive = True
        self._unsent: list[bytes] = []
        self._writer: asyncio.StreamWriter | None = None
        self._reading: asyncio.Task[None] | None = None

    def send(self, message: Request | Cancel) -> None:
        if self._writer:
            self._writer.write(frame(message))
            return
        self._unsent.append(frame(message))
        self.listen()

    def listen(self) -> None:
        self._reading = self._reading or asyncio.ensure_future(self._read())

    async def close(self) -> None:
        if self._reading:
            self._reading.cancel()
            await asyncio.wait([self._reading])
        if self._writer is None:
            self.socket.close()
        deadline = asyncio.get_running_loop().time() + _EXIT_SECONDS
        while self.process.is_alive():
            if asyncio.get_running_loop().time() > deadline:
                self.process.kill()
            await asyncio.sleep(0.01)

    async def _read(self) -> None:
        try:
            with suppress(OSError, EOFError):
                reader, self._writer = await asyncio.open_connection(sock=self.socket, limit=2**22)
                self._writer.write(b"".join(self._unsent))
                while True:
                    reply = await _read_reply(reader)
                    if replies := self.waiting.get(reply.id):
                        replies.put_nowait(reply)
        finally:
            self.alive = False
            if self._writer:
                self._writer.transport.abort()
            error = InspectorError(tr("The process that reads the data stopped; try again, and a new one will start."))
            for request_id, replies in self.waiting.items():
                replies.put_nowait(Reply(request_id, error))


class Worker:
    """Starts its process when first needed, and again if it dies."""

    def __init__(self, started: WorkerProcess | None = None) -> None:
        self.language: str | None = None
        self._link = _Link(started) if started else None
        self._ids = count()
        self._connection = Connection()
        self._opening = 0

    @property
    def pid(self) -> int | None:
        return self._link.process.pid if self._link else None

    def start(self) -> None:
        self._linked()

    def ask_ahead(
        self, function: "Callable[Concatenate[Sources, P], T]", *args: P.args, **kwargs: P.kwargs
    ) -> Callable[[], Awaitable[T]]:
        """Send a first request before there is an event loop. Await what this returns once there is one."""
        link, request = self._linked(), self._request(function, args, kwargs)
        link.socket.sendall(frame(request))

        async def answer() -> T:
            link.listen()
            result: T = await _first(_replies(link, request))
            return result

        return answer

    def use(self, connection: Connection) -> None:
        """Later requests open this connection, afresh."""
        self._connection = connection
        self._opening += 1

    async def call(self, function: "Callable[Concatenate[Sources, P], T]", *args: P.args, **kwargs: P.kwargs) -> T:
        result: T = await _first(self._send(function, args, kwargs))
        return result

    async def stream(
        self, function: "Callable[Concatenate[Sources, P], Iterator[T]]", *args: P.args, **kwargs: P.kwargs
    ) -> AsyncIterator[T]:
        """The values of a generator function."""
        async with aclosing(self._send(function, args, kwargs)) as replies:
            async for reply in replies:
                if isinstance(reply, Partial):
                    yield reply.value
                    await asyncio.sleep(0)  # A flood of parts must not starve painting.

    async def close(self) -> None:
        link, self._link = self._link, None
        if link:
            await link.close()

    def _linked(self) -> _Link:
        if self._link is None or not self._link.alive or not self._link.process.is_alive():
            self._link = _Link(start_process())
        return self._link

    def _request(self, function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Request:
        return Request(next(self._ids), self._connection, self._opening, self.language, function, args, kwargs)

    def _send(
        self, function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> "AsyncGenerator[_Answer, None]":
        link, request = self._linked(), self._request(function, args, kwargs)
        link.send(request)
        return _replies(link, request)


async def _read_reply(reader: asyncio.StreamReader) -> Reply:
    (size,) = HEADER.unpack(await reader.readexactly(HEADER.size))
    data = io.BytesIO()
    while left := size - data.tell():  # In pieces, since copying a large reply at once would stall painting.
        data.write(await reader.readexactly(min(left, _PIECE_BYTES)))
    reply: Reply = pickle.loads(data.getbuffer())
    return reply


async def _replies(link: _Link, request: Request) -> "AsyncGenerator[_Answer, None]":
    replies = link.waiting[request.id] = asyncio.Queue()
    finished = False
    try:
        while not finished:
            event = (await replies.get()).event
            finished = isinstance(event, Result | InspectorError)
            if isinstance(event, InspectorError):
                raise event
            if isinstance(event, Progress):
                report(event)
            else:
                yield event
    finally:
        del link.waiting[request.id]
        if not finished and link.alive:
            link.send(Cancel(request.id))


async def _first(replies: "AsyncGenerator[_Answer, None]") -> Any:
    async with aclosing(replies):
        return (await anext(replies)).value
