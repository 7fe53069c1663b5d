"""Deleting, or changing TTLs: `preview`, and then `apply` or `apply_ttl` on the same sources, which hold its rows."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from itertools import count, groupby

from inspector.analysis.memories.rows import item_row
from inspector.cleanup import copies
from inspector.cleanup.deleting import delete
from inspector.cleanup.plan import Plan, make_plan
from inspector.cleanup.ttl import set_ttl
from inspector.model.cleanup import Action, Candidate, Copy, LongLock, Outcome, Preview, Selection, Ticks, in_words
from inspector.model.editing import Ttl
from inspector.model.errors import EncryptionError, NotFoundError
from inspector.model.item_filter import parse_filter
from inspector.model.language import tr
from inspector.model.page import Page
from inspector.model.progress import track
from inspector.model.store import Item, ItemQuery, dotted
from inspector.model.text import one_line
from inspector.sources.opened import Sources

_PLANS_KEPT = 3
_ROWS_PER_READ = 500
# Starting from the clock keeps a restarted worker from taking an old preview's number for one of its own.
_plan_ids = count(time.time_ns())


def preview(sources: Sources, selection: Selection, action: Action = "delete") -> Preview:
    plan, plan_id, plans = make_plan(sources, selection, action), next(_plan_ids), sources.keep(_plans)
    plans[plan_id] = plan
    for old in list(plans)[:-_PLANS_KEPT]:
        del plans[old]
    about = plan.target.name, plan.noun, in_words(selection)
    return Preview(plan_id, *about, len(plan.found), plan.size, tuple(plan.notes), plan.refusal)


def preview_rows(sources: Sources, preview_id: int, offset: int = 0, limit: int | None = None) -> Page[Candidate]:
    plan = _plan(sources, preview_id)
    rows = plan.found[offset : None if limit is None else offset + limit]
    return Page(tuple(map(plan.candidate, rows)), len(plan.found), offset)


def preview_lines(sources: Sources, preview_id: int, rows: Sequence[int], reveal: bool) -> list[tuple[Candidate, str]]:
    """These rows, each with the start of its item's text or its thread's first message."""
    plan = _plan(sources, preview_id)
    lines = [plan.candidate(plan.found[row]) for row in rows]
    if plan.noun == "thread":
        titles = thread_titles(sources, tuple(line.name for line in lines))
        return [(line, titles.get(line.name, "")) for line in lines]
    texts = {name: item_row(item, reveal=reveal).preview for name, item in _items_of(sources, lines).items()}
    return [(line, texts.get(line[:2], "")) for line in lines]


def filter_preview(sources: Sources, preview_id: int, text: str) -> dict[int, int]:
    """The numbers of the rows that pass a filter, with their sizes. Its words are also looked for in namespaces."""
    plan, wanted, now = _plan(sources, preview_id), parse_filter(text), datetime.now(UTC)
    passing = {}
    for start in track(range(0, len(plan.found), _ROWS_PER_READ), tr("Filtering")):
        lines = [*map(plan.candidate, plan.found[start : start + _ROWS_PER_READ])]
        items = _items_of(sources, lines)
        titles = thread_titles(sources, tuple(line.name for line in lines)) if plan.noun == "thread" else {}
        for row, line in enumerate(lines, start):
            item = items.get(line[:2]) or Item((), line.name, titles.get(line.name), b"", updated_at=line.updated_at)
            if wanted.matches(replace(item, key=f"{dotted(line.namespace or ())} {line.name}"), now):
                passing[row] = line.size
    return passing


def _items_of(sources: Sources, lines: Sequence[Candidate]) -> dict[tuple[object, ...], Item]:
    items: dict[tuple[object, ...], Item] = {}
    for namespace, group in groupby(lines, lambda line: line.namespace):
        if namespace is not None:
            query = ItemQuery(namespace, exact=True, keys=tuple(line.name for line in group))
            items |= {(namespace, item.key): item for item in sources.need_store().items(query)}
    return items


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


def apply_ttl(sources: Sources, preview_id: int, ticks: Ticks, ttl: Ttl) -> Outcome:
    """Call this only once the user has confirmed."""
    return set_ttl(sources, _plan(sources, preview_id), ticks, ttl)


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
