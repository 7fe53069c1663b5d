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
_NAMESPACES_TRIED = 200


def copies_in_threads(sources: Sources, plan: Plan) -> Iterator[list[Copy]]:
    """Threads whose loaded memory has a deleted item's key at the end of a path.

    No checkpoint records a namespace, so whose file it was is inferred, and the answer says so.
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
            Copy(address.label, f"loaded {path} ({basis})", thread_id=row.thread_id)
            for row, loaded in loaded_memory(checkpoints.layout, decoder, threads[start : start + _THREADS_PER_READ])
            for path in loaded
            for address, basis in owners.of(path, row.metadata)
        ]


class _Owners:
    """Tells alice's `/AGENTS.md` from bob's by the ids in a thread's metadata that are also namespace labels."""

    def __init__(self, deleted: Mapping[str, list[Namespace]], remaining: list[Namespace]) -> None:
        self._deleted = deleted
        self._namespaces = {*remaining, *(namespace for group in deleted.values() for namespace in group)}
        self._labels = {label for namespace in self._namespaces for label in namespace}
        self._by_label: dict[tuple[str, str], list[Namespace]] = {}
        for key, group in deleted.items():
            for namespace in group:
                for label in set(namespace):
                    self._by_label.setdefault((key, label), []).append(namespace)

    def of(self, path: str, metadata: Mapping[str, object]) -> Iterator[tuple[StoreAddress, str]]:
        ids = {value for name, value in metadata.items() if name.endswith("_id") and isinstance(value, str)}
        named = ids & self._labels
        for key in (path[at:] for at, character in enumerate(path) if character == "/"):
            narrowed = [self._by_label[key, label] for label in named if (key, label) in self._by_label]
            likely = min(narrowed, key=len, default=self._deleted.get(key, []))[:_NAMESPACES_TRIED]
            fitting = [namespace for namespace in likely if not self._is_anothers(namespace, named)]
            if fitting:
                basis = "its path and the thread's metadata" if narrowed else "its path alone"
                doubt = "; other deleted items fit too" if len(fitting) > 1 else ""
                yield StoreAddress(fitting[0], key), f"inferred from {basis}{doubt}"

    def _is_anothers(self, namespace: Namespace, named: set[str]) -> bool:
        """Whether the thread has a namespace of its own that differs from this in one label."""
        return any(
            (*namespace[:at], label, *namespace[at + 1 :]) in self._namespaces
            for label in named.difference(namespace)
            for at in range(len(namespace))
        )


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
