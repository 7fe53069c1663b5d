"""The whole blame of one memory that 300 threads edited 3,000 times, with no route given."""

from collections.abc import Iterator
from dataclasses import replace

from benchmarks.harness import Bench, Figure, shaped, time_ours
from benchmarks.shape import EDITS_PER_THREAD, MEMORY_KEY, TEAM, TEAM_EDITS
from inspector.api.versions import entry_history
from inspector.model.address import StoreAddress
from inspector.sources.opened import Sources

ORDER = 135


def ours(sources: Sources) -> int:
    """The versions that followed the first, which no call made."""
    history = entry_history(sources, StoreAddress(TEAM, MEMORY_KEY))
    return len(history.revisions) + history.earlier - 1


def measure(bench: Bench) -> Iterator[Figure]:
    if bench.with_library:
        edits = EDITS_PER_THREAD * max(1, round(TEAM_EDITS * min(bench.scale, 1) / EDITS_PER_THREAD))
        seconds, found, megabytes = time_ours(replace(shaped(bench, "team", edits), repeat=1), ours)
        yield Figure(
            "Blame of a shared memory", seconds, None, f"{found:,} edits", f"{edits:,}", found == edits, megabytes
        )
