"""Painting of a sheet: gutters, tinted changes, hatched gaps, folds and captions."""

import re
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRect, Qt
from PySide6.QtGui import QBrush, QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip

from inspector.ui.icons import paint_icon
from inspector.ui.theme import Tone, font, theme
from inspector.ui.viewer.text.pieces import LINE_HEIGHT, code_font
from inspector.ui.viewer.text.rows import NEW, OLD, TextRow
from inspector.ui.viewer.text.selecting import SelectableSheet
from inspector.ui.viewer.text.sheet import SIGN_WIDTH, Cell
from inspector.ui.widgets.labels import tooltip
from inspector.ui.widgets.rows import paint_text
from inspector.ui.words import counted

CAPTION_HEIGHT = 28

_SIDE_TONES: tuple[Tone, Tone] = ("bad", "good")
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_MOST_SHADED = 60  # matches in one piece


class Caption(NamedTuple):
    """`message` is drawn in place of a side that has no text."""

    title: str
    note: str
    tone: Tone = "muted"
    message: str = ""


class FindMatch(NamedTuple):
    side: int
    start: int
    end: int


class Canvas(SelectableSheet):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setProperty("surface", "base")
        self.captions: tuple[Caption, Caption] | None = None
        self.pattern: re.Pattern[str] | None = None
        self.match: FindMatch | None = None

    def viewportEvent(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().viewportEvent(event)
        tip = ""
        if self.captions and event.y() < CAPTION_HEIGHT:
            tip = "\n".join(f"{caption.title}: {caption.note}" for caption in self.captions)
        QToolTip.showText(event.globalPos(), tooltip(tip), self)
        return True

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.viewport().rect()
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setRenderHint(QPainter.RenderHint.NonCosmeticBrushPatterns)  # or hatching fades at 200%
            painter.fillRect(area, theme.colour("base"))
            painter.setClipRect(area.adjusted(0, self.top_margin, 0, 0))
            for number, y, height in self.rows_in_view():
                self._paint_row(painter, number, QRect(0, y, area.width(), height))
            painter.setClipping(False)
            if self.columns == 2:
                painter.fillRect(self.column_width - 1, 0, 1, area.height(), theme.colour("rule"))
            if self.captions:
                self._paint_captions(painter, self.captions)
            if self.hasFocus():
                painter.fillRect(0, 0, area.width(), 1, theme.tint("accent", 0.6))

    def _paint_captions(self, painter: QPainter, captions: tuple[Caption, Caption]) -> None:
        half = self.viewport().width() // 2
        for side, caption in enumerate(captions):
            area = QRect(side * half + 13, 0, half - 20, CAPTION_HEIGHT)
            taken = paint_text(painter, area, caption.title, "text", font(12, bold=True))
            paint_text(painter, area.adjusted(taken + 10, 0, 0, 0), caption.note, caption.tone, font(12))
            if caption.message and self.columns == 2:
                body = QRect(side * half, CAPTION_HEIGHT, half - 1, self.viewport().height() - CAPTION_HEIGHT)
                painter.fillRect(body, theme.colour("base"))
                self._hatch(painter, body)
                painter.setFont(font(12))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                words = painter.boundingRect(body.adjusted(30, 0, -30, 0), flags, caption.message)
                painter.setPen(theme.colour("rule"))
                painter.setBrush(theme.colour("panel"))
                painter.drawRoundedRect(words.adjusted(-12, -7, 12, 7), 6, 6)
                painter.setPen(theme.colour("muted"))
                painter.drawText(body.adjusted(30, 0, -30, 0), flags, caption.message)

    def _paint_row(self, painter: QPainter, number: int, area: QRect) -> None:
        row = self.rows[number]
        if row.section.kind == "fold":
            self._paint_fold(painter, row, area)
            return
        cells = {cell.column: cell for cell in self.cells(row)}
        for column in range(self.columns):
            part = QRect(column * self.column_width, area.y(), self.column_width, area.height())
            if column in cells:
                self._paint_gutter(painter, number, row, cells[column], part)
                self._paint_text(painter, number, cells[column], part)
            else:
                self._hatch(painter, part)

    def _paint_fold(self, painter: QPainter, row: TextRow, area: QRect) -> None:
        painter.fillRect(area, theme.tint("accent", 0.08))
        paint_icon(painter, QRect(self.gutter - 36, area.y() + 3, 13, 13), "arrows-out-line-vertical", "accent")
        lines, hidden = self.texts[NEW].lines, row.section.pieces[NEW]
        count = lines[hidden[-1]] - lines[hidden[0]] + 1
        words = counted(count, self.tr("Part of {0} unchanged line"), self.tr("{0} unchanged lines"))
        paint_text(painter, area.adjusted(self.gutter, 0, 0, 0), words, "muted", font(11))

    def _paint_gutter(self, painter: QPainter, number: int, row: TextRow, cell: Cell, area: QRect) -> None:
        changed = row.section.kind == "changed"
        tone = _SIDE_TONES[cell.side] if changed else "faint"
        if changed:
            painter.fillRect(area, theme.tint(tone, 0.12))
            painter.fillRect(area.x(), area.y(), 2, area.height(), theme.colour(tone))
        if number == self.current_row:
            marked = QRect(area.x(), area.y(), self.gutter - 4, area.height()) if self.is_diff else area
            painter.fillRect(marked, theme.tint(tone if changed else "accent", 0.16))
        begins = self.texts[cell.side].begins_line(cell.piece)
        if not begins or not self.number_width:
            return
        painter.setFont(code_font())
        painter.setPen(theme.colour(tone))
        place = QRect(area.x(), area.y(), self.number_width, LINE_HEIGHT)
        for side in (OLD, NEW) if self.is_diff and self.unified else (cell.side,):
            if (index := row.pieces[side]) is not None:
                painter.drawText(place, _RIGHT, str(self.texts[side].lines[index]))
            place.translate(self.number_width, 0)
        if changed:
            painter.drawText(QRect(place.x(), place.y(), SIGN_WIDTH - 2, LINE_HEIGHT), _RIGHT, "-+"[cell.side])

    def _paint_text(self, painter: QPainter, number: int, cell: Cell, area: QRect) -> None:
        piece, origin = self.piece(cell.side, cell.piece), QPointF(area.x() + self.gutter, area.y())
        for start, end in piece.changed_words():
            piece.shade(painter, origin, start, end, theme.tint(_SIDE_TONES[cell.side], 0.28))
        if self.pattern:
            for found, _ in zip(self.pattern.finditer(piece.characters), range(_MOST_SHADED), strict=False):
                piece.shade(painter, origin, *found.span(), theme.tint("warning", 0.25))
        if self.match and self.match.side == cell.side:
            start, end = self.match.start - piece.start, self.match.end - piece.start
            piece.shade(painter, origin, max(start, 0), min(end, len(piece.characters)), theme.tint("warning", 0.45))
        if self.selection and cell.column == self.selected_column:
            first, last = self.selection
            if first.row <= number <= last.row:
                start = first.position if number == first.row else 0
                end = last.position if number == last.row else len(piece.characters)
                piece.shade(painter, origin, start, end, theme.tint("accent", 0.3), radius=0)
        piece.draw(painter, origin)

    def _hatch(self, painter: QPainter, area: QRect) -> None:
        painter.fillRect(area, QBrush(theme.colour("rule"), Qt.BrushStyle.BDiagPattern))
