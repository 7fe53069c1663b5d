"""Deleting the expired fifth of the Store, preview and undo file included, beside the library's `sweep_ttl`."""

import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Bench, Figure, in_new_process
from inspector.api.cleanup import deleting, history
from inspector.model.cleanup import Expired, Ticks
from inspector.model.connection import Connection
from inspector.sources.opening import open_sources

ORDER = 95
_TIMES_ALLOWED = 4


def ours(source: str) -> tuple[float, float, int]:
    """Undoing leaves the Store as the other jobs expect it."""
    with open_sources(Connection((source,))) as sources:
        started = time.perf_counter()
        preview = deleting.preview(sources, Expired())
        purged = deleting.apply(sources, preview.id, Ticks())
        between = time.perf_counter()
        assert purged.undo_id, "Nothing had expired."
        undone = history.undo(sources, purged.undo_id)
        assert undone.done == purged.done, f"{purged.done} items went, and {undone.done} came back."
        return between - started, time.perf_counter() - between, purged.done


def theirs(path: str) -> tuple[float, int]:
    from langgraph.store.sqlite import SqliteStore

    with SqliteStore.from_conn_string(path) as store:
        store.setup()
        started = time.perf_counter()
        swept = store.sweep_ttl()
        return time.perf_counter() - started, swept


def measure(bench: Bench) -> Iterator[Figure]:
    purges, sweeps = [], []
    with tempfile.TemporaryDirectory(prefix="inspector-benchmarks-") as folder:
        for _ in range(min(bench.repeat, 3)):
            purges.append(in_new_process(ours, _fresh(bench, Path(folder))))
            if bench.with_library and bench.database == "sqlite":
                sweeps.append(in_new_process(theirs, _fresh(bench, Path(folder))))
    seconds, _, deleted = min(purges)
    if sweeps:
        reference, swept = min(sweeps)
        assert deleted == swept, f"We delete {deleted} items, and the library {swept}."
        ratio = seconds / reference
        result, target = f"{ratio:.1f}× as long", f"≤ {_TIMES_ALLOWED}×"
        yield Figure("Purge the expired, with undo", seconds, reference, result, target, ratio <= _TIMES_ALLOWED)
    else:
        yield Figure("Purge the expired, with undo", seconds)
    yield Figure("Undo that purge", min(purge[1] for purge in purges))


def _fresh(bench: Bench, folder: Path) -> str:
    """A copy of a SQLite Store, already on the disk so that no commit pays for it."""
    if bench.database != "sqlite":
        return bench.sources[1]
    copy = shutil.copyfile(bench.sources[1], folder / "store.sqlite")
    with copy.open("r+b") as file:
        os.fsync(file.fileno())
    return str(copy)
