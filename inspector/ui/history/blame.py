"""The viewer's Blame mode: each line beside the write that last set it."""

from bisect import bisect_right
from collections.abc import Hashable, Sequence
from itertools import accumulate

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QMouseEvent, QPainter

from inspector.api.versions import masked_text
from inspector.model.blame import NOBODY, History, Revision
from inspector.model.text import as_text, printable, size_text
from inspector.ui.history.feed import Feed
from inspector.ui.history.view import HistoryView
from inspector.ui.replay.wording import action_name, agent_name, step_name
from inspector.ui.shell import Shell
from inspector.ui.theme import Tone, font, theme
from inspector.ui.widgets.layout import column, surface
from inspector.ui.widgets.rows import RowList, paint_text
from inspector.ui.words import clock, distance

_LARGEST_TEXT = 1_000_000
_LETTERS_DRAWN = 400
_ROW = 21


class Blame(HistoryView):
    def __init__(self, shell: Shell, feed: Feed) -> None:
        body = column(margins=(0, 4, 0, 0))
        super().__init__(shell, feed, surface(body))
        self._lines = _Lines(self.tr("Lines and who set them"), feed)
        self._masked = ("", ""), ""  # the last text and path, and how they are shown
        body.addWidget(self._lines)
        self._lines.opened.connect(self._open)
        self._lines.clicked.connect(self._clicked)
        self._lines.menu_wanted.connect(self._show_line_menu)
        self.setFocusProxy(self._lines)
        shell.state.revealed.changed.connect(self.redraw)

    def show_history(self, history: History) -> None:
        current = self.feed.current()
        revision = None if current is None else history.revisions[current]
        data = revision.version.data if revision else None
        if revision and (revision.too_large or len(data or b"") > _LARGEST_TEXT):
            limit = self.tr("Blame shows texts of up to {0}.").format(size_text(_LARGEST_TEXT))
            self.frame.show_notice(self.tr("Too large"), limit)
        elif revision is None or revision.version.certainty == "unknown":
            if history.finished:
                self.frame.show_notice(
                    self.tr("No blame for this version"), self.tr("No recorded write left this text.")
                )
            else:
                self.frame.show_loading()
        elif not data:
            self.frame.show_notice(self.tr("No lines"), self.tr("It is empty or doesn't exist at this point."))
        elif (text := as_text(data)) is None:
            self.frame.show_notice(self.tr("Not text"), self.tr("The History tab lists its versions."))
        elif self.shell.state.revealed.value or self._masked[0] == (text, history.address.path):
            text = text if self.shell.state.revealed.value else self._masked[1]
            self._lines.show_text(text.split("\n"), revision.owners, history.address.place)
        else:
            # Blank lines keep the scroll. The old ones are another version's, or show this one's secrets.
            self._lines.show_text([""] * (text.count("\n") + 1), revision.owners, history.address.place)
            self.frame.expect()
            self.shell.start(self._mask(text, history.address.path), self)

    async def _mask(self, text: str, path: str) -> None:
        self._masked = (text, path), await self.shell.clicks.call(masked_text, text, path)
        self.redraw()

    def _show_line_menu(self, position: QPoint) -> None:
        line = self._lines.current
        revision = None if line is None else self._lines.owner(line)
        show = (lambda: self.feed.open(revision)) if revision else None
        self.show_menu(position, show, show if revision and revision.write else None, self.whole_entry())

    def _clicked(self) -> None:
        """A click on an author goes there. One on the text only selects the line."""
        line = self._lines.current
        if line is not None and self._lines.pressed_at < self._lines.gutter:
            self._open(line)

    def _open(self, line: int) -> None:
        if revision := self._lines.owner(line):
            self.feed.open(revision)


class _Lines(RowList[int]):
    def __init__(self, name: str, feed: Feed) -> None:
        super().__init__(name, _ROW)
        self._feed = feed
        self._texts: Sequence[str] = ()
        self._starts: list[int] = [0]
        self._owners: list[int] = []
        self._place: Tone = "muted"
        self.pressed_at = 0.0

    @property
    def gutter(self) -> int:
        return min(280, self.viewport().width() * 2 // 5)

    def show_text(self, lines: Sequence[str], runs: Sequence[tuple[int, int]], place: Tone) -> None:
        self._texts, self._place = lines, place
        self._starts = [0, *accumulate(length for length, _ in runs)]
        self._owners = [owner for _, owner in runs]
        self.set_rows(range(min(self._starts[-1], len(lines))))
        self.redraw()

    def owner(self, line: int) -> Revision | None:
        return self._feed.owner(self._number(line))

    def key(self, row: int) -> Hashable:
        return row

    def describe(self, row: int) -> str:
        (author, _), call = self._author(row)
        return f"{' · '.join(filter(None, (author, call)))}: {self._texts[row][:_LETTERS_DRAWN]}"

    def tip(self, row: int) -> str:
        revision = self.owner(row)
        return f"{self.describe(row)}\n{clock(revision.at) if revision else ''}".strip()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.pressed_at = event.position().x()
        super().mousePressEvent(event)

    def paint_row(self, painter: QPainter, rect: QRect, row: int, selected: bool) -> None:
        revision, history = self.owner(row), self._feed.history
        count = len(history.revisions) + history.earlier if history else 1
        # The newer the write, the stronger its stripe.
        strength = 0.2 + 0.8 * (self._number(row) + 1) / max(count, 1)
        tone = self._place if revision and revision.write else "warning" if revision else "faint"
        painter.fillRect(rect.left() - 4, rect.top(), 3, _ROW, theme.tint(tone, min(strength, 1)))
        gutter = QRect(rect.left() + 6, rect.top(), self.gutter - 24, _ROW)
        is_first = row == self._starts[bisect_right(self._starts, row) - 1]
        if is_first and row:
            painter.fillRect(rect.left(), rect.top(), rect.width(), 1, theme.colour("rule"))
        if is_first or row == self.rowAt(0):
            author, call = self._author(row)
            facts = " · ".join(filter(None, (call, distance(revision.at) if revision else "")))
            taken = paint_text(painter, gutter, facts, "faint", font(11), right=True)
            paint_text(painter, gutter.adjusted(0, 0, -taken - 8, 0), *author, font(12))
        paint_text(
            painter, QRect(self.gutter, rect.top(), 36, _ROW), str(row + 1), "faint", font(12, mono=True), right=True
        )
        text = printable(self._texts[row][:_LETTERS_DRAWN].removesuffix("\r")).expandtabs(4)
        area = QRect(self.gutter + 50, rect.top(), rect.right() - self.gutter - 50, _ROW)
        painter.setPen(theme.colour("text"))
        fitted = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, area.width())
        painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, fitted)

    def _number(self, line: int) -> int:
        return self._owners[bisect_right(self._starts, line) - 1]

    def _author(self, line: int) -> tuple[tuple[str, Tone], str]:
        revision = self.owner(line)
        if revision is None:
            return (self.tr("Unknown") if self._number(line) == NOBODY else self.tr("An older version"), "faint"), ""
        write = revision.write
        if write is None:
            return self._feed.author(revision), ""
        if write.backend == "state":
            return (f"{agent_name(write)} · {action_name(write)}", "text"), step_name(write)
        return self._feed.author(revision), action_name(write)
