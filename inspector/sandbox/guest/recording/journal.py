"""The file to which every process of a program appends its packets. It outlasts a crash, and never makes one wait."""

import functools
import itertools
import json
import os
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from ..channel import GuestError, Packet
from ..kept import as_json

_PAUSE_SECONDS = 0.002


class Journal:
    def __init__(self) -> None:
        self._numbers = itertools.count(1)

    def open(self, folder: str) -> None:
        self._folder = folder
        flags = os.O_WRONLY | os.O_APPEND | getattr(os, "O_BINARY", 0)
        self._file = os.open(os.path.join(folder, "journal"), flags)

    def new_key(self) -> str:
        """Unique among the program's processes."""
        return f"{os.getpid()}-{next(self._numbers)}"

    def send(self, kind: str, /, **fields: Any) -> None:
        self.add({"kind": kind, **fields})

    def add(self, packet: Packet) -> None:
        # One write, so that the lines of several processes don't mix.
        os.write(self._file, as_json(packet | {"at": time.time()}) + b"\n")

    def ask(self, kind: str, /, **fields: Any) -> Any:
        """Waits for the file in which the host answers."""
        key = self.new_key()
        self.send(kind, ask=key, **fields)
        path = os.path.join(self._folder, f"reply-{key}")
        while not os.path.exists(path):
            time.sleep(_PAUSE_SECONDS)
        with open(path, "rb") as file:
            reply = json.load(file)
        os.remove(path)
        if "error" in reply:
            raise GuestError(reply["error"])
        return reply["value"]


journal = Journal()


def harmless(hook: Callable[..., Any]) -> Callable[..., Any]:
    """An error in a hook would look like the program's own, so the host is told of it instead."""

    @functools.wraps(hook)
    def guarded(*args: Any, **options: Any) -> Any:
        try:
            return hook(*args, **options)
        except Exception as error:
            tell_missed(error)
            return None

    return guarded


def tell_missed(error: Exception) -> None:
    with suppress(OSError):
        journal.send("missed", error=f"{type(error).__name__}: {error}"[:300])
