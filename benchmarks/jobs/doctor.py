"""The doctor's whole check, which reads every thread and every item. It takes long, so it runs at the first scale."""

from collections.abc import Iterator
from dataclasses import replace

from benchmarks.harness import Bench, Figure, time_ours
from inspector.api.doctor import examine
from inspector.sources.opened import Sources

ORDER = 75


def ours(sources: Sources) -> int:
    return sum(len(report.findings) for report in examine(sources))


def measure(bench: Bench) -> Iterator[Figure]:
    if bench.with_library:
        seconds, findings, megabytes = time_ours(replace(bench, repeat=1), ours)
        assert findings, "The expired items went unnoticed."
        yield Figure("The doctor's whole check", seconds, megabytes=megabytes)
