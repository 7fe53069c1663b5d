"""Records of many threads, kept between requests, and the threads worth reading for a question."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from functools import partial

from inspector.analysis.writes.record import Record, read_record, user_of
from inspector.model.errors import NotFoundError
from inspector.model.threads import Thread, ThreadLog
from inspector.sources.cache import StampedCache
from inspector.sources.opened import Sources

# With no more threads than this, reading them all is about as quick as searching them.
MOST_RELATED = 300
_MOST_SEARCHES = 4
_MOST_OPENINGS = 2_000


class Library:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._current: dict[str, tuple[ThreadLog, Record]] = {}
        self._others = StampedCache(2 * MOST_RELATED)
        self._mentions: dict[str, tuple[dict[str, str], frozenset[str] | None]] = {}

    def threads(self) -> Sequence[Thread]:
        checkpoints = self._sources.need_checkpoints()
        return self._sources.cache.get("all threads", checkpoints.stamp(), lambda: checkpoints.threads().rows)

    def record(self, thread_id: str) -> Record:
        """Up to date with the last write row."""
        log = self._sources.need_checkpoints().log(thread_id)
        known = self._current.get(thread_id)
        if known is None or known[0] is not log:
            self._current = {thread_id: (log, read_record(log))}
        return self._current[thread_id][1]

    def records(self, threads: Iterable[Thread]) -> Iterator[Record]:
        """Up to date with each thread's last checkpoint. A thread deleted meanwhile is left out."""
        for thread in threads:
            self._sources.cancellation.check()
            try:
                yield self._others.get(thread.thread_id, thread.head, partial(self._read, thread.thread_id))
            except NotFoundError:
                continue

    def mentioning(self, text: str) -> list[Thread]:
        """Threads that may hold the text. The database is searched once; threads that grew since are added."""
        threads = self.threads()
        if len(threads) <= MOST_RELATED // 10:
            return list(threads)
        known = self._mentions.get(text)
        if known is None or sum(known[0].get(it.thread_id) != it.head for it in threads) > MOST_RELATED // 10:
            if len(self._mentions) > 4 * _MOST_SEARCHES:
                self._mentions.clear()
            heads = {thread.thread_id: thread.head for thread in threads}
            known = self._mentions[text] = heads, self._sources.need_checkpoints().threads_mentioning(text)
        heads, found = known
        return [it for it in threads if found is None or it.thread_id in found or heads.get(it.thread_id) != it.head]

    def may_mention(self, thread_id: str, text: str) -> bool:
        def names() -> set[str]:
            return {thread.thread_id for thread in self.mentioning(text)}

        return thread_id in self._sources.cache.get(
            ("mentioning", text), self._sources.need_checkpoints().stamp(), names
        )

    def related(self, record: Record) -> tuple[list[Thread], bool]:
        """Other threads that may tell where this one's writes went, and whether those are all there are."""
        threads = [thread for thread in self.threads() if thread.thread_id != record.thread_id]
        if len(threads) <= MOST_RELATED:
            return threads, True
        paths = {act.path for act in record.unplaced}
        folders = sorted({path[: path.find("/", 1) + 1] or path for path in paths})
        texts = sorted(paths) if len(paths) + len(folders) <= _MOST_SEARCHES else []
        time = record.acts[-1].write.at
        found: dict[Thread, None] = {}
        complete = len(folders) <= _MOST_SEARCHES
        for text in dict.fromkeys([*texts, *folders[:_MOST_SEARCHES]]):
            mentioning = [
                thread for thread in self.mentioning(text.lstrip("/")) if thread.thread_id != record.thread_id
            ]
            found |= dict.fromkeys(self.likeliest_first(mentioning, time, [user_of(record.values)]))
            complete &= len(found) <= MOST_RELATED or (bool(texts) and text not in texts)
        return list(found)[:MOST_RELATED], complete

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

    def _read(self, thread_id: str) -> Record:
        return read_record(self._sources.need_checkpoints().log(thread_id))
