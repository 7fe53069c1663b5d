"""Importing, while the window is idle, what its panels will need. All at once on first use, it would stall."""

import asyncio
import gc
import importlib
import pkgutil

from inspector.ui.shell import Shell

# Lowest first, so that no one import brings many others with it.
_PACKAGES = ("inspector.model", "inspector.analysis", "inspector.api", "inspector.ui")


async def warm_up(shell: Shell) -> None:
    await shell.tasks.quiet()
    for name in _PACKAGES:
        for module in pkgutil.walk_packages(importlib.import_module(name).__path__, f"{name}."):
            importlib.import_module(module.name)
            await asyncio.sleep(0.002)
    # A full collection would walk every object that the imports made.
    gc.freeze()
