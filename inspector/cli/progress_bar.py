"""The terminal's progress bar."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from inspector.model.progress import Progress, reporting_to

_SECONDS_BEFORE_SHOWING = 0.5
_SECONDS_BETWEEN_FRAMES = 0.1


@contextmanager
def progress_bar(stage: str) -> Iterator[None]:
    """Show a bar on a terminal's standard error while slow work runs inside, and take it away. Print nothing inside.

    `stage` stands until the work names one of its own.
    """
    if not sys.stderr.isatty():
        yield
        return
    bar = _Bar(stage)
    bar.start()
    try:
        with reporting_to(bar.advance):
            yield
    finally:
        bar.finished.set()
        bar.join()


class _Bar(threading.Thread):
    """A thread, so that the bar also appears and moves during one long query."""

    def __init__(self, stage: str) -> None:
        super().__init__(daemon=True)
        self.finished = threading.Event()
        self._progress = Progress(stage)

    def advance(self, progress: Progress) -> None:
        if progress.stage:
            self._progress = progress

    def run(self) -> None:
        if self.finished.wait(_SECONDS_BEFORE_SHOWING):
            return
        from rich.console import Console
        from rich.live import Live
        from rich.progress_bar import ProgressBar
        from rich.table import Table
        from rich.text import Text

        console = Console(stderr=True)
        with Live(console=console, auto_refresh=False, transient=True, redirect_stdout=False) as live:
            while True:
                now = self._progress
                count = f"{now.done:,}/{now.total:,}" if now.total else f"{now.done:,}" if now.done else ""
                line = Table.grid(padding=(0, 1))
                line.add_row(Text(now.stage), ProgressBar(now.total or None, now.done, width=30), Text(count))
                live.update(line, refresh=True)
                if self.finished.wait(_SECONDS_BETWEEN_FRAMES):
                    return
