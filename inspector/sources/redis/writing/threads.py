"""Deleting a RedisSaver's threads, and putting them back."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from inspector.model.cleanup import Noun
from inspector.model.errors import SourceError
from inspector.model.language import tr
from inspector.sources.cancellation import Cancellation
from inspector.sources.redis.checkpoints import RedisCheckpoints
from inspector.sources.redis.thread_keys import StoredThread, ThreadKeys
from inspector.sources.redis.writing.transactions import (
    ATTEMPTS,
    KeyWriter,
    SavedKey,
    WritableKeys,
    now_ms,
    on_keys,
    restoring,
    saved_keys,
)
from inspector.sources.writable.protocols import (
    Batch,
    CandidateRow,
    Key,
    LeftAlone,
    RowPage,
    Save,
    Tables,
    ThreadWriter,
    WritableCheckpoints,
)

# The server's time for a WATCH grows with the keys that are watched already.
_MOST_WATCHED = 2_000


class WritableRedisCheckpoints(WritableKeys, WritableCheckpoints):
    tables = (("thread keys", SavedKey._fields),)

    def __init__(self, checkpoints: RedisCheckpoints, cancellation: Cancellation) -> None:
        self.client, self.prefixes, self.catalogue = checkpoints.client, checkpoints.prefixes, checkpoints.catalogue

    def open(self, noun: Noun, saved: Tables | None = None, *, wipe: bool | None = None) -> ThreadWriter:
        return _ThreadWriter(self)

    def find_threads(self, keys: Sequence[Key]) -> Sequence[CandidateRow]:
        threads = self.catalogue.some([thread_id for (thread_id,) in keys])
        found = (_candidate((name,), self.catalogue.read(thread)) for name, thread in threads.items())
        return list(filter(None, found))


class _ThreadWriter(KeyWriter, ThreadWriter):
    def __init__(self, target: WritableRedisCheckpoints) -> None:
        super().__init__(target)
        self._catalogue = target.catalogue

    def delete(self, found: Sequence[CandidateRow], save: Save) -> LeftAlone:
        left: LeftAlone = {}
        for _ in range(ATTEMPTS):
            threads = self._watched([row.key for row in found if row.key not in left])
            rows: list[SavedKey] = []
            for row in (row for row in found if row.key not in left):
                stored = self._catalogue.read(threads.get(row.key[0], {}))
                if (now := _candidate(row.key, stored)) is None or now.mark != row.mark:
                    left[row.key] = "changed" if now else "gone"
                else:
                    rows += self._dumps([(row.key, *pair) for pair in _digests(stored).items()])
            if not (keys := [row.key for row in found if row.key not in left]):
                return left
            save(Batch(keys, [list(map(tuple, rows))], [()]))
            if self._commit(on_keys("DEL", (row.key for row in rows))):
                self._catalogue.listing.forget()
                return left
        return {row.key: left.get(row.key, "changed") for row in found}

    def restore(self, keys: Sequence[Key], saved: Callable[[], Iterable[RowPage]]) -> Sequence[Key]:
        for _ in range(ATTEMPTS):
            threads = self._watched(keys)
            present = [key for key in keys if key[0] in threads]
            rows, now = list(_rows_of({*keys} - {*present}, saved())), now_ms()
            # Once a key's time has passed, its thread would come back in part, so each gets the time that it had left.
            late = {row.label for row in rows if row.is_due(now)}
            delays = (now - row.saved_at if row.label in late and row.expiry >= 0 else 0 for row in rows)
            steps = (restoring(row.key, row.dump, row.expiry + delay) for row, delay in zip(rows, delays, strict=True))
            if self._commit([command for step in steps for command in step]):
                self._catalogue.listing.forget()
                return present
        raise SourceError(tr("An agent keeps writing to these threads, so none of them was put back; try again."))

    def holds(self, key: Key, saved: Iterable[RowPage]) -> bool:
        stored = self._catalogue.read(self._catalogue.some(key).get(key[0], {}))
        return _digests(stored) == {row.key: row.content for row in _rows_of({key}, saved)}

    def _watched(self, keys: Sequence[Key]) -> Mapping[str, ThreadKeys]:
        """Those that exist. Pointers and heads are always watched, since each of an agent's steps changes one."""
        catalogue = self._catalogue
        pointers = [catalogue.root_pointer(thread_id) for (thread_id,) in keys]
        self._watch(pointers)
        listed = catalogue.all(fresh=True)
        threads = {thread_id: listed[thread_id] for (thread_id,) in keys if thread_id in listed}
        heads: list[bytes] = []
        others: list[bytes] = []
        for agent in (agent for thread in threads.values() for agent in thread.values()):
            heads.append(catalogue.pointer(agent.stem))
            if head := max(agent.checkpoints, default=None):
                heads += (agent.checkpoints[head], agent.registry(head))
            others += (*agent.checkpoints.values(), *agent.writes)
        self._watch([*heads, *others[:_MOST_WATCHED]], more=True)
        return threads


def _contents(stored: StoredThread) -> dict[bytes, bytes]:
    documents = {it.key: it.text for it in (*stored.checkpoints, *stored.writes)}
    return documents | {key: b"\n".join(members) for key, members in stored.registries.items()} | stored.pointers


def _digests(stored: StoredThread) -> dict[bytes, bytes]:
    return {key: hashlib.blake2b(content, digest_size=16).digest() for key, content in _contents(stored).items()}


def _candidate(key: Key, stored: StoredThread) -> CandidateRow | None:
    if not stored.checkpoints and not stored.writes:
        return None
    size = sum(len(it.text) for it in (*stored.checkpoints, *stored.writes))
    newest = max(it.id for it in stored.checkpoints or stored.writes)
    return CandidateRow(key, hash(frozenset(_contents(stored).items())), size, newest)


def _rows_of(keys: set[Key], pages: Iterable[RowPage]) -> Iterator[SavedKey]:
    return (row for _, rows in pages for row in saved_keys(rows) if (row.label,) in keys)
