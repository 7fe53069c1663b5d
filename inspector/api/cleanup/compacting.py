"""Compacting threads: a plan for `Inspector`, and for the window `preview` and then `apply` on the same sources."""

import time
from dataclasses import dataclass
from datetime import timedelta

from inspector.api.arguments import Age
from inspector.api.writes import known_routes
from inspector.cleanup.compacting import ThreadsToCompact, compact, compactable, plan_compaction
from inspector.model.cleanup import LongLock
from inspector.model.cleanup_rule import parse_age
from inspector.model.compaction import Compaction, CompactionRequest
from inspector.model.errors import BadInputError, NotFoundError, SourceError
from inspector.model.language import tr
from inspector.sources.opened import Sources


class CompactionPlan:
    """`preview` is what compacting would do. `refusal` says why this connection can't apply it."""

    def __init__(self, sources: Sources, thread_ids: tuple[str, ...], keep: int, idle: Age | None) -> None:
        if type(keep) is not int:
            raise BadInputError(f"keep is a number of checkpoints, not {keep!r}.")
        if isinstance(idle, timedelta):
            idle = f"{idle.total_seconds():.0f}s"  # Reading it refuses a negative one.
        request = CompactionRequest(thread_ids, keep, None if idle is None else parse_age(idle))
        self._sources = sources
        self._plan = plan = plan_compaction(sources, request, known_routes(sources))
        self.database, self.preview = plan.target.name, plan.preview
        self.refusal, self.long_lock = plan.refusal, plan.long_lock
        self._applied = False

    @property
    def outcome(self) -> Compaction | None:
        """What `apply` has done, even if it failed part of the way. None until it is called."""
        return self._plan.outcome if self._applied else None

    def apply(self) -> Compaction:
        """Compact those that are still as they were, as one change with one undo."""
        self._applied = True
        return compact(self._sources, self._plan)


@dataclass(frozen=True, slots=True)
class CompactionPreview:
    """The plan itself stays with the open sources, under `id`."""

    id: int
    database: str
    found: Compaction
    refusal: str | None
    long_lock: LongLock | None


def why_unavailable(sources: Sources) -> str | None:
    try:
        compactable(sources)
    except SourceError as error:
        return str(error)
    return None


def preview(sources: Sources, request: CompactionRequest) -> CompactionPreview:
    plan, plans = plan_compaction(sources, request, known_routes(sources)), sources.keep(_plans)
    plans.clear()
    plans[plan_id := time.time_ns()] = plan
    return CompactionPreview(plan_id, plan.target.name, plan.preview, plan.refusal, plan.long_lock)


def apply(sources: Sources, preview_id: int, spared: frozenset[str]) -> Compaction:
    """Call this only once the user has confirmed."""
    return compact(sources, _plan(sources, preview_id), spared)


def outcome_so_far(sources: Sources, preview_id: int) -> Compaction:
    return _plan(sources, preview_id).outcome


def stop(sources: Sources, preview_id: int) -> None:
    """Ends `apply` between two groups of threads, so that its outcome is exact."""
    _plan(sources, preview_id).stopped = True


def _plans(_: Sources) -> dict[int, ThreadsToCompact]:
    return {}


def _plan(sources: Sources, preview_id: int) -> ThreadsToCompact:
    plan = sources.keep(_plans).get(preview_id)
    if plan is None:
        raise NotFoundError(tr("That preview is out of date, since the sources were reopened; preview again."))
    return plan
