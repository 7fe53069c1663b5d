"""Following writes to where they landed: one thread's, or every thread's. `given` routes come before learned ones."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime

from inspector.analysis.writes.placing import Placer
from inspector.analysis.writes.routing import RouteLearner
from inspector.analysis.writes.thread_index import ThreadIndex
from inspector.analysis.writes.thread_summary import ThreadSummary
from inspector.model.language import tr
from inspector.model.progress import Progress, report, track
from inspector.model.replay import LaneCounts, RouteTable, ThreadWrites, count_lanes
from inspector.model.routes import Route
from inspector.model.writes import Write
from inspector.sources.opened import Sources

_LONG_AGO = datetime.min.replace(tzinfo=UTC)


def follow_thread(sources: Sources, given: Sequence[Route], thread_id: str) -> Iterator[ThreadWrites]:
    """One thread's writes. If other threads may add evidence, a `provisional` answer comes before they are read."""
    index = sources.keep(ThreadIndex)
    summary = index.summary(thread_id)

    def placed(others: Sequence[ThreadSummary], all_threads: bool) -> ThreadWrites:
        placer = Placer(sources, [summary, *others], given, all_threads=all_threads)
        routes = tuple(row.route for row in placer.learner.table(given) if row.given or not row.contested)
        return replace(placer.writes(summary), routes=routes)

    found = placed([], all_threads=False)
    if summary.unplaced and any(write.backend != "state" for write in found.writes):
        yield replace(found, provisional=True)
        related, all_threads = index.related(summary)
        found = placed(list(index.read_all(related)), all_threads)
    yield found


def follow_all_threads(sources: Sources, given: Sequence[Route]) -> Iterator[ThreadWrites]:
    """Every thread's writes. Threads that wrote only to their own files come as they are read, the rest at the end."""
    index, learner = sources.keep(ThreadIndex), RouteLearner()
    waiting: list[ThreadSummary] = []
    for summary in index.read_all(index.threads()):
        learner.learn_from(summary)
        if summary.unplaced:
            waiting.append(summary)
        else:
            yield summary.as_recorded()
    report(Progress(tr("Placing writes")))
    yield from map(Placer(sources, waiting, given, all_threads=True, learner=learner).writes, track(waiting))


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
    return {summary.thread_id: count_lanes(placer.writes(summary).writes) for summary in summaries}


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
