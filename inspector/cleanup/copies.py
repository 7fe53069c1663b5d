"""Where deleted memories live on: in threads that loaded them, and in earlier undo files."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from functools import cache
from itertools import chain
from typing import NamedTuple

from inspector.analysis.owners.inference import owners_of
from inspector.analysis.writes.paths import suffixes
from inspector.analysis.writes.thread_summary import summarise_thread
from inspector.cleanup.loaded_files import FilesAtPath, Rewritten, ThreadRuns, Verdict
from inspector.cleanup.plan import Plan
from inspector.cleanup.recognising import changed_keys, made_in
from inspector.cleanup.text_history import text_digest
from inspector.cleanup.undo_file import UndoFile, undo_ids
from inspector.formats.blobs import UnreadableError, load_json
from inspector.formats.files import stored_file
from inspector.formats.times import read_time, time_of_id
from inspector.model.address import Address, DiskAddress, StoreAddress
from inspector.model.cleanup import Copy
from inspector.model.errors import InspectorError
from inspector.model.language import tr
from inspector.model.progress import track
from inspector.model.routes import normalise
from inspector.model.store import Item, ItemQuery
from inspector.model.thread_list import Thread, in_batches
from inspector.model.writes import Write
from inspector.sources.opened import Sources
from inspector.sources.protocols import Checkpoints
from inspector.sources.writable.protocols import Batch, Tables, WritableStore

_CHECKPOINTS_PER_READ = 2_000
_LARGEST_MEMORY = 10_000_000


class _Loader(NamedTuple):
    """A thread that loaded memory from paths that a deleted file fits, with the digest of each text."""

    thread: Thread
    users: frozenset[str]
    digests: Mapping[str, bytes]

    @property
    def user(self) -> str | None:
        return next(iter(self.users)) if len(self.users) == 1 else None


def file_digests(target: WritableStore, tables: Tables, batch: Batch) -> Iterator[tuple[StoreAddress, bytes]]:
    """The files among the items that a batch replaced, each with the digest of its text."""
    changed = set(batch.keys)
    for key, value, _ in target.saved_items(tables, batch):
        namespace, name = target.locate(key)
        if name.startswith("/") and key in changed and isinstance(value, str | bytes):
            with suppress(UnreadableError):
                if file := stored_file(name, load_json(value)):
                    yield StoreAddress(namespace, name), text_digest(file.data)


def surviving_copies(sources: Sources, plan: Plan, *, erased: bool) -> Iterator[list[Copy]]:
    """Those that are found first come first, in parts."""
    in_undo_files = [_copies_in_undo_files(plan)] if erased else []
    return filter(None, chain(in_undo_files, _copies_in_threads(sources, plan, erased=erased)))


def _copies_in_threads(sources: Sources, plan: Plan, *, erased: bool) -> Iterator[list[Copy]]:
    """Threads that loaded a deleted file as memory, or may have."""
    checkpoints = sources.checkpoints
    if not (checkpoints and checkpoints.writable and plan.noun == "item" and isinstance(plan.target, WritableStore)):
        return
    for change_id in plan.undo_ids:
        with UndoFile.open(change_id) as undo:
            for saved in track(undo.batches()):
                plan.deleted_files.update(file_digests(plan.target, undo.header.tables, saved))
    if not plan.deleted_files:
        return
    threads = checkpoints.threads().rows
    loaders = _loaders(sources, threads, {address.key for address in plan.deleted_files})
    files = _files_at_paths(sources, plan, loaders, erased=erased)
    suspects = {
        loader.thread: loader
        for loader in loaders
        if any(files[path].may_be_deleted(loader.user, digest) for path, digest in loader.digests.items())
    }
    undecided: dict[Thread, ThreadRuns] = {}
    for batch in _tracked(suspects):
        copies: list[Copy] = []
        for thread, started_at in _replay(checkpoints, batch, files):
            runs, texts = (
                ThreadRuns(thread.thread_id, suspects[thread].users, started_at),
                suspects[thread].digests.items(),
            )
            decided = _copies(thread, {path: files[path].by_metadata(runs.users, text) for path, text in texts})
            copies += decided
            if not decided:
                undecided[thread] = runs
        yield copies
    if not undecided:
        return
    # Any other thread may have written the same text for another user, or edited it into the deleted one.
    for batch in _tracked(thread for thread in threads if thread not in suspects):
        _replay(checkpoints, batch, files)
    for batch in _tracked(undecided):
        copies = []
        for thread in batch:
            runs, texts = undecided[thread], suspects[thread].digests.items()
            copies += _copies(thread, {path: files[path].by_text(runs, path, text) for path, text in texts})
        yield copies


def _tracked(threads: Iterable[Thread]) -> Iterator[Sequence[Thread]]:
    return track(list(in_batches(threads, _CHECKPOINTS_PER_READ)), tr("Looking for copies"))


def _copies(thread: Thread, verdicts: Mapping[str, Verdict | None]) -> list[Copy]:
    """A thread that surely holds one deleted file is not also listed as in doubt."""
    copies = [Copy(it[0].label, it[1], path, thread.thread_id) for path, it in verdicts.items() if it]
    return [copy for copy in copies if not copy.doubtful] or copies[:1]


def _loaders(sources: Sources, threads: Sequence[Thread], keys: set[str]) -> list[_Loader]:
    found: dict[Thread, Mapping[str, bytes]] = {}
    for batch in _tracked(threads):
        loaded = sources.need_checkpoints().loaded_by_any_agent(batch)
        for thread in batch:
            _, texts = loaded.get(thread.thread_id, ({}, {}))
            if digests := {
                path: text_digest(text) for path, text in texts.items() if keys.intersection(suffixes(path))
            }:
                found[thread] = digests
    owners = owners_of(sources, sources.connection.routes, (thread.thread_id for thread in found))
    # With the deleted files gone, a text that they shared seems to fit only the files that are left.
    users = {name: frozenset(owner.candidates) for name, owner in owners.items() if owner.basis != "memory"}
    return [_Loader(thread, users.get(thread.thread_id, frozenset()), digests) for thread, digests in found.items()]


def _replay(
    checkpoints: Checkpoints, threads: Sequence[Thread], files: Mapping[str, FilesAtPath]
) -> list[tuple[Thread, datetime | None]]:
    """Add the threads' writes to the history of each path. Gives each thread with the time that it began."""
    by_id = {thread.thread_id: thread for thread in threads}
    loaded = checkpoints.loaded_by_any_agent(threads)
    replayed = []
    for log in checkpoints.logs(list(by_id)):
        _, texts = loaded.get(log.thread_id, ({}, {}))
        writes: dict[str, list[Write]] = defaultdict(list)
        for operation in summarise_thread(log).unplaced:
            if operation.write.outcome == "ok":
                writes[normalise(operation.path)].append(operation.write)
        for path in {*texts, *writes}:
            if path in files:
                files[path].history.add(log.thread_id, path, texts.get(path), writes[normalise(path)])
        replayed.append((by_id[log.thread_id], time_of_id(min(log.by_id))))
    return replayed


def _files_at_paths(
    sources: Sources, plan: Plan, loaders: Sequence[_Loader], *, erased: bool
) -> dict[str, FilesAtPath]:
    """What the Store and the workspace hold, and what earlier changes took: a default may be left in one namespace."""
    keys_of = {path: suffixes(path) for loader in loaders for path in loader.digests}
    keys = {key for fitting in keys_of.values() for key in fitting}
    if not keys or not isinstance(plan.target, WritableStore):
        return {}
    earlier, erasures = _earlier_files(plan.target, keys)
    known: dict[str, list[tuple[Address, bytes]]] = defaultdict(list)
    for address, digest in (*plan.deleted_files.items(), *earlier, *_workspace_files(sources, keys)):
        known[address.path].append((address, digest))
    rewritten: dict[str, list[Rewritten]] = defaultdict(list)
    for item in sources.need_store().items(ItemQuery(keys=tuple(keys))):
        digest = text_digest(item.data)
        known[item.key].append((StoreAddress(item.namespace, item.key), digest))
        rewritten[item.key] += filter(None, [_rewritten(item, digest)])
    users = {user for loader in loaders for user in loader.users}

    @cache
    def files_with(fitting: tuple[str, ...]) -> FilesAtPath:
        files = [pair for key in fitting for pair in known[key]]
        deleted = [it for it, _ in files if isinstance(it, StoreAddress) and it in plan.deleted_files]
        changed = [it for key in fitting for it in rewritten[key]]
        return FilesAtPath(files, deleted, changed, users, any_erased=erasures > erased)

    return {path: files_with(tuple(key for key in fitting if key in known)) for path, fitting in keys_of.items()}


def _rewritten(item: Item, digest: bytes) -> Rewritten | None:
    """PostgreSQL's Store keeps a row's first time, and `StoreBackend` a file's. SQLite's Store keeps none."""
    value = item.value if item.file else {}
    for first, last in (
        (item.created_at, item.updated_at),
        (read_time(value.get("created_at")), read_time(value.get("modified_at"))),
    ):
        if first and last and first < last:
            return Rewritten(StoreAddress(item.namespace, item.key), digest, last)
    return None


def _workspace_files(sources: Sources, keys: Collection[str]) -> Iterator[tuple[Address, bytes]]:
    for workspace in sources.workspaces:
        for key in keys:
            with suppress(InspectorError):
                yield DiskAddress(workspace.root, key), text_digest(workspace.read(key, _LARGEST_MEMORY))


def _earlier_files(target: WritableStore, keys: Collection[str]) -> tuple[list[tuple[Address, bytes]], int]:
    """The files with these keys that this Store's undo files hold, and how many erasures of its items are on record."""
    files: list[tuple[Address, bytes]] = []
    erasures = 0
    for change_id in undo_ids():
        with suppress(InspectorError), UndoFile.open(change_id) as undo:
            if undo.header.noun == "item" and made_in(target, undo.header):
                erasures += undo.header.action == "erase"
                for batch in undo.batches():
                    fitting = batch._replace(keys=[key for key in batch.keys if target.locate(key)[1] in keys])
                    files += file_digests(target, undo.header.tables, fitting) if fitting.keys else ()
    return files, erasures


def _copies_in_undo_files(plan: Plan) -> list[Copy]:
    """After an erasure: the undo files of earlier changes that still hold the same rows."""
    erased = {found.key for found in plan.deleted}
    return [
        Copy(plan.target.label(key), "undo file", change_id=change_id)
        for change_id, key in (changed_keys(plan.target) if erased else ())
        if key in erased
    ]
