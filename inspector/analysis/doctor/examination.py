"""Reads each thread, item and file once, and hands it to the checks that examine such things."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from inspector.analysis.context.origins import LoadedFile
from inspector.analysis.doctor.checks import CHECKS, Check, lacking_by_code
from inspector.analysis.doctor.contents import holds_secret
from inspector.analysis.doctor.entries import read_store, read_workspace
from inspector.analysis.doctor.evidence import from_source
from inspector.analysis.doctor.examined import AllThreads, ExaminedText, ExaminedThread, Setup
from inspector.analysis.doctor.exchanges import read_exchanges
from inspector.analysis.doctor.listings import read_listings
from inspector.analysis.doctor.loads import PromptFiles, read_loads
from inspector.analysis.doctor.routing import thread_files
from inspector.analysis.doctor.sharing import count_unowned, users_are_known
from inspector.analysis.doctor.vectors import can_check_vectors
from inspector.analysis.owners.inference import infer_ownership
from inspector.analysis.search.paths import in_force
from inspector.analysis.writes.placing import Placer
from inspector.analysis.writes.records.tracing import authorship
from inspector.analysis.writes.routing import RouteLearner
from inspector.analysis.writes.thread_index import MOST_RELATED, ThreadIndex
from inspector.analysis.writes.thread_summary import ThreadSummary, is_uneventful
from inspector.model.address import PLACES, Place, StateAddress
from inspector.model.errors import NotFoundError
from inspector.model.files import Snapshot
from inspector.model.findings import Coverage, Finding, Need
from inspector.model.language import tr
from inspector.model.progress import Progress, report, track
from inspector.model.routes import Route
from inspector.model.thread_list import Thread
from inspector.model.threads import ThreadLog
from inspector.model.writes import Write
from inspector.sources.opened import Sources
from inspector.sources.protocols import Checkpoints

_NEWEST_THREADS = 100
_ENTRIES_PER_PART = 2_000


class Examination:
    """One run of the doctor. Findings come in parts, each from one read; `skipped` grows meanwhile."""

    def __init__(self, sources: Sources, given: Sequence[Route]) -> None:
        self.skipped: list[str] = []
        self._sources = sources
        self._all = AllThreads(sources, given, given, self.skipped)
        self._learner = RouteLearner()
        self._elsewhere: list[ThreadSummary] = []
        self._same: dict[LoadedFile, LoadedFile] = {}
        self._read: Counter[Place] = Counter()
        self._can_check_vectors = sources.store is not None and can_check_vectors(sources.store)
        self._ready: dict[type, list[Check[Any]]] = {}

    def run(self) -> Iterator[list[Finding]]:
        sources = self._sources
        counts = sources.store.namespaces() if sources.store else ()
        yield self._check(Setup(sources, self._all.given, counts))
        for source in filter(None, (sources.checkpoints, sources.store)):
            yield list(map(from_source, source.faults()))
        if sources.checkpoints:
            yield from self._threads(sources.checkpoints)
            self._place(all_threads=True)
            yield self._check(self._all)
        prompt_files = PromptFiles(self._all)
        if sources.store:
            total = sum(count.items for count in counts)
            yield from self._entries(read_store(sources.store, total, self._all.routes, self.skipped), prompt_files)
        for workspace in sources.workspaces:
            yield from self._entries(read_workspace(workspace, self._all.routes, self.skipped), prompt_files)
        yield self._check(prompt_files)

    def first_look(self) -> Iterator[list[Finding]]:
        """Where there are many threads, what the newest say about routes and sharing. `run` tells that only late."""
        checkpoints = self._sources.checkpoints
        newest = checkpoints.threads(limit=_NEWEST_THREADS) if checkpoints else None
        if checkpoints and newest and newest.total > MOST_RELATED:
            for log, head in track(_with_files(self._sources, newest.rows)):
                self._keep(self._examined(checkpoints, log, head))
            self._place(all_threads=False)
            yield [finding for check in self._checks_of(AllThreads) if check.early for finding in check.find(self._all)]

    def coverage(self) -> Coverage:
        """After `run`."""
        sources = self._sources
        opened = zip(PLACES, (sources.checkpoints, sources.store, sources.workspaces), strict=True)
        threads, items, files = (self._read[place] if source else None for place, source in opened)
        return Coverage(threads, items, files, lacking_by_code(self._present()), count_unowned(self._all))

    def _present(self) -> set[Need]:
        sources, threads = self._sources, self._all
        present: dict[Need, object] = {
            "checkpoints": sources.checkpoints,
            "store": sources.store,
            "workspace": sources.workspaces,
            "texts": sources.store or sources.workspaces,
            "expiry": sources.store and sources.store.has_ttl,
            "tables": sources.store and sources.store.shows_vectors,
            "vectors": self._can_check_vectors,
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

    def _check(self, examined: object) -> list[Finding]:
        return [finding for check in self._checks_of(type(examined)) for finding in check.find(examined)]

    def _entries(self, entries: Iterator[object], prompt_files: PromptFiles) -> Iterator[list[Finding]]:
        findings: list[Finding] = []
        for number, examined in enumerate(entries, 1):
            findings += self._check(examined)
            if isinstance(examined, ExaminedText) and not isinstance(examined.address, StateAddress):
                self._read[examined.address.place] += 1
                prompt_files.note(examined.address)
            if number % _ENTRIES_PER_PART == 0:
                yield findings
                findings = []
        yield findings

    def _threads(self, checkpoints: Checkpoints) -> Iterator[list[Finding]]:
        threads, has_texts = checkpoints.threads().rows, "texts" in self._present()
        for batch in self._sources.keep(ThreadIndex).batches(track(threads, tr("Reading threads"))):
            findings: list[Finding] = []
            memories = checkpoints.memories(batch) if has_texts else {}
            for log, head in track(_with_files(self._sources, batch)):
                thread = self._examined(checkpoints, log, head)
                unreadable = (problem.message for problem in log.problems if problem.kind == "unreadable")
                self.skipped += (tr("Thread {0}: {1}").format(log.thread_id, message) for message in unreadable)
                findings += self._check(thread)
                self._keep(thread)
                if has_texts and (loads := read_loads(thread, memories.get(log.thread_id))):
                    # Most threads load the same files, which are then kept once.
                    self._all.loaded.append(
                        loads._replace(files=tuple(self._same.setdefault(it, it) for it in loads.files))
                    )
                self._read["state"] += 1
            yield findings

    def _examined(self, checkpoints: Checkpoints, log: ThreadLog, head: Snapshot) -> ExaminedThread:
        lineage, exchanges = log.ancestry(log.head), read_exchanges(log)
        return ExaminedThread(checkpoints, log, head, lineage, exchanges, self._learn(log), self.skipped)

    def _learn(self, log: ThreadLog) -> Sequence[Write]:
        """Keep what the thread tells of routes. Gives its writes, if any may have been lost."""
        # What is learned keeps each write's contents, and the newest threads show the routes to state well enough.
        is_recent = self._read["state"] < MOST_RELATED
        if not is_recent and is_uneventful(log):
            return ()
        summary = self._sources.keep(ThreadIndex).summary_of(log)
        if summary.unplaced or is_recent:
            self._learner.learn_from(summary if is_recent else summary.for_placing())
        if summary.unplaced:
            self._elsewhere.append(summary.for_placing())
        return [op.write for op in summary.operations]

    def _keep(self, thread: ExaminedThread) -> None:
        """What the checks across threads need of this one."""
        log, kept = thread.log, self._all
        kept.files[log.thread_id] = thread_files(thread)
        kept.listings += read_listings(log, thread.exchanges) if self._sources.store else ()
        fields = {pair for it in log.checkpoints for pair in it.metadata.items() if isinstance(pair[1], str)}
        for name in {name for name, value in fields if holds_secret(name, value)}:
            kept.secret_fields[name].append(log.thread_id)

    def _place(self, *, all_threads: bool) -> None:
        report(Progress(tr("Working out the routes")))
        kept = self._all
        placer = Placer(self._sources, self._elsewhere, kept.given, self._learner, all_threads=all_threads)
        kept.table = list(self._learner.table(kept.given))
        kept.routes = in_force(kept.table)
        kept.placed = [(summary, placer.writes(summary).writes) for summary in self._elsewhere]
        kept.records = authorship(self._sources) if all_threads else kept.records
        facts = self._sources.keep(ThreadIndex).facts_of(kept.files)
        kept.owners = infer_ownership(self._sources, kept.given, facts, kept.writes, all_threads=all_threads)
        self._ready.clear()


def _with_files(sources: Sources, threads: Sequence[Thread]) -> Iterator[tuple[ThreadLog, Snapshot]]:
    """Each thread with its present files, which an intact log with no unfinished step already tells."""
    for log in sources.keep(ThreadIndex).logs(threads):
        head = log.by_id[log.head]
        if head.tasks or log.problems:
            with suppress(NotFoundError):  # It was deleted meanwhile.
                yield log, sources.need_checkpoints().files(log.thread_id)
        else:
            yield log, Snapshot(log.head, head.step, log.files_at(log.head))
