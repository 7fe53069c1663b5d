"""Deleting: first `preview`, and then `apply` on the same sources, which hold the previewed rows."""

import time
from collections.abc import Iterator
from itertools import count

from inspector.cleanup.copies import copies_in_threads, copies_in_undo_files
from inspector.cleanup.deleting import delete
from inspector.cleanup.locking import long_lock
from inspector.cleanup.plan import Plan, start_plan
from inspector.cleanup.targets import write_refusal
from inspector.model.cleanup import Candidate, ChangeTotals, Copy, LongLock, Preview, Selection, Ticks, in_words
from inspector.model.errors import EncryptionError, NotFoundError
from inspector.model.language import tr
from inspector.model.page import Page
from inspector.model.text import one_line
from inspector.sources.bulk import collector_paused
from inspector.sources.opened import Sources
from inspector.sources.sql.candidates import CandidateRow

_REPORT_SECONDS = 0.1
_ROWS_PER_LOOK_AT_THE_CLOCK = 100
_PLANS_KEPT = 3
# Starting from the clock keeps a restarted worker from taking an old preview's number for one of its own.
_plan_ids = count(time.time_ns())


def preview(sources: Sources, selection: Selection) -> Iterator[Preview]:
    """Growing totals. The last is the preview."""
    plan, search = start_plan(sources, selection)
    plan_id, size = next(_plan_ids), 0

    def so_far() -> Preview:
        about = plan.target.name, plan.noun, in_words(selection)
        return Preview(plan_id, *about, len(plan.found), size, tuple(plan.notes), write_refusal(sources))

    while part := _next_part(search):
        plan.found += part
        size += sum([found.size for found in part])
        yield so_far()
    plans = sources.keep(_plans)
    plans[plan_id] = plan
    for old in list(plans)[:-_PLANS_KEPT]:
        del plans[old]
    yield so_far()


def preview_rows(sources: Sources, preview_id: int, offset: int = 0, limit: int | None = None) -> Page[Candidate]:
    plan = _plan(sources, preview_id)
    rows = plan.found[offset : None if limit is None else offset + limit]
    return Page(tuple(map(plan.candidate, rows)), len(plan.found), offset)


def thread_titles(sources: Sources, thread_ids: tuple[str, ...]) -> dict[str, str]:
    """So that people know a thread in a preview. Deleting one needs no key, so neither does this."""
    try:
        openings = sources.need_checkpoints().openings(thread_ids)
    except EncryptionError:
        return {}
    return {thread_id: one_line(opening.title or "") for thread_id, opening in openings.items()}


def lock_needed(sources: Sources, preview_id: int, ticks: Ticks, erase: bool) -> LongLock | None:
    """What the user must hear of before `apply`, if it may keep an agent waiting too long."""
    plan = _plan(sources, preview_id)
    largest = max((found.size for found in plan.ticked(ticks)), default=0)
    return long_lock(plan.target, "erase" if erase else "delete", largest)


def apply(sources: Sources, preview_id: int, ticks: Ticks, erase: bool = False) -> Iterator[ChangeTotals]:
    """Call this only once the user has confirmed. With `erase` there is no undo."""
    yield from delete(sources, _plan(sources, preview_id), ticks, erase=erase)


def stop(sources: Sources, preview_id: int) -> None:
    """Ends `apply` between two batches or two pages of a copy, so that its last progress is exact."""
    _plan(sources, preview_id).stopped = True


def was_deleted(sources: Sources, preview_id: int, thread_id: str) -> bool:
    return any(found.key == (thread_id,) for found in _plan(sources, preview_id).deleted)


def surviving_copies(sources: Sources, preview_id: int, erased: bool) -> Iterator[list[Copy]]:
    plan = _plan(sources, preview_id)
    if erased:
        yield from copies_in_undo_files(plan)
    yield from copies_in_threads(sources, plan, erased=erased)


@collector_paused()
def _next_part(search: Iterator[CandidateRow]) -> list[CandidateRow]:
    part, deadline = [], time.monotonic() + _REPORT_SECONDS
    for found in search:
        part.append(found)
        if len(part) % _ROWS_PER_LOOK_AT_THE_CLOCK == 0 and time.monotonic() > deadline:
            break
    return part


def _plans(_: Sources) -> dict[int, Plan]:
    return {}


def _plan(sources: Sources, preview_id: int) -> Plan:
    plan = sources.keep(_plans).get(preview_id)
    if plan is None:
        raise NotFoundError(tr("That preview is out of date, since the sources were reopened; preview again."))
    return plan
