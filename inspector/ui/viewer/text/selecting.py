"""Selecting and copying in a sheet, and opening its folds."""

import re
from typing import NamedTuple

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QGuiApplication, QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QMenu

from inspector.ui.viewer.text.pieces import LINE_HEIGHT
from inspector.ui.viewer.text.rows import NEW, OLD
from inspector.ui.viewer.text.sheet import Cell, Sheet
from inspector.ui.widgets.controls import pop_up


class Caret(NamedTuple):
    row: int
    position: int


class SelectableSheet(Sheet):
    """A selection stays within one column, so that a copy never mixes two versions side by side."""

    menu_opening = Signal(QMenu)

    def __init__(self) -> None:
        super().__init__()
        self.selected_column = 0
        self.selection: tuple[Caret, Caret] | None = None
        self._pressed_at: Caret | None = None
        self.viewport().setMouseTracking(True)

    def selected_text(self) -> str:
        if self.selection is None:
            return ""
        first, last = self.selection
        parts = []
        for sides in self.rows.between(first.row, last.row):
            side = self.selected_column if self.columns == 2 else NEW if sides[NEW] else OLD
            text, pieces = self.texts[side], sides[side]
            if pieces:
                part = text.characters[text.starts[pieces.start] : text.starts[pieces.stop]]
                parts.append(part.removesuffix("\n") + "\n" if pieces.stop == len(text) else part)
        whole, cell = "".join(parts), self._cell(last.row, self.selected_column)
        if cell:
            text = self.texts[cell.side]
            ends_line = cell.piece + 1 == len(text) or text.begins_line(cell.piece + 1)
            whole = whole[: len(whole) - ends_line - len(text.piece(cell.piece)) + last.position]
        return whole[first.position :]

    def select_all(self) -> None:
        if len(self.rows):
            self.selected_column = self.selected_column if self.selection else self.columns - 1
            cell = self._cell(len(self.rows) - 1, self.selected_column)
            end = len(self.texts[cell.side].piece(cell.piece)) if cell else 0
            self._select(Caret(0, 0), Caret(len(self.rows) - 1, end))

    def copy(self) -> None:
        if text := self.selected_text():
            QGuiApplication.clipboard().setText(text)

    def arranged(self) -> None:
        self.selection = self._pressed_at = None

    def row_at(self, y: int) -> tuple[int, int] | None:
        """The row at a height in the viewport, and the line within it."""
        rows = self.rows_in_view() if y >= self.top_margin else ()
        return next(((row, (y - top) // LINE_HEIGHT) for row, top, height in rows if y < top + height), None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        folds = [row for row, _, _ in self.rows_in_view() if self.rows[row].section.kind == "fold"]
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif event.matches(QKeySequence.StandardKey.SelectAll):
            self.select_all()
        elif folds and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.unfold(folds[0])
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        if event.button() != Qt.MouseButton.LeftButton or not len(self.rows):
            return
        under = self.row_at(point.y())
        if under and self.rows[under[0]].section.kind == "fold":
            self.unfold(under[0])
            return
        if not (self._pressed_at and event.modifiers() & Qt.KeyboardModifier.ShiftModifier):
            self.selected_column = min(point.x() // self.column_width, self.columns - 1)
            self._pressed_at = self._caret(point)
        self._select(self._pressed_at, self._caret(point))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        if self._pressed_at and event.buttons() & Qt.MouseButton.LeftButton:
            self.scroll_by((point.y() > self.viewport().height()) - (point.y() < self.top_margin))
            self._select(self._pressed_at, self._caret(point))
            return
        under, shapes = self.row_at(point.y()), Qt.CursorShape
        on_fold = under and self.rows[under[0]].section.kind == "fold"
        on_text = under and point.x() % max(self.column_width, 1) >= self.gutter
        self.viewport().setCursor(
            shapes.PointingHandCursor if on_fold else shapes.IBeamCursor if on_text else shapes.ArrowCursor
        )

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        caret = self._pressed_at
        if caret and (cell := self._cell(caret.row, self.selected_column)):
            for word in re.finditer(r"\w+", self.texts[cell.side].piece(cell.piece)):
                if word.start() <= caret.position <= word.end():
                    self._select(Caret(caret.row, word.start()), Caret(caret.row, word.end()))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.addAction(self.tr("Copy"), self.copy).setEnabled(self.selection is not None)
        menu.addAction(self.tr("Select all"), self.select_all)
        self.menu_opening.emit(menu)
        pop_up(menu, event.globalPos())

    def _select(self, one: Caret, other: Caret) -> None:
        self.selection = None if one == other else (min(one, other), max(one, other))
        self.viewport().update()

    def _cell(self, row: int, column: int) -> Cell | None:
        return next((cell for cell in self.cells(self.rows[row]) if cell.column == column), None)

    def _caret(self, point: QPoint) -> Caret:
        y = max(self.top_margin, min(point.y(), self.viewport().height() - 1))
        row, line = self.row_at(y) or (len(self.rows) - 1, 2**16)
        cell = self._cell(row, self.selected_column)
        x = point.x() - self.selected_column * self.column_width - self.gutter
        return Caret(row, self.piece(cell.side, cell.piece).position_at(x, line) if cell else 0)
