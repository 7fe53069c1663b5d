"""What an undo would bring back, each with a tick box."""

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter

from inspector.model.cleanup import Name, UndoChoice, UndoRow
from inspector.ui.cleanup.columns import cells
from inspector.ui.cleanup.preview_list import TickList
from inspector.ui.widgets.rows import paint_text


class UndoList(TickList[UndoRow]):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.choice = UndoChoice()

    def tick_all(self, ticked: bool) -> None:
        self.choice = UndoChoice(ticked)
        self.show_ticks()

    def tick_shown(self, ticked: bool) -> None:
        default, flipped, shown = self.choice.default, self.choice.flipped, {row.name for row in self.rows}
        self.choice = UndoChoice(default, flipped - shown if ticked == default else flipped | shown)
        self.show_ticks()

    def tick_only_shown(self) -> None:
        self.choice = UndoChoice(False)
        self.tick_shown(True)

    def toggle(self, row: UndoRow) -> None:
        self.choice = UndoChoice(self.choice.default, self.choice.flipped ^ {row.name})
        self.show_ticks()

    def key(self, row: UndoRow) -> Name:
        return row.name

    def describe(self, row: UndoRow) -> str:
        return f"{row.label}: {row.text}" if row.text else row.label

    def paint_row(self, painter: QPainter, rect: QRect, row: UndoRow, selected: bool) -> None:
        ticked = row.name in self.choice
        tick, *texts = cells(rect, (18, 0, 0) if row.text else (18, 0))
        self.paint_tick(painter, tick, ticked)
        paint_text(painter, texts[-1], row.label, "muted" if ticked else "faint", middle=True)
        paint_text(painter, texts[0], row.text, "text" if ticked else "faint")
