"""What an adapter supplies, beyond `WritableCheckpoints`, so that its threads can be compacted.

A saver reads a thread in several queries, with no transaction around them. An agent that is between two of them when
the history goes would start from an empty state. So a thread changes in two steps, with a wait between them: `stage`
only adds snapshots, after which no new reader looks at the history, and `finish` drops it.
"""

from abc import abstractmethod
from collections.abc import Hashable
from dataclasses import dataclass

from inspector.model.compaction import CompactedThread, Obstacle
from inspector.model.ownership import ThreadOwner
from inspector.sources.writable.protocols import Batch, Key, LeftAlone, ThreadWriter, WritableCheckpoints


class UnsafeThreadError(Exception):
    """This thread is left as it is, and the others go on."""

    def __init__(self, reason: Obstacle) -> None:
        super().__init__(reason)
        self.reason = reason


@dataclass
class Rewrite:
    """One thread's compaction. `change` has the rows that go or are replaced, and those that come.

    `checksum` is the thread's as it should be now. An adapter's subclass holds whatever else it needs.
    """

    key: Key
    summary: CompactedThread
    change: Batch
    checksum: Hashable = None


class Compactor(ThreadWriter):
    """Each method but the last raises `UnsafeThreadError`, having changed nothing, if the thread must be left."""

    @abstractmethod
    def prepare(self, key: Key, keep: int, owner: ThreadOwner | None) -> Rewrite | None:
        """Only reads. None if there is nothing to drop."""

    @abstractmethod
    def stage(self, rewrite: Rewrite) -> bool:
        """Add the snapshots. False if it needs none."""

    @abstractmethod
    def finish(self, rewrite: Rewrite) -> None:
        """Drop the history, and commit only if the state reads back the same."""

    @abstractmethod
    def take_back(self, batch: Batch) -> LeftAlone:
        """Undo either step, under whatever the agent has added since. Those left are `in place` or `newer`."""


class CompactableCheckpoints(WritableCheckpoints):
    """Its `open` gives a `Compactor`."""

    @abstractmethod
    def try_compacting(self, key: Key, keep: int, owner: ThreadOwner | None) -> CompactedThread | None:
        """What `Compactor.prepare` would find, over the connection that can't write."""
