"""JSON lines to and from the host, on descriptors that the agent's printing can't reach."""

import itertools
import json
import os
import queue
import threading
from collections.abc import Callable
from typing import Any, BinaryIO

from .system import end_group

Packet = dict[str, Any]


class GuestError(Exception):
    """Its message is one sentence for the user, and needs no traceback."""


class Channel:
    def __init__(self) -> None:
        self.commands: queue.SimpleQueue[Packet] = queue.SimpleQueue()
        self.diverted: Callable[[Packet], Any] | None = None
        """Takes the host's place during the self-test, and in a recorded program."""
        self.author: Callable[[], Packet] = dict
        """Gives the fields by which a packet tells whose change it reports."""
        self._waiting: dict[int, queue.SimpleQueue[Packet]] = {}
        self._ids = itertools.count(1)
        self._sending = threading.RLock()

    def open(self) -> None:
        incoming, self._outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        threading.Thread(target=self._listen, args=(incoming,), daemon=True).start()

    def send(self, kind: str, /, **fields: Any) -> None:
        if self.diverted:
            self.diverted({"kind": kind, **fields})
            return
        line = json.dumps({"kind": kind, **fields}, default=str, skipkeys=True).encode() + b"\n"
        with self._sending:
            self._outgoing.write(line)
            self._outgoing.flush()

    def ask(self, kind: str, /, **fields: Any) -> Any:
        if self.diverted:
            return self.diverted({"kind": kind, **fields})
        number = next(self._ids)
        replies = self._waiting[number] = queue.SimpleQueue()
        self.send(kind, ask=number, **fields)
        reply = replies.get()
        if "error" in reply:
            raise GuestError(reply["error"])
        return reply["value"]

    def _listen(self, incoming: BinaryIO) -> None:
        for line in incoming:
            message = json.loads(line)
            (self._waiting.pop(message["reply"]) if "reply" in message else self.commands).put(message)
        # The host has gone, and with no OS sandbox nobody else would end the agent's children.
        end_group()
        os._exit(1)


host = Channel()
