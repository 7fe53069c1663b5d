"""The window on the large data: its start, its worst stalls, a scrub step, and its memory."""

import asyncio
import gc
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

from benchmarks.harness import Bench, Figure, in_new_process
from benchmarks.shape import LONG_THREAD, NEEDLE
from inspector.model.connection import Connection
from inspector.model.launch import Launch

if TYPE_CHECKING:
    from inspector.ui.shell import Shell

ORDER = 110

_START_AT_MOST = 3
_STARTS_PER_REPEAT = 3
_FRAME_SECONDS = 0.05
_MEGABYTES_AT_MOST = 500
_SCRUB_STEPS = 60

_first_megabytes: dict[str, float] = {}


def measure(bench: Bench) -> Iterator[Figure]:
    runs = [(_until_painted(*bench.sources), _until_painted()) for _ in range(bench.repeat * _STARTS_PER_REPEAT)]
    ours, empty = map(min, zip(*runs, strict=True))
    if bench.with_library:
        met = ours / empty <= _START_AT_MOST
        yield Figure("First threads, over an empty window", ours, empty, f"{ours / empty:.1f}×", "≤ 3×", met)
    else:
        yield Figure("First threads, over an empty window", ours)

    times, window, workers = in_new_process(_use, bench.sources)
    for job, seconds in times.items():
        yield Figure(job, seconds, target="< 50 ms", met=seconds < _FRAME_SECONDS)
    first = _first_megabytes.setdefault(bench.database, window)
    if bench.with_library:
        total = window + workers
        yield Figure("The window and its workers", target="< 500 MB", met=total < _MEGABYTES_AT_MOST, megabytes=total)
        yield Figure("The window alone", megabytes=window)
    else:
        yield Figure("The window and its workers", megabytes=window + workers)
        growth = window / first if first else 1
        yield Figure("The window alone", None, None, f"{growth:.2f}-fold", "≤ 1.5-fold", growth <= 1.5, window)


def _until_painted(*sources: str) -> float:
    command = [sys.executable, "-m", "benchmarks.window_start", *sources]
    variables = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=variables) as window:
        assert window.stdout.readline() == b"painted\n", "The window ended before it painted."
        seconds = time.perf_counter() - started
        window.stdout.read()  # Its workers hold the pipe until they have gone.
    return seconds


def _use(sources: tuple[str, ...]) -> tuple[dict[str, float], float, float]:
    from benchmarks.window_probe import in_window

    return in_window(_scenario, launch=Launch(Connection(sources)))


async def _scenario(shell: "Shell") -> tuple[dict[str, float], float, float]:
    from benchmarks.window_probe import peak_megabytes, worst_stall

    times = {"Worst stall while opening": await worst_stall(shell, _open(shell))}
    times["Worst stall while diffing"] = await worst_stall(shell, _diff(shell))
    steps = await _scrub(shell)
    times["A scrub step, median"] = statistics.median(steps)
    times["A scrub step, worst of 60"] = max(steps)
    for tab in ("Steps", "Chat"):
        shell.window.show_panel(tab.lower())
        times[f"A scrub step beside {tab}, median"] = statistics.median(await _scrub(shell))
    shell.window.show_panel("write")
    times["Worst stall while searching"] = await worst_stall(shell, _search(shell))
    times["Worst stall while purging and undoing"] = await worst_stall(shell, _purge(shell))
    return times, peak_megabytes(os.getpid()), peak_megabytes(shell.clicks.pid) + peak_megabytes(shell.jobs.pid)


async def _open(shell: "Shell") -> None:
    """As the real start does, so that building the features around the first threads counts."""
    from inspector.api.thread_list import FIRST_ROWS, thread_page
    from inspector.ui.startup.lifetime import start_up

    gc.disable()
    shell.clicks.use(shell.launch.connection)
    await (await start_up(shell, shell.clicks.ask_ahead(thread_page, "newest", FIRST_ROWS)))


async def _diff(shell: "Shell") -> None:
    from inspector.model.subjects import Moment, TreeComparison
    from inspector.ui.replay.player import Player

    shell.go(Moment(LONG_THREAD))
    await shell.tasks.quiet()
    writes = shell.findChild(Player).shown
    shell.go(subject=TreeComparison(Moment(LONG_THREAD, writes[len(writes) // 4].shown_at), Moment(LONG_THREAD)))


async def _scrub(shell: "Shell") -> list[float]:
    """From a step until the panes and the viewer have their answers and are painted."""
    from inspector.ui.replay.player import Player

    player, steps = shell.findChild(Player), []
    player.seek(len(player.shown) // 2)
    await shell.tasks.quiet()
    for _ in range(_SCRUB_STEPS):
        started = time.perf_counter()
        player.step(1)
        while shell.tasks.busy:
            await asyncio.sleep(0.001)
        await asyncio.sleep(0.001)  # Painting comes before timers.
        steps.append(time.perf_counter() - started)
        await asyncio.sleep(0.05)
    return steps


async def _search(shell: "Shell") -> None:
    from inspector.ui.search.box import SearchBox

    for text in (NEEDLE, "memory"):  # rare, and then everywhere
        shell.window.findChild(SearchBox).setText(text)
        await asyncio.sleep(0.5)
        await shell.tasks.quiet()


async def _purge(shell: "Shell") -> None:
    """Undoing leaves the Store as the other jobs expect it."""
    from inspector.api.cleanup.history import list_changes
    from inspector.model.cleanup import Expired
    from inspector.ui.cleanup.delete_dialog import DeleteDialog
    from inspector.ui.cleanup.job_dialog import JobDialog
    from inspector.ui.cleanup.undo_dialog import UndoDialog

    async def confirm(dialog: JobDialog) -> None:
        dialog.present()
        await shell.tasks.quiet()
        assert dialog.ok.isEnabled()
        if isinstance(dialog, UndoDialog):
            dialog.renew.setChecked(False)
        dialog.ok.click()
        await shell.tasks.quiet()

    deleting = DeleteDialog(shell, Expired())
    await confirm(deleting)
    deleting.reject()
    await confirm(UndoDialog(shell, (await shell.jobs.call(list_changes)).changes[0].id))
