"""The window's progress bar."""

from PySide6.QtWidgets import QProgressBar

from inspector.model.progress import Progress
from inspector.ui.widgets.labels import tooltip

_STEPS = 1000  # Qt's range is 32 bits, and a total may count bytes.


class ProgressBar(QProgressBar):
    """Give `advance` to `reporting_to`. While the total is unknown, the bar only shows that work goes on."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(self.tr("Progress"))
        self.advance(Progress())

    def advance(self, progress: Progress) -> None:
        self.setRange(0, _STEPS if progress.total else 0)
        if progress.total:
            self.setValue(min(_STEPS, _STEPS * progress.done // progress.total))
        self.setToolTip(tooltip(progress.stage))
