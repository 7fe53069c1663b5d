"""Following writes to where they landed: one thread's, or every thread's. `given` routes come before learned ones."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime

from inspector.analysis.writes.placing import Placer
from inspector.analysis.writes.records.as_writes import with_records
from inspector.analysis.writes.records.tracing import all_record_writes, authorship, record_writes_in
from inspector.analysis.writes.routing import RouteLearner
from inspector.analysis.writes.thread_index import MOST_RELATED, ThreadIndex
from inspector.analysis.writes.thread_summary import ThreadSummary
from inspector.model.language import tr
from inspector.model.progress import Progress, report, track
from inspector.model.replay import LaneCounts, RouteTable, ThreadWrites, count_lanes
from inspector.model.routes import Route
from inspector.model.writes import Write
from inspector.sources.opened import Sources

_LONG_AGO = datetime.min.replace(tzinfo=UTC)


def follow_thread(
    sources: Sources, given: Sequence[Route], thread_id: str, *, records: bool = True
) -> Iterator[ThreadWrites]:
    """One thread's writes. If other threads may add evidence, a `provisional` answer comes before they are read."""
    index = sources.keep(ThreadIndex)
    summary = index.summary(thread_id)

    def placed(others: Sequence[ThreadSummary], all_threads: bool) -> ThreadWrites:
        placer = Placer(sources, [summary, *others], given, all_threads=all_threads)
        routes = tuple(row.route for row in placer.learner.table(given) if row.given or not row.contested)
        return replace(placer.writes(summary), routes=routes)

    found = placed([], all_threads=False)
    has_others = bool(summary.unplaced) and any(write.backend != "state" for write in found.writes)
    has_records = records and may_have_records(sources, summary)
    if has_others or has_records:
        yield replace(found, provisional=True)
    if has_others:
        related, all_threads = index.related(summary)
        found = placed(list(index.read_all(related)), all_threads)
    to_records = record_writes_in(sources, thread_id) if has_records else None
    yield with_records(found, to_records) if to_records else found


def may_have_records(sources: Sources, summary: ThreadSummary) -> bool:
    return sources.store is not None and summary.may_write_records


def follow_all_threads(sources: Sources, given: Sequence[Route]) -> Iterator[ThreadWrites]:
    """Every thread's writes. Threads that wrote only to their own files come as they are read, the rest at the end."""
    index, learner = sources.keep(ThreadIndex), RouteLearner()
    waiting: list[ThreadSummary] = []
    for summary in index.read_all(index.threads()):
        learner.learn_from(summary)
        if summary.unplaced or may_have_records(sources, summary):
            waiting.append(summary)
        else:
            yield summary.as_recorded()
    report(Progress(tr("Placing writes")))
    placer = Placer(sources, waiting, given, all_threads=True, learner=learner)
    records = all_record_writes(sources) if any(may_have_records(sources, it) for it in waiting) else {}
    for files in map(placer.writes, track(waiting)):
        yield with_records(files, records[files.thread_id]) if files.thread_id in records else files


def learn_route_table(sources: Sources, given: Sequence[Route], limit: int | None) -> RouteTable:
    """The given routes, and those learned from the newest `limit` threads."""
    index = sources.keep(ThreadIndex)
    threads = index.threads() if sources.checkpoints else ()
    newest = threads[:limit]
    summaries = list(index.read_all(newest))
    placer = Placer(sources, summaries, given, all_threads=len(newest) == len(threads))
    return RouteTable(tuple(placer.learner.table(given)), len(summaries), len(threads))


def count_writes(sources: Sources, given: Sequence[Route], thread_ids: Iterable[str]) -> Mapping[str, LaneCounts]:
    """Each thread's successful writes by place, judged from these threads alone."""
    index, wanted = sources.keep(ThreadIndex), set(thread_ids)
    summaries = list(index.read_all([thread for thread in index.threads() if thread.thread_id in wanted]))
    placer = Placer(sources, summaries, given, all_threads=False)
    counts = {summary.thread_id: count_lanes(placer.writes(summary).writes) for summary in summaries}
    # Finding the authors of records takes every thread, which is too much to ask for a count in a long list.
    if len(index.threads()) <= MOST_RELATED and any(may_have_records(sources, it) for it in summaries):
        for claim in (it for it in authorship(sources).claims if it.thread_id in counts):
            counts[claim.thread_id] = counts[claim.thread_id]._replace(store=counts[claim.thread_id].store + 1)
    return counts


def in_order(threads: Iterable[ThreadWrites]) -> list[Write]:
    """The writes of several threads together, oldest first."""
    dated = [pair for thread in threads for pair in _dated(thread.writes)]
    return [write for _, write in sorted(dated, key=lambda pair: pair[0])]


def _dated(writes: Sequence[Write]) -> Iterator[tuple[datetime, Write]]:
    """Each write with a time that keeps the thread's own order, even where its clock didn't."""
    dated = []
    time = datetime.max.replace(tzinfo=UTC)
    for write in reversed(writes):
        time = min(time, write.at or _LONG_AGO)
        dated.append((time, write))
    return reversed(dated)
