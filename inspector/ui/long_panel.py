"""A panel whose reading may take long: it can be stopped, and doesn't start over whenever the agent writes."""

import time

from PySide6.QtCore import QCoreApplication

from inspector.model.progress import Progress, reporting_to
from inspector.ui.panel import Panel
from inspector.ui.progress_bar import ProgressBar
from inspector.ui.shell import Shell
from inspector.ui.widgets.controls import button
from inspector.ui.widgets.notices import Banner

_QUICK_SECONDS = 1.5


def progress_text(progress: Progress) -> str:
    """The stage and its count, for a line beside the bar."""
    if not progress.total:
        return f"{progress.stage}…" if progress.stage else ""
    said = QCoreApplication.translate("LongPanel", "{0}: {1} of {2}")
    return said.format(progress.stage, f"{progress.done:,}", f"{progress.total:,}")


class LongPanel(Panel):
    """Subclasses give `read`, and lay out `progress`, `stop_button` and `outdated`."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.progress = ProgressBar()
        policy = self.progress.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.progress.setSizePolicy(policy)
        self.stop_button = button(self.tr("Stop"), self.stop, "link")
        self.outdated = Banner()
        self._seconds = 0.0
        self._readings = 0
        self._quietly = False
        self._show_busy(False)
        self.state.opened.changed.connect(self._forget_duration)

    async def read(self, quietly: bool) -> None:
        """`quietly` is for a refresh: what is shown stays until the new answer is whole."""
        raise NotImplementedError

    def advance(self, progress: Progress) -> None:
        self.progress.advance(progress)

    def stopped(self) -> None:
        """Say that what is shown is partial."""
        raise NotImplementedError

    def stop(self) -> None:
        if self.shell.tasks.running(self):
            self.shell.tasks.cancel(self)
            self.stopped()

    def reload(self) -> None:
        self._quietly = False
        super().reload()

    def refresh(self) -> None:
        if self._seconds < _QUICK_SECONDS:
            self._quietly = True
            super().refresh()
        else:
            self.outdated.say(self.tr("The data may have changed."), "accent", (self.tr("Read again"), self.reload))

    async def load(self) -> None:
        quietly, self._quietly = self._quietly, False
        started = time.monotonic()
        self._readings += 1
        self.outdated.say("")
        self.progress.advance(Progress())
        self._show_busy(not quietly)
        try:
            with reporting_to(self.advance):
                await self.read(quietly)
        finally:
            self._seconds = time.monotonic() - started
            self._readings -= 1
            if not self._readings:
                self._show_busy(False)

    def _forget_duration(self) -> None:
        self._seconds = 0.0

    def _show_busy(self, busy: bool) -> None:
        self.progress.setVisible(busy)
        self.stop_button.setVisible(busy)
