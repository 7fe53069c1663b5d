"""The list of results: each entry, and under it its matching lines."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QFontMetrics, QPainter

from inspector.model.address import StoreAddress
from inspector.model.search import Line, Match
from inspector.model.store import visible_namespace
from inspector.model.subjects import Entry
from inspector.model.text import printable, short_id, visible_name
from inspector.ui.icons import PLACE_ICONS, paint_icon
from inspector.ui.theme import font, theme
from inspector.ui.widgets.glyphs import shown_characters
from inspector.ui.widgets.rows import RowList, paint_pill, paint_text
from inspector.ui.words import place_name

_LINE_HEIGHT = 22
_LEAD = 14
_NUMBER_WIDTH = 30


class SearchRow(NamedTuple):
    """Without a `line`, the row that names the entry."""

    match: Match
    line: Line | None = None

    @property
    def subject(self) -> Entry:
        number = self.line.number if self.line else next((it.number for it in self.match.lines if it.number), None)
        return Entry(self.match.rebuilt or self.match.address, number)


def results_of(match: Match) -> Iterator[SearchRow]:
    yield SearchRow(match)
    yield from (SearchRow(match, line) for line in match.lines if line.number)


class ResultList(RowList[SearchRow]):
    def __init__(self, name: str) -> None:
        super().__init__(name, _LINE_HEIGHT)
        self.users: dict[str | None, str] = {}  # by thread

    def size_rows(self) -> None:
        for number, row in enumerate(self.rows):
            if row.line is None:
                self.setRowHeight(number, 2 * _LINE_HEIGHT - 2)

    def key(self, row: SearchRow) -> Hashable:
        return row.match.address, row.match.rebuilt, row.match.message, row.line and row.line.number

    def describe(self, row: SearchRow) -> str:
        if row.line:
            return f"{row.line.number}: {row.line.text}"
        return f"{_name(row.match)}, {self._where(row.match)}"

    def paint_row(self, painter: QPainter, rect: QRect, row: SearchRow, selected: bool) -> None:
        match = row.match
        if row.line:
            self._paint_line(painter, rect, row.line)
            return
        place = match.address.place
        paint_icon(
            painter,
            QRect(rect.left(), rect.top() + 7, 15, 15),
            "chats" if match.in_conversation else PLACE_ICONS[place],
            place,
        )
        name = QRect(rect.left() + 22, rect.top() + 4, rect.width() - 22, 20)
        if match.more:
            more = self.tr("+{0} lines").format(f"{match.more:,}")
            name.setRight(name.right() - 6 - paint_text(painter, name, more, "faint", font(11), right=True))
        paint_text(painter, name, _name(match), "text", font(bold=True), middle=True)
        paint_text(
            painter, QRect(name.left(), name.bottom(), rect.width() - 22, 16), self._where(match), "muted", font(11)
        )

    def _where(self, match: Match) -> str:
        address = match.address
        if match.in_conversation:
            user, path = self.users.get(match.thread_id), match.path and visible_name(match.path)
            return " · ".join(filter(None, [self.tr("Chat"), user and visible_name(user), match.note, path]))
        if isinstance(address, StoreAddress):
            home = visible_namespace(address.namespace)
        else:
            home = match.thread_title or short_id(match.thread_id or "") if address.place == "state" else ""
        return " · ".join(filter(None, [place_name(address.place), match.note, home]))

    def _paint_line(self, painter: QPainter, rect: QRect, line: Line) -> None:
        number = QRect(rect.left(), rect.top(), _NUMBER_WIDTH, rect.height())
        paint_text(painter, number, str(line.number), "faint", font(11, mono=True), right=True)
        start, end = line.span
        before, found, after = (_flat(part) for part in (line.text[:start], line.text[start:end], line.text[end:]))
        mono = font(12, mono=True)
        metrics = QFontMetrics(mono)
        area = rect.adjusted(_NUMBER_WIDTH + 8, 0, 0, 0)
        before = before.lstrip()
        if metrics.horizontalAdvance(before + found) > area.width() and len(before) > _LEAD:
            before = "…" + before[-_LEAD:]
        if found:
            left = area.left() + metrics.horizontalAdvance(before)
            mark = QRect(left - 1, rect.top() + 3, metrics.horizontalAdvance(found) + 2, rect.height() - 6)
            paint_pill(painter, mark.intersected(area.adjusted(-1, 0, 0, 0)), "warning", 0.3)
        painter.setFont(mono)
        painter.setPen(theme.colour("text"))
        text = metrics.elidedText(before + found + after, Qt.TextElideMode.ElideRight, area.width())
        shown_characters.add(text)
        painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, text)


def _name(match: Match) -> str:
    if match.in_conversation:
        return printable(match.thread_title or short_id(match.thread_id or ""))
    return visible_name(match.path or match.address.path)


def _flat(text: str) -> str:
    return printable(text.replace("\t", " ").replace("\n", " "))
