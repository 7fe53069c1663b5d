"""Every write of a thread, where it landed, and the routes learned on the way.

`thread_writes` gives one thread's, `all_writes` streams every thread's, `list_writes` filters them, and
`route_table` shows the routes. Given routes (`known_routes`) come first; the rest is inferred, and says so.
"""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from itertools import chain

from inspector.analysis.pacing import paced
from inspector.analysis.writes.placing import Placer, learn_from
from inspector.analysis.writes.record_cache import MOST_RELATED, RecordCache
from inspector.analysis.writes.routing import Learned
from inspector.analysis.writes.thread_record import ThreadRecord
from inspector.model.errors import InspectorError
from inspector.model.replay import RouteTable, ThreadWrites, WritesProgress
from inspector.model.routes import Route, merge_routes, normalise
from inspector.model.store import Namespace, is_within
from inspector.model.writes import Write
from inspector.settings.routes import load_routes, save_routes
from inspector.sources.opened import Sources

_LONG_AGO = datetime.min.replace(tzinfo=UTC)


def known_routes(sources: Sources) -> tuple[Route, ...]:
    """The routes kept for these sources, and over them those of the connection."""
    try:
        kept = load_routes(sources.connection)
    except InspectorError as error:
        kept = ()
        sources.warnings += [] if str(error) in sources.warnings else [str(error)]
    return merge_routes(kept, sources.connection.routes)


def keep_routes(sources: Sources, routes: Sequence[Route]) -> None:
    """Use these routes whenever the same sources are opened. An empty table forgets them."""
    save_routes(sources.connection, routes)


def thread_writes(sources: Sources, thread_id: str, quick: bool = False) -> ThreadWrites:
    """One thread's writes, oldest first. `quick` reads no other thread, and so may place fewer."""
    return next(found for found in refine(sources, thread_id) if found and (quick or not found.provisional))


def refine(sources: Sources, thread_id: str) -> Iterator[ThreadWrites | None]:
    """Ever fuller answers, all but the last `provisional`. None only gives other requests their turn."""
    library = sources.keep(RecordCache)
    record = library.record(thread_id)
    found = yield from _placed(sources, [record], thorough=False)
    if record.unplaced and any(write.backend != "state" for write in found.writes):
        yield replace(found, provisional=True)
        records = [record]
        threads, thorough = yield from library.related(record)
        yield from paced(map(records.append, library.records(threads)))
        found = yield from _placed(sources, records, thorough)
    yield found


def _placed(sources: Sources, records: Sequence[ThreadRecord], thorough: bool) -> Generator[None, None, ThreadWrites]:
    """The writes of the first record."""
    placer = yield from place(sources, records, thorough)
    table = placer.learned.table(known_routes(sources))
    routes = tuple(row.route for row in table if row.given or not row.contested)
    return replace(placer.writes(records[0]), routes=routes)


def all_writes(sources: Sources) -> Iterator[WritesProgress]:
    """Every thread's writes. Threads that wrote only to their own files come as they are read, the rest at the end."""
    library = sources.keep(RecordCache)
    threads = library.threads()
    learned = Learned()
    waiting: list[ThreadRecord] = []
    finished: list[ThreadWrites] = []
    read = 0

    def take(record: ThreadRecord) -> None:
        nonlocal read
        read += 1
        learn_from(learned, record)
        if record.unplaced:
            waiting.append(record)
        else:
            finished.append(record.as_recorded())

    def progress() -> WritesProgress:
        part = WritesProgress(tuple(finished), read, len(threads))
        finished.clear()
        return part

    yield from (progress() for _ in paced(map(take, library.records(threads))))
    placer = Placer(sources, waiting, known_routes(sources), learned, thorough=True)
    yield from (progress() for _ in paced(placer.work()))
    yield from (progress() for _ in paced(map(finished.append, map(placer.writes, waiting))))
    yield progress()


def list_writes(
    sources: Sources,
    thread_id: str | None = None,
    namespace: Namespace | None = None,
    key: str | None = None,
    path: str | None = None,
) -> list[Write]:
    """Oldest first. `namespace` includes what lies below it, and `path` is compared as the file tools normalise it."""
    if thread_id is None:
        threads = [thread for progress in all_writes(sources) for thread in progress.finished]
    else:
        threads = [thread_writes(sources, thread_id)]
    problems = (f"Thread {it.thread_id}: {problem.message}" for it in threads for problem in it.problems)
    sources.warnings += [problem for problem in dict.fromkeys(problems) if problem not in sources.warnings]

    def wanted(write: Write) -> bool:
        return (
            (namespace is None or (write.namespace is not None and is_within(write.namespace, namespace)))
            and (key is None or write.key == key)
            and (path is None or (write.path is not None and normalise(write.path) == normalise(path)))
        )

    return [write for write in in_order(threads) if wanted(write)]


def in_order(threads: Sequence[ThreadWrites]) -> list[Write]:
    """The writes of several threads together, oldest first."""
    dated = [pair for thread in threads for pair in _dated(thread.writes)]
    return [write for _, write in sorted(dated, key=lambda pair: pair[0])]


def route_table(sources: Sources, limit: int | None = MOST_RELATED) -> Iterator[RouteTable | None]:
    """The given routes, and those learned from the newest `limit` threads. Only the last value has any."""
    library = sources.keep(RecordCache)
    threads = library.threads() if sources.checkpoints else ()
    chosen = threads[:limit]
    records: list[ThreadRecord] = []
    for _ in paced(map(records.append, library.records(chosen))):
        yield RouteTable((), len(records), len(threads))
    placer = yield from place(sources, records, thorough=len(chosen) == len(threads))
    yield RouteTable(tuple(placer.learned.table(known_routes(sources))), len(records), len(threads))


def place(
    sources: Sources, records: Sequence[ThreadRecord], thorough: bool, within: Namespace | None = None
) -> Generator[None, None, Placer]:
    """Judge these threads together. `thorough` says that no other thread used the same paths."""
    learned = Learned()
    placer = Placer(sources, records, known_routes(sources), learned, thorough, within)
    yield from paced(chain(map(partial(learn_from, learned), records), placer.work()))
    return placer


def _dated(writes: Sequence[Write]) -> Iterator[tuple[datetime, Write]]:
    """Each write with a time that keeps the thread's own order, even where its clock didn't."""
    dated = []
    time = datetime.max.replace(tzinfo=UTC)
    for write in reversed(writes):
        time = min(time, write.at or _LONG_AGO)
        dated.append((time, write))
    return reversed(dated)
