"""The window's list of threads."""

from collections.abc import Sequence

from inspector.model.browsing import ThreadRow, ThreadSort
from inspector.model.page import Page
from inspector.model.threads import Opening, Thread, no_such_thread
from inspector.sources.opened import Sources

FIRST_ROWS = 60


def thread_page(sources: Sources, sort: ThreadSort, text: str, limit: int) -> Page[ThreadRow]:
    """The database sorts and pages, except by title: only decoding gives titles, so then all are read, once."""
    checkpoints = sources.need_checkpoints()
    if not text and sort != "title":
        page = checkpoints.threads(sort, 0, limit)
        return Page(tuple(_titled(sources, page.rows)), page.total)
    wanted = text.casefold()
    rows = [
        row
        for row in _titled(sources, checkpoints.threads("newest" if sort == "title" else sort).rows)
        if any(wanted in part.casefold() for part in (row.thread.thread_id, row.title or "", row.user or ""))
    ]
    if sort == "title":
        rows.sort(key=lambda row: (row.title or row.thread.thread_id).casefold())
    return Page(tuple(rows[:limit]), len(rows))


def check_thread(sources: Sources, thread_id: str) -> None:
    if thread_id not in sources.need_checkpoints().openings([thread_id]):
        raise no_such_thread(thread_id)


def user_of(sources: Sources, thread_id: str) -> str | None:
    opening = sources.need_checkpoints().openings([thread_id]).get(thread_id)
    user = opening.metadata.get("user_id") if opening else None
    return None if user is None else str(user)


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
        known[thread_id] = head, Opening(opening.title, {"user_id": opening.metadata.get("user_id")}, opening.problem)
    rows = []
    for thread in threads:
        opening = known[thread.thread_id][1]
        user = opening.metadata["user_id"]
        rows.append(ThreadRow(thread, opening.title, None if user is None else str(user), opening.problem))
    return rows
