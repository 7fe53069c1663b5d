"""Erasing a user. The window calls `preview`, and then `apply` on the same sources; others use an `ErasurePlan`."""

import time
from collections.abc import Collection

from inspector.analysis.memories.rows import item_row
from inspector.analysis.owners.belongings import Belongings
from inspector.api.cleanup.deleting import thread_titles
from inspector.api.search import search
from inspector.api.thread_tabs import conversation
from inspector.api.users import ownership
from inspector.api.writes import writes_by_thread
from inspector.cleanup.erasing import Erasure
from inspector.cleanup.erasure_journal import journal_path, read_journal
from inspector.model.address import StoreAddress
from inspector.model.cleanup import LongLock
from inspector.model.erasure import ErasureOutcome, ErasurePreview
from inspector.model.errors import NotFoundError, SourceError
from inspector.model.language import tr
from inspector.model.search import SEARCH_PLACES, Query
from inspector.model.store import ItemQuery, Namespace
from inspector.model.subjects import Moment
from inspector.model.text import one_line
from inspector.sources.opened import Sources

_LINES_PER_ENTRY = 200
_LINES_SHOWN = 500


class ErasurePlan:
    """A user's `items` and `threads`, which `apply` deletes. `refusal` says why this connection can't apply it.

    `unsure` may be theirs or hold their words, and `elsewhere` is other users' that does. Both are left.
    """

    def __init__(self, sources: Sources, user: str) -> None:
        self._erasure = erasure = _plan(sources, user)
        own, self.user = erasure.own_rows, user
        self.databases, self.notes, self.refusal = erasure.databases, tuple(erasure.notes), erasure.refusal
        self.rows = tuple(erasure.rows[number] for number in own)
        self.items = tuple(StoreAddress(labels or (), key) for labels, key in erasure.names(own, "item"))
        self.threads = tuple(name for _, name in erasure.names(own, "thread"))
        traces = [row.trace for row in erasure.rows if row.trace]
        self.unsure = tuple(trace for trace in traces if not trace.is_anothers)
        self.elsewhere = tuple(trace for trace in traces if trace.is_anothers)

    @property
    def outcome(self) -> ErasureOutcome:
        """What `apply` has done, even if it failed part of the way."""
        return self._erasure.outcome

    def long_lock(self, *, erase: bool = False) -> LongLock | None:
        return self._erasure.long_lock(self._erasure.own_rows, erase)

    def apply(self, *, erase: bool = False) -> ErasureOutcome:
        """With `erase` there is no undo, and their rows leave earlier undo files and the index too."""
        return self._erasure.apply(self._erasure.own_rows, erase=erase)


def preview(sources: Sources, user: str) -> ErasurePreview:
    erasure, number = _plan(sources, user), time.time_ns()
    sources.keep(_previewed).clear()
    sources.keep(_previewed)[number] = erasure
    threads = tuple(row.where for row in erasure.rows if isinstance(row.where, str))
    titles = thread_titles(sources, threads) if threads else {}
    rows = (row._replace(text=titles.get(row.where, "")) if isinstance(row.where, str) else row for row in erasure.rows)
    return ErasurePreview(number, erasure.databases, tuple(rows), tuple(erasure.notes), erasure.refusal)


def first_lines(sources: Sources, what: Namespace | str, reveal: bool) -> list[tuple[str, str]]:
    """Of a namespace, each item's key and text. Of a thread, each message's role and text."""
    if isinstance(what, str):
        messages = conversation(sources, Moment(what), None, 0, _LINES_SHOWN, reveal, 0).messages.rows
        return [(message.role, one_line(message.text)) for message in messages if message.text]
    items = sources.need_store().items(ItemQuery(what, exact=True), limit=_LINES_SHOWN)
    return [(item.key, item_row(item, reveal=reveal).preview) for item in items]


def lock_needed(sources: Sources, preview_id: int, rows: Collection[int], erase: bool) -> LongLock | None:
    return _erasure(sources, preview_id).long_lock(rows, erase)


def apply(sources: Sources, preview_id: int, rows: Collection[int], erase: bool) -> ErasureOutcome:
    """Call this only once the user has confirmed."""
    return _erasure(sources, preview_id).apply(rows, erase=erase)


def outcome_so_far(sources: Sources, preview_id: int) -> ErasureOutcome:
    return _erasure(sources, preview_id).outcome


def stop(sources: Sources, preview_id: int) -> None:
    _erasure(sources, preview_id).stop()


def belongings(sources: Sources, user: str) -> Belongings:
    if not (sources.checkpoints or sources.store):
        raise SourceError(tr("Users are found in a checkpointer or a Store; add its SQLite file or database URL."))
    return Belongings(sources, ownership(sources), user, read_journal(journal_path(sources, user)))


def _plan(sources: Sources, user: str) -> Erasure:
    theirs = belongings(sources, user)
    writes = (write for thread in (writes_by_thread(sources) if theirs.threads else ()) for write in thread.writes)
    query = Query(user, match_case=True, places=SEARCH_PLACES)
    parts = [*search(sources, query, _LINES_PER_ENTRY)] if theirs.has_telling_id else []
    erasure = Erasure(sources, theirs, theirs.traces(writes, (it for part in parts for it in part.matches)))
    if skipped := [line for part in parts for line in part.skipped]:
        erasure.notes.append(tr("{0:,} things could not be searched, such as {1}").format(len(skipped), skipped[0]))
    return erasure


def _previewed(_: Sources) -> dict[int, Erasure]:
    return {}


def _erasure(sources: Sources, preview_id: int) -> Erasure:
    if (erasure := sources.keep(_previewed).get(preview_id)) is None:
        raise NotFoundError(tr("That preview is out of date, since the sources were reopened; preview again."))
    return erasure
