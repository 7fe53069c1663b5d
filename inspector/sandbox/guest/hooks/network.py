"""Leads Python's connections out through the host's gateway, which refuses all but the allowed hosts.

In the OS sandbox there is no network to reach, so this is the only way out. Without one, it is the only guard.
It needs nothing but the gateway's address, so any guest process can install it.
"""

import errno
import ipaddress
import json
import os
import socket
import sys
import threading
from contextlib import suppress
from typing import Any

_LOOPBACK = "127.0.0.1"
_LOCAL_NAMES = (None, "", "localhost", _LOOPBACK, "::1", "0.0.0.0", "::")
_FIRST_STAND_IN = ipaddress.ip_address("127.77.0.1")

_sockets: Any = socket.socket
_lookup, _connect, _connect_ex, _listen = socket.getaddrinfo, _sockets.connect, _sockets.connect_ex, _sockets.listen


def install(gateway: str | int, *, confined: bool) -> None:
    network = _Network(gateway, confined)

    def listen(self: socket.socket, *args: Any) -> None:
        _listen(self, *args)
        if isinstance(address := self.getsockname(), tuple):
            network.own_ports.add(address[1])

    def connect_ex(self: socket.socket, address: Any) -> Any:
        try:
            return _connect_ex(self, network.destination(self, address))
        except ConnectionRefusedError as error:
            return error.errno

    socket.getaddrinfo = network.look_up
    socket.gethostbyname = lambda name: network.look_up(name, None)[0][4][0]
    _sockets.listen, _sockets.connect_ex = listen, connect_ex
    _sockets.connect = lambda self, address: _connect(self, network.destination(self, address))


class _Network:
    def __init__(self, gateway: str | int, confined: bool) -> None:
        self.own_ports: set[int] = set()
        self._gateway, self._confined = gateway, confined
        self._stand_ins: dict[str, str] = {}
        """An address for each name, since clients connect by address. TLS still checks the name."""
        self._forwarders: dict[tuple[int, str, int], int] = {}
        """By process, host and port: the local port that leads there."""
        self._lock = threading.Lock()

    def look_up(self, host: Any, port: Any, family: int = 0, *args: Any, **options: Any) -> Any:
        name = host.decode() if isinstance(host, bytes) else host
        if name in _LOCAL_NAMES or name in self._stand_ins.values():
            return _lookup(_LOOPBACK if name in _LOCAL_NAMES else name, port, socket.AF_INET, *args, **options)
        self._ask(name, _lookup(_LOOPBACK, port, socket.AF_INET)[0][4][1]).close()
        with self._lock:
            address = self._stand_ins.setdefault(name, str(_FIRST_STAND_IN + len(self._stand_ins)))
        return _lookup(address, port, socket.AF_INET, *args, **options)

    def destination(self, sock: socket.socket, address: Any) -> Any:
        if not isinstance(address, tuple):
            if self._confined:
                return address
            raise ConnectionRefusedError(errno.ECONNREFUSED, f"The sandbox allows no connection to {address}")
        given, port = address[:2]
        name = next((name for name, stand_in in tuple(self._stand_ins.items()) if stand_in == given), given)
        if name in _LOCAL_NAMES and (port in self.own_ports or (self._confined and _is_served(port))):
            return address
        key = os.getpid(), name or "localhost", port
        with self._lock:
            if key not in self._forwarders:
                self._ask(*key[1:]).close()
                self._forwarders[key] = self._forward(*key[1:])
        return (_LOOPBACK if sock.family == socket.AF_INET else f"::ffff:{_LOOPBACK}", self._forwarders[key])

    def _ask(self, name: str, port: Any, *, connect: bool = False) -> socket.socket:
        far = self._reach_gateway()
        far.sendall(json.dumps([name, port, connect]).encode() + b"\n")
        if far.recv(1) != b"+":
            far.close()
            wanted = f"{name}:{port}" if port else name
            raise ConnectionRefusedError(errno.ECONNREFUSED, f"The sandbox allows no connection to {wanted}")
        return far

    def _reach_gateway(self) -> socket.socket:
        if isinstance(self._gateway, int) or sys.platform == "win32":
            far = socket.socket(socket.AF_INET)
            far.settimeout(None)
            _connect(far, (_LOOPBACK, self._gateway))
            return far
        far = socket.socket(socket.AF_UNIX)
        far.settimeout(None)
        # The whole path may be too long for a socket's address.
        folder = os.open(os.path.dirname(self._gateway), os.O_RDONLY)
        try:
            _connect(far, f"/proc/self/fd/{folder}/{os.path.basename(self._gateway)}")
        finally:
            os.close(folder)
        return far

    def _forward(self, name: str, port: int) -> int:
        listener = socket.create_server((_LOOPBACK, 0))
        listener.settimeout(None)

        def serve() -> None:
            while True:
                threading.Thread(target=relay, args=(listener.accept()[0],), daemon=True).start()

        def relay(near: socket.socket) -> None:
            with near, suppress(OSError), self._ask(name, port, connect=True) as far:
                near.settimeout(None)
                near.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                sending = threading.Thread(target=_pour, args=(near, far), daemon=True)
                sending.start()
                _pour(far, near)
                sending.join()

        threading.Thread(target=serve, daemon=True).start()
        return int(listener.getsockname()[1])


def _is_served(port: int) -> bool:
    """Whether another process listens there. The OS sandbox's loopback address is its own."""
    with socket.socket() as trial:
        trial.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            trial.bind((_LOOPBACK, port))
        except OSError as error:
            return error.errno == errno.EADDRINUSE
    return False


def _pour(source: socket.socket, target: socket.socket) -> None:
    with suppress(OSError):
        while data := source.recv(65536):
            target.sendall(data)
    with suppress(OSError):
        target.shutdown(socket.SHUT_WR)
