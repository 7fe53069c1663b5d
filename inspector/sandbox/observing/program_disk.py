"""A recorded program's changes on disk, from two witnesses: the program's own processes, and looks at the folders.

A process knows who wrote a file, but sees only what Python writes. A look finds everything, but not whose it is. So a
look reports only what no process has spoken for.
"""

import base64
import math
import time
from collections.abc import Iterator
from typing import NamedTuple

from inspector.model.writes import ABSENT, UNKNOWN, Version
from inspector.sandbox.isolation.disk import Disk
from inspector.sandbox.protocol import Packet

_SQLITE_START = b"SQLite format 3\0"
_SQLITE_SIDECARS = ("-wal", "-shm", "-journal")
_UNOWNED_SECONDS = 0.5


class ProgramFileChange(NamedTuple):
    path: str
    before: Version
    after: Version
    by: Packet


class ProgramDisk:
    def __init__(self, disk: Disk) -> None:
        self.spawners: dict[str, Packet] = {}
        """The calls and nodes that have started another program, and haven't ended."""
        self._disk = disk
        self._latest: dict[str, Version] = {}
        self._unsettled: set[str] = set()
        self._touched: dict[str, tuple[float, Packet]] = {}
        """The files that a process will report: how long to wait for that, and their authors."""
        self._reported: set[str] = set()
        self._databases: set[str] = set()

    def note_database(self, path: str) -> None:
        """What is written there shows as State and Store, not as a file."""
        self._databases.add(path)

    def touching(self, packet: Packet) -> None:
        # Code outside any call has no end at which to report, and may go on for long.
        has_author = packet.get("call") or packet.get("task")
        self._touched[packet["path"]] = math.inf if has_author else time.monotonic() + _UNOWNED_SECONDS, packet

    def reported(self, packet: Packet) -> Iterator[ProgramFileChange]:
        path, (before, after) = packet["path"], (_version(packet, side) for side in ("before", "after"))
        known = self._latest.get(path) or self._disk.version_at(path)
        touch = self._touched.pop(path, None)
        self._reported.add(path)
        if self._is_database(path, after):
            return
        if packet.get("call") or packet.get("task"):
            if touch and known != before and UNKNOWN not in (known, before):
                yield ProgramFileChange(path, known, before, {})
            self._latest[path] = after
            yield ProgramFileChange(path, before, after, packet)
        elif touch and known != after:
            self._latest[path] = after
            yield ProgramFileChange(path, known, after, packet | self._only_spawner())

    def look(self) -> None:
        """Read all packets before `settle`: a process speaks for a file before it changes it."""
        self._reported.clear()
        for path, before, _ in self._disk.changes():
            self._latest.setdefault(path, before)
            self._unsettled.add(path)

    def settle(self, *, ended: bool = False) -> Iterator[ProgramFileChange]:
        for path in sorted(self._unsettled):
            until, by = self._touched.get(path, (0, self._only_spawner()))
            if not ended and (path in self._reported or time.monotonic() < until):
                continue
            self._unsettled.discard(path)
            self._touched.pop(path, None)
            before, after = self._latest[path], self._disk.version_at(path)
            self._latest[path] = after
            if before != after and not self._is_database(path, after if after != ABSENT else before):
                yield ProgramFileChange(path, before, after, by)

    def _only_spawner(self) -> Packet:
        """With two commands running at once, either may have written the file."""
        return next(iter(self.spawners.values())) if len(self.spawners) == 1 else {}

    def _is_database(self, path: str, content: Version) -> bool:
        if (content.data or b"").startswith(_SQLITE_START):
            self._databases.add(path)
        return any(path.removesuffix(ending) in self._databases for ending in _SQLITE_SIDECARS)


def _version(packet: Packet, side: str) -> Version:
    if side not in packet:
        return UNKNOWN
    return ABSENT if packet[side] is None else Version(base64.b64decode(packet[side]))
