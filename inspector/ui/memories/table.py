"""The rows of the table, each with a tick box."""

from collections.abc import Collection, Sequence
from datetime import datetime

from PySide6.QtCore import QCoreApplication, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent, QPainter, QPen, QResizeEvent

from inspector.model.address import StoreAddress
from inspector.model.item_filter import FieldPath, ItemOrder, Pattern
from inspector.model.item_table import ItemRow, ItemTable
from inspector.model.store import visible_namespace
from inspector.model.text import size_text, visible_name
from inspector.ui.cleanup.columns import cells
from inspector.ui.icons import paint_icon
from inspector.ui.memories.columns import Kind, SortHeadings, TableColumn, fitting
from inspector.ui.memories.origins import OriginFeed
from inspector.ui.theme import Tone, font, theme
from inspector.ui.widgets.rows import RowList, is_delete_key, paint_pill, paint_text
from inspector.ui.words import clock, distance

_ROW_HEIGHT = 26
_ROWS_MEASURED = 60
_LONGEST_PLAIN_KEY = 24
_MOVES = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown, Qt.Key.Key_Home, Qt.Key.Key_End)


class ItemList(RowList[ItemRow]):
    """One row is highlighted, and is read below. Any number are ticked: all that match or none, but for `flipped`."""

    picks_for_menu = True
    ticks_changed = Signal()
    delete_wanted = Signal()
    up_wanted = Signal()
    author_clicked = Signal(object)

    def __init__(self, origins: OriginFeed) -> None:
        super().__init__(QCoreApplication.translate("ItemList", "Memories"), _ROW_HEIGHT, "store")
        self.origins = origins
        self.headings = SortHeadings(self)
        self.order = ItemOrder()
        self.is_ranked = False
        """The rows are the results of a search, in its order, and not all that pass the filter."""
        self.all_ticked = False
        self.flipped: set[StoreAddress] = set()
        self.columns: list[TableColumn] = []
        self.offered: list[TableColumn] = []
        self.hidden_kinds: set[Kind] = {"key"}
        self._pattern: Pattern = ()
        self._first_left_out: StoreAddress | None = None
        origins.changed.connect(self.redraw)
        self.verticalScrollBar().rangeChanged.connect(self.fit_columns)

    def show_table(
        self, table: ItemTable, pattern: Pattern, fields: Sequence[FieldPath], kinds: Collection[Kind]
    ) -> None:
        """`kinds` are the columns that this source can fill."""
        self._pattern = pattern
        self._first_left_out = next((row.address for row in table.rows if row.left_out), None)
        sample = table.rows[:: len(table.rows) // _ROWS_MEASURED + 1]
        score = [TableColumn("score", 40, right=True).sized()] if self.is_ranked else []
        columns = [TableColumn("tick", 16), *score, TableColumn("memory")]
        if remarks := {row.remark for row in table.rows if row.remark}:
            columns.append(TableColumn("remark").sized([*remarks], 190))
        columns.append(TableColumn("key").sized([visible_name(row.address.key) for row in sample], 260))
        if any(row.address.namespace != pattern for row in table.rows):
            columns.append(TableColumn("namespace").sized([self._namespace_text(row) for row in sample], 130))
        for path in fields:
            texts = [row.fields[path] for row in sample if path in row.fields]
            columns.append(TableColumn("field", field=path).sized(texts))
        further = (
            TableColumn("owner", 56),
            TableColumn("author", 104),
            TableColumn("size", 44, right=True),
            TableColumn("updated", 58, right=True),
            TableColumn("expires", 52, right=True),
            TableColumn("embedded", right=True),
        )
        self.offered = [*columns, *(column.sized() for column in further if column.kind in kinds)]
        self.set_rows(table.rows)
        self.fit_columns()

    def fit_columns(self) -> None:
        wanted = [column for column in self.offered if column.kind not in self.hidden_kinds]
        self.columns = fitting(wanted, self.viewport().width() - 24, self.order)
        tick = "square-half-fill" if self.flipped else "check-square-fill" if self.all_ticked else "square"
        self.headings.show_columns(self.columns, None if self.is_ranked else self.order, tick)
        self.redraw()

    def tick_all(self, ticked: bool) -> None:
        self.all_ticked = ticked and not self.is_ranked
        self.flipped = {row.address for row in self.rows} if ticked and self.is_ranked else set()
        self._ticks_changed()

    def is_ticked(self, row: ItemRow) -> bool:
        return self.all_ticked != (row.address in self.flipped)

    def column_at(self, position: QPoint) -> TableColumn | None:
        return next((column for column, cell in self.headings.places() if position.x() <= cell.right() + 5), None)

    def key(self, row: ItemRow) -> StoreAddress:
        return row.address

    def describe(self, row: ItemRow) -> str:
        facts = ((column.title, self._cell(column, row)[0]) for column in self.columns if column.kind != "memory")
        ticked = [self.tr("selected")] if self.is_ticked(row) else []
        return ", ".join([row.preview, row.address.label, *(f"{name} {it}" for name, it in facts if it), *ticked])

    def tip(self, row: ItemRow) -> str:
        times = ((self.tr("Updated {0}"), row.updated_at), (self.tr("Expiry {0}"), row.expires_at))
        lines = row.preview, row.address.label, row.remark, *(text.format(clock(at)) for text, at in times if at)
        return "\n".join(filter(None, lines))

    def paint_row(self, painter: QPainter, rect: QRect, row: ItemRow, selected: bool) -> None:
        ticked = self.is_ticked(row)
        if ticked and not selected:
            paint_pill(painter, rect.adjusted(-7, 1, 7, -1), "accent", 0.08)
        if (is_cut := row.address == self._first_left_out) or row.starts_group:
            style = Qt.PenStyle.DashLine if is_cut else Qt.PenStyle.SolidLine
            painter.setPen(QPen(theme.colour("accent" if is_cut else "rule"), 1, style))
            painter.drawLine(rect.topLeft(), rect.topRight())
        for column, cell in zip(self.columns, cells(rect, [it.width for it in self.columns]), strict=True):
            if column.kind == "tick":
                paint_icon(painter, cell, "check-square-fill" if ticked else "square", "accent" if ticked else "faint")
            elif column.kind == "memory":
                self._paint_memory(painter, cell, row)
            elif column.kind == "embedded" and row.embedded:
                paint_icon(painter, QRect(cell.right() - 12, cell.center().y() - 5, 13, 13), "check-bold", "good")
            else:
                text, tone = self._cell(column, row)
                in_middle = column.kind in ("key", "namespace", "owner")
                paint_text(painter, cell, text, tone, font(12), right=column.right, middle=in_middle)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit_columns()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at, before = event.position().toPoint(), self.currentIndex().row()
        number, column, keys = self.rowAt(at.y()), self.column_at(at), event.modifiers()
        if number < 0 or event.button() != Qt.MouseButton.LeftButton:
            super().mousePressEvent(event)
            return
        row, had_ticks = self.rows[number], self.all_ticked or bool(self.flipped)
        if keys & Qt.KeyboardModifier.ShiftModifier:
            self._tick_between(max(before, 0), number)
        elif keys & Qt.KeyboardModifier.ControlModifier and not had_ticks and before not in (-1, number):
            self._tick([self.rows[before], row], True)
        elif keys & Qt.KeyboardModifier.ControlModifier or (column and column.kind == "tick"):
            self._tick([row], not self.is_ticked(row))
        self.select(row.address, scroll=False)
        self.picked.emit(row)
        self.used.emit()
        if self._is_link(at) and not keys:
            self.author_clicked.emit(row)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        at = event.position().toPoint()
        if (column := self.column_at(at)) and column.kind == "tick":
            self.mousePressEvent(event)
        elif event.button() == Qt.MouseButton.LeftButton and self.rowAt(at.y()) >= 0:
            self.opened.emit(self.rows[self.rowAt(at.y())])

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        is_link = self._is_link(event.position().toPoint())
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if is_link else Qt.CursorShape.ArrowCursor)
        super().mouseMoveEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, before = event.key(), self.currentIndex().row()
        if event.matches(QKeySequence.StandardKey.SelectAll) or key == Qt.Key.Key_Escape:
            self.tick_all(key != Qt.Key.Key_Escape)
        elif key == Qt.Key.Key_Space and self.current:
            self._tick([self.current], not self.is_ticked(self.current))
        elif is_delete_key(event):
            self.delete_wanted.emit()
        elif key == Qt.Key.Key_Backspace:
            self.up_wanted.emit()
        elif key == Qt.Key.Key_Left and not event.modifiers():
            event.ignore()  # The page turns to the tree.
        else:
            super().keyPressEvent(event)
            if key in _MOVES and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
                self._tick_between(max(before, 0), self.currentIndex().row())

    def _is_link(self, position: QPoint) -> bool:
        column, number = self.column_at(position), self.rowAt(position.y())
        author = self.origins.authors.get(self.rows[number].address) if number >= 0 else None
        return bool(column and column.kind == "author" and author and author.write)

    def _tick_between(self, first: int, last: int) -> None:
        self._tick(self.rows[min(first, last) : max(first, last) + 1], True)

    def _tick(self, rows: Sequence[ItemRow], ticked: bool) -> None:
        addresses = {row.address for row in rows}
        self.flipped = self.flipped - addresses if ticked == self.all_ticked else self.flipped | addresses
        self._ticks_changed()

    def _ticks_changed(self) -> None:
        self.fit_columns()
        self.ticks_changed.emit()

    def _paint_memory(self, painter: QPainter, cell: QRect, row: ItemRow) -> None:
        """A key is shown where it says something: a path, or a short name."""
        glyph = "warning" if row.problem else "file-text" if row.is_file else "brackets-curly"
        paint_icon(painter, QRect(cell.left(), cell.center().y() - 6, 14, 14), glyph, "bad" if row.problem else "faint")
        cell = cell.adjusted(20, 0, 0, 0)
        if "key" in self.hidden_kinds and (
            row.is_file or len(row.address.key) <= _LONGEST_PLAIN_KEY or not row.preview
        ):
            room = cell.adjusted(0, 0, -cell.width() // 2 if row.preview else 0, 0)
            key = visible_name(row.address.key)
            cell.setLeft(cell.left() + paint_text(painter, room, key, "store", font(12), middle=True) + 8)
        tone: Tone = "bad" if row.problem else "faint" if row.left_out else "muted" if row.expired else "text"
        paint_text(painter, cell, row.preview, tone)

    def _namespace_text(self, row: ItemRow) -> str:
        """Its last labels, as far as the pattern leaves them open."""
        labels, pattern = row.address.namespace, self._pattern
        return visible_namespace(tuple(it for at, it in enumerate(labels) if pattern[at : at + 1] != (it,))[-2:])

    def _cell(self, column: TableColumn, row: ItemRow) -> tuple[str, Tone]:
        match column.kind:
            case "score":
                return "–" if row.score is None else f"{row.score:.3f}", "muted"
            case "remark":
                return row.remark, "warning"
            case "key":
                return visible_name(row.address.key), "muted"
            case "namespace":
                return self._namespace_text(row), "muted"
            case "field":
                return row.fields.get(column.field, ""), "muted"
            case "owner":
                return self.origins.owner_text(row.address.namespace)
            case "author":
                return self.origins.author_text(row.address)
            case "size":
                return size_text(row.size), "faint"
            case "updated":
                return self._ago(row.updated_at), "muted"
            case "expires" if row.expired:
                return self.tr("expired"), "bad"
            case "expires":
                return (
                    (self.tr("in {0}").format(distance(row.expires_at)), "muted")
                    if row.expires_at
                    else (self.tr("never"), "faint")
                )
            case "embedded":
                return ", ".join(row.embedded or ()) or "–", "faint"
        return "", "muted"

    def _ago(self, moment: datetime | None) -> str:
        return self.tr("{0} ago").format(distance(moment)) if moment else ""
