"""What expires when, as bars."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from inspector.model.horizons import HORIZONS, SOON
from inspector.ui.theme import Tone, font, theme

_TEXT_HEIGHT = 18
_SOON_BARS = list(HORIZONS).index(SOON) + 1


class ExpiryChart(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(self.tr("What expires when"))
        self.setMinimumSize(300, 84)
        self._counts: Sequence[int] = ()
        self._titles = (
            self.tr("Expired"),
            self.tr("1 hour"),
            self.tr("1 day"),
            self.tr("7 days"),
            self.tr("30 days"),
            self.tr("1 year"),
            self.tr("Later"),
        )

    def show_schedule(self, counts: Sequence[int]) -> None:
        self._counts = counts
        self.setAccessibleDescription(", ".join(f"{t}: {n:,}" for t, n in zip(self._titles, counts, strict=True)))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        width, floor = self.width() // len(self._titles), self.height() - _TEXT_HEIGHT
        most = max((1, *self._counts))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(font(11))
            for number, count in enumerate(self._counts):
                left = number * width
                height = max(3 if count else 1, (floor - _TEXT_HEIGHT) * count // most)
                tone: Tone = "bad" if number == 0 else "warning" if number <= _SOON_BARS else "good"
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(theme.tint(tone, 0.85) if count else theme.colour("border"))
                painter.drawRoundedRect(QRectF(left + width * 0.18, floor - height, width * 0.64, height), 2, 2)
                painter.setPen(theme.colour("text" if count else "faint"))
                above = QRect(left - 8, floor - height - _TEXT_HEIGHT, width + 16, _TEXT_HEIGHT)
                painter.drawText(above, Qt.AlignmentFlag.AlignCenter, f"{count:,}")
                painter.setPen(theme.colour("muted"))
                below = QRect(left, floor + 1, width, _TEXT_HEIGHT)
                painter.drawText(below, Qt.AlignmentFlag.AlignCenter, self._titles[number])
