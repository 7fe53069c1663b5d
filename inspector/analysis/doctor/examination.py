"""Reads each thread, item and file once, and hands it to the checks that examine such things."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from inspector.analysis.doctor.checks import CHECKS, Check, lacking_by_code
from inspector.analysis.doctor.contents import holds_secret
from inspector.analysis.doctor.entries import read_store, read_workspace
from inspector.analysis.doctor.examined import AllThreads, ExaminedText, ExaminedThread, LoadedMemory, Setup
from inspector.analysis.doctor.exchanges import read_exchanges
from inspector.analysis.doctor.listings import read_listings
from inspector.analysis.doctor.routing import thread_files
from inspector.analysis.doctor.sharing import count_unowned, users_are_known
from inspector.analysis.search.paths import in_force
from inspector.analysis.writes.placing import Placer, learn_from
from inspector.analysis.writes.record import is_uneventful, read_record
from inspector.analysis.writes.record_cache import CHECKPOINTS_PER_READ, MOST_RELATED, read_logs, read_memories
from inspector.analysis.writes.routing import Learned
from inspector.analysis.writes.thread_record import ThreadRecord
from inspector.analysis.writes.users import RunValues
from inspector.model.errors import NotFoundError
from inspector.model.files import Snapshot
from inspector.model.findings import Coverage, Finding, Need, Stage
from inspector.model.language import tr
from inspector.model.routes import Route
from inspector.model.thread_list import Thread, in_batches
from inspector.model.threads import ThreadLog
from inspector.model.writes import Write
from inspector.sources.opened import Sources
from inspector.sources.protocols import Checkpoints
from inspector.sources.sql.store import SqlStore

_NEWEST_THREADS = 100


class Examination:
    """`run` yields None between findings, so that the caller can report `stage`, `done` and `skipped`."""

    def __init__(self, sources: Sources, given: Sequence[Route]) -> None:
        self.stage: Stage = "threads"
        self.done = self.total = 0
        self.skipped: list[str] = []
        self._sources = sources
        self._all = AllThreads(sources, given, given, self.skipped)
        self._learned = Learned()
        self._elsewhere: list[ThreadRecord] = []
        self._read: dict[Stage, int] = {}
        self._ready: dict[type, list[Check[Any]]] = {}

    def run(self) -> Iterator[Finding | None]:
        sources = self._sources
        counts = sources.store.namespaces() if sources.store else ()
        yield from self._check(Setup(sources, self._all.given, counts))
        if sources.checkpoints:
            yield from self._threads(sources.checkpoints)
            self.stage, self.done, self.total = "routes", 0, 0
            yield from self._place(thorough=True)
            yield from self._check(self._all)
        if sources.store:
            self.stage, self.done, self.total = "store", 0, sum(count.items for count in counts)
            yield from self._check_each(read_store(sources.store, self._all.routes, self.skipped))
        if sources.workspaces:
            self.stage, self.done, self.total = "disk", 0, 0
            for workspace in sources.workspaces:
                yield from self._check_each(read_workspace(workspace, self._all.routes, self.skipped))

    def first_look(self) -> Iterator[Finding | None]:
        """Where there are many threads, what the newest say about routes and sharing. `run` tells that only late."""
        checkpoints = self._sources.checkpoints
        newest = checkpoints.threads(limit=_NEWEST_THREADS) if checkpoints else None
        if checkpoints and newest and newest.total > MOST_RELATED:
            for batch in in_batches(newest.rows, CHECKPOINTS_PER_READ):
                for log, head in _with_files(checkpoints, batch):
                    self._keep(self._examined(checkpoints, log, head), {})
                    yield None
            yield from self._place(thorough=False)
            for check in self._checks_of(AllThreads):
                yield from check.find(self._all) if check.early else ()

    def coverage(self) -> Coverage:
        """After `run`."""
        read, lacking = self._read, lacking_by_code(self._present())
        return Coverage(read.get("threads"), read.get("store"), read.get("disk"), lacking, count_unowned(self._all))

    def _present(self) -> set[Need]:
        sources, threads = self._sources, self._all
        present: dict[Need, object] = {
            "checkpoints": sources.checkpoints,
            "store": sources.store,
            "workspace": sources.workspaces,
            "texts": sources.store or sources.workspaces,
            "expiry": sources.store and sources.store.has_ttl,
            "tables": isinstance(sources.store, SqlStore),
            "given routes": threads.given,
            "routes": any(route.backend != "state" for route in threads.routes),
            "users": users_are_known(threads),
        }
        return {need for need, there in present.items() if there}

    def _checks_of(self, kind: type) -> list[Check[Any]]:
        if kind not in self._ready:
            present = self._present()
            self._ready[kind] = [it for it in CHECKS if it.examines is kind and present.issuperset(it.needs)]
        return self._ready[kind]

    def _check(self, examined: object) -> Iterator[Finding | None]:
        for check in self._checks_of(type(examined)):
            yield from check.find(examined)

    def _check_each(self, parts: Iterator[object]) -> Iterator[Finding | None]:
        for examined in parts:
            for check in self._checks_of(type(examined)):
                yield from check.find(examined)
            self.done += isinstance(examined, ExaminedText)
            yield None
        self._read[self.stage] = self.done

    def _threads(self, checkpoints: Checkpoints) -> Iterator[Finding | None]:
        threads = checkpoints.threads().rows
        self.total = len(threads)
        for batch in in_batches(threads, CHECKPOINTS_PER_READ):
            memories = read_memories(checkpoints, batch) if self._sources.store else {}
            for log, head in _with_files(checkpoints, batch):
                thread = self._examined(checkpoints, log, head)
                unreadable = (problem.message for problem in log.problems if problem.kind == "unreadable")
                self.skipped += (tr("Thread {0}: {1}").format(log.thread_id, message) for message in unreadable)
                yield from self._check(thread)
                self._keep(thread, memories.get(log.thread_id, {}))
                self.done += 1
                yield None
        self._read["threads"] = self.done

    def _examined(self, checkpoints: Checkpoints, log: ThreadLog, head: Snapshot) -> ExaminedThread:
        lineage, exchanges = log.ancestry(log.head), read_exchanges(log)
        return ExaminedThread(checkpoints, log, head, lineage, exchanges, self._learn(log), self.skipped)

    def _learn(self, log: ThreadLog) -> Sequence[Write]:
        """Keep what the thread tells of routes. Gives its writes, if any may have been lost."""
        # What is learned keeps each write's contents, and the newest threads show the routes to state well enough.
        is_recent = self.done < MOST_RELATED
        if not is_recent and is_uneventful(log):
            return ()
        record = read_record(log)
        if record.unplaced or is_recent:
            learn_from(self._learned, record if is_recent else record.for_placing())
        if record.unplaced:
            self._elsewhere.append(record.for_placing())
        return [act.write for act in record.acts]

    def _keep(self, thread: ExaminedThread, memories: Mapping[str, str]) -> None:
        """What the checks across threads need of this one."""
        log, kept = thread.log, self._all
        kept.files[log.thread_id] = thread_files(thread)
        kept.listings += read_listings(log, thread.exchanges) if self._sources.store else ()
        for path, text in memories.items():
            values, data = RunValues(log).at(log.by_id[log.head]), text.encode("utf-8", "surrogatepass")
            kept.loaded.append(LoadedMemory(values, path, data, path in thread.head.files))
        fields = {pair for it in log.checkpoints for pair in it.metadata.items() if isinstance(pair[1], str)}
        for name in {name for name, value in fields if holds_secret(name, value)}:
            kept.secret_fields[name].append(log.thread_id)

    def _place(self, *, thorough: bool) -> Iterator[None]:
        kept = self._all
        placer = Placer(self._sources, self._elsewhere, kept.given, self._learned, thorough=thorough)
        yield from placer.work()
        kept.table = list(self._learned.table(kept.given))
        kept.routes = in_force(kept.table)
        kept.placed = [(record, placer.writes(record).writes) for record in self._elsewhere]


def _with_files(checkpoints: Checkpoints, threads: Sequence[Thread]) -> Iterator[tuple[ThreadLog, Snapshot]]:
    """Each thread with its present files, which an intact log with no unfinished step already tells."""
    for log in read_logs(checkpoints, [thread.thread_id for thread in threads]):
        head = log.by_id[log.head]
        if head.tasks or log.problems:
            with suppress(NotFoundError):  # It was deleted meanwhile.
                yield log, checkpoints.files(log.thread_id)
        else:
            yield log, Snapshot(log.head, head.step, log.files_at(log.head))
