"""Every write of a thread, where it landed, and the routes: those given first, and the rest inferred."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence

from inspector.analysis.writes.records.stored import is_record
from inspector.analysis.writes.records.tracing import last_authors
from inspector.analysis.writes.thread_index import MOST_RELATED
from inspector.analysis.writes.tracing import follow_all_threads, follow_thread, in_order, learn_route_table
from inspector.cleanup.made_here import changes_that_left
from inspector.model.address import StoreAddress
from inspector.model.errors import InspectorError
from inspector.model.replay import RouteTable, ThreadWrites
from inspector.model.routes import Route, merge_routes, normalise
from inspector.model.store import Namespace, is_within
from inspector.model.writes import Authored, Write
from inspector.settings.routes import load_routes, save_routes
from inspector.sources.opened import Sources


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


def thread_writes(sources: Sources, thread_id: str, *, records: bool = True) -> ThreadWrites:
    """One thread's writes, oldest first. Those to `records` are found only by reading every thread."""
    return deque(follow_thread(sources, known_routes(sources), thread_id, records=records), maxlen=1).pop()


def writes_by_thread(sources: Sources) -> Iterator[ThreadWrites]:
    """Every thread's writes, each thread as soon as its own are placed."""
    yield from follow_all_threads(sources, known_routes(sources))


def list_writes(
    sources: Sources,
    thread_id: str | None = None,
    namespace: Namespace | None = None,
    key: str | None = None,
    path: str | None = None,
) -> list[Write]:
    """Oldest first. `namespace` includes what lies below it, and `path` is compared as the file tools normalise it."""
    threads = list(writes_by_thread(sources)) if thread_id is None else [thread_writes(sources, thread_id)]
    problems = (f"Thread {it.thread_id}: {problem.message}" for it in threads for problem in it.problems)
    sources.warnings += [problem for problem in dict.fromkeys(problems) if problem not in sources.warnings]

    def wanted(write: Write) -> bool:
        return (
            (namespace is None or (write.namespace is not None and is_within(write.namespace, namespace)))
            and (key is None or write.key == key)
            and (path is None or (write.path is not None and normalise(write.path) == normalise(path)))
        )

    return [write for write in in_order(threads) if wanted(write)]


def record_authors(sources: Sources, addresses: Sequence[StoreAddress]) -> Mapping[StoreAddress, Authored]:
    """For those of the items that are records. A file's authors come from its history, and none without threads."""
    items = (sources.need_store().get(it.namespace, it.key) for it in addresses if sources.checkpoints)
    records = {StoreAddress(it.namespace, it.key): it for it in items if it and is_record(it)}
    found = last_authors(sources, list(records))
    for address, change in changes_that_left(sources, records).items():
        write = found[address].write
        if not (write and write.at and write.at > change.at):
            found[address] = Authored(change=change)
    return found


def route_table(sources: Sources, limit: int | None = MOST_RELATED) -> RouteTable:
    """The given routes, and those learned from the newest `limit` threads."""
    return learn_route_table(sources, known_routes(sources), limit)
