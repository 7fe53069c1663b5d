"""The long thread's present files."""

from collections.abc import Iterator
from typing import Any

from benchmarks.harness import Bench, Figure, compare
from benchmarks.shape import LONG_THREAD
from inspector.api.threads import thread_files
from inspector.sources.opened import Sources

ORDER = 30


def ours(sources: Sources) -> dict[str, bytes]:
    return {path: file.data for path, file in thread_files(sources, LONG_THREAD).files.items()}


def theirs(library: Any) -> dict[str, bytes]:
    return {path: file["content"].encode() for path, file in library.state(LONG_THREAD).values["files"].items()}


def measure(bench: Bench) -> Iterator[Figure]:
    yield compare(bench, "Files at the head", ours, theirs, at_least=1)
