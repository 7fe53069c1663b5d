"""The file to which every process of a program appends its packets. It outlasts a crash, and never makes one wait."""

import functools
import itertools
import json
import os
import threading
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from ..channel import GuestError, Packet
from ..kept import as_json
from ..system import open_to_append

_PAUSE_SECONDS = 0.002


class Journal:
    def __init__(self) -> None:
        self._numbers = itertools.count(1)

    def open(self, folder: str) -> None:
        self.folder = folder
        self._file = open_to_append(os.path.join(folder, "journal"))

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
        path = os.path.join(self.folder, f"reply-{key}")
        while (reply := _read_reply(path)) is None:
            time.sleep(_PAUSE_SECONDS)
        with suppress(PermissionError):
            os.remove(path)
        if "error" in reply:
            raise GuestError(reply["error"])
        return reply["value"]


def _read_reply(path: str) -> Any:
    # Windows refuses the file for the moment in which the host is renaming it.
    with suppress(FileNotFoundError, PermissionError), open(path, "rb") as file:
        return json.load(file)
    return None


journal = Journal()


class SharedLog:
    """Entries that each process adds for the others to read."""

    def __init__(self, name: str) -> None:
        self._path = os.path.join(journal.folder, f"shared-{zlib.crc32(os.fsencode(name))}")
        self._read = 0
        self._lock = threading.Lock()

    def add(self, entry: Any) -> None:
        with open(open_to_append(self._path), "wb", buffering=0) as file:
            file.write(b"%d %s\n" % (os.getpid(), as_json(entry)))

    def news(self) -> list[Any]:
        with self._lock, suppress(FileNotFoundError), open(self._path, "rb") as file:
            file.seek(self._read)
            lines = [line for line in file.readlines() if line.endswith(b"\n")]
            self._read += sum(map(len, lines))
            entries = (line.split(b" ", 1) for line in lines)
            return [json.loads(entry) for process, entry in entries if int(process) != os.getpid()]
        return []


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
