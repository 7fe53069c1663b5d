"""Importing and building, a little at a time, what the panels will need. All at once on first use, it would stall."""

import asyncio
import gc
import importlib
import pkgutil
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QWidget

from inspector.ui.shell import Shell
from inspector.ui.widgets.lazy import Lazy, polish

# The timeline needs its own at once. Then lowest first, so that no one import brings many others with it.
_DOCTOR_PARTS = tuple(f"analysis.doctor.{name}" for name in ("credentials", "examined", "loads", "routing"))
_SANDBOX_PARTS = ("sources.projects.code", "sandbox.observing", "sandbox.planning")
_PACKAGES = (
    *("analysis.writes", "model", *_DOCTOR_PARTS, "analysis", "sources.sql", "cleanup"),
    *(*_SANDBOX_PARTS, "sandbox", "api", "ui"),
)
# The last two load NumPy, which takes 100 ms in one piece.
_NOT_FOR_THE_WINDOW = (
    "inspector.sandbox.guest",
    "inspector.analysis.recall.likeness",
    "inspector.sources.sql.vector_scan",
)
_BUILT_WHEN_ASKED = ("run",)  # It starts a process, to try the sandbox.
_PAGES_BUILT_AHEAD = ("memories",)  # Opened by its key, it would stall.


async def warm_up(shell: Shell) -> None:
    for package in _PACKAGES:
        for _ in _import_all(f"inspector.{package}"):
            await asyncio.sleep(0.002)
    await shell.tasks.quiet()
    await _in_steps(_build_panels(shell))
    # A full collection would walk every object that the imports made.
    gc.freeze()


class _BuildWhenPointedAt(QObject):
    """A page takes megabytes, and may never be visited. The pointer reaches its button well before a click does."""

    def __init__(self, shell: Shell, button: QWidget, panels: Sequence[Lazy]) -> None:
        super().__init__(button)
        self._shell, self._panels = shell, panels
        button.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Enter:
            watched.removeEventFilter(self)
            self._shell.start(_in_steps(step for panel in self._panels for step in panel.build()), background=True)
        return False


async def _in_steps(steps: Iterator[None]) -> None:
    for _ in steps:
        await asyncio.sleep(0.005)


def _import_all(name: str) -> Iterator[None]:
    if name not in sys.modules:
        importlib.import_module(name)
        yield
    for module in pkgutil.iter_modules(getattr(sys.modules[name], "__path__", ()), f"{name}."):
        if module.name not in _NOT_FOR_THE_WINDOW:
            yield from _import_all(module.name)


def _build_panels(shell: Shell) -> Iterator[None]:
    for make in shell.made_ahead:
        yield from polish(make())
    window, waiting = shell.window, defaultdict[str, list[Lazy]](list)
    for name, panel in window.panels.items():
        if (page := window.page_of(name)) and page not in _PAGES_BUILT_AHEAD:
            waiting[page].append(panel)
        elif name not in _BUILT_WHEN_ASKED:
            yield from panel.build()
    for page, sections in waiting.items():
        _BuildWhenPointedAt(shell, window.rail_buttons[page], sections)
