"""A flat list of values, painted by its owner. It keeps its selection and scroll when the values are replaced."""

from collections.abc import Hashable, Sequence
from functools import lru_cache
from typing import Any, Generic, NamedTuple, TypeVar

from PySide6.QtCore import (
    QAbstractListModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    QRect,
    QRectF,
    Qt,
    Signal,
)
from PySide6.QtGui import (
    QContextMenuEvent,
    QCursor,
    QFocusEvent,
    QFont,
    QFontMetrics,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPen,
)
from PySide6.QtWidgets import QAbstractItemView, QApplication, QHeaderView, QMenu, QStyledItemDelegate, QTableView

from inspector.model.text import one_line
from inspector.ui.theme import ROW_HEIGHT, Tone, font, theme
from inspector.ui.widgets.glyphs import shown_characters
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
    shown_characters.add(fitted)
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


def is_delete_key(event: QKeyEvent) -> bool:
    """Delete, or Backspace with Ctrl, which is how a Mac deletes."""
    with_control = event.modifiers() == Qt.KeyboardModifier.ControlModifier
    return event.key() == Qt.Key.Key_Delete or (event.key() == Qt.Key.Key_Backspace and with_control)


class _Highlight(NamedTuple):
    """Rows by their keys."""

    selected: list[Hashable]
    current: Hashable


class RowList(QTableView, Generic[T]):
    """Subclasses give `key`, `describe` and `paint_row`. A table stays quick at any length; a tree view doesn't.

    `picked` fires when the user leaves one row highlighted, by any key or click; `opened` on Enter or a double click.
    """

    picks_for_menu = False
    """Whether a right click picks its row. If not, the row has the highlight only while its menu is open."""

    picked = Signal(object)
    opened = Signal(object)
    menu_wanted = Signal(QPoint)
    used = Signal()

    def __init__(self, name: str, row_height: int = ROW_HEIGHT, tone: Tone | None = None, *, many: bool = False):
        super().__init__()
        self.rows: Sequence[T] = ()
        self.tone = tone
        self._by_program = False
        self._moved = False
        self._owed: _Highlight | None = None  # where the highlight returns when the menu closes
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
        highlight = self._highlight()
        scroll, top = self.verticalScrollBar().value(), self.rowAt(0)
        anchor = (self.key(self.rows[top]), self.rowViewportPosition(top)) if scroll and top >= 0 else None
        self._model.beginResetModel()
        self.rows = rows
        self._model.endResetModel()
        self.size_rows()
        self._show_highlight(highlight)
        self.updateGeometries()
        if anchor and (number := self._number_of(anchor[0])) is not None:
            scroll = self.verticalHeader().sectionPosition(number) - anchor[1]
        self.verticalScrollBar().setValue(scroll)

    def size_rows(self) -> None:
        """Override to give rows their own heights."""

    def select(self, key: Hashable, *, scroll: bool = True) -> bool:
        """Make a row current without `picked`. If there is no such row, nothing stays selected."""
        if self._owed:  # An open menu keeps its row.
            self._owed = _Highlight([key], key)
            return self._number_of(key) is not None
        index = self.currentIndex()
        if self.selectionModel().isSelected(index) and self.key(self.rows[index.row()]) == key:
            return True
        number = self._number_of(key)
        if number is None:
            self.clearSelection()
            return False
        self._by_program = True
        self._make_current(number, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self._by_program = False
        if scroll and not self.viewport().rect().contains(self.visualRect(self._model.index(number))):
            self.scrollTo(self._model.index(number), QAbstractItemView.ScrollHint.PositionAtCenter)
        return True

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        self._moved |= not self._by_program

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.used.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.current is not None:
            self.opened.emit(self.current)
            return
        if is_delete_key(event):
            event.ignore()  # The window previews the deletion.
            return
        self._moved = False
        if event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End) and self.rows:
            self.setCurrentIndex(self._model.index(0 if event.key() == Qt.Key.Key_Home else len(self.rows) - 1))
        elif event.key() == Qt.Key.Key_Down and self.current is not None and not self.selectedIndexes():
            self.selectRow(self.currentIndex().row())
        else:
            super().keyPressEvent(event)
        if self._moved:
            self._pick()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """Only the left button selects. A right click is `contextMenuEvent`'s."""
        self._give_back()
        self._moved = False
        if event.button() == Qt.MouseButton.LeftButton:
            super().mousePressEvent(event)
        else:
            event.ignore()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() in (Qt.MouseButton.NoButton, Qt.MouseButton.LeftButton):
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            super().mouseReleaseEvent(event)
            if self._moved:  # by a drag, or a Ctrl+click that left one row
                self._pick()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        """The menu is about the highlighted rows, so a row outside them takes the highlight first."""
        self._give_back()
        if event.reason() == QContextMenuEvent.Reason.Keyboard:
            index = self.currentIndex()
            position = self.viewport().mapToGlobal(self.visualRect(index).center())
        else:
            position = event.globalPos()
            index = self.indexAt(self.viewport().mapFromGlobal(position))
        if not index.isValid():
            return
        before, row = self._highlight(), self.key(self.rows[index.row()])
        is_new = row not in before.selected
        self._show_highlight(_Highlight([row] if is_new else before.selected, row))
        if is_new and self.picks_for_menu:
            self._pick()
        elif is_new:
            self._owed = before
        self.menu_wanted.emit(position)
        if isinstance(menu := QApplication.activePopupWidget(), QMenu):
            # A menu hides before its entry is triggered, and the entry may still ask which row is current.
            menu.aboutToHide.connect(self._menu_closed, Qt.ConnectionType.QueuedConnection)
        else:
            self._give_back()

    def _menu_closed(self) -> None:
        if QApplication.activePopupWidget() is None:
            self._give_back()

    def _give_back(self) -> None:
        owed, self._owed = self._owed, None
        if owed:
            self._show_highlight(owed)

    def _pressed(self, index: QModelIndex) -> None:
        if self.selectionModel().isSelected(index):
            self._pick()

    def _pick(self) -> None:
        self._moved = False
        if len(selected := self.selected) == 1:
            self.picked.emit(selected[0])
        self.used.emit()

    def _highlight(self) -> _Highlight:
        return _Highlight([*map(self.key, self.selected)], None if self.current is None else self.key(self.current))

    def _show_highlight(self, highlight: _Highlight) -> None:
        """Without `picked`. Rows that are gone are passed over."""
        wanted = {*highlight.selected, highlight.current} - {None}
        numbers = {key: at for at, key in enumerate(map(self.key, self.rows)) if key in wanted} if wanted else {}
        selection = QItemSelection()
        for key in filter(numbers.__contains__, highlight.selected):
            selection.select(self._model.index(numbers[key]), self._model.index(numbers[key]))
        self._by_program = True
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self._make_current(numbers.get(highlight.current, -1), QItemSelectionModel.SelectionFlag.NoUpdate)
        self._by_program = False

    def _number_of(self, key: Hashable) -> int | None:
        return next((number for number, row in enumerate(self.rows) if self.key(row) == key), None)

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
        hovered = view.is_hovered(option.rect)
        if selected or focused or hovered:
            fill = theme.tint(view.tone, 0.2) if view.tone else theme.colour("selection")
            painter.setBrush(fill if selected else theme.colour("hover") if hovered else Qt.BrushStyle.NoBrush)
            # A row that has only the focus must not pass for a selected one.
            line = Qt.PenStyle.SolidLine if selected else Qt.PenStyle.DotLine
            painter.setPen(QPen(theme.tint(view.tone or "accent", 0.6), 1, line) if focused else Qt.PenStyle.NoPen)
            painter.drawRoundedRect(QRectF(option.rect).adjusted(4.5, 0.5, -4.5, -0.5), 5, 5)
        view.paint_row(painter, option.rect.adjusted(12, 0, -12, 0), view.rows[index.row()], selected)
        painter.restore()
