"""Old names, until their callers have moved."""

from collections.abc import Iterator, Mapping, Sequence

from inspector.analysis.writes.thread_index import CHECKPOINTS_PER_READ, MOST_RELATED
from inspector.model.thread_list import Thread
from inspector.model.threads import ThreadLog
from inspector.sources.protocols import Checkpoints

__all__ = ["CHECKPOINTS_PER_READ", "MOST_RELATED", "read_logs", "read_memories"]


def read_logs(checkpoints: Checkpoints, thread_ids: Sequence[str]) -> Iterator[ThreadLog]:
    return checkpoints.logs(thread_ids)


def read_memories(checkpoints: Checkpoints, threads: Sequence[Thread]) -> Mapping[str, Mapping[str, str]]:
    return checkpoints.memories(threads)
