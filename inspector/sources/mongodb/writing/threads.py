"""Deleting `MongoDBSaver`'s threads, and putting them back.

A thread is many documents. They go newest first and come back oldest first, so that an agent that looks meanwhile
finds an earlier step, whole. If it writes meanwhile, the step is taken back for that thread.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from inspector.model.cleanup import Noun
from inspector.sources.cancellation import Cancellation
from inspector.sources.mongodb.checkpoints import MARK_BITS, MongoCheckpoints, of_threads
from inspector.sources.mongodb.writing.documents import Documents, HeldDocument, WritableCollections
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

_CHECKPOINTS, _WRITES = 0, 1


class WritableMongoCheckpoints(WritableCollections, WritableCheckpoints):
    columns = ("thread_id", "document")

    def __init__(self, saver: MongoCheckpoints, cancellation: Cancellation) -> None:
        self._saver = saver
        self.server, self.collections = saver.server, (saver.checkpoints, saver.writes)

    def open(self, noun: Noun, saved: Tables | None = None, *, wipe: bool | None = None) -> ThreadWriter:
        return _MongoThreadWriter(self)

    def find_threads(self, keys: Sequence[Key]) -> Sequence[CandidateRow]:
        found = self._saver.totals([key[0] for key in keys])
        return [CandidateRow(key, *found[key[0]]) for key in keys if key[0] in found]


class _MongoThreadWriter(ThreadWriter):
    def __init__(self, target: WritableMongoCheckpoints) -> None:
        self.tables = target.tables
        self._collections = [Documents(target.server, name) for name in target.collections]
        for collection in self._collections:
            collection.check_rights()

    def delete(self, found: Sequence[CandidateRow], save: Save) -> LeftAlone:
        held = self._read([it.key for it in found])
        left: LeftAlone = {}
        for candidate in found:
            marks = [it.mark & MARK_BITS for documents in held.get(candidate.key, ()) for it in documents]
            if not marks or sum(marks) != candidate.mark:
                left[candidate.key] = "changed" if marks else "gone"
        if keys := [it.key for it in found if it.key not in left]:
            before = [[(*key, it.data) for key in keys for it in held[key][number]] for number in range(2)]
            save(Batch(keys, before, [(), ()]))
            for key in keys:
                if not self._delete(key, held[key]):
                    left[key] = "changed"
        return left

    def restore(self, keys: Sequence[Key], saved: Callable[[], Iterable[RowPage]]) -> Sequence[Key]:
        """A thread that has some of its saved documents and no other was left so by a crash, and is completed."""
        wanted = _by_thread(saved())
        return [key for key in keys if not self._restore(key, wanted[key])]

    def holds(self, key: Key, saved: Iterable[RowPage]) -> bool:
        return self._present(key) == list(map(set, _by_thread(saved)[key]))

    def close(self) -> None:
        """The connection is the reader's."""

    def _delete(self, key: Key, held: Sequence[list[HeldDocument]]) -> bool:
        """False if the agent wrote to the thread, which then is whole again."""
        checkpoints, writes = self._collections
        if self._count(key) != sum(map(len, held)):
            return False
        newest_first = sorted(held[_CHECKPOINTS], key=lambda it: str(it.fields.get("checkpoint_id")), reverse=True)
        checkpoints.delete(newest_first)
        writes.delete(held[_WRITES])
        if not self._count(key):
            return True
        self._insert([[it.data for it in documents] for documents in held])
        return False

    def _restore(self, key: Key, saved: Sequence[list[bytes]]) -> bool:
        def is_foreign(present: Sequence[set[bytes]]) -> bool:
            return any(now.difference(then) for now, then in zip(present, saved, strict=True))

        present = self._present(key)
        missing = [[it for it in then if it not in now] for now, then in zip(present, saved, strict=True)]
        if is_foreign(present) or not any(missing):
            return False
        self._insert(missing)
        if self._count(key) == sum(map(len, saved)) or not self._has_begun_again(key, saved[_CHECKPOINTS]):
            return True
        for collection, ours in zip(self._collections, map(set, missing), strict=True):
            collection.delete([it for it in collection.read(of_threads(key)) if it.data in ours])
        return False

    def _has_begun_again(self, key: Key, saved: Sequence[bytes]) -> bool:
        """Whether an agent found the thread empty and started it afresh, and didn't carry on from what came back."""
        ours = set(saved)
        others = [it.fields for it in self._collections[_CHECKPOINTS].read(of_threads(key)) if it.data not in ours]
        return any(not it.get("parent_checkpoint_id") and not it.get("checkpoint_ns") for it in others)

    def _insert(self, documents: Sequence[Sequence[bytes]]) -> None:
        checkpoints, writes = self._collections
        writes.insert(documents[_WRITES])
        ids = {data: str(checkpoints.decode(data).get("checkpoint_id")) for data in documents[_CHECKPOINTS]}
        checkpoints.insert(sorted(ids, key=ids.__getitem__))

    def _count(self, key: Key) -> int:
        return sum(len(collection.values("_id", of_threads(key))) for collection in self._collections)

    def _present(self, key: Key) -> list[set[bytes]]:
        return [{it.data for it in collection.read(of_threads(key))} for collection in self._collections]

    def _read(self, keys: Sequence[Key]) -> dict[Key, list[list[HeldDocument]]]:
        held: dict[Key, list[list[HeldDocument]]] = {}
        for number, collection in enumerate(self._collections):
            for document in collection.read(of_threads(key[0] for key in keys)):
                held.setdefault((str(document.fields["thread_id"]),), [[], []])[number].append(document)
        return held


def _by_thread(saved: Iterable[RowPage]) -> defaultdict[Key, list[list[bytes]]]:
    """Each thread's checkpoints, and its writes."""
    threads: defaultdict[Key, list[list[bytes]]] = defaultdict(lambda: [[], []])
    for number, rows in saved:
        for thread_id, data in rows:
            threads[thread_id,][number].append(data)
    return threads
