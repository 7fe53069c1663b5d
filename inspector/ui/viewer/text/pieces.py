"""One piece of text, wrapped and coloured."""

import re
from functools import cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QTextCharFormat, QTextLayout, QTextOption

from inspector.model.content import Ink, Text
from inspector.ui.theme import Scheme, Tone, font, theme
from inspector.ui.widgets.glyphs import shown_characters

LINE_HEIGHT = 19

_RUN = re.compile(rb"([^\0])\1*", re.DOTALL)
_MARKED = re.compile(rb"[\x80-\xff]+")
_UNMARKED = bytes(ink & ~Ink.CHANGED for ink in range(256))
_HEADINGS = {"dark": "#7fd4dc", "light": "#0b7280"}
_TONES: dict[int, Tone] = {
    Ink.KEYWORD: "store",
    Ink.STRING: "good",
    Ink.NUMBER: "disk",
    Ink.COMMENT: "faint",
    Ink.NAME: "accent",
    Ink.PUNCTUATION: "muted",
    Ink.STRONG: "text",
}


def code_font() -> QFont:
    return font(12, mono=True)


@cache
def character_width() -> float:
    return QFontMetricsF(code_font()).horizontalAdvance("0")


class Piece:
    """Positions are counted in characters, as Python does; Qt counts UTF-16 units."""

    def __init__(self, text: Text, index: int, width: float) -> None:
        self.characters = text.piece(index)
        self.start = text.starts[index]
        self._inks = text.inks[self.start : self.start + len(self.characters)]
        self._has_pairs = self._units(self.characters) != len(self.characters)
        shown_characters.add(self.characters)
        self._layout = QTextLayout(self.characters, code_font())
        self._layout.setTextOption(_options())
        self._layout.setCacheEnabled(True)
        self._layout.setFormats([self._coloured(run) for run in _RUN.finditer(self._inks.translate(_UNMARKED))])
        self._layout.beginLayout()
        self.height = 0
        while (line := self._layout.createLine()).isValid():
            line.setLineWidth(width)
            # Lines that fall back to another font keep the same baseline.
            line.setPosition(QPointF(0, self.height * LINE_HEIGHT + _baseline() - line.ascent()))
            self.height += 1
        self._layout.endLayout()

    def changed_words(self) -> list[tuple[int, int]]:
        return [run.span() for run in _MARKED.finditer(self._inks)]

    def line_of(self, position: int) -> int:
        line = self._layout.lineForTextPosition(self._to_units(position))
        return line.lineNumber() if line.isValid() else 0

    def position_at(self, x: float, line: int) -> int:
        units = self._layout.lineAt(line).xToCursor(x) if line < self.height else 2 * len(self.characters)
        return len(self.characters.encode("utf-16-le")[: 2 * units].decode("utf-16-le", "ignore"))

    def shade(self, painter: QPainter, origin: QPointF, start: int, end: int, colour: QColor, radius: int = 3) -> None:
        if start >= end:
            return
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        first, last, margin = self._to_units(start), self._to_units(end), 1 if radius else 0
        for number in range(self.line_of(start), self.line_of(end - 1) + 1):
            line = self._layout.lineAt(number)
            ends = max(first, line.textStart()), min(last, line.textStart() + line.textLength())
            left, right = sorted(line.cursorToX(it)[0] for it in ends)  # type: ignore[index]
            area = QRectF(left, number * LINE_HEIGHT, right - left, LINE_HEIGHT).translated(origin)
            painter.drawRoundedRect(area.adjusted(-margin, margin, margin, -margin), radius, radius)

    def draw(self, painter: QPainter, origin: QPointF) -> None:
        painter.setPen(theme.colour("text"))
        self._layout.draw(painter, origin)

    def _coloured(self, run: re.Match[bytes]) -> QTextLayout.FormatRange:
        coloured = QTextLayout.FormatRange()
        coloured.start = start = self._to_units(run.start())
        coloured.length = self._to_units(run.end()) - start
        coloured.format = _format(run[1][0], theme.scheme)
        return coloured

    def _to_units(self, position: int) -> int:
        return self._units(self.characters[:position]) if self._has_pairs else position

    @staticmethod
    def _units(characters: str) -> int:
        return len(characters.encode("utf-16-le")) // 2


@cache
def _baseline() -> int:
    metrics = QFontMetricsF(code_font())
    return round((LINE_HEIGHT + metrics.ascent() - metrics.descent()) / 2)


@cache
def _options() -> QTextOption:
    options = QTextOption()
    options.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    options.setTabStopDistance(4 * character_width())
    options.setTextDirection(Qt.LayoutDirection.LeftToRight)
    return options


@cache
def _format(ink: int, scheme: Scheme) -> QTextCharFormat:
    made = QTextCharFormat()
    made.setForeground(QColor(_HEADINGS[scheme]) if ink == Ink.HEADING else theme.colour(_TONES[ink]))
    if ink == Ink.STRONG:
        made.setFontWeight(QFont.Weight.DemiBold)
    return made
