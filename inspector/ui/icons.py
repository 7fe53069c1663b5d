"""Phosphor icons, by their own names (`database`, `play-fill`), in the colours of the theme."""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QFontDatabase, QIcon, QIconEngine, QPainter, QPixmap

from inspector.model.address import Place
from inspector.ui.theme import Surface, Tone, theme

PLACE_ICONS: dict[Place, str] = {"state": "chat-text", "store": "database", "disk": "folder-open"}

# Qt doesn't keep the Python half of an engine alive.
_engines: list[QIconEngine] = []


@cache
def icon(name: str, tone: Tone | Surface = "muted") -> QIcon:
    """An icon that follows the theme by itself."""
    return QIcon(_Engine(name, tone))


def paint_icon(painter: QPainter, rect: QRect | QRectF, name: str, tone: Tone | Surface = "muted") -> None:
    painter.setFont(_font(int(min(rect.width(), rect.height()))))
    painter.setPen(theme.colour(tone))
    painter.drawText(QRectF(rect), Qt.AlignmentFlag.AlignCenter, chr(int(_phosphor()[1][name], 16)))


@cache
def _phosphor() -> tuple[str, dict[str, str]]:
    """Importing qtawesome loads all ten of its fonts, which stalls the start; only one is needed."""
    package = find_spec("qtawesome")
    assert package and package.origin
    fonts = Path(package.origin).with_name("fonts")
    loaded = QFontDatabase.addApplicationFont(str(next(fonts.glob("phosphor*.ttf"))))
    characters = json.loads(next(fonts.glob("phosphor*.json")).read_bytes())
    return QFontDatabase.applicationFontFamilies(loaded)[0], characters


@cache
def _font(size: int) -> QFont:
    font = QFont(_phosphor()[0])
    font.setPixelSize(max(size, 1))
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return font


class _Engine(QIconEngine):
    def __init__(self, name: str, tone: Tone | Surface) -> None:
        super().__init__()
        self._name = name
        self._tone = tone
        self._drawn: dict[object, QPixmap] = {}
        _engines.append(self)

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        painter.save()
        paint_icon(painter, rect, self._name, "border" if mode == QIcon.Mode.Disabled else self._tone)
        painter.restore()

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        key = size.toTuple(), mode, theme.scheme
        if key not in self._drawn:
            pixmap = self._drawn[key] = QPixmap(size)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                self.paint(painter, pixmap.rect(), mode, state)
        return self._drawn[key]

    def clone(self) -> QIconEngine:
        return _Engine(self._name, self._tone)
