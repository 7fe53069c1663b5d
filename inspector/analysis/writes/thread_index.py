"""The one way to a thread's facts and its summary, and to the threads worth reading for a question."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from inspector.analysis.writes.index_file import IndexFile
from inspector.analysis.writes.thread_facts import ThreadFacts, decode_facts, encode_facts, thread_facts
from inspector.analysis.writes.thread_summary import ThreadSummary, is_uneventful, summarise_thread
from inspector.analysis.writes.tree import step_saved_at_exit
from inspector.model.errors import NotFoundError
from inspector.model.language import tr
from inspector.model.progress import track
from inspector.model.secrets import mask_address
from inspector.model.thread_list import Thread, in_batches
from inspector.model.threads import SUMMARY_CHANNEL, ThreadLog, summary_path
from inspector.model.users import first_user
from inspector.sources.opened import Sources

# With no more threads than this, reading them all is about as quick as searching them.
MOST_RELATED = 300
_MOST_SEARCHES = 4
_MOST_STARTS = 2_000
_READS_PER_DIGEST = 8
_NEXT_CHECKPOINTS = 20
_SUMMARIES_KEPT = 2 * MOST_RELATED

OnSummary = Callable[[ThreadSummary], object]


class _KnownFacts(NamedTuple):
    """`stamp` is the checkpointer's when `version` was last seen to be the thread's."""

    facts: ThreadFacts
    version: Hashable
    stamp: Hashable


class ThreadIndex:
    """What is known of the threads, kept between requests. Get it with `sources.keep(ThreadIndex)`.

    Facts are small and hold no text, so every thread's are kept, on disk too. Summaries are kept for a few.
    """

    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._current: dict[str, tuple[ThreadLog, ThreadSummary]] = {}
        self._others: dict[Thread, ThreadSummary] = {}  # the last used comes last
        self._mentions: dict[str, tuple[dict[str, str], set[str]]] = {}
        self._facts: dict[str, _KnownFacts] = {}
        self._last: tuple[ThreadLog, ThreadSummary] | None = None

    def threads(self) -> Sequence[Thread]:
        checkpoints = self._sources.need_checkpoints()
        return self._sources.cache.get("all threads", checkpoints.stamp(), lambda: checkpoints.threads().rows)

    def batches(self, threads: Iterable[Thread], reads: int = 1) -> Iterator[list[Thread]]:
        """As many at a time as the source gives in so many reads."""
        return in_batches(threads, reads * self._sources.need_checkpoints().checkpoints_per_read)

    def facts(self, on_summary: OnSummary | None = None) -> dict[str, ThreadFacts]:
        """Every thread's, newest first. Only threads whose rows are new to the index are read.

        `on_summary` gets the summaries that this takes, so that they need not be read again.
        """
        threads = self.threads()
        names = {thread.thread_id for thread in threads}
        self.forget(self._facts.keys() - names)
        if file := self._file():
            file.keep_only(names)
        return self._facts_of(threads, on_summary)

    def facts_of(self, thread_ids: Iterable[str]) -> dict[str, ThreadFacts]:
        wanted = set(thread_ids)
        return self._facts_of([thread for thread in self.threads() if thread.thread_id in wanted])

    def logs(self, threads: Sequence[Thread]) -> Iterator[ThreadLog]:
        """For work that reads these threads whole anyway. Their facts are noted on the way."""
        return self._read_logs(threads, self._sources.need_checkpoints().stamp(), self._recall(threads))

    def forget(self, thread_ids: Collection[str]) -> None:
        """Drop what this process holds. `index_file.forget_threads` drops what is on disk."""
        names = set(thread_ids)
        for name in names:
            self._facts.pop(name, None)
            self._current.pop(name, None)
        if names:
            self._last = None
            self._others = {thread: it for thread, it in self._others.items() if thread.thread_id not in names}

    def summary(self, thread_id: str) -> ThreadSummary:
        """Up to date with the last write row."""
        log = self._sources.need_checkpoints().log(thread_id)
        known = self._current.get(thread_id)
        if known is None or known[0] is not log:
            self._current = {thread_id: (log, self._read(log))}
        return self._current[thread_id][1]

    def summary_of(self, log: ThreadLog) -> ThreadSummary:
        """From the log alone. For the one that `logs` has just given, the work may be done already."""
        if self._last is None or self._last[0] is not log:
            self._last = log, summarise_thread(log)
        return self._last[1]

    def summaries(self, threads: Iterable[Thread]) -> Iterator[ThreadSummary]:
        """Up to date with each thread's last checkpoint. A thread deleted meanwhile is left out."""
        for batch in self.batches(threads):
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

    def memories(self, summaries: Iterable[ThreadSummary]) -> Mapping[str, Mapping[str, str]]:
        return self._sources.need_checkpoints().memories([Thread(it.thread_id, it.head, 0, None) for it in summaries])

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
        theirs = {name for name, start in starts.items() if (first_user(start.metadata) or "") in users}
        return sorted(threads, key=lambda thread: thread.thread_id not in theirs)

    def _file(self) -> IndexFile | None:
        checkpoints = self._sources.need_checkpoints()
        is_off = self._sources.connection.no_index or checkpoints.has_key
        return None if is_off else IndexFile(mask_address(checkpoints.address))

    def _facts_of(self, threads: Sequence[Thread], on_summary: OnSummary | None = None) -> dict[str, ThreadFacts]:
        found: dict[str, ThreadFacts] = {}
        for batch in self.batches(track(threads, tr("Reading threads")), _READS_PER_DIGEST):
            stamp = self._sources.need_checkpoints().stamp()
            unknown = self._recall(batch)
            new = [it for it in batch if it.thread_id in unknown]
            for _ in track(self._read_logs(new, stamp, unknown, on_summary)):
                pass
            found |= {it.thread_id: known.facts for it in batch if (known := self._facts.get(it.thread_id))}
        return found

    def _recall(self, threads: Sequence[Thread]) -> dict[str, Thread | str]:
        """Take the facts that still hold, from memory or from disk. Gives the version of each of the other threads.

        A version is the digest of the thread's rows or, where the source has none, its line in the list of threads.
        """
        checkpoints = self._sources.need_checkpoints()
        stamp = checkpoints.stamp()
        unsure = [it for it in threads if (known := self._facts.get(it.thread_id)) is None or known.stamp != stamp]
        digests = checkpoints.thread_digests([thread.thread_id for thread in unsure]) if unsure else {}
        unknown: dict[str, Thread | str] = {}
        for thread in unsure:
            name = thread.thread_id
            known, version = self._facts.get(name), digests.get(name, thread)
            if known and known.version == version:
                self._facts[name] = known._replace(stamp=stamp)
            else:
                unknown[name] = version
        self.forget(unknown)
        wanted = {name: digests[name] for name in unknown if name in digests}
        for name, text in file.read(wanted).items() if wanted and (file := self._file()) else ():
            self._facts[name] = _KnownFacts(decode_facts(text), unknown.pop(name), stamp)
        return unknown

    def _read_logs(
        self,
        threads: Sequence[Thread],
        stamp: Hashable,
        unknown: Mapping[str, Thread | str],
        on_summary: OnSummary | None = None,
    ) -> Iterator[ThreadLog]:
        """`stamp` is from before the versions of the `unknown` threads were taken."""
        checkpoints = self._sources.need_checkpoints()
        read: dict[str, ThreadFacts] = {}
        for batch in self.batches(threads):
            new = {thread.thread_id: thread for thread in batch if thread.thread_id in unknown}
            memories = checkpoints.loaded_by_any_agent(list(new.values())) if new else {}
            for log in checkpoints.logs([thread.thread_id for thread in batch]):
                if thread := new.get(name := log.thread_id):
                    summary = None if is_uneventful(log) else self._read(log)
                    if summary:
                        self._keep(thread, summary)
                    if summary and on_summary:
                        on_summary(summary)
                    read[name] = thread_facts(log, summary, memories[name].texts if name in memories else {})
                yield log
        digests = {name: version for name in read if isinstance(version := unknown[name], str)}
        # What was read while a thread changed belongs to neither its old rows nor its new ones.
        now = checkpoints.thread_digests(list(digests)) if digests and checkpoints.stamp() != stamp else digests
        steady = {name: digest for name, digest in digests.items() if now.get(name) == digest}
        for name, facts in read.items():
            self._facts[name] = _KnownFacts(facts, steady.get(name) if name in digests else unknown[name], stamp)
        if steady and (file := self._file()):
            file.write({name: encode_facts(read[name]) for name in steady}, steady)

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
        return summarise_thread(log, summary_file) if summary_file else self.summary_of(log)
