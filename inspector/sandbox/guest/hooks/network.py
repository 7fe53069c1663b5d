"""Leads connections to the model's endpoint out through the host, and refuses all others.

In the OS sandbox there is no network to reach, so this is the only way out. Without one, it is the only guard.
"""

import errno
import os
import socket
import threading
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from ..channel import host
from ..language import tr

_LOOPBACK = "127.0.0.1"
_LOCAL_NAMES = (None, "", "localhost", _LOOPBACK, "::1", "0.0.0.0", "::")

_endpoints: dict[tuple[str, int], int] = {}
"""The local port that leads to each allowed endpoint."""
_own_ports: set[int] = set()
_opening = threading.Lock()


def allow(url: str) -> None:
    parts = urlsplit(url)
    endpoint = (parts.hostname or "", parts.port or (443 if parts.scheme == "https" else 80))
    with _opening:
        if endpoint not in _endpoints:
            relay = host.ask("endpoint", host=endpoint[0], port=endpoint[1])
            _endpoints[endpoint] = relay if isinstance(relay, int) else _forward(relay)


def _forward(path: str) -> int:
    listener = socket.create_server((_LOOPBACK, 0))
    # The whole path may be too long for a socket's address.
    folder = os.open(os.path.dirname(path), os.O_RDONLY)

    def serve() -> None:
        while True:
            near, far = listener.accept()[0], socket.socket(socket.AF_UNIX)
            far.connect(f"/proc/self/fd/{folder}/{os.path.basename(path)}")
            for pair in ((near, far), (far, near)):
                threading.Thread(target=_pour, args=pair, daemon=True).start()

    threading.Thread(target=serve, daemon=True).start()
    return int(listener.getsockname()[1])


def _pour(source: socket.socket, target: socket.socket) -> None:
    with suppress(OSError):
        while data := source.recv(65536):
            target.sendall(data)
    with suppress(OSError):
        target.shutdown(socket.SHUT_WR)


def install(*, relayed: bool) -> None:
    sockets: Any = socket.socket
    lookup, connect, connect_ex, listen = socket.getaddrinfo, sockets.connect, sockets.connect_ex, sockets.listen

    def refuse(name: object) -> OSError:
        host.send("notice", message=tr("The agent tried to reach {0}, and the sandbox stopped it.").format(name))
        return OSError(errno.ENETUNREACH, f"The sandbox allows no connection to {name}")

    def getaddrinfo(name: Any, port: Any, _family: int = 0, *args: Any, **options: Any) -> Any:
        text = name.decode() if isinstance(name, bytes) else name
        if text not in _LOCAL_NAMES and all(text != allowed for allowed, _ in _endpoints):
            raise refuse(text)
        options.pop("family", None)
        return lookup(_LOOPBACK, port, socket.AF_INET, *args, **options)

    def destination(sock: socket.socket, address: Any) -> Any:
        if not isinstance(address, tuple):
            if relayed:
                return address
            raise refuse(address)
        name, port = address[:2]
        # Names resolve to the loopback address, so TLS still checks the endpoint's own name.
        for (allowed, allowed_port), local_port in _endpoints.items():
            if port == allowed_port and name in (allowed, _LOOPBACK):
                return (_LOOPBACK if sock.family == socket.AF_INET else f"::ffff:{_LOOPBACK}", local_port)
        if name in _LOCAL_NAMES and port in _own_ports:
            return address
        raise refuse(f"{name}:{port}")

    def listening(self: socket.socket, *args: Any) -> None:
        listen(self, *args)
        if isinstance(address := self.getsockname(), tuple):
            _own_ports.add(address[1])

    socket.getaddrinfo = getaddrinfo  # type: ignore[assignment]
    sockets.listen = listening
    sockets.connect = lambda self, address: connect(self, destination(self, address))
    sockets.connect_ex = lambda self, address: connect_ex(self, destination(self, address))
