"""Who wrote one memory, among all threads: the time until the first write is named."""

from collections.abc import Iterator

from benchmarks.harness import Bench, Figure, time_ours
from benchmarks.shape import REMEMBERED
from inspector.api.versions import trace_entry
from inspector.model.address import StoreAddress
from inspector.sources.opened import Sources

ORDER = 70


def ours(sources: Sources) -> bool:
    answers = trace_entry(sources, StoreAddress(*REMEMBERED))
    return any(revision.write for history in answers for revision in history.revisions)


def measure(bench: Bench) -> Iterator[Figure]:
    seconds, found, megabytes = time_ours(bench, ours)
    assert found, "No write was found for the memory."
    target, met = ("≤ 1 s", seconds <= 1) if bench.scale <= 1 else ("", None)
    yield Figure("Blame, first results", seconds, target=target, met=met, megabytes=megabytes)
