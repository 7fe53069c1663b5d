"""Every thread, with its last activity."""

from collections.abc import Iterator
from typing import Any

from benchmarks.harness import Bench, Figure, compare
from inspector.api.threads import list_threads
from inspector.sources.opened import Sources

ORDER = 10


def ours(sources: Sources) -> dict[str, str]:
    return {thread.thread_id: thread.head for thread in list_threads(sources).rows}


def theirs(library: Any) -> dict[str, str]:
    heads: dict[str, str] = {}
    for saved in library.saver.list(None):
        thread_id = saved.config["configurable"]["thread_id"]
        heads[thread_id] = max(heads.get(thread_id, ""), saved.checkpoint["id"])
    return heads


def measure(bench: Bench) -> Iterator[Figure]:
    yield compare(bench, "List threads", ours, theirs, at_least=30)
