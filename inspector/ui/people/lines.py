"""The lists of a user's profile: lines under headings, most of which lead somewhere."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Literal

from PySide6.QtCore import QModelIndex, QRect
from PySide6.QtGui import QPainter

from inspector.model.address import StoreAddress
from inspector.ui.icons import paint_icon
from inspector.ui.theme import Tone, font
from inspector.ui.widgets.rows import RowList, paint_text

_HEADING_HEIGHT, _LINE_HEIGHT, _TWO_LINES_HEIGHT = 30, 24, 40


@dataclass(frozen=True)
class ProfileLine:
    """`aside` stands at the right, and `below` on a second line. A click reads an `item`, and follows any other."""

    key: Hashable
    look: Literal["heading", "entry", "link", "quiet"]
    text: str
    aside: str = ""
    icon: tuple[str, Tone] | None = None
    below: str = ""
    item: StoreAddress | None = None
    follow: Callable[[], object] | None = field(default=None, compare=False)


class ProfileList(RowList[ProfileLine]):
    picks_for_menu = True

    def __init__(self, name: str) -> None:
        super().__init__(name, _LINE_HEIGHT)
        self.clicked.connect(self._clicked)
        self.opened.connect(lambda line: line.follow and line.follow())

    def key(self, row: ProfileLine) -> Hashable:
        return row.key

    def describe(self, row: ProfileLine) -> str:
        return " · ".join(filter(None, (row.text, row.below, row.aside)))

    def size_rows(self) -> None:
        for number, line in enumerate(self.rows):
            if line.look == "heading" or line.below:
                self.setRowHeight(number, _TWO_LINES_HEIGHT if line.below else _HEADING_HEIGHT)

    def paint_row(self, painter: QPainter, rect: QRect, row: ProfileLine, selected: bool) -> None:
        area = rect.adjusted(0, 2, 0, -18) if row.below else QRect(rect)
        if row.icon:
            paint_icon(painter, QRect(area.left(), area.center().y() - 6, 14, 14), *row.icon)
        area.setLeft(area.left() + (22 if row.icon or row.look != "heading" else 0))
        if row.below:
            paint_text(painter, area.translated(0, 17), row.below, "faint", font(11))
        if row.look == "heading" and row.follow:
            paint_icon(painter, QRect(area.right() - 12, area.center().y() - 5, 12, 12), "arrow-right", "faint")
            area.setRight(area.right() - 18)
        area.setRight(area.right() - 10 - paint_text(painter, area, row.aside, "faint", font(11), right=True))
        tones: dict[str, Tone] = {"heading": "text", "entry": "text", "link": "accent", "quiet": "faint"}
        size = 12 if row.look == "link" else 13
        paint_text(painter, area, row.text, tones[row.look], font(size, bold=row.look == "heading"))

    def _clicked(self, index: QModelIndex) -> None:
        line = self.rows[index.row()]
        if line.follow and not line.item:
            line.follow()
