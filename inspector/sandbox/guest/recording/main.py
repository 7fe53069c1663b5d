"""Sets a process up for recording: limits, guards, then a hook for each library that it may import."""

import atexit
import json
import os
import sys
import threading
import time
from typing import Any

from .. import remedies
from ..channel import Packet, host
from ..failures import describe, is_own
from ..hooks import databases, network
from ..kept import KeptStorage
from ..language import phrases, tr
from ..limits import set_limit
from ..system import WINDOWS, end_group
from . import authors, disk, savers, state, stores, tools
from .imports import after_import
from .journal import harmless, journal

_SETTINGS, _SECRETS, _FIRST = (f"MEMORY_INSPECTOR_{name}" for name in ("RECORDING", "MASKED", "FIRST_PROCESS"))
_HOST_CHECK_SECONDS = 0.5


def start() -> None:
    if _SETTINGS not in os.environ:
        return
    with open(os.environ[_SETTINGS], encoding="utf-8") as file:
        settings = json.load(file)
    phrases.update(settings["phrases"])
    journal.open(settings["private"])
    host.diverted, host.author = journal.add, authors.author
    kept = KeptStorage(settings["private"], json.loads(os.environ.get(_SECRETS, "[]")))
    if os.environ.pop(_FIRST, None):
        _lead(settings, kept)
    atexit.register(kept.close)
    atexit.register(disk.report_all)
    network.install(settings["gateway"], confined=settings["confined"])
    disk.install(settings)
    authors.follow_into_threads()
    watchers = {
        "concurrent.futures.thread": authors.follow_into_pools,
        "langchain_core.tools.base": tools.watch_tools,
        "langgraph.prebuilt.tool_node": tools.watch_tool_node,
        "langgraph.pregel._loop": state.watch_loop,
        "langgraph.pregel.loop": state.watch_loop,
        "langgraph.pregel": state.watch_updates,
        "langgraph.checkpoint.base": lambda module: savers.watch(module, kept),
        "langgraph.store.base": lambda module: stores.watch(module, kept),
    }
    # These keep the program from the user's data, so it must not go on if one of them fails.
    guards = {"deepagents.backends.filesystem": disk.watch_backend, **databases.DRIVERS}
    after_import({name: harmless(watch) for name, watch in watchers.items()} | guards)


def _lead(settings: Packet, kept: KeptStorage) -> None:
    """What only the program's first process does."""
    set_limit(settings["memory_mb"])
    kept.create()
    journal.ask("started")
    remedies.watch(lambda file: is_own(file, settings))
    show, first = sys.excepthook, os.getpid()

    def on_crash(kind: Any, error: BaseException, trace: Any) -> None:
        if os.getpid() == first:
            _report_crash(error, settings)
        show(kind, error, trace)

    sys.excepthook = on_crash
    if not settings["confined"] and not WINDOWS:
        threading.Thread(target=_end_with_host, args=(os.getppid(),), daemon=True).start()


@harmless
def _report_crash(error: BaseException, settings: Packet) -> None:
    journal.send("crashed", **describe(error, tr("The program failed ({0})."), settings))


def _end_with_host(parent: int) -> None:
    """With no OS sandbox, nobody else would end the program if the host were killed."""
    while os.getppid() == parent:
        time.sleep(_HOST_CHECK_SECONDS)
    end_group(led_by_another=True)
