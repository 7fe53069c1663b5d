"""Records of many threads, kept between requests, and the threads worth reading for a question."""

from collections.abc import Generator, Iterable, Iterator, Sequence, Set
from datetime import datetime
from functools import partial
from typing import Any

from inspector.analysis.writes.record import Record, Summary, read_record, user_of
from inspector.analysis.writes.tree import piled_step
from inspector.model.errors import NotFoundError
from inspector.model.threads import Thread, ThreadLog
from inspector.sources.cache import StampedCache
from inspector.sources.opened import Sources
from inspector.sources.sql.checkpoints import SqlCheckpoints
from inspector.sources.sql.traces import SUMMARY_CHANNEL, memory_at, summary_events, threads_active_after

# With no more threads than this, reading them all is about as quick as searching them.
MOST_RELATED = 300
_MOST_SEARCHES = 4
_MOST_OPENINGS = 2_000
_NEXT_CHECKPOINTS = 20


class Library:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._current: dict[str, tuple[ThreadLog, Record]] = {}
        self._others = StampedCache(2 * MOST_RELATED)
        self._mentions: dict[str, tuple[dict[str, str], set[str]]] = {}

    def threads(self) -> Sequence[Thread]:
        checkpoints = self._sources.need_checkpoints()
        return self._sources.cache.get("all threads", checkpoints.stamp(), lambda: checkpoints.threads().rows)

    def record(self, thread_id: str) -> Record:
        """Up to date with the last write row."""
        log = self._sources.need_checkpoints().log(thread_id)
        known = self._current.get(thread_id)
        if known is None or known[0] is not log:
            self._current = {thread_id: (log, read_record(log, self._summaries(log)))}
        return self._current[thread_id][1]

    def records(self, threads: Iterable[Thread]) -> Iterator[Record]:
        """Up to date with each thread's last checkpoint. A thread deleted meanwhile is left out."""
        for thread in threads:
            self._sources.cancellation.check()
            try:
                yield self._others.get(thread.thread_id, thread.head, partial(self._read, thread.thread_id))
            except NotFoundError:
                continue

    def memory(self, record: Record) -> Any:
        """The files that a thread loaded as its memory: normally their texts, by path."""
        checkpoints = self._sources.need_checkpoints()
        if not isinstance(checkpoints, SqlCheckpoints):
            return checkpoints.state(record.thread_id).values.get("memory_contents")
        return memory_at(checkpoints, record.thread_id, record.head)

    def active_at(self, times: Iterable[datetime]) -> Iterator[Record]:
        """The few threads that went on right after these times. Finding them takes no search."""
        checkpoints = self._sources.need_checkpoints()
        if not isinstance(checkpoints, SqlCheckpoints):
            return
        names = [it for time in times for it in threads_active_after(checkpoints.layout, time, _NEXT_CHECKPOINTS)]
        for name in dict.fromkeys(names):
            try:
                yield self._read(name)
            except NotFoundError:
                continue

    def mentioning(self, text: str) -> list[Thread]:
        return [thread for part in self.scan(text) for thread in part]

    def scan(self, text: str) -> Iterator[list[Thread]]:
        """Threads that may hold the text, newest first, in quick parts. A search is kept, and grown threads added."""
        threads = self.threads()
        known = self._mentions.get(text)
        if len(threads) <= MOST_RELATED // 10:
            yield list(threads)
        elif known and sum(known[0].get(it.thread_id) != it.head for it in threads) <= MOST_RELATED // 10:
            yield [it for it in threads if it.thread_id in known[1] or known[0].get(it.thread_id) != it.head]
        else:
            yield from self._search(text, threads)

    def related(self, record: Record) -> Generator[None, None, tuple[list[Thread], bool]]:
        """Other threads that may tell where this one's writes went, and whether those are all there are."""
        threads = [thread for thread in self.threads() if thread.thread_id != record.thread_id]
        if len(threads) <= MOST_RELATED:
            return threads, True
        paths = sorted({act.path for act in record.unplaced})
        folders = sorted({path[: path.find("/", 1) + 1] or path for path in paths})
        nearby = yield from self._mentioning_any(folders[:_MOST_SEARCHES], record)
        if len(nearby) <= MOST_RELATED or len(paths) > _MOST_SEARCHES:
            return nearby[:MOST_RELATED], len(nearby) <= MOST_RELATED and len(folders) <= _MOST_SEARCHES
        same_paths = yield from self._mentioning_any(paths, record)
        return list(dict.fromkeys(same_paths + nearby))[:MOST_RELATED], len(same_paths) <= MOST_RELATED

    def likeliest_first(
        self, threads: list[Thread], time: datetime | None, users: Sequence[str | None]
    ) -> list[Thread]:
        """Those of the given users first, and then those that ended closest to the time."""
        if time:
            threads = sorted(threads, key=lambda it: abs((it.updated_at or time) - time))
        if len(threads) <= MOST_RELATED or not any(users):
            return threads
        openings = self._sources.need_checkpoints().openings([it.thread_id for it in threads[:_MOST_OPENINGS]])
        theirs = {name for name, opening in openings.items() if (user_of(opening.metadata) or "") in users}
        return sorted(threads, key=lambda thread: thread.thread_id not in theirs)

    def _mentioning_any(self, paths: Sequence[str], record: Record) -> Generator[None, None, list[Thread]]:
        found: dict[Thread, None] = {}
        for path in paths:
            for part in self.scan(path.lstrip("/")):
                found |= {thread: None for thread in part if thread.thread_id != record.thread_id}
                yield None
        return self.likeliest_first(list(found), record.acts[-1].write.at, [user_of(record.values)])

    def _search(self, text: str, threads: Sequence[Thread]) -> Iterator[list[Thread]]:
        checkpoints = self._sources.need_checkpoints()
        places = {thread.thread_id: place for place, thread in enumerate(threads)}
        parts: Iterable[Set[str] | None] = (
            checkpoints.scan_mentions(text)
            if isinstance(checkpoints, SqlCheckpoints)
            else [checkpoints.threads_mentioning(text)]
        )
        found: set[str] = set()
        for part in parts:
            names = places.keys() if part is None else places.keys() & part
            found.update(names)
            yield [threads[place] for place in sorted(places[name] for name in names)]
        if len(self._mentions) > 4 * _MOST_SEARCHES:
            self._mentions.clear()
        self._mentions[text] = {thread.thread_id: thread.head for thread in threads}, found

    def _read(self, thread_id: str) -> Record:
        log = self._sources.need_checkpoints().log(thread_id)
        return read_record(log, self._summaries(log))

    def _summaries(self, log: ThreadLog) -> list[Summary]:
        """Where no write row tells, the thread's state still names the file of its last summary."""
        checkpoints = self._sources.need_checkpoints()
        events: list[tuple[str, str | None, Any]] = []
        is_sql = isinstance(checkpoints, SqlCheckpoints)
        if isinstance(checkpoints, SqlCheckpoints):
            events += summary_events(checkpoints, log.thread_id)
        parent = log.by_id.get(log.by_id[log.head].parent_id or "")
        tasks = parent.tasks if parent else ()
        if not events and not (is_sql and tasks and all(piled_step(task) is None for task in tasks)):
            events.append((log.head, None, checkpoints.state(log.thread_id).values.get(SUMMARY_CHANNEL)))
        return [
            Summary(checkpoint_id, task_id, event["file_path"])
            for checkpoint_id, task_id, event in events
            if isinstance(event, dict) and isinstance(event.get("file_path"), str)
        ]
