"""The window's list of threads."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from inspector.model.browsing import ThreadRow, ThreadSort
from inspector.model.errors import EncryptionError
from inspector.model.language import tr
from inspector.model.page import Page
from inspector.model.progress import Progress, report
from inspector.model.thread_list import Thread, ThreadOrder, ThreadStart, no_such_thread
from inspector.model.users import first_user
from inspector.sources.opened import Sources

FIRST_ROWS = 60
ONLY_USER = "user:"
"""Before a whole id, it keeps only that user's threads."""
_THREADS_PER_READ = 500


def thread_page(sources: Sources, order: ThreadOrder, limit: int) -> Page[ThreadRow]:
    """A row has its user only where the first checkpoint names one. `users.thread_owners` has the last word."""
    page = sources.need_checkpoints().threads(order, 0, limit)
    return Page(tuple(titled_threads(sources, page.rows)), page.total)


def sift_threads(sources: Sources, sort: ThreadSort, text: str, limit: int) -> Iterator[Page[ThreadRow]]:
    """The threads that fit, in ever fuller pages. Only decoding gives titles, so each is read.

    Users that have to be inferred come last.
    """
    threads = sources.need_checkpoints().threads("newest" if sort == "title" else sort).rows
    rows: list[ThreadRow] = []
    for start in range(0, len(threads) or 1, _THREADS_PER_READ):
        batch = threads[start : start + _THREADS_PER_READ]
        rows += _fitting(titled_threads(sources, batch), text)
        report(Progress(tr("Reading threads"), start + len(batch), len(threads)))
        yield _page(rows, sort, limit)
    if text:
        users = _users(sources, [thread.thread_id for thread in threads])
        owned = [
            row._replace(user=users.get(row.thread.thread_id, row.user)) for row in titled_threads(sources, threads)
        ]
        if _page(fitting := _fitting(owned, text), sort, limit) != _page(rows, sort, limit):
            yield _page(fitting, sort, limit)


def thread_row(sources: Sources, thread_id: str) -> ThreadRow | None:
    """With no look at the other threads, so its `thread` has only the id."""
    began = sources.need_checkpoints().thread_starts([thread_id]).get(thread_id)
    if began is None:
        return None
    return ThreadRow(Thread(thread_id, "", 0, None), began.title, first_user(began.metadata), began.problem)


def check_thread(sources: Sources, thread_id: str) -> None:
    if thread_id not in sources.need_checkpoints().thread_starts([thread_id]):
        raise no_such_thread(thread_id)


def user_of(sources: Sources, thread_id: str) -> str | None:
    return _users(sources, [thread_id]).get(thread_id)


def _users(sources: Sources, thread_ids: Sequence[str]) -> dict[str, str | None]:
    from inspector.api.users import thread_owners

    with suppress(EncryptionError):  # The rows say so.
        return {thread_id: owner.user for thread_id, owner in thread_owners(sources, thread_ids).items()}
    return {}


def _fitting(rows: Sequence[ThreadRow], text: str) -> list[ThreadRow]:
    if text.startswith(ONLY_USER):
        return [row for row in rows if row.user and row.user.strip() == text.removeprefix(ONLY_USER).strip()]
    wanted = text.casefold()
    return [
        row
        for row in rows
        if any(wanted in part.casefold() for part in (row.thread.thread_id, row.title or "", row.user or ""))
    ]


def _page(rows: list[ThreadRow], sort: ThreadSort, limit: int) -> Page[ThreadRow]:
    if sort == "title":
        rows.sort(key=lambda row: (row.title or row.thread.thread_id).casefold())
    return Page(tuple(rows[:limit]), len(rows))


def _known_starts(_: Sources) -> dict[str, tuple[str, ThreadStart]]:
    return {}


def titled_threads(sources: Sources, threads: Sequence[Thread]) -> list[ThreadRow]:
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
        known[thread_id] = head, ThreadStart(began.title, {"user": first_user(began.metadata)}, began.problem)
    rows = []
    for thread in threads:
        began = known[thread.thread_id][1]
        rows.append(ThreadRow(thread, began.title, began.metadata["user"], began.problem))
    return rows
