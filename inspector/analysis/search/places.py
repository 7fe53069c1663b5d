"""Searching each place. Each generator yields after every small piece of work, whether it found something or not."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from itertools import islice

from inspector.analysis.search.filters import passes
from inspector.analysis.search.lines import LineFinder
from inspector.analysis.search.matching import ascii_clue, clues, make_matcher
from inspector.analysis.search.paths import agent_paths, key_parts, possible_keys
from inspector.model.address import Address, DiskAddress, StateAddress, StoreAddress
from inspector.model.errors import CancelledError, EncryptionError, InspectorError, NotFoundError
from inspector.model.files import File
from inspector.model.language import tr
from inspector.model.routes import Route
from inspector.model.search import Line, Match, Query, SearchResults
from inspector.model.store import Item, ItemQuery, dotted
from inspector.model.subjects import Given
from inspector.model.text import size_text
from inspector.model.writes import Write
from inspector.sources.opened import Sources
from inspector.sources.protocols import Checkpoints, Store, Workspace
from inspector.sources.sql.checkpoints import SqlCheckpoints
from inspector.sources.sql.searching import candidate_items, candidate_threads
from inspector.sources.sql.store import SqlStore

LARGEST_FILE = 64_000_000
_THREADS_PER_READ = 100
_ITEMS_PER_READ = 200


class Search:
    def __init__(self, sources: Sources, query: Query, lines_per_entry: int | None) -> None:
        self.routes: Sequence[Route] = ()
        self._sources = sources
        self._query = query
        self._finder = LineFinder(make_matcher(query), lines_per_entry)
        # A bare word such as "memories" would otherwise list every item under that route.
        self.by_agent_path = "/" in query.text
        self._listed: set[Address] = set()
        self._seen_versions: set[tuple[Address, int]] = set()

    def in_store(self, store: Store) -> Iterator[SearchResults]:
        for item in self._items(store):
            match = self._in_item(item) if item else None
            skipped = (f"{dotted(item.namespace)} {item.key}: {item.problem}",) if item and item.problem else ()
            yield SearchResults((match,) if match else (), skipped)

    def by_path_in_store(self, store: Store) -> Iterator[SearchResults]:
        """Items not yet listed, whose path fits under the present `routes`, or may fit under an unknown one."""
        for item in self._items(store, by_key_only=True):
            match = None
            if item and (address := StoreAddress(item.namespace, item.key)) not in self._listed:
                match = self._match(address, self._in_names(address), 0, _note(item))
                if match is None and self._may_be_the_typed_path(address):
                    note = tr("its key ends that path; no route confirms it")
                    match = Match(address, None, (Line(None, item.key),), note=note)
            yield SearchResults((match,) if match else ())

    def by_path_on_disk(self, workspace: Workspace) -> Iterator[SearchResults]:
        for entry in workspace.walk() if any(route.backend == "disk" for route in self.routes) else ():
            self._sources.cancellation.check()
            address = DiskAddress(workspace.root, entry.path)
            match = None if address in self._listed else self._match(address, self._in_names(address), 0, "")
            yield SearchResults((match,) if match else ())

    def in_threads(self, checkpoints: Checkpoints) -> Iterator[SearchResults]:
        thread_ids = [thread.thread_id for thread in checkpoints.threads().rows]
        for start in range(0, len(thread_ids), _THREADS_PER_READ):
            batch = thread_ids[start : start + _THREADS_PER_READ]
            if isinstance(checkpoints, SqlCheckpoints) and not self._query.is_pattern:
                likely = candidate_threads(checkpoints.layout, batch, clues(self._query.text))
                batch = [thread_id for thread_id in batch if thread_id in likely]
            yield SearchResults()
            for thread_id in batch:
                try:
                    yield from self._in_thread(checkpoints, thread_id)
                except NotFoundError:
                    continue  # It was deleted meanwhile.
                except EncryptionError as error:
                    if self._query.places == ("state",) or not (self._sources.store or self._sources.workspaces):
                        raise
                    yield SearchResults(skipped=(str(error),))
                    return

    def on_disk(self, workspace: Workspace) -> Iterator[SearchResults]:
        for entry in workspace.walk():
            self._sources.cancellation.check()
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
            match = self._in_file(DiskAddress(workspace.root, entry.path), data)
            yield SearchResults((match,) if match else (), (f"{entry.path}: {problem}",) if problem else ())

    def in_writes(self, writes: Iterable[Write]) -> Iterator[SearchResults]:
        """Earlier versions of Store items and workspace files, which only the calls that wrote them remember."""
        for write in writes:
            address, data = write.address, write.after.data
            if address is None or data is None or write.outcome != "ok":
                continue
            if address.place == "state" or address.place not in self._query.places or not self._is_new(address, data):
                continue
            lines, more = self._finder.in_file(address.path, data)
            if lines:
                note = tr("earlier version, rebuilt from the calls that wrote it")
                rebuilt = Given(address, write.path or address.path, write.after, note)
                match = Match(address, write.path, tuple(lines), more, note, rebuilt, write.thread_id)
                yield SearchResults((match,))

    def _items(self, store: Store, by_key_only: bool = False) -> Iterator[Item | None]:
        """Those that pass the filters and may match, with None for every other piece of work."""
        now = datetime.now(UTC)
        for batch in self._item_batches(store, by_key_only):
            yield None
            for item in batch:
                self._sources.cancellation.check()
                yield item if passes(item, self._query.items, now) else None

    def _item_batches(self, store: Store, by_key_only: bool) -> Iterator[list[Item]]:
        query = self._query
        scope = ItemQuery(query.items.namespace, expired_only=query.items.expiry == "expired")
        if not isinstance(store, SqlStore):
            items = store.items(scope)
            return iter(lambda: list(islice(items, _ITEMS_PER_READ)), [])
        text = "" if query.is_pattern else query.text
        keys = [*key_parts(self.routes, text), *possible_keys(text)[-1:]] if self.by_agent_path else [text]
        key_clues = [clue for key in keys for clue in clues(key)]
        if by_key_only:
            return candidate_items(store, scope, [], key_clues, [])
        return candidate_items(store, scope, clues(text), key_clues, ascii_clue(text))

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

    def _in_thread(self, checkpoints: Checkpoints, thread_id: str) -> Iterator[SearchResults]:
        snapshot = checkpoints.files(thread_id)
        problems = [problem.message for problem in snapshot.problems]
        problems += (f"{path}: {file.problem}" for path, file in snapshot.files.items() if file.problem)
        yield SearchResults(skipped=tuple(tr("Thread {0}: {1}").format(thread_id, problem) for problem in problems))
        for path, file in sorted(snapshot.files.items()):
            self._sources.cancellation.check()
            if match := self._in_file(StateAddress(thread_id, path), file.data):
                yield SearchResults((match,))
        if not self._query.earlier:
            return
        seen: set[File] = set(snapshot.files.values())
        named = set(snapshot.files)
        # The main agent's first, so that a version is shown where people can find it among the steps.
        log = checkpoints.log(thread_id)
        for checkpoint in sorted(log.checkpoints, key=lambda it: (not log.is_main_agent(it.ns), bool(it.ns))):
            for file in (change.file for change in checkpoint.changes if change.file and change.file not in seen):
                self._sources.cancellation.check()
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
                match = self._match(address, names + lines, more, note)
                yield SearchResults((match,) if match else ())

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
