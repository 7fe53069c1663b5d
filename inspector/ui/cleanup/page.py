"""The Clean up page: the Store on the left; rules, threads and the history on the right."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from inspector.ui.cleanup.history import HistoryPanel
from inspector.ui.cleanup.overview import OverviewPanel
from inspector.ui.cleanup.rules import RulesPanel
from inspector.ui.shell import Shell
from inspector.ui.widgets.layout import column, splitter, surface


class CleanupPage(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self.overview, self.rules, self.history = OverviewPanel(shell), RulesPanel(shell), HistoryPanel(shell)
        side = surface(column(self.rules, (surface(column(self.history), edge="top"), 1), spacing=0))
        side.setMinimumWidth(310)
        across = splitter("cleanup", Qt.Orientation.Horizontal, (self.overview, 1040), (side, 330))
        across.setStretchFactor(0, 1)
        self.setLayout(column(across))
        self.setFocusProxy(self.overview)
