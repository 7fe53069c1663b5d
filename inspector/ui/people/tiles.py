"""A figure about a user, which leads to what it counts."""

from collections.abc import Callable

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy

from inspector.ui.icons import paint_icon
from inspector.ui.theme import Tone, font, theme
from inspector.ui.widgets.labels import tooltip
from inspector.ui.widgets.rows import paint_text


class FigureTile(QAbstractButton):
    def __init__(self, title: str, icon_name: str, on_click: Callable[[], object]) -> None:
        super().__init__()
        self._title, self._icon_name = title, icon_name
        self.figure = ""
        self._tone: Tone = "text"
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.clicked.connect(lambda: on_click())

    def show_figure(self, figure: str, leads_to: str, *, enabled: bool, tone: Tone = "text") -> None:
        """`leads_to` says what a click does."""
        self.figure, self._tone = figure, tone
        self.setAccessibleName(leads_to.partition("\n")[0])
        self.setAccessibleDescription(f"{self._title}: {figure}")
        self.setToolTip(tooltip(leads_to))
        self.setEnabled(enabled)
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(120, 54)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        is_lit = self.isEnabled() and (self.underMouse() or self.hasFocus())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(theme.colour("accent" if is_lit else "rule"))
            painter.setBrush(theme.colour("hover" if is_lit else "panel"))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 7, 7)
            paint_icon(painter, QRect(11, 9, 14, 14), self._icon_name, "faint")
            paint_text(painter, QRect(30, 8, self.width() - 36, 16), self._title, "muted", font(12))
            paint_text(painter, QRect(11, 25, self.width() - 38, 23), self.figure, self._tone, font(17, bold=True))
            if self.isEnabled():
                arrow = QRect(self.width() - 24, 30, 14, 14)
                paint_icon(painter, arrow, "arrow-right", "accent" if is_lit else "faint")
