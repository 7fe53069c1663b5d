"""The workers' memory while the window shows a thread and a Store that each hold a value of 600 MB. On SQLite."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from benchmarks.harness import Bench, Figure, in_new_process, shaped
from benchmarks.shape import HUGE_BYTES, LONG_THREAD, NEEDLE
from inspector.model.connection import Connection

if TYPE_CHECKING:
    from inspector.ui.shell import Shell

ORDER = 150


def measure(bench: Bench) -> Iterator[Figure]:
    if bench.database == "sqlite" and bench.with_library and bench.scale >= 1:
        peak, size = in_new_process(_use, shaped(bench, "huge", HUGE_BYTES).sources), HUGE_BYTES / 1e6
        yield Figure(f"A worker beside values of {size:.0f} MB", target="unread", met=peak < size / 2, megabytes=peak)


def _use(sources: tuple[str, ...]) -> float:
    from benchmarks.window_probe import in_window

    return in_window(_scenario, sources)


async def _scenario(shell: "Shell", sources: tuple[str, ...]) -> float:
    from benchmarks.window_probe import peak_megabytes
    from inspector.api.doctor import diagnose
    from inspector.api.search import search
    from inspector.model.search import Query
    from inspector.model.subjects import Moment
    from inspector.ui.memories import open_memories

    await shell.open(Connection(sources))
    shell.go(Moment(LONG_THREAD))
    await shell.tasks.quiet()
    open_memories(shell, "users", "")
    await shell.tasks.quiet()
    async for _ in shell.jobs.stream(search, Query(NEEDLE)):
        pass
    refused = [line for line in (await shell.jobs.call(diagnose)).skipped if "only values of up to" in line]
    assert len(refused) == 2, refused
    return max(peak_megabytes(shell.clicks.pid), peak_megabytes(shell.jobs.pid))
