"""The one way out of the sandbox: a socket that leads to the allowed hosts, and nowhere else.

To give sandboxed code a network, open a `Gateway`, and pass its `address` to the guest's `hooks.network.install`.
A guest sends one line, `[name, port, connect]` in JSON, and reads `+` or `-`. With `connect`, the host's bytes follow.
"""

import json
import os
import socket
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from inspector.model.language import tr
from inspector.model.run.events import Notice, Refused
from inspector.model.run.hosts import Host

_CONNECT_SECONDS = 20
_LONGEST_REQUEST = 1_000
_MOST_NEWS = 50


class Gateway:
    """`address` is a Unix socket's path if there is a `folder` that the guest shares, and else a loopback port."""

    def __init__(self, allowed: Iterable[Host], folder: Path | None) -> None:
        self.allowed = set(allowed)
        self.refused: list[Host] = []
        self.address: str | int
        self._news: dict[Notice | Refused, None] = {}
        self._told = 0
        if sys.platform != "win32" and folder:
            self._listener, self.address = socket.socket(socket.AF_UNIX), str(folder / "gateway")
            # A socket's path may have only about 100 bytes, and a scratch folder's can be longer.
            descriptor = os.open(folder, os.O_RDONLY)
            try:
                self._listener.bind(f"/proc/self/fd/{descriptor}/gateway")
            finally:
                os.close(descriptor)
            self._listener.listen()
        else:
            self._listener = socket.create_server(("127.0.0.1", 0))
            self.address = self._listener.getsockname()[1]
        self._open = {self._listener}
        threading.Thread(target=self._accept, daemon=True).start()

    def news(self) -> Iterator[Notice | Refused]:
        """The refusals and failures since the last call. Clients try again and again, but each is told once."""
        fresh = list(self._news)[self._told :]
        self._told += len(fresh)
        yield from fresh

    def close(self) -> None:
        for connection in list(self._open):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _tell(self, event: Notice | Refused) -> None:
        if len(self._news) < _MOST_NEWS and event not in self._news:
            self._news[event] = None
            self.refused += [event.host] if isinstance(event, Refused) else []

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                threading.Thread(target=self._serve, args=(self._listener.accept()[0],), daemon=True).start()

    def _serve(self, inside: socket.socket) -> None:
        with inside, suppress(OSError, ValueError, TypeError):
            with inside.makefile("rb", buffering=0) as request:
                name, port, connect = json.loads(request.readline(_LONGEST_REQUEST))
            wanted = Host(str(name), int(port) if port else None)
            # A name may be looked up with no port in mind.
            if not any(it.covers(Host(wanted.name, wanted.port or it.port)) for it in tuple(self.allowed)):
                self._tell(Refused(wanted))
                inside.sendall(b"-")
                return
            inside.sendall(b"+")
            if connect and wanted.port:
                self._relay(inside, wanted)

    def _relay(self, inside: socket.socket, wanted: Host) -> None:
        try:
            outside = socket.create_connection((wanted.name, wanted.port), _CONNECT_SECONDS)
        except OSError as error:
            self._tell(
                Notice(tr("{0} is allowed, but can't be reached ({1}).").format(wanted, error.strerror or error))
            )
            return
        with outside:
            outside.settimeout(None)
            outside.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._open |= {inside, outside}
            sending = threading.Thread(target=_pour, args=(inside, outside), daemon=True)
            sending.start()
            _pour(outside, inside)
            sending.join()
            self._open -= {inside, outside}


def _pour(source: socket.socket, target: socket.socket) -> None:
    with suppress(OSError):
        while data := source.recv(65536):
            target.sendall(data)
    with suppress(OSError):
        target.shutdown(socket.SHUT_WR)
