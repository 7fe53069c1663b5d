"""Where deleted memories live on: in threads that loaded them, and in earlier undo files."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress

from inspector.cleanup.plan import Plan
from inspector.cleanup.undo_file import UndoFile, undo_ids
from inspector.model.address import StoreAddress
from inspector.model.cleanup import Copy
from inspector.model.errors import InspectorError
from inspector.model.store import Namespace
from inspector.sources.opened import Sources
from inspector.sources.sql.checkpoints import SqlCheckpoints
from inspector.sources.sql.loaded_memory import loaded_memory
from inspector.sources.sql.rows import Decoder

_THREADS_PER_READ = 200


def copies_in_threads(sources: Sources, plan: Plan) -> Iterator[list[Copy]]:
    """Threads whose loaded memory has a deleted item's key at the end of a path.

    No checkpoint records a namespace. So the thread counts only if its metadata names one of the item's labels, or
    names none that tells the Store's namespaces apart; either way the answer says that it is inferred.
    """
    checkpoints = sources.checkpoints
    if plan.noun != "item" or not isinstance(checkpoints, SqlCheckpoints) or not plan.deleted:
        return
    by_key: dict[str, list[Namespace]] = {}
    for found in plan.deleted:
        by_key.setdefault(found.key[1], []).append(plan.target.namespace(found.key) or ())
    owners = _Owners(by_key, [count.namespace for count in sources.need_store().namespaces()])
    decoder = Decoder(checkpoints.layout, sources.connection.aes_key or os.environ.get("LANGGRAPH_AES_KEY"))
    threads = checkpoints.threads().rows
    for start in range(0, len(threads), _THREADS_PER_READ):
        yield [
            Copy(address.label, f"loaded {path} as memory ({basis})", thread_id=row.thread_id)
            for row, loaded in loaded_memory(checkpoints.layout, decoder, threads[start : start + _THREADS_PER_READ])
            for path in loaded
            for address, basis in owners.of(path, row.metadata)
        ]


class _Owners:
    def __init__(self, deleted: Mapping[str, list[Namespace]], remaining: list[Namespace]) -> None:
        self._deleted = deleted
        namespaces = {*remaining, *(namespace for group in deleted.values() for namespace in group)}
        self._labels = {label for namespace in namespaces for label in namespace}
        self._by_label: dict[tuple[str, str], list[Namespace]] = {}
        for key, group in deleted.items():
            for namespace in group:
                for label in set(namespace):
                    self._by_label.setdefault((key, label), []).append(namespace)

    def of(self, path: str, metadata: Mapping[str, object]) -> Iterator[tuple[StoreAddress, str]]:
        named = {value for name, value in metadata.items() if name.endswith("_id") and isinstance(value, str)}
        named &= self._labels
        for key in (path[at:] for at, character in enumerate(path) if character == "/"):
            if named:
                for namespace in dict.fromkeys(n for label in named for n in self._by_label.get((key, label), ())):
                    yield StoreAddress(namespace, key), "inferred from its path and the thread's metadata"
            elif group := self._deleted.get(key):
                others = f", which {len(group) - 1:,} more deleted items share" if len(group) > 1 else ""
                yield StoreAddress(group[0], key), f"inferred from its path alone{others}"


def copies_in_undo_files(plan: Plan) -> Iterator[list[Copy]]:
    """After an erasure: the undo files of earlier changes that still hold the same rows."""
    erased, identity = {found.key for found in plan.deleted}, plan.target.identity()
    for change_id in undo_ids() if erased else ():
        copies: list[Copy] = []
        with suppress(InspectorError), UndoFile.open(change_id) as undo:
            if undo.header.identity == identity:
                for key in (key for batch in undo.batches() for key in batch.keys if key in erased):
                    label = plan.target.skipped(key, "gone").label
                    copies.append(Copy(label, "kept in its undo file", change_id=change_id))
        yield copies
