"""The server's threads. Its listing has neither heads nor counts, so those take a request for each thread."""

import time
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import islice
from typing import Any

from inspector.formats.messages import title_of
from inspector.formats.times import read_time
from inspector.model.language import tr
from inspector.model.thread_list import Thread, ThreadStart
from inspector.sources.server.client import Client, ReplyError, record, records
from inspector.sources.server.history import Json, id_of, states, step_of, thread_path

THREADS_PER_PAGE = 500
# Counting means fetching every state in full, which only a small server should be asked for.
COUNTED_THREADS = 200
COUNTED_STEPS = 200
_NEWEST = 25
_FIELDS = ["thread_id", "updated_at", "status"]


@dataclass(frozen=True, slots=True)
class ListedThread:
    thread_id: str
    updated_at: datetime
    busy: bool

    @property
    def stamp(self) -> Hashable:
        """The server notes only a run's start and end, so a running thread is taken to change every second."""
        return self.updated_at, self.busy and int(time.monotonic())


class ThreadListing:
    def __init__(self, client: Client, warnings: list[str]) -> None:
        self._client = client
        self._warnings = warnings
        self._selects = True
        self._entries: dict[str, ListedThread] = {}
        self._summaries: dict[str, tuple[Hashable, tuple[Thread, ThreadStart] | None]] = {}

    def newest(self) -> tuple[tuple[ListedThread, ...], int | None]:
        """The threads that changed last, and how many there are in all, if the server tells."""
        newest = tuple(self._search(sort_by="updated_at", sort_order="desc", limit=_NEWEST))
        try:
            count = self._client.post("/threads/count", int, {})
        except ReplyError:
            return newest, None
        if count > COUNTED_THREADS:
            self._warn()
        return newest, count

    def entries(self) -> list[ListedThread]:
        newest, count = self.newest()
        merged = self._entries | {entry.thread_id: entry for entry in newest}
        nothing_missed = len(newest) == count or (newest and self._entries.get(newest[-1].thread_id) == newest[-1])
        if not nothing_missed or len(merged) != count:
            merged = {}
            # By id, since paging by time skips a thread that changes meanwhile.
            while page := self._search(
                sort_by="thread_id", sort_order="asc", limit=THREADS_PER_PAGE, offset=len(merged)
            ):
                if merged.keys() >= {entry.thread_id for entry in page}:
                    raise self._client.unexpected("/threads/search")
                merged |= {entry.thread_id: entry for entry in page}
        self._entries = merged
        return list(merged.values())

    def entry(self, thread_id: str, *, fresh: bool = True) -> ListedThread | None:
        if not fresh and thread_id in self._entries:
            return self._entries[thread_id]
        try:
            return _entry(self._client.get(thread_path(thread_id), dict))
        except ReplyError as error:
            if error.status in (400, 404, 422):
                return None
            raise

    def is_known_empty(self, entry: ListedThread) -> bool:
        return self._summaries.get(entry.thread_id) == (entry.stamp, None)

    def summaries(self, entries: Sequence[ListedThread]) -> list[tuple[Thread, ThreadStart]]:
        """A thread on which nothing has run has no checkpoint, and is left out, as it is in a database."""
        stale = [entry for entry in entries if self._summaries.get(entry.thread_id, (None,))[0] != entry.stamp]
        self._client.each(self._summarise, stale)
        return [summary for entry in entries if (summary := self._summaries[entry.thread_id][1])]

    def _summarise(self, entry: ListedThread) -> None:
        stamp = entry.stamp
        try:
            summary = self._read_summary(entry)
        except ReplyError as error:
            # Such as a thread of a graph that is no longer deployed.
            summary = Thread(entry.thread_id, "", 0, entry.updated_at), ThreadStart(None, {}, str(error))
        self._summaries[entry.thread_id] = stamp, summary

    def _read_summary(self, entry: ListedThread) -> tuple[Thread, ThreadStart] | None:
        history = states(self._client, entry.thread_id, first=1)
        head = next(history, None)
        if head is None:
            return None
        count, first = (step_of(head) or 0) + 2, head  # Steps start at -1.
        is_exact = False
        if len(self._entries) <= COUNTED_THREADS and count <= COUNTED_STEPS and not entry.busy:
            count = 1
            for state in islice(history, 2 * COUNTED_STEPS):
                count, first = count + 1, state
            is_exact = count <= 2 * COUNTED_STEPS
        if not is_exact:
            self._warn()
        opening = ThreadStart(_title(first) or _title(head), record(first.get("metadata")))
        return Thread(entry.thread_id, id_of(head), count, entry.updated_at), opening

    def _warn(self) -> None:
        warning = tr(
            "Some threads' checkpoint counts are inferred from their last step, and leave out other branches:"
            " an Agent Server doesn't count them. A thread's history is always complete."
        )
        if warning not in self._warnings:
            self._warnings.append(warning)

    def _search(self, **body: Any) -> list[ListedThread]:
        try:
            page = self._client.post("/threads/search", list, body | ({"select": _FIELDS} if self._selects else {}))
        except ReplyError as error:
            if error.status != 422 or not self._selects:
                raise
            self._selects = False  # An older server, which always sends each thread's values too.
            return self._search(**body)
        if any("thread_id" not in record(thread) for thread in page):
            raise self._client.unexpected("/threads/search")
        return [_entry(thread) for thread in page]


def _entry(thread: Json) -> ListedThread:
    updated_at = read_time(thread.get("updated_at")) or datetime.fromtimestamp(0, UTC)
    return ListedThread(str(thread.get("thread_id")), updated_at, thread.get("status") == "busy")


def _title(state: Json) -> str | None:
    """A thread's first checkpoint is empty, and the input is the result of its one task."""
    holders = [state.get("values"), *(task.get("result") for task in records(state.get("tasks")))]
    return next(filter(None, (title_of(record(holder).get("messages")) for holder in holders)), None)
