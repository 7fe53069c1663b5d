"""The window's list of threads."""

import time
from collections.abc import Iterator, Sequence

from inspector.model import users
from inspector.model.browsing import ThreadRow, ThreadSort
from inspector.model.page import Page
from inspector.model.thread_list import Opening, Thread, ThreadOrder, no_such_thread
from inspector.sources.opened import Sources

FIRST_ROWS = 60
_THREADS_PER_READ = 500
_REPORT_SECONDS = 0.2


def thread_page(sources: Sources, order: ThreadOrder, limit: int) -> Page[ThreadRow]:
    page = sources.need_checkpoints().threads(order, 0, limit)
    return Page(tuple(_titled(sources, page.rows)), page.total)


def sift_threads(sources: Sources, sort: ThreadSort, text: str, limit: int) -> Iterator[tuple[Page[ThreadRow], float]]:
    """What fits so far, and the share of all threads that is read. Only decoding gives titles, so each is read."""
    threads = sources.need_checkpoints().threads("newest" if sort == "title" else sort).rows
    wanted, reported = text.casefold(), time.monotonic()
    rows: list[ThreadRow] = []

    def so_far() -> Page[ThreadRow]:
        if sort == "title":
            rows.sort(key=lambda row: (row.title or row.thread.thread_id).casefold())
        return Page(tuple(rows[:limit]), len(rows))

    for start in range(0, len(threads), _THREADS_PER_READ):
        if time.monotonic() - reported > _REPORT_SECONDS:
            yield so_far(), start / len(threads)
            reported = time.monotonic()
        rows += (
            row
            for row in _titled(sources, threads[start : start + _THREADS_PER_READ])
            if any(wanted in part.casefold() for part in (row.thread.thread_id, row.title or "", row.user or ""))
        )
    yield so_far(), 1.0


def check_thread(sources: Sources, thread_id: str) -> None:
    if thread_id not in sources.need_checkpoints().openings([thread_id]):
        raise no_such_thread(thread_id)


def user_of(sources: Sources, thread_id: str) -> str | None:
    opening = sources.need_checkpoints().openings([thread_id]).get(thread_id)
    return users.user_of(opening.metadata) if opening else None


def _known_openings(_: Sources) -> dict[str, tuple[str, Opening]]:
    return {}


def _titled(sources: Sources, threads: Sequence[Thread]) -> list[ThreadRow]:
    known = sources.keep(_known_openings)

    def settled(thread: Thread) -> bool:
        """A title never changes, but a thread that has none yet may get one when it moves on."""
        head, opening = known.get(thread.thread_id, (None, None))
        return opening is not None and (opening.title is not None or head == thread.head)

    heads = {thread.thread_id: thread.head for thread in threads if not settled(thread)}
    found = sources.need_checkpoints().openings(list(heads)) if heads else {}
    for thread_id, head in heads.items():
        opening = found.get(thread_id, Opening(None, {}))
        # Only the user is kept, since all of each thread's metadata would add up.
        known[thread_id] = head, Opening(opening.title, {"user": users.user_of(opening.metadata)}, opening.problem)
    rows = []
    for thread in threads:
        opening = known[thread.thread_id][1]
        rows.append(ThreadRow(thread, opening.title, opening.metadata["user"], opening.problem))
    return rows
