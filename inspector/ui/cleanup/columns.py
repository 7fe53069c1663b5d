"""Headings above a painted list, and the cells below them."""

from collections.abc import Sequence

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractScrollArea, QWidget

from inspector.ui.theme import font, theme
from inspector.ui.widgets.rows import paint_text

_GAP = 10


def cells(rect: QRect, widths: Sequence[int]) -> list[QRect]:
    """Columns of width 0 share what the others leave."""
    share = (rect.width() - sum(widths) - _GAP * (len(widths) - 1)) // max(widths.count(0), 1)
    found, left = [], rect.left()
    for width in widths:
        found.append(QRect(left, rect.top(), width or share, rect.height()))
        left += (width or share) + _GAP
    return found


class Headings(QWidget):
    """Those of fixed-width columns are set to the right, like the figures under them."""

    def __init__(self, below: QAbstractScrollArea) -> None:
        super().__init__()
        self._below = below
        self._columns: Sequence[tuple[str, int]] = ()
        self.setFixedHeight(28)
        below.verticalScrollBar().rangeChanged.connect(self._repaint)

    def set_columns(self, titles: Sequence[str], widths: Sequence[int]) -> None:
        self._columns = list(zip(titles, widths, strict=True))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        area = QRect(12, 0, self._below.viewport().width() - 24, self.height())
        with QPainter(self) as painter:
            for (title, width), cell in zip(self._columns, cells(area, [w for _, w in self._columns]), strict=True):
                paint_text(painter, cell, title, "faint", font(11, bold=True), right=width > 0)
            painter.setPen(theme.colour("rule"))
            painter.drawLine(self.rect().bottomLeft(), self.rect().bottomRight())

    def _repaint(self) -> None:
        self.update()
