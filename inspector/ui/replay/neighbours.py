"""The two short lists of the Write tab, each as tall as its rows."""

from collections.abc import Hashable, Sequence
from typing import TypeVar

from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtGui import QPainter

from inspector.model.address import Address
from inspector.model.diff import LineCounts
from inspector.model.writes import Write
from inspector.ui.icons import PLACE_ICONS, paint_icon
from inspector.ui.replay.marks import paint_mark, shape_of
from inspector.ui.replay.wording import action_name, lane_name, lane_tone, step_name, summary, verdict
from inspector.ui.theme import Tone, font
from inspector.ui.widgets.rows import RowList, paint_text

T = TypeVar("T")

_ROW = 22


class _ShortList(RowList[T]):
    def __init__(self, name: str) -> None:
        super().__init__(name, _ROW)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def show_rows(self, rows: Sequence[T]) -> None:
        self.set_rows(rows)
        self.setFixedHeight(len(rows) * _ROW + 2 * self.frameWidth())


class Candidates(_ShortList[Address]):
    def key(self, row: Address) -> Hashable:
        return row

    def describe(self, row: Address) -> str:
        return f"{lane_name(row.place)} {row.label}"

    def paint_row(self, painter: QPainter, rect: QRect, row: Address, selected: bool) -> None:
        paint_icon(painter, QRect(rect.left(), rect.top() + 4, 14, 14), PLACE_ICONS[row.place], row.place)
        paint_text(painter, rect.adjusted(20, 0, 0, 0), row.label, "text", font(12, mono=True), middle=True)


class Neighbours(_ShortList[Write]):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.counts: dict[str, LineCounts] = {}

    def key(self, row: Write) -> Hashable:
        return row.id

    def describe(self, row: Write) -> str:
        return summary(row)

    def paint_row(self, painter: QPainter, rect: QRect, row: Write, selected: bool) -> None:
        paint_mark(painter, QPointF(rect.left() + 3, rect.center().y() + 1), shape_of(row), lane_tone(row.backend), 4)
        effect, tone = self._effect(row)
        taken = paint_text(painter, rect, effect, tone, font(12), right=True)
        step = step_name(row)
        paint_text(painter, rect.adjusted(15, 0, 0, 0), step, "text" if selected else "muted", font(12, bold=selected))
        area = rect.adjusted(80 if step else 15, 0, -taken - 6, 0)
        paint_text(painter, area, action_name(row), "text" if selected else "muted", font(12, mono=True))

    def _effect(self, write: Write) -> tuple[str, Tone]:
        if write.outcome != "ok" or write.lost:
            return verdict(write)
        if counts := self.counts.get(write.id):
            return f"+{counts.added} −{counts.removed}", "muted"
        return {"added": self.tr("created"), "deleted": self.tr("deleted")}.get(write.change or "", ""), "muted"
