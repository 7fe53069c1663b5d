"""The questions that replay asks about one thread's records."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from operator import attrgetter
from typing import Literal

from inspector.model.threads import ROOT, TOOLS_NODE
from inspector.sources.replay.records import CheckpointRecord, WriteRecord

LogDetail = Literal["files", "steps", "all"]
"""How much a log tells: the main agent's files, also the nodes and fields of its steps, or everything."""


class ThreadReader(ABC):
    """`channels` names the values that are wanted, and None means all. A checkpoint may come with more.

    The writes of one checkpoint come in the order in which LangGraph applies them: by task path, task and index.
    """

    @abstractmethod
    def history(self, detail: LogDetail) -> tuple[list[CheckpointRecord], list[WriteRecord]]:
        """What a log is built from. Only `all` needs other agents' records, and values other than files and sends."""

    @abstractmethod
    def newest(
        self, ns: str, channels: Sequence[str] | None, limit: int | None, up_to: str | None = None
    ) -> list[CheckpointRecord]:
        """The last so many checkpoints of one agent whose id is at most `up_to`, in any order."""

    @abstractmethod
    def newest_in_node(self, before: str | None, but: Collection[str]) -> CheckpointRecord | None:
        """The last checkpoint, with its files, of a subgraph that no tool called and whose `ns` is not in `but`."""

    @abstractmethod
    def find(self, checkpoint_id: str, channels: Sequence[str] | None) -> CheckpointRecord | None:
        """A checkpoint of any agent."""

    @abstractmethod
    def writes(
        self, ns: str, checkpoint_ids: Sequence[str], channels: Sequence[str], all_of: str | None = None
    ) -> list[WriteRecord]:
        """Their writes to these channels. Of the one named `all_of`, those to any channel."""


class WholeThreadReader(ThreadReader):
    """Answers from all of a thread's records, held in memory."""

    def __init__(self, checkpoints: Iterable[CheckpointRecord], writes: Iterable[WriteRecord]) -> None:
        self._checkpoints = sorted(checkpoints, key=attrgetter("id"), reverse=True)
        self._writes = sorted(writes, key=attrgetter("task_path", "task_id", "idx"))

    def history(self, detail: LogDetail) -> tuple[list[CheckpointRecord], list[WriteRecord]]:
        checkpoints = [it for it in self._checkpoints if it.ns == ROOT or detail == "all"]
        return checkpoints, self._writes

    def newest(
        self, ns: str, channels: Sequence[str] | None, limit: int | None, up_to: str | None = None
    ) -> list[CheckpointRecord]:
        return [it for it in self._checkpoints if it.ns == ns and (up_to is None or it.id <= up_to)][:limit]

    def newest_in_node(self, before: str | None, but: Collection[str]) -> CheckpointRecord | None:
        earlier = (it for it in self._checkpoints if before is None or it.id < before)
        return next((it for it in earlier if it.ns and it.ns not in but and f"|{TOOLS_NODE}:" not in f"|{it.ns}"), None)

    def find(self, checkpoint_id: str, channels: Sequence[str] | None) -> CheckpointRecord | None:
        return min((it for it in self._checkpoints if it.id == checkpoint_id), key=attrgetter("ns"), default=None)

    def writes(
        self, ns: str, checkpoint_ids: Sequence[str], channels: Sequence[str], all_of: str | None = None
    ) -> list[WriteRecord]:
        ids = set(checkpoint_ids)
        return [
            it
            for it in self._writes
            if it.checkpoint_id in ids and (it.channel in channels or it.checkpoint_id == all_of)
        ]
