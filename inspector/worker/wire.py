"""What passes between the window and a worker. Both ends are our own code, on a private socket pair."""

import pickle
import socket
import struct
from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple

from inspector.model.connection import Connection

HEADER = struct.Struct("!Q")


class Request(NamedTuple):
    """`function` travels as its name. A new `opening` number makes the worker open the connection afresh."""

    id: int
    connection: Connection
    opening: int
    language: str | None
    function: Callable[..., Any]
    args: tuple[Any, ...]
    kwargs: Mapping[str, Any]


class Cancel(NamedTuple):
    id: int


class Reply(NamedTuple):
    """A generator sends a `part` for each value that it yields. Every request ends with `done` or `failed`."""

    id: int
    kind: Literal["part", "done", "failed"]
    value: Any


def frame(message: Request | Cancel | Reply) -> bytes:
    data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return HEADER.pack(len(data)) + data


def serve_requests(channel: socket.socket) -> None:
    """Where a worker begins. It is here so that neither side imports the other's modules."""
    from inspector.worker.server import serve

    serve(channel)
