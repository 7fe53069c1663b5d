"""Where deleted memories live on: in threads that loaded them, and in earlier undo files."""

from collections.abc import Iterator, Mapping

from inspector.cleanup.plan import Plan
from inspector.cleanup.recognising import changed_keys
from inspector.model.address import StoreAddress
from inspector.model.cleanup import Copy
from inspector.model.language import tr
from inspector.model.store import Namespace
from inspector.sources.opened import Sources
from inspector.sources.sql.checkpoints import SqlCheckpoints
from inspector.sources.sql.loaded_memory import loaded_memory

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
    threads = checkpoints.threads().rows
    for start in range(0, len(threads), _THREADS_PER_READ):
        yield [
            Copy(address.label, tr("loaded {0} ({1})").format(path, basis), thread_id=row.thread_id)
            for row, loaded in loaded_memory(
                checkpoints.layout, checkpoints.decoder, threads[start : start + _THREADS_PER_READ]
            )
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
                basis = (
                    tr("inferred from its path and the thread's metadata")
                    if narrowed
                    else tr("inferred from its path alone")
                )
                doubtful = tr("{0}; other deleted items fit too").format(basis)
                yield StoreAddress(fitting[0], key), doubtful if len(fitting) > 1 else basis

    def _is_anothers(self, namespace: Namespace, named: set[str]) -> bool:
        """Whether the thread has a namespace of its own that differs from this in one label."""
        return any(
            (*namespace[:at], label, *namespace[at + 1 :]) in self._namespaces
            for label in named.difference(namespace)
            for at in range(len(namespace))
        )


def copies_in_undo_files(plan: Plan) -> Iterator[list[Copy]]:
    """After an erasure: the undo files of earlier changes that still hold the same rows."""
    erased = {found.key for found in plan.deleted}
    yield [
        Copy(plan.target.label(key), tr("kept in its undo file"), change_id=change_id)
        for change_id, key in (changed_keys(plan.target) if erased else ())
        if key in erased
    ]
