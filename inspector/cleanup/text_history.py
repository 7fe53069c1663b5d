"""Which stored file a text that a thread loaded came from, judged by the writes that threads made since."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Set
from typing import NamedTuple

from inspector.analysis.writes.edits import applied
from inspector.model.address import Address
from inspector.model.writes import UNKNOWN, Version, Write


def text_digest(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()


class TextSources(NamedTuple):
    """The files that a text fits. `open_ended` says that it may as well have been in one that is not known."""

    addresses: Set[Address]
    open_ended: bool
    written: bool
    """A thread wrote the text, so it is no default."""


class TextHistory:
    """Texts of files, by digest, each linked to those that a thread's write made of it.

    A thread's writes go where its memory came from, so a text was in every file that its links lead to.
    """

    def __init__(self, stored: Mapping[bytes, Set[Address]], *, any_erased: bool) -> None:
        """`stored` has the texts that files are known to have held. An erased one may have held any other."""
        self._stored = stored
        self._any_erased = any_erased
        self._next: dict[bytes, set[bytes]] = defaultdict(set)
        self._authors: dict[bytes, set[str]] = defaultdict(set)
        self._lost: set[bytes] = set()
        self._last: dict[tuple[str, str], bytes] = {}
        self._sources: dict[bytes, TextSources] = {}

    def add(self, thread_id: str, path: str, loaded: bytes | None, writes: Iterable[Write]) -> None:
        """Replay a thread's successful calls on the path over the text that it loaded, if any."""
        version = UNKNOWN if loaded is None else Version(loaded)
        last = None if loaded is None else text_digest(loaded)
        for write in writes:
            version = applied(write.tool, write.arguments, version)
            if version.data is None:
                self._lost.update([last] if last else [])
            elif (made := text_digest(version.data)) != last:
                if last:
                    self._next[last].add(made)
                self._authors[made].add(thread_id)
                last = made
        if last:
            self._last[thread_id, path] = last

    def was_written(self, digest: bytes) -> bool:
        return digest in self._authors

    def sources(self, thread_id: str, path: str, loaded: bytes) -> TextSources:
        """Of the last text that a thread wrote there, or else of the digest `loaded`. Ask once all are added."""
        start = self._last.get((thread_id, path), loaded)
        if start not in self._sources:
            self._sources[start] = self._follow(start)
        return self._sources[start]

    def _follow(self, start: bytes) -> TextSources:
        # A text that no thread wrote may be a default, which users who have left no trace of it had too.
        open_ended = start not in self._authors and (self._any_erased or start in self._next)
        addresses: set[Address] = set()
        seen, waiting = {start}, [start]
        while waiting:
            text = waiting.pop()
            addresses.update(self._stored.get(text, ()))
            leads_nowhere = text in self._lost or (text not in self._stored and text not in self._next)
            open_ended |= leads_nowhere or len(self._authors.get(text, ())) > 1
            later = self._next.get(text, set()) - seen
            seen |= later
            waiting += later
        return TextSources(addresses, open_ended, self.was_written(start))
