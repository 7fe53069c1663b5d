"""Every check in turn. Each thread is read once; what the checks across threads need is kept on the way."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

from inspector.analysis.doctor.contents import holds_secret, secret_in
from inspector.analysis.doctor.history import ambiguous_history, broken_history, lost_writes
from inspector.analysis.doctor.memories import MEMORY_CHANNEL, Loaded, stale_memories
from inspector.analysis.doctor.routing import MOST_LEADS, dead_routes, missed_routes
from inspector.analysis.doctor.sharing import shared_namespaces
from inspector.analysis.doctor.store import disk_findings, expired_kept, item_findings, orphan_vectors
from inspector.analysis.search.lines import text_of
from inspector.analysis.search.paths import in_force
from inspector.analysis.writes.library import MOST_RELATED
from inspector.analysis.writes.placing import Placer, learn_from
from inspector.analysis.writes.record import Record, read_record
from inspector.analysis.writes.routing import Learned
from inspector.model.address import StateAddress
from inspector.model.errors import NotFoundError
from inspector.model.files import File, Snapshot
from inspector.model.findings import THREAD, Finding, Lead, Stage
from inspector.model.language import tr
from inspector.model.routes import Route
from inspector.model.secrets import MASK
from inspector.model.subjects import Moment
from inspector.model.threads import ThreadLog
from inspector.sources.opened import Sources
from inspector.sources.protocols import Checkpoints
from inspector.sources.sql.checkpoints import SqlCheckpoints
from inspector.sources.sql.searching import threads_with_channel

_THREADS_PER_READ = 100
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
        if sources.store:
            yield from expired_kept(sources.store)
            yield from orphan_vectors(sources.store)
        if sources.checkpoints:
            yield from self._threads(sources.checkpoints)
            yield from self._across_threads()
        if sources.store:
            self.stage, self.done, self.total = "store", 0, sum(count.items for count in sources.store.namespaces())
            yield from item_findings(sources.store, self._routes, self.skipped, self._advance)
        for workspace in sources.workspaces:
            self.stage, self.done, self.total = "disk", 0, 0
            yield from disk_findings(workspace, self._routes, self.skipped)

    def first_look(self) -> Iterator[Finding | None]:
        """Where there are many threads, what the newest say about routes and sharing. `run` tells that only late."""
        checkpoints = self._sources.checkpoints
        newest = checkpoints.threads(limit=_NEWEST_THREADS) if checkpoints else None
        if checkpoints and newest and newest.total > MOST_RELATED:
            for thread in newest.rows:
                with suppress(NotFoundError):
                    self._read(checkpoints, thread.thread_id)
                yield None
            yield from self._placing(thorough=False)

    def _advance(self) -> None:
        self.done += 1

    def _threads(self, checkpoints: Checkpoints) -> Iterator[Finding | None]:
        thread_ids = [thread.thread_id for thread in checkpoints.threads().rows]
        self.total = len(thread_ids)
        for start in range(0, len(thread_ids), _THREADS_PER_READ):
            batch = thread_ids[start : start + _THREADS_PER_READ]
            with_memory = set(batch if self._sources.store else ())
            if with_memory and isinstance(checkpoints, SqlCheckpoints):
                with_memory = threads_with_channel(checkpoints.layout, batch, MEMORY_CHANNEL)
            for thread_id in batch:
                with suppress(NotFoundError):  # It was deleted meanwhile.
                    yield from self._thread(checkpoints, thread_id, thread_id in with_memory)
                self._advance()
                yield None

    def _read(self, checkpoints: Checkpoints, thread_id: str) -> tuple[ThreadLog, Snapshot, Record]:
        log, head = checkpoints.log(thread_id), checkpoints.files(thread_id)
        record = read_record(log)
        # What is learned keeps each write's contents, and the newest threads show the routes to state well enough.
        if record.unplaced or self.done < MOST_RELATED:
            learn_from(self._learned, record)
        if record.unplaced:
            self._elsewhere.append(record)
        self._paths[thread_id] = tuple(head.files)
        return log, head, record

    def _thread(self, checkpoints: Checkpoints, thread_id: str, with_memory: bool) -> Iterator[Finding | None]:
        log, head, record = self._read(checkpoints, thread_id)
        self.skipped += (
            tr("Thread {0}: {1}").format(thread_id, it.message) for it in log.problems if it.kind == "unreadable"
        )
        yield from lost_writes(log, [act.write for act in record.acts], head)
        yield from broken_history(log, head, checkpoints.keeps_history)
        yield from ambiguous_history(log)
        yield from _secrets_in_files(log, head)
        fields = {pair for it in log.checkpoints for pair in it.metadata.items() if isinstance(pair[1], str)}
        for name in {name for name, value in fields if holds_secret(name, value)}:
            self._secret_fields[name].append(thread_id)
        contents = checkpoints.state(thread_id).values.get(MEMORY_CHANNEL) if with_memory else None
        for path, text in contents.items() if isinstance(contents, dict) else ():
            if isinstance(path, str) and isinstance(text, str):
                self._loaded.append(Loaded(record.values, path, text, path in head.files))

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


def _secrets_in_files(log: ThreadLog, head: Snapshot) -> Iterator[Finding | None]:
    """Present files first. A secret that was edited out is still in the thread's history."""
    versions: dict[File, str | None] = dict.fromkeys(head.files.values())
    for checkpoint in log.checkpoints:
        for change in checkpoint.changes:
            if change.file:
                versions.setdefault(change.file, checkpoint.checkpoint_id)
    reported: set[str] = set()
    for file, checkpoint_id in versions.items():
        if file.path not in reported:
            finding = secret_in(StateAddress(log.thread_id, file.path, checkpoint_id), text_of(file.data) or "")
            reported.update([file.path] if finding else ())
            yield finding
