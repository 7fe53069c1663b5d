"""The search box."""

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QSizePolicy

from inspector.ui.icons import icon
from inspector.ui.shell import Shell
from inspector.ui.widgets.controls import keys_text
from inspector.ui.widgets.labels import Label
from inspector.ui.widgets.layout import STRETCH, row

SHORTCUT = "Ctrl+K"
_PAUSE_MS = 250


class SearchBox(QLineEdit):
    asked = Signal()
    """Typing paused, or Enter was pressed."""
    results_wanted = Signal()
    stop_wanted = Signal()

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self.setAccessibleName(self.tr("Search paths and contents"))
        self.setPlaceholderText(self.tr("Search memory and chats"))
        self.addAction(icon("magnifying-glass", "faint"), QLineEdit.ActionPosition.LeadingPosition)
        self.setClearButtonEnabled(True)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.setMinimumWidth(270)
        self._keys = Label(keys_text(SHORTCUT).replace("+", " "), "chip")
        self._keys.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setLayout(row(STRETCH, self._keys, margins=(5, 0)))
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._ask)
        self.textChanged.connect(self._changed)
        shell.state.opened.changed.connect(self._show_opened)
        self._show_opened()

    def sizeHint(self) -> QSize:
        return QSize(320, super().sizeHint().height())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._ask()
        elif event.key() == Qt.Key.Key_Down:
            self._shell.window.show_panel("search")
            self.results_wanted.emit()
        elif event.key() == Qt.Key.Key_Escape:
            self.stop_wanted.emit()
            self.selectAll()
        else:
            super().keyPressEvent(event)

    def _changed(self) -> None:
        self._keys.setVisible(not self.text())
        self._pause.start()

    def _ask(self) -> None:
        self._pause.stop()
        if self.text():
            self._shell.window.show_panel("search")
        self.asked.emit()

    def _show_opened(self) -> None:
        self.setVisible(self._shell.state.opened.value is not None)
