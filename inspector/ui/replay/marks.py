"""The mark of a write: a dot where its landing is confirmed, a ring where it is inferred, a cross where it failed."""

from typing import Literal

from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from inspector.model.writes import Write
from inspector.ui.theme import Tone, theme

Shape = Literal["dot", "ring", "cross", "waiting", "lost"]


def shape_of(write: Write) -> Shape:
    if write.outcome != "ok":
        return "waiting" if write.outcome == "not_run" else "cross"
    if write.lost:
        return "lost"
    return "ring" if write.evidence in ("routed", "unknown") else "dot"


def paint_mark(painter: QPainter, centre: QPointF, shape: Shape, tone: Tone, radius: float = 5) -> None:
    x, y, arm = centre.x(), centre.y(), radius * 0.75
    pen = QPen(theme.colour("bad" if shape == "cross" else tone), 1.6)
    pen.setCapStyle(Qt.PenCapStyle.RoundCap)
    if shape == "waiting":
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        pen.setDashPattern([1.2, 1.0])
    painter.setPen(Qt.PenStyle.NoPen if shape == "dot" else pen)
    painter.setBrush(theme.colour(tone) if shape == "dot" else Qt.BrushStyle.NoBrush)
    if shape == "cross":
        painter.drawLines([QLineF(x - arm, y - arm, x + arm, y + arm), QLineF(x - arm, y + arm, x + arm, y - arm)])
        return
    size = radius if shape == "dot" else radius - 0.8
    painter.drawEllipse(centre, size, size)
    if shape == "lost":
        pen.setColor(theme.colour("bad"))
        painter.setPen(pen)
        painter.drawLine(QLineF(x - radius, y + radius, x + radius, y - radius))


class WriteMark(QWidget):
    def __init__(self, shape: Shape, tone: Tone = "muted") -> None:
        super().__init__()
        self.setFixedSize(12, 12)
        self._shape: Shape = shape
        self._tone: Tone = tone

    def set_mark(self, shape: Shape, tone: Tone) -> None:
        if (shape, tone) != (self._shape, self._tone):
            self._shape, self._tone = shape, tone
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            paint_mark(painter, QPointF(6, 6), self._shape, self._tone, 4)
