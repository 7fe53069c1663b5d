"""A bar chart that is also a list: each bar has its name, size and share, and can be chosen."""

from collections.abc import Hashable, Sequence

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QPainter

from inspector.model.address import Place
from inspector.model.storage import Area, Share
from inspector.model.text import size_text, visible_name
from inspector.ui.icons import paint_icon
from inspector.ui.theme import font
from inspector.ui.widgets.rows import RowList, paint_pill, paint_text

BAR_HEIGHT = 34
_ARROW, _PERCENT = 18, 44


class Bars(RowList[Share]):
    def __init__(self, name: str, place: Place) -> None:
        super().__init__(name, BAR_HEIGHT, place)
        self._place = place
        self._total = 0
        # An idle bar is invisible, and keeps the figures of two lists in line.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)

    def show_shares(self, shares: Sequence[Share], total: int) -> None:
        self._total = total
        self.set_rows(shares)
        self.redraw()

    def updateGeometries(self) -> None:
        super().updateGeometries()
        self.verticalScrollBar().setEnabled(self.verticalScrollBar().maximum() > 0)

    def key(self, row: Share) -> Hashable:
        return row.target or row.label

    def describe(self, row: Share) -> str:
        return f"{visible_name(row.label)}: {size_text(row.size)}, {self._percent(row)}"

    def paint_row(self, painter: QPainter, rect: QRect, row: Share, selected: bool) -> None:
        line = QRect(rect.left(), rect.top() + 3, rect.width() - _ARROW, 18)
        if row.target:
            arrow = QRect(rect.right() - 12, rect.center().y() - 6, 13, 13)
            paint_icon(painter, arrow, "caret-right" if isinstance(row.target, Area) else "arrow-square-out", "faint")
        paint_text(painter, line, self._percent(row), "faint", font(12), right=True)
        named = line.adjusted(0, 0, -_PERCENT, 0)
        named.setRight(
            named.right() - 8 - paint_text(painter, named, size_text(row.size), "text", font(12), right=True)
        )
        paint_text(painter, named, visible_name(row.label), "text" if row.target else "muted")
        track = QRectF(line.left(), line.bottom() + 4, line.width(), 5)
        paint_pill(painter, track, "faint", 0.15)
        track.setWidth(max(3.0, track.width() * self._fraction(row)))
        paint_pill(painter, track, self._place, 0.9 if row.target else 0.55)

    def _fraction(self, row: Share) -> float:
        return min(1.0, row.size / self._total) if self._total else 0.0

    def _percent(self, row: Share) -> str:
        fraction = self._fraction(row)
        return "<1%" if 0 < fraction < 0.005 else f"{fraction:.0%}"
