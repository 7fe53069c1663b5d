"""A clock that runs in the past, so that the demo's conversations are spread over weeks.

The libraries write every row themselves; they only read the time from here.
"""

import datetime as real
import os
import sqlite3
import time
from pathlib import Path
from types import SimpleNamespace

import deepagents.backends.utils
import langgraph.checkpoint.base.id
import langgraph.pregel._checkpoint
import langgraph.store.sqlite.base


class Clock:
    def __init__(self, store: sqlite3.Connection, workspace: Path) -> None:
        self._workspace = workspace
        self._undated_after = time.time() - 60
        self._behind = 0.0
        clock = self

        class Shifted(real.datetime):
            @classmethod
            def now(cls, tz: real.tzinfo | None = None) -> real.datetime:
                return real.datetime.fromtimestamp(clock.now(), tz)

        langgraph.checkpoint.base.id.time = SimpleNamespace(time_ns=lambda: int(self.now() * 1e9))
        langgraph.pregel._checkpoint.datetime = Shifted
        deepagents.backends.utils.datetime = Shifted
        langgraph.store.sqlite.base.datetime = SimpleNamespace(**vars(real) | {"datetime": Shifted})
        store.create_function("current_timestamp", 0, lambda: f"{Shifted.now(real.UTC):%Y-%m-%d %H:%M:%S}")

    def now(self) -> float:
        return time.time() - self._behind

    def go_to(self, **ago: float) -> None:
        self._behind = real.timedelta(**ago).total_seconds()

    def wait(self, seconds: float) -> None:
        """Let time pass, after dating the files that were written since the last wait."""
        for path in self._workspace.rglob("*"):
            if (modified := path.stat().st_mtime) >= self._undated_after:
                os.utime(path, (modified - self._behind,) * 2)
        self._behind -= seconds
