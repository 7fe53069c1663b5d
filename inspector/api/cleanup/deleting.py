"""Deleting: first `preview`, and then `apply` on the same sources, which hold the previewed rows."""

import time
from collections.abc import Iterator
from itertools import count

from inspector.cleanup import copies
from inspector.cleanup.deleting import delete
from inspector.cleanup.plan import Plan, make_plan
from inspector.model.cleanup import Candidate, Copy, LongLock, Outcome, Preview, Selection, Ticks, in_words
from inspector.model.errors import EncryptionError, NotFoundError
from inspector.model.language import tr
from inspector.model.page import Page
from inspector.model.text import one_line
from inspector.sources.opened import Sources

_PLANS_KEPT = 3
# Starting from the clock keeps a restarted worker from taking an old preview's number for one of its own.
_plan_ids = count(time.time_ns())


def preview(sources: Sources, selection: Selection) -> Preview:
    plan, plan_id, plans = make_plan(sources, selection), next(_plan_ids), sources.keep(_plans)
    plans[plan_id] = plan
    for old in list(plans)[:-_PLANS_KEPT]:
        del plans[old]
    about = plan.target.name, plan.noun, in_words(selection)
    return Preview(plan_id, *about, len(plan.found), plan.size, tuple(plan.notes), plan.refusal)


def preview_rows(sources: Sources, preview_id: int, offset: int = 0, limit: int | None = None) -> Page[Candidate]:
    plan = _plan(sources, preview_id)
    rows = plan.found[offset : None if limit is None else offset + limit]
    return Page(tuple(map(plan.candidate, rows)), len(plan.found), offset)


def thread_titles(sources: Sources, thread_ids: tuple[str, ...]) -> dict[str, str]:
    """So that people know a thread in a preview. Deleting one needs no key, so neither does this."""
    try:
        starts = sources.need_checkpoints().thread_starts(thread_ids)
    except EncryptionError:
        return {}
    return {thread_id: one_line(start.title or "") for thread_id, start in starts.items()}


def lock_needed(sources: Sources, preview_id: int, ticks: Ticks, erase: bool) -> LongLock | None:
    """What the user must hear of before `apply`, if it may keep an agent waiting too long."""
    return _plan(sources, preview_id).long_lock(ticks, erase)


def apply(sources: Sources, preview_id: int, ticks: Ticks, erase: bool = False) -> Outcome:
    """Call this only once the user has confirmed. With `erase` there is no undo."""
    return delete(sources, _plan(sources, preview_id), ticks, erase=erase)


def outcome_so_far(sources: Sources, preview_id: int) -> Outcome:
    """What an `apply` that failed had done by then."""
    return _plan(sources, preview_id).outcome


def stop(sources: Sources, preview_id: int) -> None:
    """Ends `apply` between two batches or two pages of a copy, so that its outcome is exact."""
    _plan(sources, preview_id).stopped = True


def was_deleted(sources: Sources, preview_id: int, thread_id: str) -> bool:
    return any(found.key == (thread_id,) for found in _plan(sources, preview_id).deleted)


def surviving_copies(sources: Sources, preview_id: int, erased: bool) -> Iterator[list[Copy]]:
    yield from copies.surviving_copies(sources, _plan(sources, preview_id), erased=erased)


def _plans(_: Sources) -> dict[int, Plan]:
    return {}


def _plan(sources: Sources, preview_id: int) -> Plan:
    plan = sources.keep(_plans).get(preview_id)
    if plan is None:
        raise NotFoundError(tr("That preview is out of date, since the sources were reopened; preview again."))
    return plan
