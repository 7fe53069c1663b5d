"""Writes in the portions that the timeline asks for."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from inspector.analysis.diff.lines import line_counts
from inspector.analysis.writes.edits import applied
from inspector.analysis.writes.thread_index import ThreadIndex
from inspector.analysis.writes.tracing import count_writes, follow_thread, may_have_records
from inspector.api.writes import known_routes
from inspector.model.diff import LineCounts
from inspector.model.errors import NotFoundError
from inspector.model.evidence import Reason
from inspector.model.language import tr
from inspector.model.replay import LaneCounts, ThreadWrites, WritesPage
from inspector.model.writes import UNKNOWN, Write
from inspector.sources.opened import Sources

_WRITES_PER_PAGE = 100
_BYTES_PER_PAGE = 2_000_000
_BYTES_PER_THREAD = 40_000_000


def recorded_pages(sources: Sources, thread_id: str) -> Iterator[WritesPage]:
    """What the thread's own log tells, with no search. It is `provisional` if `placed_pages` can add to it."""
    summary = sources.keep(ThreadIndex).summary(thread_id)
    if summary.unplaced or may_have_records(sources, summary):
        found = summary.as_recorded()
        yield from _pages(replace(found, writes=tuple(map(_with_own_text, found.writes)), provisional=True))
    else:
        yield from placed_pages(sources, thread_id)


def placed_pages(sources: Sources, thread_id: str) -> Iterator[WritesPage]:
    """Each answer of `follow_thread`, in parts small enough to arrive without a stall."""
    for found in follow_thread(sources, known_routes(sources), thread_id):
        yield from _pages(found)


def whole_write(sources: Sources, thread_id: str, write_id: str) -> Write:
    """A write that its page sent without contents."""
    for op in sources.keep(ThreadIndex).summary(thread_id).operations:
        if op.write.id == write_id:
            return op.write
    raise NotFoundError(tr("Thread {0!r} no longer has that write; refresh to see what it has.").format(thread_id))


def changed_lines(sources: Sources, pairs: Sequence[tuple[bytes | None, bytes | None]]) -> list[LineCounts]:
    return [line_counts(before, after) for before, after in pairs]


def lane_counts(sources: Sources, thread_ids: Sequence[str]) -> Mapping[str, LaneCounts]:
    return count_writes(sources, known_routes(sources), thread_ids)


def _with_own_text(write: Write) -> Write:
    """Wherever a whole text landed, the call holds it."""
    is_whole = write.backend is None and write.outcome == "ok" and write.tool == "write_file"
    return replace(write, after=applied(write.tool, write.arguments, UNKNOWN)) if is_whole else write


def _pages(found: ThreadWrites) -> Iterator[WritesPage]:
    writes: list[Write] = []
    left_out: set[str] = set()
    in_page = in_thread = 0
    for write in found.writes:
        size = len(write.before.data or b"") + len(write.after.data or b"")
        if write.evidence == "recorded" and size and (size > _BYTES_PER_PAGE or in_thread > _BYTES_PER_THREAD):
            write, size = replace(write, before=UNKNOWN, after=UNKNOWN, arguments={}), 0
            left_out.add(write.id)
        elif found.provisional and write.evidence != "recorded":
            write = replace(write, reasons=(Reason("provisional"), *write.reasons))
        writes.append(write)
        in_page, in_thread = in_page + size, in_thread + size
        if len(writes) == _WRITES_PER_PAGE or in_page > _BYTES_PER_PAGE:
            yield WritesPage(ThreadWrites(found.thread_id, tuple(writes)), False, frozenset(left_out))
            writes, left_out, in_page = [], set(), 0
    yield WritesPage(replace(found, writes=tuple(writes)), True, frozenset(left_out))
