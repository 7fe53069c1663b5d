"""The guest's process: its messages, its output, and its end."""

import json
import queue
import subprocess
import threading
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import IO

from inspector.model.language import tr
from inspector.model.secrets import mask_address
from inspector.sandbox.protocol import Packet
from inspector.system.processes import ProcessTree

EXITED = "exited"
_LONGEST_MESSAGE = 256 << 20
_LONGEST_LINE = 2_000
_READ_SIZE = 1 << 16
_MOST_LINES = 2_000
_LAST_LINES = 300
# The output ends as soon as the processes do. This is for one that has left their group.
_DRAIN_SECONDS = 5


class GuestProcess:
    """Threads do all the reading and writing, so nothing that the agent does can block the caller."""

    def __init__(
        self,
        command: Sequence[str],
        folder: str,
        environment: Mapping[str, str],
        mask: Callable[[bytes], bytes],
        memory_mb: int,
    ) -> None:
        self._mask = mask
        self._incoming: queue.Queue[Packet] = queue.Queue(1_000)
        self._outgoing: queue.SimpleQueue[Packet | None] = queue.SimpleQueue()
        self._unread: deque[str] = deque()
        self._last: deque[bytes] = deque(maxlen=_LAST_LINES)
        self._ended = threading.Event()
        pipe = subprocess.PIPE
        self._tree = ProcessTree(command, memory_mb, cwd=folder, env=environment, stdin=pipe, stdout=pipe, stderr=pipe)
        self._process = self._tree.process
        self._output = _start(self._read_output, self._process.stderr)
        _start(self._read_messages, self._process.stdout)
        _start(self._write_messages, self._process.stdin)

    def send(self, message: Packet) -> None:
        self._outgoing.put(message)

    def receive(self, seconds: float) -> Packet | None:
        try:
            return self._incoming.get(timeout=seconds)
        except queue.Empty:
            return None

    def new_lines(self) -> tuple[str, ...]:
        return tuple(self._unread.popleft() for _ in range(len(self._unread)))

    def last_output(self) -> str:
        return "\n".join(map(self._text, tuple(self._last)))

    def end(self) -> int:
        """Ends the whole process tree, and returns the exit status."""
        if not self._ended.is_set():
            self._ended.set()
            self._outgoing.put(None)
            self._tree.kill()  # Killing bubblewrap ends all that is inside it.
            self._output.join(_DRAIN_SECONDS)
        return self._process.wait()

    def _read_messages(self, stream: IO[bytes]) -> None:
        with stream, suppress(ValueError, RecursionError):
            while line := stream.readline(_LONGEST_MESSAGE):
                self._offer(json.loads(self._mask(line)))
        # bubblewrap passes the agent's exit status on a moment after its pipes close.
        self._output.join(_DRAIN_SECONDS)
        self._offer({"kind": EXITED})

    def _offer(self, message: Packet) -> None:
        while not self._ended.is_set():
            with suppress(queue.Full):
                return self._incoming.put(message, timeout=0.1)
        return None

    def _write_messages(self, stream: IO[bytes]) -> None:
        with suppress(OSError), stream:
            while (message := self._outgoing.get()) is not None:
                stream.write(json.dumps(message, default=str).encode() + b"\n")
                stream.flush()

    def _read_output(self, stream: IO[bytes]) -> None:
        count, continued = 0, False
        with stream:
            while line := stream.readline(_READ_SIZE):
                if not continued:
                    count += 1
                    self._last.append(line)
                    if count <= _MOST_LINES:
                        self._unread.append(self._text(line))
                    elif count == _MOST_LINES + 1:
                        note = tr("(The agent has printed {0:,} lines; the rest are left out.)")
                        self._unread.append(note.format(_MOST_LINES))
                continued = not line.endswith(b"\n")

    def _text(self, line: bytes) -> str:
        text = self._mask(line).decode(errors="replace").rstrip("\r\n")
        return mask_address(text if len(text) <= _LONGEST_LINE else text[:_LONGEST_LINE] + "…")


def _start(work: Callable[[IO[bytes]], None], stream: IO[bytes] | None) -> threading.Thread:
    thread = threading.Thread(target=work, args=(stream,), daemon=True)
    thread.start()
    return thread
