"""A flat list of values, painted by its owner. It keeps its selection and scroll when the values are replaced."""

from collections.abc import Hashable, Sequence
from functools import lru_cache
from typing import Any, Generic, TypeVar

from PySide6.QtCore import (
    QAbstractListModel,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    QRect,
    QRectF,
    Qt,
    Signal,
)
from PySide6.QtGui import QContextMenuEvent, QCursor, QFont, QFontMetrics, QGuiApplication, QKeyEvent, QPainter
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QStyledItemDelegate, QTableView

from inspector.model.text import one_line
from inspector.ui.theme import ROW_HEIGHT, Tone, font, theme
from inspector.ui.widgets.labels import tooltip

T = TypeVar("T")
_Index = QModelIndex | QPersistentModelIndex
_LONGEST_TEXT = 1_500
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def paint_text(
    painter: QPainter,
    rect: QRect,
    text: str,
    tone: Tone = "text",
    text_font: QFont | None = None,
    *,
    right: bool = False,
    middle: bool = False,
) -> int:
    """One line of plain text, elided to fit. Returns the width that it took."""
    text_font = text_font or font()
    if not text:
        return 0
    fitted, width = fit_text(text[:_LONGEST_TEXT], text_font, max(rect.width(), 0), middle)
    painter.setFont(text_font)
    painter.setPen(theme.colour(tone))
    painter.drawText(rect, _RIGHT if right else _LEFT, fitted)
    return width


@lru_cache(maxsize=4096)
def fit_text(text: str, text_font: QFont, room: int, middle: bool = False) -> tuple[str, int]:
    """The text as it fits the room, and its width. Measuring costs as much as drawing, and rows are drawn often."""
    metrics = QFontMetrics(text_font)
    mode = Qt.TextElideMode.ElideMiddle if middle else Qt.TextElideMode.ElideRight
    fitted = metrics.elidedText(one_line(text, 300), mode, room)
    return fitted, metrics.horizontalAdvance(fitted)


def paint_pill(painter: QPainter, rect: QRect | QRectF, tone: Tone, strength: float = 0.15) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.tint(tone, strength))
    painter.drawRoundedRect(rect, 5, 5)


class RowList(QTableView, Generic[T]):
    """Subclasses give `key`, `describe` and `paint_row`. A table stays quick at any length; a tree view doesn't.

    `picked` fires when the user moves to or clicks a row, `opened` on Enter or a double click.
    """

    picked = Signal(object)
    opened = Signal(object)
    menu_wanted = Signal(QPoint)

    def __init__(self, name: str, row_height: int = ROW_HEIGHT, tone: Tone | None = None, *, many: bool = False):
        super().__init__()
        self.rows: Sequence[T] = ()
        self.tone = tone
        self._by_program = False
        self._moving_by_key = False
        self._model = _Model(self)
        self.setModel(self._model)
        self.setItemDelegate(_Delegate(self))
        self.setAccessibleName(name)
        self.setShowGrid(False)
        self.setMouseTracking(True)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalScrollBar().setSingleStep(ROW_HEIGHT)
        modes = QAbstractItemView.SelectionMode
        self.setSelectionMode(modes.ExtendedSelection if many else modes.SingleSelection)
        self.horizontalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(row_height)
        self.pressed.connect(self._pressed)
        self.doubleClicked.connect(lambda index: self.opened.emit(self.rows[index.row()]))

    def key(self, row: T) -> Hashable:
        """What stays the same about a row when the list is read again."""
        raise NotImplementedError

    def describe(self, row: T) -> str:
        """The row in words, for screen readers and type-ahead."""
        raise NotImplementedError

    def paint_row(self, painter: QPainter, rect: QRect, row: T, selected: bool) -> None:
        raise NotImplementedError

    def tip(self, row: T) -> str:
        return self.describe(row)

    @property
    def current(self) -> T | None:
        index = self.currentIndex()
        return self.rows[index.row()] if index.isValid() else None

    @property
    def selected(self) -> list[T]:
        return [self.rows[number] for number in sorted(index.row() for index in self.selectedIndexes())]

    @property
    def visible(self) -> Sequence[T]:
        first, last = self.rowAt(0), self.rowAt(self.height() - 1)
        return self.rows[max(first, 0) : None if last < 0 else last + 1]

    def is_hovered(self, row: QRect) -> bool:
        return self.underMouse() and row.contains(self.mapFromGlobal(QCursor.pos()))

    def redraw(self) -> None:
        """The first call of `viewport` makes PySide load every kind of widget, so it waits until it is needed."""
        self.viewport().update()

    def set_rows(self, rows: Sequence[T]) -> None:
        if rows == self.rows:
            return
        chosen = [self.key(row) for row in self.selected]
        current = None if self.current is None else self.key(self.current)
        scroll, top = self.verticalScrollBar().value(), self.rowAt(0)
        anchor = (self.key(self.rows[top]), self.rowViewportPosition(top)) if scroll and top >= 0 else None
        self._by_program = True
        self._model.beginResetModel()
        self.rows = rows
        self._model.endResetModel()
        self.size_rows()
        numbers = {self.key(row): number for number, row in enumerate(rows)} if chosen or current or anchor else {}
        for key in filter(numbers.__contains__, chosen):
            self.selectionModel().select(self._model.index(numbers[key]), QItemSelectionModel.SelectionFlag.Select)
        if current in numbers:
            self._make_current(numbers[current], QItemSelectionModel.SelectionFlag.NoUpdate)
        self.updateGeometries()
        if anchor and anchor[0] in numbers:
            scroll = self.verticalHeader().sectionPosition(numbers[anchor[0]]) - anchor[1]
        self.verticalScrollBar().setValue(scroll)
        self._by_program = False

    def size_rows(self) -> None:
        """Override to give rows their own heights."""

    def select(self, key: Hashable, *, scroll: bool = True) -> bool:
        """Make a row current without `picked`. If there is no such row, nothing stays selected."""
        if self.current is not None and self.key(self.current) == key and self.selectionModel().hasSelection():
            return True
        number = next((number for number, row in enumerate(self.rows) if self.key(row) == key), None)
        if number is None:
            self.clearSelection()
            return False
        self._by_program = True
        self._make_current(number, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self._by_program = False
        if scroll and not self.viewport().rect().contains(self.visualRect(self._model.index(number))):
            self.scrollTo(self._model.index(number), QAbstractItemView.ScrollHint.PositionAtCenter)
        return True

    def currentChanged(self, current: _Index, previous: _Index) -> None:
        super().currentChanged(current, previous)
        # Gaining focus makes a first row current, and a press is reported by `pressed`.
        if not self._by_program and self._moving_by_key and current.isValid():
            self.picked.emit(self.rows[current.row()])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.current is not None:
            self.opened.emit(self.current)
            return
        self._moving_by_key = not event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End) and self.rows:
            self.setCurrentIndex(self._model.index(0 if event.key() == Qt.Key.Key_Home else len(self.rows) - 1))
        elif event.key() == Qt.Key.Key_Down and self.current is not None and not self.selectedIndexes():
            self.selectRow(self.currentIndex().row())
            self.picked.emit(self.current)
        else:
            super().keyPressEvent(event)
        self._moving_by_key = False

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_keyboard = event.reason() == QContextMenuEvent.Reason.Keyboard
        below_current = self.viewport().mapToGlobal(self.visualRect(self.currentIndex()).center())
        self.menu_wanted.emit(below_current if by_keyboard else event.globalPos())

    def _pressed(self, index: QModelIndex) -> None:
        from_left_button = QGuiApplication.mouseButtons() != Qt.MouseButton.RightButton
        if from_left_button and len(self.selectedIndexes()) == 1 and self.selectionModel().isSelected(index):
            self.picked.emit(self.rows[index.row()])

    def _make_current(self, number: int, how: QItemSelectionModel.SelectionFlag) -> None:
        self.setAutoScroll(False)
        self.selectionModel().setCurrentIndex(self._model.index(number), how)
        self.setAutoScroll(True)


class _Model(QAbstractListModel):
    def __init__(self, view: RowList[Any]) -> None:
        super().__init__(view)
        self._view = view

    def rowCount(self, parent: _Index | None = None) -> int:
        return len(self._view.rows)

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            return self._view.describe(self._view.rows[index.row()])
        return tooltip(self._view.tip(self._view.rows[index.row()])) if role == Qt.ItemDataRole.ToolTipRole else None


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: RowList[Any]) -> None:
        super().__init__(view)
        self._view = view

    def paint(self, painter: QPainter, option: Any, index: _Index) -> None:
        # Asked of the view, since loading the enums of `option.state` would delay the first paint.
        view = self._view
        selected = view.selectionModel().isSelected(index)
        focused = view.hasFocus() and view.currentIndex() == index
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setClipRect(option.rect)
        if selected or focused or view.is_hovered(option.rect):
            fill = theme.tint(view.tone, 0.2) if view.tone else theme.colour("selection")
            painter.setBrush(fill if selected else theme.colour("hover"))
            painter.setPen(theme.tint(view.tone or "accent", 0.6) if focused else Qt.PenStyle.NoPen)
            painter.drawRoundedRect(QRectF(option.rect).adjusted(4.5, 0.5, -4.5, -0.5), 5, 5)
        view.paint_row(painter, option.rect.adjusted(12, 0, -12, 0), view.rows[index.row()], selected)
        painter.restore()
