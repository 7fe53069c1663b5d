"""Searching each place."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from itertools import islice

from inspector.analysis.search.conversations import in_conversation
from inspector.analysis.search.filters import passes
from inspector.analysis.search.lines import LineFinder
from inspector.analysis.search.matching import ascii_clue, clues, make_matcher, string_clues
from inspector.analysis.search.paths import agent_paths, key_parts, possible_keys
from inspector.model.address import Address, DiskAddress, StateAddress, StoreAddress
from inspector.model.errors import CancelledError, EncryptionError, InspectorError, NotFoundError
from inspector.model.files import File
from inspector.model.language import tr
from inspector.model.progress import Progress, report, track
from inspector.model.routes import Route
from inspector.model.search import Line, Match, Query
from inspector.model.store import Item, ItemQuery, dotted
from inspector.model.subjects import Given
from inspector.model.text import size_text
from inspector.model.thread_list import Thread
from inspector.model.writes import Write
from inspector.sources.opened import Sources
from inspector.sources.protocols import Checkpoints, Clue, Store, Workspace

LARGEST_FILE = 64_000_000
_THREADS_PER_READ = 100
_THREADS_PER_PART = 10


class Search:
    """One search. Each place's matches come in parts, which may be empty; `skipped` grows meanwhile."""

    def __init__(self, sources: Sources, query: Query, lines_per_entry: int | None) -> None:
        self.routes: Sequence[Route] = ()
        self.skipped: list[str] = []
        self._sources = sources
        self._query = query
        self._finder = LineFinder(make_matcher(query), lines_per_entry)
        # A bare word such as "memories" would otherwise list every item under that route.
        self.by_agent_path = "/" in query.text
        self.beyond_threads = bool((sources.store or sources.workspaces) and {"store", "disk"} & set(query.places))
        self._listed: set[Address] = set()
        self._seen_versions: set[tuple[Address, int]] = set()

    def in_store(self, store: Store) -> Iterator[list[Match]]:
        for items in self._items(store):
            self.skipped += (f"{dotted(it.namespace)} {it.key}: {it.problem}" for it in items if it.problem)
            yield list(filter(None, map(self._in_item, track(items))))

    def by_path_in_store(self, store: Store) -> Iterator[list[Match]]:
        """Items not yet listed, whose path fits under the present `routes`, or may fit under an unknown one."""
        for items in self._items(store, by_key_only=True):
            yield list(filter(None, map(self._by_path, items)))

    def by_path_on_disk(self, workspace: Workspace) -> Iterator[list[Match]]:
        for entry in track(workspace.walk()) if any(route.backend == "disk" for route in self.routes) else ():
            address = DiskAddress(workspace.root, entry.path)
            if address not in self._listed and (match := self._match(address, self._in_names(address), 0, "")):
                yield [match]

    def in_threads(self, checkpoints: Checkpoints) -> Iterator[list[Match]]:
        stage = tr("Searching thread files")
        with self._unless_encrypted():
            for threads in self._likely_threads(checkpoints, clues(self._query.text), "files", stage):
                matches: list[Match] = []
                for thread in track(threads):
                    with suppress(NotFoundError):  # It was deleted meanwhile.
                        matches += self._in_thread(checkpoints, thread.thread_id)
                yield matches

    def in_conversations(self, checkpoints: Checkpoints) -> Iterator[list[Match]]:
        stage = tr("Searching conversations")
        with self._unless_encrypted():
            for threads in self._likely_threads(checkpoints, string_clues(self._query.text), None, stage):
                matches: list[Match] = []
                memories = checkpoints.memories(threads)
                for log in track(checkpoints.logs([thread.thread_id for thread in threads])):
                    self.skipped += (tr("Thread {0}: {1}").format(log.thread_id, it.message) for it in log.problems)
                    with suppress(NotFoundError):
                        matches += in_conversation(self._finder, checkpoints, log, memories.get(log.thread_id, {}))
                yield matches

    def on_disk(self, workspace: Workspace) -> Iterator[list[Match]]:
        for entry in track(workspace.walk(), tr("Searching the workspace")):
            data, problem = b"", entry.problem
            if entry.size > LARGEST_FILE:
                problem = tr("Only its name was searched, since it is over {0}.").format(size_text(LARGEST_FILE))
            elif entry.kind == "file" and not problem:
                try:
                    data = workspace.read(entry.path, LARGEST_FILE)
                except CancelledError:
                    raise
                except InspectorError as error:
                    problem = str(error)
            if problem:
                self.skipped.append(f"{entry.path}: {problem}")
            if match := self._in_file(DiskAddress(workspace.root, entry.path), data):
                yield [match]

    def in_writes(self, threads: Iterable[Iterable[Write]]) -> Iterator[list[Match]]:
        """Earlier versions of Store items and workspace files, which only the calls that wrote them remember."""
        try:
            for writes in threads:
                yield list(filter(None, map(self._in_write, writes)))
        except EncryptionError as error:
            self.skipped.append(tr("Earlier versions are rebuilt from threads. {0}").format(error))

    @contextmanager
    def _unless_encrypted(self) -> Iterator[None]:
        """Threads that can't be decrypted are an error only where nothing else is searched."""
        try:
            yield
        except EncryptionError as error:
            if not self.beyond_threads:
                raise
            self.skipped.append(str(error))

    def _likely_threads(
        self, checkpoints: Checkpoints, wanted: Sequence[Clue], channel: str | None, stage: str
    ) -> Iterator[list[Thread]]:
        """The newest first, a few at a time."""
        threads = track(checkpoints.threads().rows, stage)
        while batch := list(islice(threads, _THREADS_PER_READ)):
            if not self._query.is_pattern:
                likely = checkpoints.candidate_threads([it.thread_id for it in batch], wanted, channel)
                batch = [thread for thread in batch if thread.thread_id in likely]
            yield from (batch[start : start + _THREADS_PER_PART] for start in range(0, len(batch), _THREADS_PER_PART))

    def _items(self, store: Store, by_key_only: bool = False) -> Iterator[list[Item]]:
        """Those that pass the filters and may match, with one list for each read."""
        query, now = self._query, datetime.now(UTC)
        scope = ItemQuery(query.items.namespace, expired_only=query.items.expiry == "expired")
        text = "" if query.is_pattern else query.text
        keys = [*key_parts(self.routes, text), *possible_keys(text)[-1:]] if self.by_agent_path else [text]
        key_clues = [clue for key in keys for clue in clues(key)]
        value_clues, sharper = ([], []) if by_key_only else (clues(text), ascii_clue(text))
        for items in store.candidate_items(scope, value_clues, key_clues, sharper):
            report(Progress(tr("Searching the Store")))
            yield [item for item in items if passes(item, query.items, now)]

    def _by_path(self, item: Item) -> Match | None:
        address = StoreAddress(item.namespace, item.key)
        if address in self._listed:
            return None
        match = self._match(address, self._in_names(address), 0, _note(item))
        if match is None and self._may_be_the_typed_path(address):
            return Match(
                address, None, (Line(None, item.key),), note=tr("its key ends that path; no route confirms it")
            )
        return match

    def _in_write(self, write: Write) -> Match | None:
        address, data = write.address, write.after.data
        if address is None or data is None or write.outcome != "ok":
            return None
        if address.place == "state" or address.place not in self._query.places or not self._is_new(address, data):
            return None
        lines, more = self._finder.in_file(address.path, data)
        note = tr("earlier version, rebuilt from the calls that wrote it")
        rebuilt = Given(address, write.path or address.path, write.after, note)
        return Match(address, write.path, tuple(lines), more, note, rebuilt, write.thread_id) if lines else None

    def _in_item(self, item: Item) -> Match | None:
        address = StoreAddress(item.namespace, item.key)
        if not self._query.text:
            return self._match(address, [Line(None, item.key)], 0, _note(item))
        if item.file or item.problem:
            return self._in_file(address, item.data, _note(item))
        lines, more = self._finder.in_value(item.key, item.value)
        return self._match(address, self._in_names(address) + lines, more, _note(item))

    def _may_be_the_typed_path(self, address: StoreAddress) -> bool:
        text = self._query.text
        if self._query.is_pattern or address.key not in possible_keys(text) or agent_paths(self.routes, address):
            return False
        return not (self._sources.checkpoints or self.routes) or text.split("/")[1] in address.namespace

    def _in_thread(self, checkpoints: Checkpoints, thread_id: str) -> Iterator[Match]:
        snapshot = checkpoints.files(thread_id)
        problems = [problem.message for problem in snapshot.problems]
        problems += (f"{path}: {file.problem}" for path, file in snapshot.files.items() if file.problem)
        self.skipped += (tr("Thread {0}: {1}").format(thread_id, problem) for problem in problems)
        for path, file in track(sorted(snapshot.files.items())):
            if match := self._in_file(StateAddress(thread_id, path), file.data):
                yield match
        if not self._query.earlier:
            return
        seen: set[File] = set(snapshot.files.values())
        named = set(snapshot.files)
        # The main agent's first, so that a version is shown where people can find it among the steps.
        log = checkpoints.log(thread_id)
        for checkpoint in sorted(log.checkpoints, key=lambda it: (not log.is_main_agent(it.ns), bool(it.ns))):
            for file in (change.file for change in checkpoint.changes if change.file and change.file not in seen):
                report()
                seen.add(file)
                lines, more = self._finder.in_file(file.path, file.data)
                names = [] if file.path in named else self._finder.in_names([file.path])
                named.add(file.path)
                note = (
                    tr("earlier version, at step {0}").format(checkpoint.step)
                    if log.is_main_agent(checkpoint.ns)
                    else tr("a subagent's version")
                )
                address = StateAddress(thread_id, file.path, checkpoint.checkpoint_id)
                if match := self._match(address, names + lines, more, note):
                    yield match

    def _in_file(self, address: Address, data: bytes, note: str = "") -> Match | None:
        lines, more = self._finder.in_file(address.path, data)
        if lines and self._query.earlier:
            self._is_new(address, data)
        return self._match(address, self._in_names(address) + lines, more, note)

    def _in_names(self, address: Address) -> list[Line]:
        return self._finder.in_names([address.path, *(agent_paths(self.routes, address) if self.by_agent_path else ())])

    def _match(self, address: Address, lines: list[Line], more: int, note: str) -> Match | None:
        if not lines:
            return None
        if isinstance(address, StateAddress):
            return Match(address, address.path, tuple(lines), more, note, thread_id=address.thread_id)
        if self.by_agent_path:
            self._listed.add(address)
        return Match(address, next(iter(agent_paths(self.routes, address)), None), tuple(lines), more, note)

    def _is_new(self, address: Address, data: bytes) -> bool:
        count = len(self._seen_versions)
        self._seen_versions.add((address, hash(data)))
        return len(self._seen_versions) > count


def _note(item: Item) -> str:
    return tr("expired") if item.expired else ""
