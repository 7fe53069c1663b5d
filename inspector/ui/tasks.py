"""The window's coroutines: a newer one replaces an older, and no failure is lost."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Hashable
from contextvars import Context
from typing import Any

from PySide6.QtCore import QObject, Signal

from inspector.model.errors import CancelledError, InspectorError, SourceError
from inspector.model.faults import FaultError, report_fault

ErrorHandler = Callable[[InspectorError], object]

_LONGEST_DEBOUNCE_SECONDS = 0.3


class Tasks(QObject):
    busy_changed = Signal(bool)
    failed = Signal(object)

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        super().__init__()
        self._loop = loop
        self._all: set[asyncio.Task[Any]] = set()
        self._busy: set[asyncio.Task[Any]] = set()
        self._keyed: dict[Hashable, asyncio.Task[Any]] = {}
        self._wanted_again: set[Hashable] = set()
        self._closed = False
        self.source_failed = False
        """Since the window last became busy."""

    @property
    def busy(self) -> bool:
        return bool(self._busy)

    def start(
        self,
        work: Coroutine[Any, Any, object],
        key: Hashable = None,
        on_error: ErrorHandler | None = None,
        *,
        background: bool = False,
    ) -> asyncio.Task[Any]:
        """Run `work`, cancelling the task that has the same `key`. Errors go to `on_error`, or else to `failed`.

        `background` is for work that waits on the user or never ends: it doesn't make the window busy.
        """
        self.cancel(key)
        task = self._loop.create_task(work, context=Context())  # It must not report to the bar of its starter.
        self._all.add(task)
        task.add_done_callback(lambda _: self._finished(task, key, on_error))
        if key is not None:
            self._keyed[key] = task
        if self._closed:
            task.cancel()
        elif not background:
            self._busy.add(task)
            if len(self._busy) == 1:
                self.source_failed = False
                self.busy_changed.emit(True)
        return task

    def repeat(
        self, work: Callable[[], Awaitable[object]], key: Hashable, on_error: ErrorHandler | None = None
    ) -> None:
        """Run `work`, or if it is running, once more when it ends. A busy agent must not starve a panel."""

        async def until_current() -> None:
            await work()
            while key in self._wanted_again:
                self._wanted_again.discard(key)
                await work()

        if self.running(key):
            self._wanted_again.add(key)
        else:
            self.start(until_current(), key, on_error)

    def cancel(self, key: Hashable) -> None:
        self._wanted_again.discard(key)
        if task := self._keyed.pop(key, None):
            task.cancel()

    def running(self, key: Hashable) -> bool:
        return key in self._keyed and not self._keyed[key].done()

    async def quiet(self) -> None:
        """Until nothing is loading, nor starts to: panels begin further reads from timers."""
        while True:
            if self._busy:
                await asyncio.wait(self._busy)
            await asyncio.sleep(_LONGEST_DEBOUNCE_SECONDS)
            if not self._busy:
                return

    async def close(self) -> None:
        self._closed = True
        while self._all:
            for task in self._all:
                task.cancel()
            await asyncio.wait(self._all)
            await asyncio.sleep(0)

    def _finished(self, task: asyncio.Task[Any], key: Hashable, on_error: ErrorHandler | None) -> None:
        self._all.discard(task)
        if self._keyed.get(key) is task:
            del self._keyed[key]
        error = None if task.cancelled() else task.exception()
        self.source_failed |= isinstance(error, SourceError)
        if error and not isinstance(error, CancelledError) and not self._closed:
            error = error if isinstance(error, InspectorError) else report_fault(error)
            (on_error if on_error and not isinstance(error, FaultError) else self.failed.emit)(error)
        if task in self._busy:
            self._busy.discard(task)
            if not self._busy:
                self.busy_changed.emit(False)
