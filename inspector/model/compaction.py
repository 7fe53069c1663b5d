"""Dropping the history that an agent doesn't need: what is asked, and what it does to each thread."""

from dataclasses import dataclass, field
from datetime import timedelta
from typing import Literal

from inspector.model.language import tr

Obstacle = Literal["running", "broken", "unreadable", "differs", "too large", "reducer", "changed", "gone"]


def why_skipped(obstacle: Obstacle) -> str:
    return {
        "running": tr("a run may be under way"),
        "broken": tr("part of its history is already missing"),
        "unreadable": tr("some of its rows can't be read"),
        "differs": tr("its state would not read back the same"),
        "too large": tr("it is over 1 GB, the most that is compacted"),
        "reducer": tr("only your graph can combine the writes to one of its fields, so they all stay"),
        "changed": tr("it has changed since the preview"),
        "gone": tr("it has been deleted since the preview"),
    }[obstacle]


def what_is_lost() -> str:
    return tr(
        "The dropped steps can no longer be replayed, compared, blamed or forked from, and that includes the steps of"
        " finished subagents. Each thread keeps its present state, and its agent goes on as before."
    )


@dataclass(frozen=True, slots=True)
class CompactionRequest:
    """With no `thread_ids`, every thread. `keep` counts the main agent's checkpoints."""

    thread_ids: tuple[str, ...] = ()
    keep: int = 1
    idle: timedelta | None = None


@dataclass(frozen=True, slots=True)
class CompactedThread:
    """What compacting does to one thread. `kept_for` names the fields for whose sake more checkpoints stay."""

    thread_id: str
    checkpoints_before: int
    checkpoints_after: int
    bytes_before: int
    bytes_after: int
    kept_for: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class SkippedThread:
    thread_id: str
    reason: Obstacle

    @property
    def message(self) -> str:
        return why_skipped(self.reason)


@dataclass(slots=True)
class Compaction:
    """The threads that would be compacted or, as an outcome, that were. Those with nothing to drop are in no list."""

    threads: list[CompactedThread] = field(default_factory=list)
    skipped: list[SkippedThread] = field(default_factory=list)
    undo_id: str | None = None

    @property
    def bytes_before(self) -> int:
        return sum(thread.bytes_before for thread in self.threads)

    @property
    def bytes_after(self) -> int:
        return sum(thread.bytes_after for thread in self.threads)

    @property
    def checkpoints_dropped(self) -> int:
        return sum(thread.checkpoints_before - thread.checkpoints_after for thread in self.threads)
