"""A record as a tree that folds, with its long texts wrapped."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QCoreApplication, QRect, Qt
from PySide6.QtGui import QFontMetrics, QGuiApplication, QKeyEvent, QKeySequence, QPainter, QResizeEvent

from inspector.model.content import Ink, RecordLine
from inspector.ui.icons import paint_icon
from inspector.ui.theme import ROW_HEIGHT, Tone, font, theme
from inspector.ui.widgets.glyphs import shown_characters
from inspector.ui.widgets.rows import RowList, fit_text, paint_text

_INDENT, _GAP, _PADDING = 16, 14, 4
_LONGEST_NAME = 200
_WRAPPED = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop | Qt.TextFlag.TextWordWrap
_TONES: dict[Ink, Tone] = {Ink.PLAIN: "text", Ink.NUMBER: "disk", Ink.KEYWORD: "store", Ink.PUNCTUATION: "faint"}


class RecordTree(RowList[int]):
    """Its rows are the numbers of the lines that no fold hides."""

    def __init__(self) -> None:
        super().__init__(QCoreApplication.translate("RecordTree", "Record"))
        self._lines: Sequence[RecordLine] = ()
        self._folded: set[int] = set()
        self._values_at = 0
        self.setViewportMargins(0, 6, 0, 0)
        self.clicked.connect(lambda index: self._toggle(self.rows[index.row()]))

    def show_lines(self, lines: Sequence[RecordLine], *, keep_place: bool) -> None:
        if not keep_place or len(lines) != len(self._lines):
            self._folded = set()
            self.set_rows(())
        self._lines = lines
        names = {(line.depth, line.name) for line in lines}
        ends = (depth * _INDENT + fit_text(name, font(12, mono=True), _LONGEST_NAME)[1] for depth, name in names)
        self._values_at = _INDENT + max(ends) + _GAP
        self.set_rows([*self._unfolded()])
        self.size_rows()
        self.redraw()

    def key(self, row: int) -> int:
        return row

    def describe(self, row: int) -> str:
        return f"{self._lines[row].name}: {self._lines[row].text}"

    def size_rows(self) -> None:
        metrics, whole = QFontMetrics(font()), self.viewport().width() - 24
        room = whole - min(self._values_at, whole // 2)
        for number, row in enumerate(self.rows):
            text, height = self._lines[row].text, ROW_HEIGHT
            if len(text) * metrics.height() > room or "\n" in text:
                height = metrics.boundingRect(0, 0, room, 0, _flags(text), text).height() + 2 * _PADDING
            self.setRowHeight(number, max(height, ROW_HEIGHT))

    def paint_row(self, painter: QPainter, rect: QRect, row: int, selected: bool) -> None:
        line, values_at = self._lines[row], min(self._values_at, rect.width() // 2)
        left = rect.left() + min(line.depth * _INDENT, values_at // 2)
        if line.has_children:
            paint_icon(
                painter, QRect(left, rect.top() + 7, 11, 11), "caret-right" if row in self._folded else "caret-down"
            )
        name = QRect(left + _INDENT, rect.top(), rect.left() + values_at - left - _INDENT - 6, ROW_HEIGHT)
        paint_text(painter, name, line.name, "muted", font(12, mono=True), middle=True)
        painter.setFont(font())
        painter.setPen(theme.colour(_TONES[line.ink]))
        shown_characters.add(line.text)
        painter.drawText(rect.adjusted(values_at, _PADDING, 0, 0), _flags(line.text), line.text)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.size_rows()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        row = self.current
        if row is not None and event.matches(QKeySequence.StandardKey.Copy):
            QGuiApplication.clipboard().setText(self._lines[row].text)
        elif row is None or event.key() not in (Qt.Key.Key_Left, Qt.Key.Key_Right) or event.modifiers():
            super().keyPressEvent(event)
        elif self._lines[row].has_children and (row in self._folded) == (event.key() == Qt.Key.Key_Right):
            self._toggle(row)
        elif event.key() == Qt.Key.Key_Right:
            self.select(row + self._lines[row].has_children)
        else:
            self.select(next((it for it in range(row, -1, -1) if self._lines[it].depth < self._lines[row].depth), row))

    def _toggle(self, row: int) -> None:
        if self._lines[row].has_children:
            self._folded ^= {row}
            self.set_rows([*self._unfolded()])

    def _unfolded(self) -> Iterator[int]:
        fold: int | None = None
        for row, line in enumerate(self._lines):
            if fold is None or line.depth <= fold:
                fold = line.depth if row in self._folded else None
                yield row


def _flags(text: str) -> int:
    """Qt cuts off a word that is wider than the room, unless it may break anywhere."""
    has_long_word = any(len(word) > 40 and word.isascii() for word in text.split())
    return _WRAPPED | Qt.TextFlag.TextWrapAnywhere if has_long_word else _WRAPPED
