"""The terminal's progress bar."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from inspector.model.progress import Progress, reporting_to

if TYPE_CHECKING:
    from rich.live import Live

_SECONDS_BEFORE_SHOWING = 0.5
_SECONDS_BETWEEN_FRAMES = 0.1
_WIDTH = 30

_running: list["TerminalBar"] = []


@contextmanager
def progress_bar(stage: str) -> Iterator["TerminalBar"]:
    """Show a bar on a terminal's standard error while slow work runs inside, and take it away.

    `stage` stands until the work names one of its own. `say` and `warn` may print inside; `hide` the bar before
    anything else does.
    """
    bar = TerminalBar(stage)
    if not sys.stderr.isatty():
        yield bar
        return
    # A thread, so that the bar also appears and moves during one long query.
    finished = threading.Event()
    drawing = threading.Thread(target=bar.draw_until, args=(finished,), daemon=True)
    with bar_set_aside():
        _running.append(bar)
        drawing.start()
        try:
            with reporting_to(bar.advance):
                yield bar
        finally:
            _running.pop()
            finished.set()
            bar.hide()


@contextmanager
def bar_set_aside() -> Iterator[None]:
    """Clear the line for whatever prints inside. The bar, if there is one, comes back afterwards."""
    bar = _running[-1] if _running and _running[-1].wanted else None
    if bar:
        bar.hide()
    try:
        yield
    finally:
        if bar:
            bar.show()


class TerminalBar:
    """One line, which appears once the work has taken a moment. Nothing is drawn while `lock` is held."""

    def __init__(self, stage: str) -> None:
        self.lock = threading.Lock()
        self.wanted = True
        self._progress = Progress(stage)
        self._due = time.monotonic() + _SECONDS_BEFORE_SHOWING
        self._live: Live | None = None

    def advance(self, progress: Progress) -> None:
        if progress.stage:
            self._progress = progress

    def hide(self) -> None:
        """Take the bar away until `show`."""
        with self.lock:
            self.wanted = False
            if self._live:
                self._live.stop()
            self._live = None

    def show(self, stage: str = "") -> None:
        self.advance(Progress(stage))
        if not self.wanted:
            self._due = time.monotonic() + _SECONDS_BEFORE_SHOWING
            self.wanted = True

    def draw_until(self, finished: threading.Event) -> None:
        while not finished.wait(_SECONDS_BETWEEN_FRAMES):
            with self.lock:
                if self.wanted and time.monotonic() > self._due:
                    self._draw(self._progress)

    def _draw(self, now: Progress) -> None:
        from rich.console import Console
        from rich.live import Live
        from rich.progress_bar import ProgressBar
        from rich.table import Table
        from rich.text import Text

        if self._live is None:
            console = Console(stderr=True)
            self._live = Live(
                console=console, auto_refresh=False, transient=True, redirect_stdout=False, redirect_stderr=False
            )
            self._live.start()
        count = f"{now.done:,}/{now.total:,}" if now.total else f"{now.done:,}" if now.done else ""
        line = Table.grid(padding=(0, 1))
        line.add_row(Text(now.stage), ProgressBar(now.total or None, now.done, width=_WIDTH), Text(count))
        self._live.update(line, refresh=True)
