"""Importing and building, a little at a time, what the panels will need. All at once on first use, it would stall."""

import asyncio
import gc
import importlib
import pkgutil
import sys

from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from inspector.ui.shell import Shell

# The timeline needs its own at once. Then lowest first, so that no one import brings many others with it.
_PACKAGES = ("analysis.writes", "model", "analysis", "sources.sql", "cleanup", "sandbox", "api", "ui")
_NOT_FOR_THE_WINDOW = "inspector.sandbox.guest"
_POLISHED_AT_ONCE = 10


async def warm_up(shell: Shell) -> None:
    for name in (f"inspector.{package}" for package in _PACKAGES):
        for module in pkgutil.walk_packages(importlib.import_module(name).__path__, f"{name}."):
            if module.name not in sys.modules and not module.name.startswith(_NOT_FOR_THE_WINDOW):
                importlib.import_module(module.name)
                await asyncio.sleep(0.002)
    await shell.tasks.quiet()
    for make in shell.made_ahead:
        # Styling a widget costs more than making it. Children come first, since a parent would do all of them.
        for number, widget in enumerate(reversed(make().findChildren(QWidget))):
            if number % _POLISHED_AT_ONCE == 0:
                await asyncio.sleep(0.01)
            if isValid(widget):
                widget.ensurePolished()
    # A full collection would walk every object that the imports made.
    gc.freeze()
