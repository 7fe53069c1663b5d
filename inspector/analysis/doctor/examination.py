"""Every check in turn. Each thread is read once; what the checks across threads need is kept on the way."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from inspector.analysis.doctor.contents import checked_part, holds_secret, secret_in
from inspector.analysis.doctor.history import ambiguous_history, broken_history, lost_writes
from inspector.analysis.doctor.memories import Loaded, stale_memories
from inspector.analysis.doctor.routing import MOST_LEADS, dead_routes, missed_routes
from inspector.analysis.doctor.sharing import shared_namespaces
from inspector.analysis.doctor.store import disk_findings, expired_kept, item_findings, orphan_vectors
from inspector.analysis.search.lines import text_of
from inspector.analysis.search.paths import in_force
from inspector.analysis.writes.acts import Record
from inspector.analysis.writes.library import CHECKPOINTS_PER_READ, MOST_RELATED, read_logs, read_memories
from inspector.analysis.writes.placing import Placer, learn_from
from inspector.analysis.writes.record import is_uneventful, read_record
from inspector.analysis.writes.routing import Learned
from inspector.analysis.writes.users import RunValues
from inspector.model.address import StateAddress
from inspector.model.errors import NotFoundError
from inspector.model.files import File, Snapshot
from inspector.model.findings import THREAD, Finding, Lead, Stage
from inspector.model.language import tr
from inspector.model.routes import Route
from inspector.model.secrets import MASK
from inspector.model.subjects import Moment
from inspector.model.thread_list import Thread, in_batches
from inspector.model.threads import ThreadLog
from inspector.model.writes import Write
from inspector.sources.opened import Sources
from inspector.sources.protocols import Checkpoints

_NEWEST_THREADS = 100


class Examination:
    """`run` yields None between findings, so that the caller can report `stage`, `done` and `skipped`."""

    def __init__(self, sources: Sources, given: Sequence[Route]) -> None:
        self.stage: Stage = "threads"
        self.done = self.total = 0
        self.skipped: list[str] = []
        self._sources = sources
        self._given = given
        self._routes: Sequence[Route] = given
        self._learned = Learned()
        self._elsewhere: list[Record] = []
        self._paths: dict[str, tuple[str, ...]] = {}
        self._loaded: list[Loaded] = []
        self._secret_fields: dict[str, list[str]] = defaultdict(list)

    def run(self) -> Iterator[Finding | None]:
        sources = self._sources
        yield from dead_routes(self._given)
        counts = sources.store.namespaces() if sources.store else ()
        if sources.store:
            yield from expired_kept(sources.store, counts)
            yield from orphan_vectors(sources.store)
        if sources.checkpoints:
            yield from self._threads(sources.checkpoints)
            yield from self._across_threads()
        if sources.store:
            self.stage, self.done, self.total = "store", 0, sum(count.items for count in counts)
            for finding in item_findings(sources.store, self._routes, self.skipped):
                self.done += finding is None
                yield finding
        for workspace in sources.workspaces:
            self.stage, self.done, self.total = "disk", 0, 0
            yield from disk_findings(workspace, self._routes, self.skipped)

    def first_look(self) -> Iterator[Finding | None]:
        """Where there are many threads, what the newest say about routes and sharing. `run` tells that only late."""
        checkpoints = self._sources.checkpoints
        newest = checkpoints.threads(limit=_NEWEST_THREADS) if checkpoints else None
        if checkpoints and newest and newest.total > MOST_RELATED:
            for batch in in_batches(newest.rows, CHECKPOINTS_PER_READ):
                for log, head in _read(checkpoints, batch):
                    self._learn(log, head)
                    yield None
            yield from self._placing(thorough=False)

    def _threads(self, checkpoints: Checkpoints) -> Iterator[Finding | None]:
        threads = checkpoints.threads().rows
        self.total = len(threads)
        for batch in in_batches(threads, CHECKPOINTS_PER_READ):
            memories = read_memories(checkpoints, batch) if self._sources.store else {}
            for log, head in _read(checkpoints, batch):
                yield from self._thread(log, head, checkpoints.keeps_history)
                self._note_memory(log, head, memories.get(log.thread_id, {}))
                self.done += 1
                yield None

    def _learn(self, log: ThreadLog, head: Snapshot) -> Sequence[Write]:
        """Keep what the thread tells of routes. Gives its writes, if any may have been lost."""
        self._paths[log.thread_id] = tuple(head.files)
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

    def _thread(self, log: ThreadLog, head: Snapshot, keeps_history: bool) -> Iterator[Finding | None]:
        yield from lost_writes(log, self._learn(log, head), head)
        if problems := log.problems:
            unreadable = (problem.message for problem in problems if problem.kind == "unreadable")
            self.skipped += (tr("Thread {0}: {1}").format(log.thread_id, message) for message in unreadable)
        if problems or head.problems:
            yield from broken_history(log, head, keeps_history)
        yield from ambiguous_history(log)
        yield from _secrets_in_files(log, head, self.skipped)
        fields = {pair for it in log.checkpoints for pair in it.metadata.items() if isinstance(pair[1], str)}
        for name in {name for name, value in fields if holds_secret(name, value)}:
            self._secret_fields[name].append(log.thread_id)

    def _note_memory(self, log: ThreadLog, head: Snapshot, texts: Mapping[str, str]) -> None:
        for path, text in texts.items():
            self._loaded.append(Loaded(RunValues(log).at(log.by_id[log.head]), path, text, path in head.files))

    def _across_threads(self) -> Iterator[Finding | None]:
        self.stage, self.done, self.total = "routes", 0, 0
        for name, thread_ids in sorted(self._secret_fields.items()):
            if len(thread_ids) == 1:
                message = tr("The metadata of 1 thread holds a credential: {0} = {1}.").format(name, MASK)
            else:
                message = tr("The metadata of {2:,} threads holds a credential: {0} = {1}.").format(
                    name, MASK, len(thread_ids)
                )
            leads = tuple(Lead(tr("Thread {0}").format(THREAD), None, Moment(it)) for it in thread_ids[:MOST_LEADS])
            yield Finding("secret-stored", "warning", message, thread_ids[0], evidence=leads, detail=f"field {name}")
        yield from self._placing(thorough=True)
        if self._loaded:
            yield from stale_memories(self._sources, self._loaded, self._routes, self.skipped)

    def _placing(self, *, thorough: bool) -> Iterator[Finding | None]:
        placer = Placer(self._sources, self._elsewhere, self._given, self._learned, thorough=thorough)
        yield from placer.work()
        table = list(self._learned.table(self._given))
        self._routes = in_force(table)
        yield from missed_routes(self._paths, table)
        yield from shared_namespaces(
            ((it, placer.writes(it).writes) for it in self._elsewhere), self._routes, self._given
        )


def _read(checkpoints: Checkpoints, threads: Sequence[Thread]) -> Iterator[tuple[ThreadLog, Snapshot]]:
    """Each thread with its present files, which an intact log with no unfinished step already tells."""
    for log in read_logs(checkpoints, [thread.thread_id for thread in threads]):
        head = log.by_id[log.head]
        if head.tasks or log.problems:
            with suppress(NotFoundError):  # It was deleted meanwhile.
                yield log, checkpoints.files(log.thread_id)
        else:
            yield log, Snapshot(log.head, head.step, log.files_at(log.head))


def _secrets_in_files(log: ThreadLog, head: Snapshot, skipped: list[str]) -> Iterator[Finding | None]:
    """Present files first. A secret that was edited out is still in the thread's history."""
    versions: dict[File, str | None] = dict.fromkeys(head.files.values())
    for checkpoint in log.checkpoints:
        for change in checkpoint.changes:
            if change.file:
                versions.setdefault(change.file, checkpoint.checkpoint_id)
    reported: set[str] = set()
    for file, checkpoint_id in versions.items():
        if file.path not in reported:
            address = StateAddress(log.thread_id, file.path, checkpoint_id)
            finding = secret_in(address, checked_part(address, text_of(file.data) or "", skipped))
            reported.update([file.path] if finding else ())
            yield finding
