"""`Inspector`: what other programs may rely on from release to release, and what each command calls.

A method turns plain arguments into values and calls one `api` function. It imports that function itself, so that a
command loads only what it uses.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, Unpack

from inspector.api import store, threads
from inspector.api.arguments import (
    Age,
    Labels,
    PathText,
    Texts,
    as_age,
    as_choice,
    as_embedder,
    as_limit,
    as_namespace,
    as_tuple,
)
from inspector.model.address import PLACES, StoreAddress
from inspector.model.cleanup_rule import parse_rule
from inspector.model.connection import Connection
from inspector.model.errors import BadInputError, SourceError
from inspector.model.routes import make_route
from inspector.model.store import Item, ItemQuery, Namespace, NamespaceCount
from inspector.model.user_pattern import parse_user_pattern
from inspector.model.vectors import DEFAULT_LIMIT, NEARLY_THE_SAME
from inspector.settings.addresses import expand_path, locate
from inspector.settings.connections import DEFAULT_NAME, check_colour, combine, expand_saved, save_connection
from inspector.sources.opening import open_sources

if TYPE_CHECKING:
    from datetime import datetime

    from inspector.api.cleanup.compacting import CompactionPlan
    from inspector.api.cleanup.copying import CopyPlan
    from inspector.api.cleanup.editing import EditPlan
    from inspector.api.cleanup.embedding import EmbedPlan
    from inspector.api.cleanup.erasing import ErasurePlan
    from inspector.api.cleanup.plans import DeletionPlan, TtlPlan, UndoPlan
    from inspector.api.running import RunOptions, RunResult
    from inspector.model.activity import ActivityEntry
    from inspector.model.cleanup import ChangeHistory
    from inspector.model.cleanup_rule import CleanupRule
    from inspector.model.context import ModelContext
    from inspector.model.copying import ItemDifference
    from inspector.model.diff import FilePatch
    from inspector.model.export import Exported
    from inspector.model.files import File, Snapshot
    from inspector.model.findings import Finding, Report
    from inspector.model.ownership import User
    from inspector.model.projects import OpenedPlace, Project
    from inspector.model.recall import Embedder, NearDuplicates, Recall
    from inspector.model.results import Results
    from inspector.model.rows import BlamedLine, SearchHit, StorageRow
    from inspector.model.run.lab import LabResult
    from inspector.model.run.script import Script
    from inspector.model.search import Expiry
    from inspector.model.thread_list import Thread, ThreadStart
    from inspector.model.threads import Checkpoint, State
    from inspector.model.visibility import Visibility
    from inspector.model.writes import Write
    from inspector.sources.opened import Sources


class Inspector:
    """An agent's memory, from `inspector.open`. `Inspector()`, with no sources, can do `project`, `run` and `lab`.

    A namespace is a sequence of labels, or text with dots between them.
    """

    def __init__(
        self,
        connection: Connection | None = None,
        *,
        lazy: bool = False,
        wanted: Namespace = (),
        notes: Iterable[str] = (),
    ) -> None:
        """The arguments are private. If `lazy`, the sources open when a method first needs them."""
        self._connection = connection or Connection()
        self._wanted = wanted
        self._opened: Sources | None = None
        self._closed = False
        self._warnings = list(notes)
        if not lazy:
            self._connect()

    # Threads

    def threads(self, *, limit: int | None = None, user: str | None = None) -> list[Thread]:
        """Newest first. With `user`, only those that `users` puts under that id."""
        if user is not None:
            from inspector.api.users import threads_of

            return threads_of(self._sources, str(user))[: as_limit(limit)]
        return list(threads.list_threads(self._sources, limit=as_limit(limit)).rows)

    def thread_starts(self, thread_ids: Texts) -> Mapping[str, ThreadStart]:
        """How each thread began: its title, which is its first message, and its metadata."""
        return threads.thread_starts(self._sources, as_tuple(thread_ids))

    def history(self, thread_id: str, *, files_only: bool = False, messages: bool = True) -> list[Checkpoint]:
        """The main agent's checkpoints on every branch, parents first.

        For speed, `messages=False` may skip the messages, and `files_only` also each step's `nodes` and `channels`.
        """
        return threads.thread_history(self._sources, thread_id, files_only=files_only, messages=messages)

    def files(self, thread_id: str, *, at: str | None = None) -> Snapshot:
        """Without the checkpoint `at`, what the agent would see now, pending writes included."""
        return threads.thread_files(self._sources, thread_id, at)

    def file(self, thread_id: str, path: str, *, at: str | None = None) -> File:
        """One of `files`. If the rest of the thread is damaged, `warnings` says so."""
        snapshot = self.files(thread_id, at=at)
        file = threads.file_in(snapshot, path)
        self._warn(problem.message for problem in snapshot.problems)
        return file

    def state(self, thread_id: str, *, at: str | None = None, reveal: bool = False) -> State:
        """Every channel as plain data. Secrets in `values` are masked unless `reveal`."""
        return threads.thread_state(self._sources, thread_id, at, reveal=reveal)

    def context(self, thread_id: str, *, at: str | None = None, reveal: bool = False) -> ModelContext:
        """What the model was given when called from the checkpoint `at`, or else what its next call would start from.

        Secrets are masked unless `reveal`.
        """
        from inspector.api.context import model_context
        from inspector.model.subjects import Moment

        return model_context(self._sources, Moment(thread_id, at), reveal)

    def diff(
        self,
        thread_id: str,
        start: str | None = None,
        end: str | None = None,
        *,
        to_thread: str | None = None,
        path: str | None = None,
        for_reading: bool = False,
        masked: bool = False,
        find_renames: bool = False,
        all_places: bool = False,
    ) -> Results[FilePatch]:
        """A git patch for each State file that differs between two checkpoints, or two threads. None means now.

        `for_reading` leaves binary data out, and `masked` hides secrets. With either, the patches may not apply.
        `find_renames` makes a moved file one patch, and `all_places` adds what the thread changed in the Store and on
        disk. With either, each patch also has `old_path`, `place`, `before_certainty` and `certainty`.
        """
        from inspector.api.diff import patches
        from inspector.model.subjects import Moment, TreeComparison

        if start is None and to_thread is None:
            raise BadInputError("There is nothing to compare with; give a checkpoint from history(), or to_thread.")
        trees = TreeComparison(Moment(thread_id, start), Moment(thread_id if to_thread is None else to_thread, end))
        return patches(
            self._sources,
            trees,
            path,
            for_reading=for_reading,
            masked=masked,
            find_renames=find_renames,
            all_places=all_places,
        )

    # The Store

    def namespaces(self, namespace: Labels = ()) -> list[NamespaceCount]:
        """Those at or below `namespace` that hold items themselves."""
        return store.list_namespaces(self._sources, as_namespace(namespace))

    def items(self, namespace: Labels = (), *, expired: bool = False, limit: int | None = None) -> Iterator[Item]:
        """Items at or below `namespace`, expired ones included. With `expired`, only those."""
        query = ItemQuery(as_namespace(namespace), expired_only=expired)
        return store.list_items(self._sources, query, as_limit(limit))

    def item(self, namespace: Labels, key: str) -> Item:
        """The item in exactly that namespace."""
        return store.get_item(self._sources, as_namespace(namespace), key)

    def compare(
        self,
        namespace: Labels = (),
        other_namespace: Labels | None = None,
        *,
        other: Inspector | PathText | None = None,
        patches: bool = False,
        reveal: bool = False,
    ) -> Results[ItemDifference]:
        """The items whose values another namespace, Store or export has added, modified or deleted.

        With `patches`, each has its diff, in which secrets are masked unless `reveal`.
        """
        from inspector.api.arguments import as_connection
        from inspector.api.compare_stores import list_differences
        from inspector.model.copying import StorePart

        first = StorePart(as_namespace(namespace))
        labels = first.namespace if other_namespace is None else as_namespace(other_namespace)
        second = StorePart(labels, as_connection(other._connection if isinstance(other, Inspector) else other))
        return list_differences(self._sources, first, second, patches=patches, reveal=reveal)

    def recall(
        self,
        query: str,
        embedder: Embedder | str,
        namespace: Labels = (),
        *,
        limit: int = DEFAULT_LIMIT,
        where: str = "",
        explain: bool = False,
    ) -> Recall:
        """What `store.search` returns, and with `explain` what it misses. The embedder runs until `close`."""
        from inspector.api.recall import as_filter, recall

        return recall(self._sources, query, as_embedder(embedder), as_filter(namespace, where), limit, explain)

    def more_like(self, namespace: Labels, key: str, *, limit: int = DEFAULT_LIMIT, where: str = "") -> Recall:
        """The items in and below an item's namespace whose stored vectors are nearest to its own."""
        from inspector.api.recall import as_filter, more_like

        labels = as_namespace(namespace)
        return more_like(self._sources, StoreAddress(labels, key), as_filter(labels, where), limit)

    def near_duplicates(
        self, namespace: Labels = (), *, likeness: float = NEARLY_THE_SAME, where: str = ""
    ) -> NearDuplicates:
        """Groups of items, each within one namespace, whose stored vectors have at least this cosine similarity."""
        from inspector.api.recall import as_filter, near_duplicates

        return near_duplicates(self._sources, as_filter(namespace, where), likeness)

    # All three places

    def users(self) -> list[User]:
        """By id. A thread or namespace whose owner the data doesn't decide is under none."""
        from inspector.api.users import list_users

        return list_users(self._sources)

    def writes(
        self,
        thread_id: str | None = None,
        *,
        namespace: Labels | None = None,
        key: str | None = None,
        path: str | None = None,
    ) -> list[Write]:
        """Oldest first, each with where it landed and how that is known."""
        from inspector.api.writes import list_writes

        return list_writes(self._sources, thread_id, None if namespace is None else as_namespace(namespace), key, path)

    def activity(
        self,
        *,
        user: str | None = None,
        namespace: Labels = (),
        places: Texts = (),
        tool: str | None = None,
        since: Age | datetime | None = None,
        until: Age | datetime | None = None,
        learned: bool = False,
        text: str = "",
        limit: int | None = None,
    ) -> Results[ActivityEntry]:
        """Every thread's writes, and the Store's items that no write explains, newest first.

        In `namespace`, `*` is any label. `since` and `until` are times, ages such as `1d`, or dates such as
        `2026-03-01`. `learned` keeps what outlives its thread: successful writes to the Store and the disk.
        """
        from inspector.api.activity import list_activity
        from inspector.model.activity import ActivityFilter, parse_time
        from inspector.model.item_filter import parse_pattern

        wanted = ActivityFilter(
            None if user is None else str(user),
            parse_pattern(namespace) if isinstance(namespace, str) else tuple(namespace),
            tuple(as_choice(place, PLACES) for place in as_tuple(places)),
            tool,
            None if since is None else parse_time(since),
            None if until is None else parse_time(until),
            learned,
            text,
        )
        return list_activity(self._sources, wanted, as_limit(limit))

    def blame(
        self,
        path: str | None = None,
        *,
        thread_id: str | None = None,
        at: str | None = None,
        namespace: Labels | None = None,
        key: str | None = None,
        reveal: bool = False,
    ) -> Results[BlamedLine]:
        """Each line, with the write that last set it. Secrets are masked unless `reveal`.

        Give `path` and `thread_id` for a thread's file, `namespace` and `key` for an item, or `path` alone for a file
        in the workspace.
        """
        from inspector.api.blame import blame, find_entry

        labels = None if namespace is None else as_namespace(namespace)
        return blame(self._sources, find_entry(self._sources, path, thread_id, at, labels, key), reveal=reveal)

    def search(
        self,
        text: str = "",
        *,
        places: Texts = (),
        regex: bool = False,
        match_case: bool = False,
        earlier: bool = False,
        namespace: Labels = (),
        fields: Texts = (),
        older_than: Age | None = None,
        newer_than: Age | None = None,
        expiry: Expiry | None = None,
        limit: int | None = None,
    ) -> Results[SearchHit]:
        """Lines, paths and keys with the text. `earlier` adds earlier versions.

        `places` are `state`, `store` and `disk` unless given, and may also name `conversation`.
        The arguments from `namespace` to `expiry` filter the Store's items, and with one `text` may be empty.
        """
        from inspector.api.search import search
        from inspector.model.rows import search_hits
        from inspector.model.search import EXPIRIES, SEARCH_PLACES, Query, StoreFilters

        expiry = expiry and as_choice(expiry, EXPIRIES)
        items = StoreFilters(as_namespace(namespace), as_tuple(fields), as_age(older_than), as_age(newer_than), expiry)
        chosen = tuple(as_choice(place, SEARCH_PLACES) for place in dict.fromkeys(as_tuple(places)))
        query = Query(text, regex, match_case, chosen or PLACES, earlier, items)
        return search_hits(search(self._sources, query), as_limit(limit))

    def who_can_see(
        self,
        path: str | None = None,
        *,
        thread_id: str | None = None,
        user: str | None = None,
        namespace: Labels | None = None,
        key: str | None = None,
    ) -> Visibility:
        """Who can see a path, as that thread or user would type it, or an item, and for how long."""
        from inspector.api.visibility import visibility_of
        from inspector.model.visibility import Question

        if path is not None and namespace is None and key is None:
            return visibility_of(self._sources, Question(path, thread_id, user))
        if path is None and namespace is not None and key is not None:
            return visibility_of(self._sources, StoreAddress(as_namespace(namespace), key))
        raise BadInputError("Give either a path, or both a namespace and a key.")

    def storage(self, *, thread_id: str | None = None, namespace: Labels | None = None) -> Results[StorageRow]:
        """What takes the space in every open place, or in one thread or namespace."""
        from inspector.api.storage import usage
        from inspector.model.rows import storage_rows
        from inspector.model.storage import Area

        if thread_id is not None and namespace is not None:
            raise BadInputError("A thread and a namespace are in different places; give one of them.")
        sources = self._sources
        if thread_id is not None:
            areas = [Area("state", (thread_id,))]
        elif namespace is not None:
            areas = [Area("store", as_namespace(namespace))]
        else:
            opened = (sources.checkpoints, sources.store, sources.workspaces)
            areas = [Area(place) for place, source in zip(PLACES, opened, strict=True) if source]
        return storage_rows(usage(sources, area, afresh=True) for area in areas)

    def doctor(self, *, show_dismissed: bool = False) -> Report:
        """Why an agent forgot, leaked or lost something. The gravest findings come first."""
        from inspector.api.doctor import diagnose

        report = diagnose(self._sources)
        return replace(report, findings=tuple(it for it in report.findings if show_dismissed or not it.dismissed))

    def dismiss(self, findings: Finding | Iterable[Finding], *, dismissed: bool = True) -> None:
        """Hide these findings from `doctor` for good, in these sources only. `dismissed=False` brings them back."""
        from inspector.api.doctor import dismiss

        dismiss(self._sources, list(findings) if isinstance(findings, Iterable) else [findings], dismissed)

    # Changes

    def purge(
        self,
        namespace: Labels | None = None,
        *,
        expired: bool = False,
        older_than: Age | None = None,
        everything: bool = False,
        keys: Texts = (),
        rules: Texts = (),
        saved_rules: bool = False,
        orphans: bool = False,
    ) -> DeletionPlan:
        """Plan to delete Store items, chosen in one of these ways. Nothing changes until the plan's `apply`."""
        from inspector.api.cleanup import plans

        return plans.purge(
            self._sources,
            namespace,
            expired=expired,
            older_than=older_than,
            everything=everything,
            keys=as_tuple(keys),
            rules=as_tuple(rules),
            saved_rules=saved_rules,
            orphans=orphans,
        )

    def set_ttl(self, namespace: Labels, ttl: Age | None, *, where: str = "") -> TtlPlan:
        """Plan to give a TTL to the items in and below `namespace`, or with None to clear theirs.

        In a dotted namespace, `*` is any label. `where` is a filter such as `category=billing confidence<0.3`.
        """
        from inspector.api.cleanup import plans

        return plans.change_ttls(self._sources, namespace, ttl, where)

    def delete_threads(self, thread_ids: Texts = (), *, idle: Age | None = None) -> DeletionPlan:
        """Plan to delete these threads, or those with no activity for as long as `idle`."""
        from inspector.api.cleanup import plans

        return plans.delete_threads(self._sources, as_tuple(thread_ids), idle)

    def erase(self, user: str) -> ErasurePlan:
        """Plan to delete all items and threads that the data decides are this user's."""
        from inspector.api.cleanup.erasing import ErasurePlan

        return ErasurePlan(self._sources, user)

    def compact(self, thread_ids: Texts = (), *, keep: int = 1, idle: Age | None = None) -> CompactionPlan:
        """Plan to drop the history that agents don't need to go on, but for each thread's newest `keep` checkpoints.

        It covers these threads, or else all; with `idle`, only those with no activity for that long.
        """
        from inspector.api.cleanup.compacting import CompactionPlan

        return CompactionPlan(self._sources, as_tuple(thread_ids), keep, idle)

    def put(
        self,
        namespace: Labels,
        key: str,
        *,
        file: bytes | str | None = None,
        value: Mapping[str, Any] | bytes | str | None = None,
        ttl: Age | None = None,
        embedder: Embedder | str | None = None,
    ) -> EditPlan:
        """Plan to give an item a memory `file`'s contents, a whole `value` or a `ttl`, which `"none"` clears."""
        from inspector.api.cleanup.editing import EditPlan

        address = StoreAddress(as_namespace(namespace), key)
        return EditPlan(self._sources, address, file, value, ttl, None if embedder is None else as_embedder(embedder))

    def embed(self, embedder: Embedder | str, namespace: Labels = (), *, everything: bool = False) -> EmbedPlan:
        """Plan to give vectors to the items that lack them or have changed, or with `everything` to check them all."""
        from inspector.api.cleanup.embedding import EmbedPlan
        from inspector.model.cleanup import WholeNamespace

        return EmbedPlan(self._sources, WholeNamespace(as_namespace(namespace)), as_embedder(embedder), everything)

    def copy(
        self,
        namespace: Labels,
        to_namespace: Labels | None = None,
        *,
        into: Inspector | PathText | None = None,
        move: bool = False,
        overwrite: bool = False,
    ) -> CopyPlan:
        """Plan to copy or move a namespace, or with `()` all, to another namespace, `into` another Store, or both."""
        from inspector.api.cleanup.copying import CopyPlan

        target = into._connection if isinstance(into, Inspector) else into
        return CopyPlan(self._sources, namespace, to_namespace, target, move=move, overwrite=overwrite)

    def undo(self, change_id: str) -> UndoPlan:
        """Plan to take a change back."""
        from inspector.api.cleanup.plans import UndoPlan

        return UndoPlan(self._sources, change_id)

    def changes(self, *, forget: Texts = (), keep_days: int | None = None) -> ChangeHistory:
        """The changes made through the inspector, newest first. `forget` deletes the undo files of these ids."""
        from inspector.api.cleanup import plans

        return plans.changes(self._sources, as_tuple(forget), keep_days)

    def rules(self, *, add: Texts = (), remove: Texts = ()) -> list[CleanupRule]:
        """The clean-up rules saved for the Store, such as `users.*.episodic=7d`."""
        from inspector.api.cleanup import plans

        return plans.rules(self._sources, as_tuple(add), as_tuple(remove))

    def export(
        self,
        to: PathText,
        *,
        namespace: Labels | None = None,
        thread_id: str | None = None,
        at: str | None = None,
        user: str | None = None,
    ) -> Exported:
        """Write a namespace, a thread's files or a user's data to a new folder or `.jsonl` file. `()` is the Store."""
        from inspector.api.export import export_either

        return export_either(self._sources, os.fspath(to), namespace, thread_id, at, user)

    # The sandbox

    def run(self, **options: Unpack[RunOptions]) -> RunResult:
        """Run an agent in a sandbox: a `script`, a `replay` or a `prompt`. It reads the sources, and changes none."""
        from inspector.api.running import run_to_end

        return run_to_end(self._sources, options)

    def scripts(self) -> list[Script]:
        """The ready scripts, whose names `run` takes."""
        from inspector.api.run import ready_scripts

        return list(ready_scripts(self._sources))

    def lab(self, *experiments: str) -> list[LabResult]:
        """Try ways of reading back what an agent wrote, on scratch storage: those named, or else all."""
        from inspector.api.run import run_lab

        return list(run_lab(self._sources, experiments))

    # The connection

    def check(self) -> list[OpenedPlace]:
        """Connect afresh and read a little from each source: what each place holds, or an error that says why not."""
        from inspector.api.connections import try_connection

        self._check_open()
        with open_sources(Connection()) as nothing:
            trial = try_connection(nothing, self._connection)
        self._warn(trial.warnings)
        if problem := trial.wanted.message if trial.wanted else trial.error:
            raise SourceError(problem)
        return list(trial.findings)

    def save(
        self,
        file: PathText = DEFAULT_NAME,
        *,
        name: str | None = None,
        colour: str | None = None,
        never_writable: bool = False,
        rules: Texts = (),
        keyring: bool = False,
    ) -> Path:
        """Save the sources and routes in a file that `open` and every command take as a source.

        Passwords are left out of it; `keyring` puts them in the system keyring.
        """
        self._check_open()
        check_colour(colour)
        cleanup_rules = tuple(map(parse_rule, as_tuple(rules)))
        described = Connection(name=name, colour=colour, never_writable=never_writable, cleanup_rules=cleanup_rules)
        connection = combine(expand_saved(self._connection), described)
        if keyring:
            from inspector.api.connections import remember_secrets

            remember_secrets(self._sources, connection)
        elif any(locate(source).password for source in connection.sources):
            self._warn(["The password is left out; give it by PGPASSWORD or ~/.pgpass, or save again with --keyring."])
        path = Path(expand_path(os.fspath(file)))
        save_connection(connection, path)
        return path

    def project(self, folder: PathText = ".") -> Project:
        """Where a project keeps its memory. Nothing in it is run or connected to."""
        from inspector.api.projects import find_project

        return find_project(self._sources, os.fspath(folder))

    @property
    def warnings(self) -> tuple[str, ...]:
        """What the command line would print on standard error, such as a route that can't match."""
        self._check_open()
        return tuple(self._warnings)

    def close(self) -> None:
        if self._opened:
            self._opened.close()
        self._opened, self._closed = None, True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def _sources(self) -> Sources:
        self._check_open()
        return self._opened or self._connect()

    def _connect(self) -> Sources:
        self._opened = open_sources(self._connection, wanted=self._wanted)
        self._warn(self._opened.warnings)
        self._opened.warnings = self._warnings
        return self._opened

    def _warn(self, warnings: Iterable[str]) -> None:
        self._warnings += [warning for warning in warnings if warning not in self._warnings]

    def _check_open(self) -> None:
        if self._closed:
            raise BadInputError("This inspector is closed; call inspector.open() again.")


def open(
    *sources: PathText,
    routes: Mapping[str, str] | None = None,
    schema: str | None = None,
    store_table: str | None = None,
    aes_key: str | None = None,
    api_key_env: str | None = None,
    project: PathText | None = None,
    user_patterns: Texts = (),
    index: bool = True,
) -> Inspector:
    """Open SQLite files, database URLs, workspace folders and saved connections, in any order.

    `routes` maps a prefix to `state`, `disk`, `disk:PATH` or `store:NAMESPACE`. Without `aes_key`,
    `LANGGRAPH_AES_KEY` opens encrypted checkpoints. `project` is a folder in which to find the sources not given.
    `user_patterns`, such as `orgs.*.users.{user_id}`, say which label of a namespace is the user. Without `index`,
    nothing about the threads is kept in the cache folder.
    """
    connection = Connection(
        tuple(os.fspath(source) for source in sources),
        schema=schema,
        routes=tuple(make_route(prefix, target) for prefix, target in (routes or {}).items()),
        store_table=store_table,
        aes_key=aes_key,
        api_key_env=api_key_env,
        user_patterns=tuple(map(parse_user_pattern, as_tuple(user_patterns))),
        no_index=not index,
    )
    notes: list[str] = []
    if project is not None:
        from inspector.api.projects import fill_from_project

        connection, notes = fill_from_project(expand_saved(connection), os.fspath(project))
    if not connection.sources:
        unfound = [] if project is None else [f"Nothing in {connection.project} can be opened unasked.", *notes]
        advice = "No source was given; name a SQLite file, a database URL or a workspace folder."
        raise BadInputError(" ".join(unfound) or advice)
    return Inspector(connection, notes=notes)
