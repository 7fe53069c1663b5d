"""The `Checkpoints` adapter for a folder with one SQLite database for each thread."""

from collections import Counter, OrderedDict
from collections.abc import Hashable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from inspector.model.errors import SourceError
from inspector.model.files import Snapshot
from inspector.model.language import tr
from inspector.model.page import Page
from inspector.model.thread_list import Thread, ThreadOrder, ThreadStart, no_such_thread, page_of_threads
from inspector.model.threads import State, ThreadLog
from inspector.sources.cancellation import Cancellation
from inspector.sources.protocols import Checkpoints, StoredSizes
from inspector.sources.sql.checkpoints import SqlCheckpoints
from inspector.sources.sql.detect import survey
from inspector.sources.sqlite.database import SqliteDatabase
from inspector.sources.sqlite.files import DATABASE_SUFFIXES, files_near, is_sqlite

_OPEN_AT_ONCE = 16


@dataclass(frozen=True, slots=True)
class _Listing:
    stamp: Hashable
    threads: tuple[Thread, ...] = ()
    has_store: bool = False
    problem: str | None = None


class ThreadFolder(Checkpoints):
    """A thread keeps its id, unless several files use that id. Then it is `FILE/ID`."""

    keeps_writes = True

    def __init__(self, folder: Path, aes_key: str | None, cancellation: Cancellation) -> None:
        self.folder = folder
        self.label = folder.name or str(folder)
        self._aes_key = aes_key
        self._cancellation = cancellation
        self._open: OrderedDict[Path, tuple[SqliteDatabase, SqlCheckpoints]] = OrderedDict()
        self._listings: dict[Path, _Listing] = {}
        self._homes: dict[str, tuple[Path, Thread]] = {}
        self._refresh()

    @property
    def problems(self) -> list[str]:
        return [listing.problem for listing in self._listings.values() if listing.problem]

    @property
    def store_files(self) -> list[Path]:
        return [path for path, listing in self._listings.items() if listing.has_store]

    def threads(self, order: ThreadOrder = "newest", offset: int = 0, limit: int | None = None) -> Page[Thread]:
        self._refresh()
        return page_of_threads(
            (replace(home[1], thread_id=name) for name, home in self._homes.items()), order, offset, limit
        )

    def thread_starts(self, thread_ids: Sequence[str]) -> Mapping[str, ThreadStart]:
        if not self._homes.keys() >= set(thread_ids):
            self._refresh()
        found = {}
        for name in filter(self._homes.__contains__, thread_ids):
            try:
                checkpoints, thread_id = self._home(name)
                found[name] = checkpoints.thread_starts([thread_id]).get(thread_id, ThreadStart(None, {}))
            except SourceError as error:
                found[name] = ThreadStart(None, {}, str(error))
        return found

    def log(self, thread_id: str) -> ThreadLog:
        checkpoints, own_id = self._home(thread_id)
        log = checkpoints.log(own_id)
        return log if own_id == thread_id else replace(log, thread_id=thread_id)

    def files(self, thread_id: str, at: str | None = None) -> Snapshot:
        checkpoints, own_id = self._home(thread_id)
        return checkpoints.files(own_id, at)

    def state(self, thread_id: str, at: str | None = None) -> State:
        checkpoints, own_id = self._home(thread_id)
        return checkpoints.state(own_id, at)

    def thread_sizes(self, thread_ids: Sequence[str]) -> Mapping[str, StoredSizes]:
        homes = ((name, *self._home(name)) for name in thread_ids)
        return {name: checkpoints.thread_sizes([own_id])[own_id] for name, checkpoints, own_id in homes}

    def field_sizes(self, thread_ids: Sequence[str]) -> Iterator[tuple[str | None, int]]:
        for checkpoints, own_id in map(self._home, thread_ids):
            yield from checkpoints.field_sizes([own_id])

    def sample_threads(self) -> Sequence[str]:
        return [thread.thread_id for thread in self.threads(limit=1).rows]

    def scan_mentions(self, text: str, threads: Sequence[Thread]) -> Iterator[Set[str]]:
        self._refresh()
        wanted = {thread.thread_id for thread in threads}
        names: dict[Path, dict[str, str]] = {}
        for name, (path, thread) in self._homes.items():
            if name in wanted:
                names.setdefault(path, {})[thread.thread_id] = name
        found: set[str] = set()
        for path, known_as in names.items():
            for part in self._checkpoints(path).scan_mentions(text, self._listings[path].threads):
                found.update(known_as[own_id] for own_id in known_as.keys() & part)
        yield found

    def why_read_only(self) -> str:
        return tr("{0} is a folder of databases; to delete a thread, open the one file that holds it.").format(
            self.label
        )

    def stamp(self) -> Hashable:
        return hash(frozenset((path, _stamp(path)) for path in files_near(self.folder)))

    def close(self) -> None:
        for path in list(self._open):
            self._close(path)

    def _home(self, name: str) -> tuple[SqlCheckpoints, str]:
        if name not in self._homes:
            self._refresh()
        if name not in self._homes:
            raise no_such_thread(name)
        path, thread = self._homes[name]
        return self._checkpoints(path), thread.thread_id

    def _refresh(self) -> None:
        listings = {}
        for path in sorted(files_near(self.folder)):
            self._cancellation.check()
            stamp, known = _stamp(path), self._listings.get(path)
            listings[path] = known if known and known.stamp == stamp else self._list(path, stamp)
        self._listings = listings
        uses = Counter(thread.thread_id for listing in listings.values() for thread in listing.threads)
        self._homes = {}
        for path, listing in listings.items():
            for thread in listing.threads:
                shared = f"{path.relative_to(self.folder).as_posix()}/" if uses[thread.thread_id] > 1 else ""
                self._homes[shared + thread.thread_id] = path, thread

    def _list(self, path: Path, stamp: Hashable) -> _Listing:
        self._close(path)
        if not is_sqlite(path) and (path.suffix not in DATABASE_SUFFIXES or not path.is_file() or path.is_symlink()):
            return _Listing(stamp)
        database = SqliteDatabase(path, self._cancellation, quiet=True)
        try:
            tables = database.tables()
            if not any(table.name in ("checkpoints", "store") for table in tables):
                return _Listing(stamp)
            found = survey(database, tables)[0]
            threads = SqlCheckpoints(found.layout, None, self._cancellation).threads().rows if found.layout else ()
            return _Listing(stamp, threads, bool(found.stores))
        except SourceError as error:
            return _Listing(stamp, problem=tr("The threads of one file are left out: {0}").format(error))
        finally:
            database.close()

    def _checkpoints(self, path: Path) -> SqlCheckpoints:
        self._cancellation.check()
        if path not in self._open:
            database = SqliteDatabase(path, self._cancellation, quiet=True)
            try:
                layout = survey(database)[0].layout
                if layout is None:
                    raise SourceError(tr("{0} no longer holds a checkpointer; open the folder again.").format(path))
            except BaseException:
                database.close()
                raise
            self._open[path] = database, SqlCheckpoints(layout, self._aes_key, self._cancellation)
        self._open.move_to_end(path)
        if len(self._open) > _OPEN_AT_ONCE:
            self._close(next(iter(self._open)))
        return self._open[path][1]

    def _close(self, path: Path) -> None:
        if opened := self._open.pop(path, None):
            opened[0].close()


def _stamp(path: Path) -> Hashable:
    """An empty log counts as none, since merely reading a database can leave one."""
    parts = []
    for name in (path, path.with_name(f"{path.name}-wal")):
        with suppress(OSError):
            if (status := name.stat()).st_size:
                parts.append((status.st_ino, status.st_size, status.st_mtime_ns))
    return tuple(parts)
