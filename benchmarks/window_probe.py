"""The real window, offscreen, with a watch on its event loop."""

import asyncio
import gc
import os
import re
import time
from collections.abc import Awaitable, Callable
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeVar

import qasync
from PySide6.QtCore import Qt, QTimer, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from inspector.model.connection import Connection
from inspector.model.launch import Launch
from inspector.ui.shell import Shell
from inspector.ui.startup.lifetime import bare_shell, build_shell
from inspector.worker.client import Worker

T = TypeVar("T")


def in_window(scenario: Callable[..., Awaitable[T]], *arguments: Any, launch: Launch | None = None) -> T:
    """Call this in a new process. `scenario` gets the shell first. With `launch`, it must start the window up too."""
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    qInstallMessageHandler(lambda *_: None)

    async def live() -> T:
        shell = (bare_shell if launch else build_shell)(
            asyncio.get_running_loop(), launch or Launch(Connection()), Worker()
        )
        failures: list[Exception] = []
        shell.tasks.failed.connect(failures.append)
        shell.clicks.start()
        if not launch:
            gc.freeze()
            shell.window.show_start(False)
            shell.window.show()
            await shell.tasks.quiet()
        try:
            result = await scenario(shell, *arguments)
        finally:
            await shell.close()
        assert not failures, failures
        return result

    with qasync.QEventLoop(QApplication([])) as loop:
        asyncio.set_event_loop(loop)
        return loop.run_until_complete(live())


async def worst_stall(shell: Shell, work: Awaitable[object]) -> float:
    """The longest gap between the ticks of a 5 ms timer that repaints the panes, until the window has settled."""
    panes = shell.window.panes_slot.parentWidget()
    ticks: list[float] = []

    def tick() -> None:
        if shell.window.isVisible():
            ticks.append(time.perf_counter())
            if len(ticks) % 4 == 0:
                panes.update()

    tick()
    timer = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(tick)
    timer.start()
    await work
    await shell.tasks.quiet()
    timer.stop()
    return max(later - earlier for earlier, later in pairwise(ticks))


def peak_megabytes(process_id: int | None) -> float:
    status = Path(f"/proc/{process_id}/status")
    found = re.search(r"VmHWM:\s*(\d+)", status.read_text()) if status.exists() else None
    return int(found[1]) * 1024 / 1e6 if found else 0
