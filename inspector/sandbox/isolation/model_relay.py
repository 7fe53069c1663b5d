"""The one way out of the sandbox: a socket that leads to a model's endpoint and nowhere else."""

import os
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from inspector.model.language import tr

_CONNECT_SECONDS = 20


class ModelRelay:
    """`address` is a Unix socket's path if there is a folder to put one in, and else a loopback port."""

    def __init__(self, host: str, port: int, socket_path: Path | None, complain: Callable[[str], None]) -> None:
        self._endpoint, self._complain = (host, port), complain
        self.address: str | int
        if socket_path:
            self._listener, self.address = socket.socket(socket.AF_UNIX), str(socket_path)
            # A socket's path may have only about 100 bytes, and a scratch folder's can be longer.
            folder = os.open(socket_path.parent, os.O_RDONLY)
            try:
                self._listener.bind(f"/proc/self/fd/{folder}/{socket_path.name}")
            finally:
                os.close(folder)
            self._listener.listen()
        else:
            self._listener = socket.create_server(("127.0.0.1", 0))
            self.address = self._listener.getsockname()[1]
        self._open = {self._listener}
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self) -> None:
        for connection in list(self._open):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                threading.Thread(target=self._serve, args=(self._listener.accept()[0],), daemon=True).start()

    def _serve(self, inside: socket.socket) -> None:
        with inside:
            try:
                outside = socket.create_connection(self._endpoint, _CONNECT_SECONDS)
            except OSError as error:
                host, port = self._endpoint
                self._complain(
                    tr("The model's endpoint {0}:{1} can't be reached ({2}).").format(
                        host, port, error.strerror or error
                    )
                )
                return
            with outside:
                outside.settimeout(None)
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
