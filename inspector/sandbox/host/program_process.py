"""A recorded program's process: what it prints, what it is typed, the journal that it writes, and its end."""

import codecs
import json
import os
import queue
import subprocess
import threading
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from inspector.model.secrets import mask_address
from inspector.sandbox.isolation.environment import Environment
from inspector.sandbox.protocol import Packet
from inspector.system.processes import ProcessTree

_READ_SIZE = 1 << 16
_MOST_UNREAD = 256
_LAST_CHARACTERS = 20_000
# The output ends as soon as the processes do. This is for one that has left their group.
_DRAIN_SECONDS = 5


class ProgramProcess:
    """Threads do the reading and writing, so nothing that the program does can block the caller."""

    def __init__(
        self,
        command: Sequence[str],
        folder: str,
        variables: Mapping[str, str],
        keys: Environment,
        memory_mb: int,
        *,
        own_input: bool,
    ) -> None:
        self.last_output = ""
        self._keys = keys
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._held = ""
        self._unread: deque[bytes] = deque()
        self._room = threading.Semaphore(_MOST_UNREAD)
        self._typed: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._ended = False
        self._tree = ProcessTree(
            command,
            memory_mb,
            bufsize=0,
            cwd=folder,
            env=variables,
            stdin=subprocess.PIPE if own_input else None,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        self._process = self._tree.process
        self._reading = threading.Thread(target=self._read_output, daemon=True)
        self._reading.start()
        if own_input:
            threading.Thread(target=self._write_input, daemon=True).start()

    @property
    def running(self) -> bool:
        return self._process.poll() is None

    def type(self, text: str | None) -> None:
        """None ends the input."""
        self._typed.put(text)

    def new_output(self) -> str:
        data = b"".join(self._unread.popleft() for _ in range(count)) if (count := len(self._unread)) else b""
        if count:
            self._room.release(count)
        text, self._held = self._keys.masked_so_far(self._held + self._decoder.decode(data, self._ended))
        if self._ended:
            text, self._held = text + self._held, ""
        text = mask_address(text)
        self.last_output = (self.last_output + text)[-_LAST_CHARACTERS:]
        return text

    def end(self) -> int:
        """Ends whatever is left of the process tree, and returns the exit status."""
        if not self._ended:
            self._ended = True
            self._tree.kill()
            self._room.release(_MOST_UNREAD)
            self._reading.join(_DRAIN_SECONDS)
            self._typed.put(None)
        return self._process.wait()

    def _read_output(self) -> None:
        assert self._process.stdout is not None
        with self._process.stdout as stream:
            # A program that prints faster than it can be shown waits, as it would for a terminal.
            while self._room.acquire() and (data := stream.read(_READ_SIZE)):
                self._unread.append(data)

    def _write_input(self) -> None:
        assert self._process.stdin is not None
        with suppress(OSError), self._process.stdin as stream:
            while (text := self._typed.get()) is not None:
                stream.write(text.encode(errors="replace"))


class JournalReader:
    """The host's end of `guest/recording/journal.py`."""

    def __init__(self, folder: Path, keys: Environment) -> None:
        self._folder, self._keys = folder, keys
        (folder / "journal").touch()
        self._file = (folder / "journal").open("rb")

    def new_packets(self) -> Iterator[Packet]:
        """Those written so far, however quickly more follow."""
        end = os.fstat(self._file.fileno()).st_size
        while (start := self._file.tell()) < end:
            if not (line := self._file.readline()).endswith(b"\n"):
                self._file.seek(start)
                return
            with suppress(ValueError, RecursionError):
                packet = json.loads(masked := self._keys.masked(line))
                # A database's address is of no use without its password, and is never shown.
                yield json.loads(line) if packet["kind"] == "postgres" and masked != line else packet

    def reply(self, question: Packet, **answer: Any) -> None:
        unfinished = self._folder / "reply"
        unfinished.write_text(json.dumps(answer, default=str))
        unfinished.replace(self._folder / f"reply-{Path(question['ask']).name}")

    def close(self) -> None:
        self._file.close()
