"""A coloured disc that stands for a user, the same wherever they appear."""

import re
import zlib

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from inspector.model.text import printable
from inspector.ui.theme import font, theme


def paint_avatar(painter: QPainter, rect: QRect, user: str) -> None:
    """Numbered ids differ at their end, and names at their start. A small disc has no room for either."""
    hue = zlib.crc32(user.encode(errors="replace")) % 360
    ink = QColor.fromHsl(hue, 170, 185 if theme.scheme == "dark" else 75)
    fill = QColor.fromHsl(hue, 170, 130, 55 if rect.height() >= 20 else 220)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(fill)
    painter.drawEllipse(rect)
    if rect.height() >= 20:
        letters = user[-2:] if re.search(r"\d\d\Z", user) else re.sub(r"\W", "", user)[:2].upper()
        painter.setPen(ink)
        painter.setFont(font(rect.height() * 3 // 8, bold=True))
        painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, printable(letters))


class Avatar(QWidget):
    def __init__(self, size: int) -> None:
        super().__init__()
        self._user = ""
        self.setFixedSize(size, size)

    def show_user(self, user: str) -> None:
        self._user = user
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_avatar(painter, self.rect(), self._user)
