"""Files, folders and addresses dropped anywhere on the window."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QEvent, QMimeData, QObject, QRectF, Qt
from PySide6.QtGui import QDragEnterEvent, QDragLeaveEvent, QDropEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from inspector.ui.icons import paint_icon
from inspector.ui.shell import Shell
from inspector.ui.theme import font, theme

_MOST_LINES = 8


def dropped_sources(data: QMimeData) -> list[str]:
    if data.hasUrls():
        return [url.toLocalFile() if url.isLocalFile() else url.toString() for url in data.urls()]
    lines = [line for line in data.text().splitlines() if line.strip()]
    return lines if len(lines) <= _MOST_LINES else []


def is_program(dropped: Sequence[str]) -> bool:
    return len(dropped) == 1 and dropped[0].lower().endswith(".py") and Path(dropped[0]).is_file()


def accept_as_copy(event: QDropEvent) -> None:
    """After a move, the file manager would delete the user's database."""
    event.setDropAction(Qt.DropAction.CopyAction)
    event.accept()


class Drops(QWidget):
    """It covers the window while something is dragged over it."""

    def __init__(self, shell: Shell, take: Callable[[list[str]], object]) -> None:
        super().__init__(shell.window)
        self._take, self._is_program = take, False
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()
        shell.window.setAcceptDrops(True)
        shell.window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QDragLeaveEvent):
            self.hide()
        if not isinstance(event, QDropEvent) or event.source() or not (sources := dropped_sources(event.mimeData())):
            return False
        accept_as_copy(event)
        if isinstance(event, QDragEnterEvent):
            self._is_program = is_program(sources)
            self.setGeometry(self.window().rect())
            self.raise_()
            self.show()
        elif event.type() == QEvent.Type.Drop:
            self.hide()
            self._take(sources)
        return True

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setOpacity(0.92)
            painter.fillRect(self.rect(), theme.colour("base"))
            painter.setOpacity(1)
            painter.setPen(QPen(theme.colour("accent"), 2, Qt.PenStyle.DashLine))
            painter.setBrush(theme.tint("accent", 0.06))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(18, 18, -18, -18), 14, 14)
            middle = self.rect().center()
            paint_icon(painter, QRectF(middle.x() - 24, middle.y() - 72, 48, 48), "download-simple", "accent")
            painter.setFont(font(20, bold=True))
            painter.setPen(theme.colour("text"))
            text = self.tr("Drop to run it in the sandbox") if self._is_program else self.tr("Drop to open, read-only")
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, text)
