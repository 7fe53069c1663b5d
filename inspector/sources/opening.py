"""Opening what the user named. Content decides what each source is."""

import os
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

from inspector.model.connection import Connection
from inspector.model.errors import InspectorError, SourceError
from inspector.model.language import tr
from inspector.model.secrets import mask_address
from inspector.model.store import Namespace
from inspector.settings import passwords
from inspector.settings.addresses import Location, locate, with_real_root
from inspector.settings.connections import expand_saved
from inspector.settings.variables import Variables
from inspector.sources import registry
from inspector.sources.adapter import DatabaseContents, OpenRequest
from inspector.sources.cancellation import Cancellation
from inspector.sources.folder.workspace import FolderWorkspace
from inspector.sources.opened import Sources
from inspector.sources.protocols import Checkpoints, Store
from inspector.sources.server.dev_server import DEV_SERVER_FOLDER, dev_server_advice
from inspector.sources.sql.detect import choose
from inspector.sources.sql.store import SqlStore
from inspector.sources.sqlite.database import SqliteDatabase
from inspector.sources.sqlite.files import files_near, holds_checkpointer, is_sqlite, is_thread_folder

_FILES_GLANCED_AT = 200


def open_sources(connection: Connection, cancellation: Cancellation | None = None, wanted: Namespace = ()) -> Sources:
    """`sources.connection` is the connection with its saved files read, and its paths made absolute.

    `wanted` is a namespace that will be asked for. A server may allow it while refusing to list its Store.
    """
    connection = expand_saved(connection)
    routes = tuple(map(with_real_root, connection.routes))
    connection = replace(connection, sources=tuple(map(_plain, connection.sources)), routes=routes)
    sources = Sources(connection, cancellation or Cancellation())
    sources.warnings += filter(None, (route.warning for route in connection.routes))
    try:
        _Opener(sources, wanted).open()
    except BaseException:
        sources.close()
        raise
    return sources


def schemas_and_tables(connection: Connection, cancellation: Cancellation) -> tuple[list[str], list[str]]:
    """The schemas and the Store tables to choose from, in those of the connection's databases that can be reached."""
    schemas: list[str] = []
    tables: list[str] = []
    for source in connection.sources:
        with suppress(InspectorError), Sources(connection, cancellation) as sources:
            location = Variables(connection.env_file).locate(source)
            if location.is_remote:
                with registry.plug_in_errors(location.kind):
                    found = registry.adapter(location.kind).choices(_Opener(sources, ()).request(location, source))
                schemas += found[0]
                tables += found[1]
    return schemas, tables


class _Opener:
    def __init__(self, sources: Sources, wanted: Namespace) -> None:
        self._sources = sources
        self._wanted = wanted
        self._connection = sources.connection
        self._variables = Variables(sources.connection.env_file)
        self._giving_way: list[tuple[Checkpoints | Store, str]] = []

    def open(self) -> None:
        given: dict[Location, str] = {}
        for source in self._connection.sources:
            given.setdefault(self._variables.locate(source), source)
        if sum(location.kind == "server" for location in given) > 1:
            raise SourceError(tr("Several Agent Servers were given; open one of them at a time."))
        self._sources.local_paths += (location.text for location in given if location.is_local)
        folders = [location for location in given if location.is_local and os.path.isdir(location.text)]
        seen = set()
        for location, source in given.items():
            identity = os.path.realpath(location.text) if location.is_local else location.text
            if location not in folders and identity not in seen:
                seen.add(identity)
                self._add_database(location, source)
        # Folders come last: one is read as threads only where nothing else gives any.
        for location in sorted(folders, key=lambda location: location.kind != "threads"):
            self._add_folder(location)
        for empty, source in self._giving_way:
            if isinstance(empty, Checkpoints) and not self._sources.checkpoints:
                self._set_checkpoints(empty, source)
            elif isinstance(empty, Store) and not self._sources.store:
                self._set_store(empty, source)
        for route in self._connection.routes:
            if route.root and os.path.isdir(route.root):
                self._add_workspace(Path(route.root))
            elif route.root:
                self._sources.warnings.append(
                    tr("The route {0!r} leads to {1}, which is no folder.").format(route.prefix, route.root)
                )

    def request(self, location: Location, source: str) -> OpenRequest:
        needs_password = location.has_login and not location.password
        kept = passwords.recall("password", location) if needs_password else None
        return OpenRequest(
            (location.with_password(kept) if kept else location).text,
            source,
            self._connection,
            self._sources.cancellation,
            self._sources.warnings,
            self._sources.closing.callback,
            lambda: self._aes_key(location),
            lambda: self._api_key(location),
            self._wanted,
        )

    def _add_database(self, location: Location, source: str) -> None:
        kind = self._kind_of_file(location, source) if location.is_local else location.kind
        with registry.plug_in_errors(kind):
            checkpoints, store, gives_way = DatabaseContents(
                *registry.adapter(kind).open(self.request(location, source))
            )
        self._giving_way += ((empty, source) for empty in gives_way)
        if checkpoints and checkpoints not in gives_way:
            self._set_checkpoints(checkpoints, source)
        if store and store not in gives_way:
            self._set_store(store, source)

    def _kind_of_file(self, location: Location, source: str) -> str:
        if location.kind != "path":
            raise SourceError(tr("There is no folder {0}; check the path.").format(location.text))
        if location.text.endswith(".pckl"):
            raise SourceError(dev_server_advice())
        if not os.path.isfile(location.text):
            raise _missing(location, source)
        return registry.kind_of_file(Path(location.text), self._sources.warnings)

    def _add_folder(self, location: Location) -> None:
        folder = Path(location.text)
        if folder.name == DEV_SERVER_FOLDER:
            raise SourceError(dev_server_advice())
        undecided = location.kind == "path" and self._sources.checkpoints is None
        if location.kind == "threads" or (undecided and is_thread_folder(folder)):
            self._add_thread_folder(location)
            return
        self._add_workspace(folder)
        self._sources.given_by.setdefault("disk", location.source)
        if undecided and (advice := _advice(folder)):
            self._sources.warnings.append(advice)

    def _add_thread_folder(self, location: Location) -> None:
        from inspector.sources.folder.threads import ThreadFolder

        folder = ThreadFolder(Path(location.text), self._aes_key(location), self._sources.cancellation)
        self._sources.closing.callback(folder.close)
        self._set_checkpoints(folder, location.source)
        self._sources.warnings += folder.problems
        stores = [] if self._sources.store else folder.store_files
        if len(stores) == 1:
            database = SqliteDatabase(stores[0], self._sources.cancellation)
            self._sources.closing.callback(database.close)
            if table := choose(database, None, None, self._sources.warnings)[1]:
                self._set_store(SqlStore(database, table), location.source)
        elif stores:
            self._sources.warnings.append(
                tr("{0} files in {1} hold a Store, so none is open; add one of them as a source.").format(
                    len(stores), folder.label
                )
            )

    def _add_workspace(self, folder: Path) -> None:
        workspace = FolderWorkspace(folder, self._sources.cancellation)
        if all(other.root != workspace.root for other in self._sources.workspaces):
            self._sources.workspaces.append(workspace)

    def _aes_key(self, location: Location) -> str | None:
        kept = self._connection.aes_key or passwords.recall("aes_key", location)
        return kept or self._variables.get("LANGGRAPH_AES_KEY")

    def _api_key(self, location: Location) -> str | None:
        name = self._connection.api_key_env
        return self._connection.api_key or (
            self._variables.need(name) if name else passwords.recall("api_key", location)
        )

    def _set_checkpoints(self, checkpoints: Checkpoints, source: str) -> None:
        if self._sources.checkpoints:
            raise SourceError(
                tr("Both {0} and {1} hold a checkpointer; open one of them at a time.").format(
                    self._sources.checkpoints.label, checkpoints.label
                )
            )
        self._sources.checkpoints = checkpoints
        self._sources.given_by["state"] = source

    def _set_store(self, store: Store, source: str) -> None:
        if self._sources.store:
            raise SourceError(
                tr("Both {0} and {1} hold a Store; open one of them at a time.").format(
                    self._sources.store.label, store.label
                )
            )
        self._sources.store = store
        self._sources.given_by["store"] = source


def _plain(source: str) -> str:
    location = locate(source)
    return location.source if location.is_local and os.path.exists(location.text) else source


def _advice(folder: Path) -> str | None:
    """For a folder that was opened as a workspace, but may have been meant as more."""
    if (folder / DEV_SERVER_FOLDER).is_dir():
        return dev_server_advice()
    for path in islice(files_near(folder), _FILES_GLANCED_AT):
        if is_sqlite(path) and holds_checkpointer(path):
            return tr(
                "{0} is open as a workspace, but holds the checkpointer {1}; to see its threads,"
                " add that file as a source, or open the folder as a project."
            ).format(folder.name, path.relative_to(folder))
    return None


def _missing(location: Location, source: str) -> SourceError:
    if os.path.lexists(location.text):
        return SourceError(tr("{0} is neither a regular file nor a folder; check the path.").format(location.text))
    if "@" in source and ":" in source.rpartition("@")[0]:
        # It may be a URL without its scheme, in which a password can't be told from the rest.
        return SourceError(
            tr("…@{0} is no file; start a database URL with postgresql://.").format(source.rpartition("@")[2])
        )
    return SourceError(tr("There is no file or folder {0}; check the path.").format(mask_address(source.strip())))
