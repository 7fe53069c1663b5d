"""An entry's versions, who set each of its lines, and who read it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from inspector.model.address import Address
from inspector.model.diff import LineCounts
from inspector.model.writes import Version, Write

NOBODY = -1
"""The owner of a line whose origin the calls don't tell."""


@dataclass(frozen=True, slots=True)
class Revision:
    """One version. `outside` was made by no recorded call; `found` is what calls led to that can't be replayed.

    An `inspector` one was made through the inspector, by the change `change_id`.
    `owners` covers the lines in runs: how many, and the number of the revision that last set them.
    """

    kind: Literal["write", "outside", "found", "inspector"]
    version: Version
    write: Write | None = None
    at: datetime | None = None
    counts: LineCounts | None = None
    owners: tuple[tuple[int, int], ...] = ()
    too_large: bool = False
    """Its contents are known, but left out."""
    change_id: str | None = None


@dataclass(frozen=True, slots=True)
class Reader:
    """A thread that read the entry. Unless `certain`, no route or key says so, and only the text that it got agrees."""

    thread_id: str
    how: Literal["read_file", "memory", "skill", "recall"]
    certain: bool
    at: datetime | None = None
    """Of the last time."""
    tool_call_id: str | None = None
    checkpoint_id: str | None = None
    times: int = 1
    tool: str | None = None
    """For a `recall`, the tool that gave the record back."""


@dataclass(frozen=True, slots=True)
class History:
    """Revisions are oldest first. Until it is `finished`, a change that looks outside may yet be explained."""

    address: Address
    revisions: tuple[Revision, ...]
    readers: tuple[Reader, ...] = ()
    possible: tuple[Write, ...] = ()
    """Writes that may have landed here, but can't be placed."""
    other_branches: tuple[Write, ...] = ()
    """For a thread file, its writes on the thread's other branches."""
    namesakes: tuple[Write, ...] = ()
    """For a thread file, the last write to the same path in the newest other threads. Each is a file of its own."""
    titles: tuple[tuple[str, str], ...] = ()
    earlier: int = 0
    """How many older revisions are left out, to keep the answer small."""
    threads_read: int = 0
    threads_total: int = 0
    finished: bool = True
    is_record: bool = False
    """A Store item that is no file. Its `possible` writes are authors that fit."""
    earlier_owners: Mapping[int, Revision] = field(default_factory=dict, hash=False)
    """Those left out that set a line of a listed one, by number, and without their contents."""

    def owner(self, number: int) -> Revision | None:
        """The revision that has this number in `owners`. None for `NOBODY`."""
        return self.revisions[number - self.earlier] if number >= self.earlier else self.earlier_owners.get(number)

    def current(self, at: str | None = None) -> int | None:
        """The place in `revisions` of the one that stands now or, for a thread file, at the checkpoint `at`."""
        for number in reversed(range(len(self.revisions))):
            write = self.revisions[number].write
            if not write or not (write.lost or (at and (write.shown_at is None or write.shown_at > at))):
                return number
        return None
