"""The files at each of the long thread's checkpoints."""

from collections.abc import Iterator
from typing import Any

from benchmarks.harness import Bench, Figure, compare, time_ours
from benchmarks.shape import LONG_THREAD
from inspector.api.threads import thread_history
from inspector.model.files import File
from inspector.sources.opened import Sources

ORDER = 20


def ours(sources: Sources) -> int:
    trees: dict[str | None, dict[str, File]] = {None: {}}
    for checkpoint in thread_history(sources, LONG_THREAD, files_only=True):
        files = trees[checkpoint.parent_id]
        if checkpoint.changes:
            files = dict(files)
        for change in checkpoint.changes:
            if change.file:
                files[change.path] = change.file
            else:
                del files[change.path]
        trees[checkpoint.checkpoint_id] = files
    return sum(map(len, trees.values()))


def theirs(library: Any) -> int:
    return sum(len(state.values.get("files", {})) for state in library.history(LONG_THREAD))


def with_messages(sources: Sources) -> int:
    return len(thread_history(sources, LONG_THREAD))


def measure(bench: Bench) -> Iterator[Figure]:
    yield compare(bench, "Files at every checkpoint", ours, theirs, at_least=300)
    timing = time_ours(bench, with_messages)
    yield Figure("The same with all messages", timing.seconds, megabytes=timing.megabytes)
