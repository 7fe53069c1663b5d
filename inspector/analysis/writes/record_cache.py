"""Records of many threads, kept between requests, and the threads worth reading for a question."""

from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from datetime import datetime

from inspector.analysis.writes.record import read_record
from inspector.analysis.writes.thread_record import ThreadRecord
from inspector.analysis.writes.tree import piled_step
from inspector.analysis.writes.users import user_of
from inspector.model.errors import NotFoundError
from inspector.model.thread_list import Thread, in_batches
from inspector.model.threads import MEMORY_CHANNEL, SUMMARY_CHANNEL, ThreadLog, summary_path
from inspector.sources.opened import Sources
from inspector.sources.protocols import Checkpoints
from inspector.sources.sql.checkpoints import SqlCheckpoints

# With no more threads than this, reading them all is about as quick as searching them.
MOST_RELATED = 300
_MOST_SEARCHES = 4
_MOST_OPENINGS = 2_000
_NEXT_CHECKPOINTS = 20
_RECORDS_KEPT = 2 * MOST_RELATED
CHECKPOINTS_PER_READ = 500


def read_logs(checkpoints: Checkpoints, thread_ids: Sequence[str]) -> Iterator[ThreadLog]:
    """A thread deleted meanwhile is left out."""
    if isinstance(checkpoints, SqlCheckpoints):
        yield from checkpoints.logs(thread_ids) if thread_ids else ()
        return
    for thread_id in thread_ids:
        with suppress(NotFoundError):
            yield checkpoints.log(thread_id)


def read_memories(checkpoints: Checkpoints, threads: Sequence[Thread]) -> Mapping[str, Mapping[str, str]]:
    """The files that each thread has loaded as its memory: their texts, by path."""
    if isinstance(checkpoints, SqlCheckpoints):
        return checkpoints.memories(threads)
    memories = {}
    for thread in threads:
        with suppress(NotFoundError):
            if isinstance(loaded := checkpoints.state(thread.thread_id).values.get(MEMORY_CHANNEL), dict):
                memories[thread.thread_id] = {path: text for path, text in loaded.items() if isinstance(text, str)}
    return memories


class RecordCache:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._current: dict[str, tuple[ThreadLog, ThreadRecord]] = {}
        self._others: dict[Thread, ThreadRecord] = {}  # the last used comes last
        self._mentions: dict[str, tuple[dict[str, str], set[str]]] = {}

    def threads(self) -> Sequence[Thread]:
        checkpoints = self._sources.need_checkpoints()
        return self._sources.cache.get("all threads", checkpoints.stamp(), lambda: checkpoints.threads().rows)

    def record(self, thread_id: str) -> ThreadRecord:
        """Up to date with the last write row."""
        log = self._sources.need_checkpoints().log(thread_id)
        known = self._current.get(thread_id)
        if known is None or known[0] is not log:
            self._current = {thread_id: (log, self._read(log))}
        return self._current[thread_id][1]

    def records(self, threads: Iterable[Thread]) -> Iterator[ThreadRecord]:
        """Up to date with each thread's last checkpoint. A thread deleted meanwhile is left out."""
        for batch in in_batches(threads, CHECKPOINTS_PER_READ):
            kept = {thread: self._others[thread] for thread in batch if thread in self._others}
            logs = read_logs(self._sources.need_checkpoints(), [it.thread_id for it in batch if it not in kept])
            log = None
            for thread in batch:
                self._sources.cancellation.check()
                if (record := kept.get(thread)) is None:
                    log = log or next(logs, None)
                    if log is None or log.thread_id != thread.thread_id:
                        continue
                    record, log = self._read(log), None
                self._keep(thread, record)
                yield record

    def memory(self, record: ThreadRecord) -> Mapping[str, str]:
        head = Thread(record.thread_id, record.head, 0, None)
        return read_memories(self._sources.need_checkpoints(), [head]).get(record.thread_id, {})

    def active_at(self, times: Iterable[datetime]) -> Iterator[ThreadRecord]:
        """The few threads that went on right after these times. Finding them takes no search."""
        checkpoints = self._sources.need_checkpoints()
        if isinstance(checkpoints, SqlCheckpoints):
            names = [name for time in times for name in checkpoints.active_after(time, _NEXT_CHECKPOINTS)]
            yield from map(self._read, read_logs(checkpoints, list(dict.fromkeys(names))))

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

    def related(self, record: ThreadRecord) -> Generator[None, None, tuple[list[Thread], bool]]:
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

    def _mentioning_any(self, paths: Sequence[str], record: ThreadRecord) -> Generator[None, None, list[Thread]]:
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
            checkpoints.scan_mentions(text, threads)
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

    def _keep(self, thread: Thread, record: ThreadRecord) -> None:
        self._others.pop(thread, None)
        self._others[thread] = record
        if len(self._others) > _RECORDS_KEPT:
            del self._others[next(iter(self._others))]

    def _read(self, log: ThreadLog) -> ThreadRecord:
        """Where no write row tells, the thread's state still names the file of its last summary."""
        checkpoints = self._sources.need_checkpoints()
        parent = log.by_id.get(log.by_id[log.head].parent_id or "")
        tasks = parent.tasks if parent else ()
        rows_tell = isinstance(checkpoints, SqlCheckpoints) and tasks and all(piled_step(it) is None for it in tasks)
        last_summary = None
        if not rows_tell and not any(task.summary_path for it in log.checkpoints for task in it.tasks):
            with suppress(NotFoundError):
                last_summary = summary_path(checkpoints.state(log.thread_id).values.get(SUMMARY_CHANNEL))
        return read_record(log, last_summary)
