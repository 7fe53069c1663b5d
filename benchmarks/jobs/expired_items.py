"""The whole of `items --expired --json` on PostgreSQL, beside the library finding the same items."""

from collections.abc import Iterator

from benchmarks.harness import Bench, Figure, run_command, time_library
from benchmarks.jobs.find_expired import theirs

ORDER = 55

_AT_LEAST = 5


def measure(bench: Bench) -> Iterator[Figure]:
    if bench.database != "postgres" or not bench.with_library:
        return
    runs = (run_command("items", bench.sources[1], "--expired") for _ in range(bench.repeat))
    ours, library = min(runs, key=lambda run: run.seconds), time_library(bench, theirs)
    assert len(ours.answer) == library.answer
    ratio = library.seconds / ours.seconds
    judged = f"{ratio:.1f}×", f"≥ {_AT_LEAST}×", ratio >= _AT_LEAST
    yield Figure("`items --expired --json`, whole command", ours.seconds, library.seconds, *judged, ours.megabytes)
