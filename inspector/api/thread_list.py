"""The window's list of threads."""

from collections.abc import Iterator, Sequence

from inspector.model import users
from inspector.model.browsing import ThreadRow, ThreadSort
from inspector.model.language import tr
from inspector.model.page import Page
from inspector.model.progress import Progress, report
from inspector.model.thread_list import Thread, ThreadOrder, ThreadStart, no_such_thread
from inspector.sources.opened import Sources

FIRST_ROWS = 60
_THREADS_PER_READ = 500


def thread_page(sources: Sources, order: ThreadOrder, limit: int) -> Page[ThreadRow]:
    page = sources.need_checkpoints().threads(order, 0, limit)
    return Page(tuple(_titled(sources, page.rows)), page.total)


def sift_threads(sources: Sources, sort: ThreadSort, text: str, limit: int) -> Iterator[Page[ThreadRow]]:
    """The threads that fit, in ever fuller pages. Only decoding gives titles, so each is read."""
    threads = sources.need_checkpoints().threads("newest" if sort == "title" else sort).rows
    wanted = text.casefold()
    rows: list[ThreadRow] = []
    total = 0
    for start in range(0, len(threads) or 1, _THREADS_PER_READ):
        batch = threads[start : start + _THREADS_PER_READ]
        fitting = [
            row
            for row in _titled(sources, batch)
            if any(wanted in part.casefold() for part in (row.thread.thread_id, row.title or "", row.user or ""))
        ]
        rows, total = rows + fitting, total + len(fitting)
        report(Progress(tr("Reading threads"), start + len(batch), len(threads)))
        if sort == "title":
            rows.sort(key=lambda row: (row.title or row.thread.thread_id).casefold())
        del rows[limit:]
        yield Page(tuple(rows), total)


def check_thread(sources: Sources, thread_id: str) -> None:
    if thread_id not in sources.need_checkpoints().thread_starts([thread_id]):
        raise no_such_thread(thread_id)


def user_of(sources: Sources, thread_id: str) -> str | None:
    began = sources.need_checkpoints().thread_starts([thread_id]).get(thread_id)
    return users.user_of(began.metadata) if began else None


def _known_starts(_: Sources) -> dict[str, tuple[str, ThreadStart]]:
    return {}


def _titled(sources: Sources, threads: Sequence[Thread]) -> list[ThreadRow]:
    known = sources.keep(_known_starts)

    def settled(thread: Thread) -> bool:
        """A title never changes, but a thread that has none yet may get one when it moves on."""
        head, began = known.get(thread.thread_id, (None, None))
        return began is not None and (began.title is not None or head == thread.head)

    heads = {thread.thread_id: thread.head for thread in threads if not settled(thread)}
    found = sources.need_checkpoints().thread_starts(list(heads)) if heads else {}
    for thread_id, head in heads.items():
        began = found.get(thread_id, ThreadStart(None, {}))
        # Only the user is kept, since all of each thread's metadata would add up.
        known[thread_id] = head, ThreadStart(began.title, {"user": users.user_of(began.metadata)}, began.problem)
    rows = []
    for thread in threads:
        began = known[thread.thread_id][1]
        rows.append(ThreadRow(thread, began.title, began.metadata["user"], began.problem))
    return rows
