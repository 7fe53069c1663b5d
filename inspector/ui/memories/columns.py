"""The table's columns: which there are, which of them fit, and their headings."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from PySide6.QtCore import QCoreApplication, QEvent, QRect, Qt, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractScrollArea, QToolTip, QWidget

from inspector.model.item_filter import FieldPath, ItemOrder
from inspector.model.text import visible_name
from inspector.ui.cleanup.columns import cells
from inspector.ui.icons import paint_icon
from inspector.ui.theme import font, theme
from inspector.ui.widgets.labels import tooltip
from inspector.ui.widgets.rows import fit_text, paint_text

Kind = Literal[
    "tick", "score", "memory", "remark", "key", "namespace", "field",
    "owner", "author", "size", "updated", "expires", "embedded",
]  # fmt: skip

_GAP = 10
_ROOM_FOR_TEXT = 260
_MOST_TELLING_FIRST = (
    "tick",
    "memory",
    "score",
    "remark",
    "key",
    "updated",
    "expires",
    "embedded",
    "field",
    "owner",
    "author",
    "namespace",
    "size",
)


class TableColumn(NamedTuple):
    kind: Kind
    width: int = 0
    field: FieldPath = ()
    right: bool = False

    @property
    def title(self) -> str:
        titles = {
            "score": QCoreApplication.translate("TableColumn", "Score"),
            "remark": QCoreApplication.translate("TableColumn", "Note"),
            "memory": QCoreApplication.translate("TableColumn", "Memory"),
            "key": QCoreApplication.translate("TableColumn", "Key"),
            "namespace": QCoreApplication.translate("TableColumn", "Namespace"),
            "owner": QCoreApplication.translate("TableColumn", "Owner"),
            "author": QCoreApplication.translate("TableColumn", "Written by"),
            "size": QCoreApplication.translate("TableColumn", "Size"),
            "updated": QCoreApplication.translate("TableColumn", "Updated"),
            "expires": QCoreApplication.translate("TableColumn", "Expires"),
            "embedded": QCoreApplication.translate("TableColumn", "Embedded"),
        }
        return visible_name(self.field[-1]) if self.field else titles.get(self.kind, "")

    @property
    def long_title(self) -> str:
        return ".".join(map(visible_name, self.field)) or self.title

    @property
    def order(self) -> ItemOrder | None:
        """What a first click on its heading sorts by."""
        orders = {
            "memory": ItemOrder(),
            "field": ItemOrder("field", field=self.field),
            "size": ItemOrder("size", descending=True),
            "updated": ItemOrder("updated", descending=True),
            "expires": ItemOrder("expires"),
        }
        return orders.get(self.kind)

    def sorts(self, order: ItemOrder) -> bool:
        return self.order is not None and (self.order.by, self.order.field) == (order.by, order.field)

    def sized(self, texts: Sequence[str] = (), most: int = 150) -> "TableColumn":
        """As wide as its heading, its sort arrow and these cells need."""
        if self.kind == "embedded":
            return self._replace(width=16)
        heading = fit_text(self.title, font(12, bold=True), most)[1] + (14 if self.order else 2)
        return self._replace(width=max([self.width, heading, *(fit_text(it, font(12), most)[1] + 4 for it in texts)]))


def fitting(columns: Sequence[TableColumn], width: int, order: ItemOrder) -> list[TableColumn]:
    """Those that leave the text its room. The one that is sorted by comes first, and then the most telling."""
    room, kept = width - _ROOM_FOR_TEXT, set()
    for column in sorted(columns, key=lambda it: (not it.sorts(order), _MOST_TELLING_FIRST.index(it.kind))):
        if column.width + _GAP <= room or column.kind in ("tick", "memory"):
            room -= column.width + _GAP
            kept.add(column)
    return [column for column in columns if column in kept]


class SortHeadings(QWidget):
    """A click sorts, or ticks all."""

    clicked = Signal(object)

    def __init__(self, below: QAbstractScrollArea) -> None:
        super().__init__()
        self._below = below
        self._columns: Sequence[TableColumn] = ()
        self._order: ItemOrder | None = None
        self._tick = "square"
        self.setAccessibleName(self.tr("Column headings"))
        self.setFixedHeight(30)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_columns(self, columns: Sequence[TableColumn], order: ItemOrder | None, tick: str) -> None:
        self._columns, self._order, self._tick = columns, order, tick
        self.update()

    def places(self) -> list[tuple[TableColumn, QRect]]:
        area = QRect(12, 0, self._below.viewport().width() - 24, self.height())
        return list(zip(self._columns, cells(area, [it.width for it in self._columns]), strict=True))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            for column, cell in self.places():
                if column.kind == "tick":
                    paint_icon(painter, cell, self._tick, "faint" if self._tick == "square" else "accent")
                if column.kind == "embedded":  # A sign, since the column is only as wide as a tick.
                    paint_text(painter, cell, "≈", "faint", font(15, bold=True), right=True)
                    continue
                sorts = self._order is not None and column.sorts(self._order)
                title, bold = column.title, font(12, bold=True)
                width = paint_text(painter, cell, title, "text" if sorts else "faint", bold, right=column.right)
                if sorts and self._order:
                    left = cell.right() - width - 12 if column.right else cell.left() + width + 3
                    arrow = "arrow-down-bold" if self._order.descending else "arrow-up-bold"
                    paint_icon(painter, QRect(left, cell.center().y() - 4, 10, 10), arrow, "accent")
            painter.setPen(theme.colour("rule"))
            painter.drawLine(self.rect().bottomLeft(), self.rect().bottomRight())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (column := self._column_at(event.position().toPoint().x())):
            self.clicked.emit(column)
        else:
            event.ignore()

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent) or not (column := self._column_at(event.pos().x())):
            return super().event(event)
        tips = {
            "tick": self.tr("Select all that match"),
            "memory": self.tr("Sort by namespace and key"),
            "embedded": self.tr("Embedded: whether it has a vector. Without one, a search by meaning doesn't find it."),
        }
        sort = self.tr("Sort by {0}").format(column.long_title) if column.order and self._order else ""
        QToolTip.showText(event.globalPos(), tooltip(tips.get(column.kind, sort)), self)
        return True

    def _column_at(self, x: int) -> TableColumn | None:
        return next((column for column, cell in self.places() if x <= cell.right() + _GAP // 2), None)
