"""What passes between the window and a worker. Both ends are our own code, on a private socket pair."""

import pickle
import struct
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from inspector.model.connection import Connection
from inspector.model.errors import InspectorError
from inspector.model.progress import Partial, Progress, Result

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
    """Every request ends with a `Result` or an error."""

    id: int
    event: Progress | Partial[Any] | Result[Any] | InspectorError


def frame(message: Request | Cancel | Reply) -> bytes:
    data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return HEADER.pack(len(data)) + data
