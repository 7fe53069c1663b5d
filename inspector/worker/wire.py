"""What passes between the window and a worker. Both ends are our own code, on a private socket pair."""

import io
import pickle
import struct
from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from functools import cache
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


class _Pickler(pickle.Pickler):
    """Sends a frozen value as a call of its class. By itself, one with slots unpickles several times slower."""

    def reducer_override(self, value: Any) -> Any:
        kind: type = type(value)
        names = _slots_of(kind)
        return (kind, tuple([getattr(value, name) for name in names])) if names else NotImplemented


@cache
def _slots_of(kind: type) -> tuple[str, ...]:
    if not (is_dataclass(kind) and hasattr(kind, "__slots__")) or hasattr(kind, "__post_init__"):
        return ()
    every = fields(kind)
    return tuple(field.name for field in every) if all(field.init and not field.kw_only for field in every) else ()


def frame(message: Request | Cancel | Reply) -> bytes:
    data = io.BytesIO()
    _Pickler(data, pickle.HIGHEST_PROTOCOL).dump(message)
    return HEADER.pack(data.tell()) + data.getvalue()
