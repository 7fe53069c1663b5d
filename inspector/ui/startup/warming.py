"""Importing and building, a little at a time, what the panels will need. All at once on first use, it would stall."""

import asyncio
import gc
import importlib
import pkgutil
import sys
from collections.abc import Iterator

from inspector.ui.shell import Shell
from inspector.ui.widgets.lazy import polish

# The timeline needs its own at once. Then lowest first, so that no one import brings many others with it.
_DOCTOR_PARTS = tuple(f"analysis.doctor.{name}" for name in ("credentials", "examined", "loads", "routing"))
_PACKAGES = ("analysis.writes", "model", *_DOCTOR_PARTS, "analysis", "sources.sql", "cleanup", "sandbox", "api", "ui")
# The last two load NumPy, which takes 100 ms in one piece.
_NOT_FOR_THE_WINDOW = (
    "inspector.sandbox.guest",
    "inspector.analysis.recall.likeness",
    "inspector.sources.sql.vector_scan",
)
_BUILT_WHEN_ASKED = ("run",)  # It starts a process, to try the sandbox.


async def warm_up(shell: Shell) -> None:
    for package in _PACKAGES:
        for _ in _import_all(f"inspector.{package}"):
            await asyncio.sleep(0.002)
    await shell.tasks.quiet()
    for _ in _build_panels(shell):
        await asyncio.sleep(0.005)
    # A full collection would walk every object that the imports made.
    gc.freeze()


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
    for name, panel in shell.window.panels.items():
        if name not in _BUILT_WHEN_ASKED:
            yield from panel.build()
