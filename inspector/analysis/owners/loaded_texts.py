"""Which stored file a thread's loaded memory came from. No checkpoint records that, so only the text can tell."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Set
from datetime import datetime
from typing import NamedTuple

from inspector.analysis.writes.entries import Entries, StoredEntry, StoreOrDisk
from inspector.analysis.writes.paths import suffixes
from inspector.analysis.writes.thread_facts import FileTexts, ThreadFacts, short_digest
from inspector.model.address import StoreAddress
from inspector.model.progress import track
from inspector.model.store import Namespace

# An item with no time in its value is dated by the database, to the second.
_SLACK_SECONDS = 1


class MemoryLoad(NamedTuple):
    """A thread loaded a text that just one stored file is known to have held."""

    thread: ThreadFacts
    path: str
    digest: str
    address: StoreAddress


class LoadedTexts:
    """Every text that the files at the threads' memory paths are known to have held, by digest.

    `landed` says where a thread's writes to a path went, by thread and path, where that is known.
    """

    def __init__(
        self, entries: Entries, facts: Mapping[str, ThreadFacts], landed: Mapping[tuple[str, str], StoreOrDisk]
    ) -> None:
        paths = {file.path for thread in facts.values() for file in thread.files if file.loaded}
        self._files = [(thread, it) for thread in facts.values() for it in thread.files if it.path in paths]
        self._authors = Counter((file.path, text) for _, file in self._files for text in set(file.written))
        self._holders: dict[tuple[str, str], set[StoreOrDisk]] = defaultdict(set)
        self._stored: dict[str, dict[StoreOrDisk, tuple[StoredEntry, str]]] = defaultdict(dict)
        self._changed_by_runs: set[StoreOrDisk] = set()
        self._unfollowed: list[tuple[ThreadFacts, FileTexts]] = []
        entries.load(key for path in paths for key in suffixes(path))
        for path in paths:
            for key in suffixes(path):
                for entry in track([*entries.in_store(key).entries, *entries.on_disk(key)]):
                    digest = short_digest(entry.data or b"")
                    self._stored[path][entry.address] = entry, digest
                    self._holders[path, digest].add(entry.address)
        for thread, file in sorted(self._files, key=lambda pair: -pair[0].ended):
            if file.written:
                self._follow(thread, file, landed.get((thread.thread_id, file.path)))

    def _follow(self, thread: ThreadFacts, file: FileTexts, address: StoreOrDisk | None) -> None:
        """A thread's writes go where its memory came from, so one file held all of its texts."""
        last = file.path, file.written[-1]
        if address is None and self._authors[last] == 1 and len(self._holders.get(last, ())) == 1:
            (address,) = self._holders[last]
        if address is None:
            self._unfollowed.append((thread, file))
            return
        self._changed_by_runs.add(address)
        for text in filter(None, (file.loaded, *file.written)):
            self._holders[file.path, text].add(address)

    def loads(self) -> Iterator[MemoryLoad]:
        for thread, file in self._files:
            holders = self._holders.get((file.path, file.loaded), ())
            if len(holders) == 1 and isinstance(address := next(iter(holders)), StoreAddress):
                yield MemoryLoad(thread, file.path, file.loaded, address)

    def telling_loads(
        self, user_of: Callable[[Namespace], str | None], known: Mapping[str, Set[str]]
    ) -> Iterator[tuple[str, str]]:
        """Each thread and user, where it loaded a text that fits that user's file and can have been no other's.

        `known` has the users that other evidence gives each thread.
        """
        seen_by: dict[tuple[str, str], set[str | None]] = defaultdict(set)
        for thread, file in self._files:
            seen_by[file.path, file.loaded].update(known.get(thread.thread_id, ()))
        for thread, file in self._unfollowed:
            for digest in (file.loaded, *file.written):
                seen_by[file.path, digest].update(known.get(thread.thread_id) or [None])
        rewritten = {path: self._last_rewritten(path, user_of) for path in self._stored}
        for load in self.loads():
            user, text = user_of(load.address.namespace), (load.path, load.digest)
            # The thread's own other evidence doesn't silence the text: the two disagree, and neither decides.
            if user is None or not seen_by[text] <= {user, *known.get(load.thread.thread_id, ())}:
                continue
            # A text that no run wrote may be a default, which any file that was rewritten since held too.
            may_be_default = any(time > load.thread.started for time, other in rewritten[load.path] if other != user)
            if self._authors[text] or not (may_be_default or self._came_later(load)):
                yield load.thread.thread_id, user

    def _last_rewritten(self, path: str, user_of: Callable[[Namespace], str | None]) -> list[tuple[float, str]]:
        """The last two users whose file was set outside any recorded run, and when."""
        times: dict[str, float] = {}
        for address, (entry, _) in self._stored[path].items():
            user = user_of(address.namespace) if isinstance(address, StoreAddress) else None
            if user and address not in self._changed_by_runs:
                times[user] = max(times.get(user, 0), _seconds(entry.modified_at))
        return sorted((time, user) for user, time in times.items())[-2:]

    def _came_later(self, load: MemoryLoad) -> bool:
        """Whether the file got that text only after the thread had ended, as a copy does."""
        entry, digest = self._stored[load.path].get(load.address, (None, ""))
        if entry is None or digest != load.digest:
            return False
        return _seconds(entry.modified_at) > load.thread.ended + (0 if entry.dated else _SLACK_SECONDS)


def _seconds(time: datetime | None) -> float:
    return time.timestamp() if time else float("inf")
