"""The one way to a thread's summary, and to the threads worth reading for a question."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime

from inspector.analysis.writes.thread_summary import ThreadSummary, summarise_thread
from inspector.analysis.writes.tree import step_saved_at_exit
from inspector.model.errors import NotFoundError
from inspector.model.language import tr
from inspector.model.progress import track
from inspector.model.thread_list import Thread, in_batches
from inspector.model.threads import SUMMARY_CHANNEL, ThreadLog, summary_path
from inspector.model.users import user_of
from inspector.sources.opened import Sources

# With no more threads than this, reading them all is about as quick as searching them.
MOST_RELATED = 300
_MOST_SEARCHES = 4
_MOST_STARTS = 2_000
_NEXT_CHECKPOINTS = 20
_SUMMARIES_KEPT = 2 * MOST_RELATED
CHECKPOINTS_PER_READ = 500


class ThreadIndex:
    """Thread summaries and searches, kept between requests. Get it with `sources.keep(ThreadIndex)`."""

    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._current: dict[str, tuple[ThreadLog, ThreadSummary]] = {}
        self._others: dict[Thread, ThreadSummary] = {}  # the last used comes last
        self._mentions: dict[str, tuple[dict[str, str], set[str]]] = {}

    def threads(self) -> Sequence[Thread]:
        checkpoints = self._sources.need_checkpoints()
        return self._sources.cache.get("all threads", checkpoints.stamp(), lambda: checkpoints.threads().rows)

    def summary(self, thread_id: str) -> ThreadSummary:
        """Up to date with the last write row."""
        log = self._sources.need_checkpoints().log(thread_id)
        known = self._current.get(thread_id)
        if known is None or known[0] is not log:
            self._current = {thread_id: (log, self._read(log))}
        return self._current[thread_id][1]

    def summaries(self, threads: Iterable[Thread]) -> Iterator[ThreadSummary]:
        """Up to date with each thread's last checkpoint. A thread deleted meanwhile is left out."""
        for batch in in_batches(threads, CHECKPOINTS_PER_READ):
            kept = {thread: self._others[thread] for thread in batch if thread in self._others}
            logs = self._sources.need_checkpoints().logs([it.thread_id for it in batch if it not in kept])
            log = None
            for thread in batch:
                self._sources.cancellation.check()
                if (summary := kept.get(thread)) is None:
                    log = log or next(logs, None)
                    if log is None or log.thread_id != thread.thread_id:
                        continue
                    summary, log = self._read(log), None
                self._keep(thread, summary)
                yield summary

    def read_all(self, threads: Sequence[Thread]) -> Iterator[ThreadSummary]:
        """`summaries`, as a stage of long work."""
        return track(self.summaries(threads), tr("Reading threads"), len(threads))

    def memory(self, summary: ThreadSummary) -> Mapping[str, str]:
        head = Thread(summary.thread_id, summary.head, 0, None)
        return self._sources.need_checkpoints().memories([head]).get(summary.thread_id, {})

    def active_at(self, times: Iterable[datetime]) -> Iterator[ThreadSummary]:
        """The few threads that went on right after these times. Finding them takes no search."""
        checkpoints = self._sources.need_checkpoints()
        names = [name for time in times for name in checkpoints.active_after(time, _NEXT_CHECKPOINTS)]
        return map(self._read, checkpoints.logs(list(dict.fromkeys(names))))

    def mentioning(self, text: str) -> list[Thread]:
        return [thread for part in track(self.scan(text)) for thread in part]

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

    def related(self, summary: ThreadSummary) -> tuple[list[Thread], bool]:
        """Other threads that may tell where this one's writes went, and whether those are all there are."""
        threads = [thread for thread in self.threads() if thread.thread_id != summary.thread_id]
        if len(threads) <= MOST_RELATED:
            return threads, True
        paths = sorted({op.path for op in summary.unplaced})
        folders = sorted({path[: path.find("/", 1) + 1] or path for path in paths})
        nearby = self._mentioning_any(folders[:_MOST_SEARCHES], summary)
        if len(nearby) <= MOST_RELATED or len(paths) > _MOST_SEARCHES:
            return nearby[:MOST_RELATED], len(nearby) <= MOST_RELATED and len(folders) <= _MOST_SEARCHES
        same_paths = self._mentioning_any(paths, summary)
        return list(dict.fromkeys(same_paths + nearby))[:MOST_RELATED], len(same_paths) <= MOST_RELATED

    def likeliest_first(
        self, threads: list[Thread], time: datetime | None, users: Sequence[str | None]
    ) -> list[Thread]:
        """Those of the given users first, and then those that ended closest to the time."""
        if time:
            threads = sorted(threads, key=lambda it: abs((it.updated_at or time) - time))
        if len(threads) <= MOST_RELATED or not any(users):
            return threads
        starts = self._sources.need_checkpoints().thread_starts([it.thread_id for it in threads[:_MOST_STARTS]])
        theirs = {name for name, start in starts.items() if (user_of(start.metadata) or "") in users}
        return sorted(threads, key=lambda thread: thread.thread_id not in theirs)

    def _mentioning_any(self, paths: Sequence[str], summary: ThreadSummary) -> list[Thread]:
        mentioning = (thread for path in paths for thread in self.mentioning(path.lstrip("/")))
        found = dict.fromkeys(thread for thread in mentioning if thread.thread_id != summary.thread_id)
        return self.likeliest_first(list(found), summary.operations[-1].write.at, [summary.user])

    def _search(self, text: str, threads: Sequence[Thread]) -> Iterator[list[Thread]]:
        checkpoints = self._sources.need_checkpoints()
        places = {thread.thread_id: place for place, thread in enumerate(threads)}
        found: set[str] = set()
        for part in checkpoints.scan_mentions(text, threads):
            names = places.keys() & part
            found.update(names)
            yield [threads[place] for place in sorted(places[name] for name in names)]
        if len(self._mentions) > 4 * _MOST_SEARCHES:
            self._mentions.clear()
        self._mentions[text] = {thread.thread_id: thread.head for thread in threads}, found

    def _keep(self, thread: Thread, summary: ThreadSummary) -> None:
        self._others.pop(thread, None)
        self._others[thread] = summary
        if len(self._others) > _SUMMARIES_KEPT:
            del self._others[next(iter(self._others))]

    def _read(self, log: ThreadLog) -> ThreadSummary:
        """Where no write row tells, the thread's state still names the file of its last summary."""
        checkpoints = self._sources.need_checkpoints()
        parent = log.by_id.get(log.by_id[log.head].parent_id or "")
        tasks = parent.tasks if parent else ()
        rows_tell = checkpoints.keeps_writes and tasks and all(step_saved_at_exit(it) is None for it in tasks)
        summary_file = None
        if not rows_tell and not any(task.summary_path for it in log.checkpoints for task in it.tasks):
            with suppress(NotFoundError):
                summary_file = summary_path(checkpoints.state(log.thread_id).values.get(SUMMARY_CHANNEL))
        return summarise_thread(log, summary_file)
