"""Find, and go to a line."""

import re
from collections.abc import Iterator

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame

from inspector.ui.viewer.text.canvas import Canvas, FindMatch
from inspector.ui.viewer.text.rows import NEW, OLD
from inspector.ui.widgets.controls import field, icon_button
from inspector.ui.widgets.labels import Label
from inspector.ui.widgets.layout import STRETCH, row

_MOST_MATCHES = 1_000
_SLICE = 200_000  # characters searched between repaints


class FindBar(QFrame):
    """Case matters only if the query has a capital letter."""

    def __init__(self, canvas: Canvas) -> None:
        super().__init__()
        self._canvas = canvas
        self._for_line = False
        self._matches: list[FindMatch] = []
        self._searching: Iterator[None] = iter(())
        self._timer = QTimer(self, interval=0)
        self._timer.timeout.connect(self._search_on)
        self.query = field(self.tr("Find"), icon_name="magnifying-glass")
        self.query.setMaxLength(500)
        self.query.setMaximumWidth(300)
        self.query.textChanged.connect(self._typed)
        self.count = Label(look="small", tone="muted")
        previous = icon_button("caret-up", self.tr("Previous match"), lambda: self.step(-1))
        following = icon_button("caret-down", self.tr("Next match"), lambda: self.step(1))
        close = icon_button("x", self.tr("Close find"), self.dismiss)
        self.setProperty("surface", "panel")
        self.setProperty("edge", "top")
        self.setLayout(row((self.query, 3), previous, following, self.count, STRETCH, close, margins=(8, 4), spacing=4))
        self.hide()

    def begin(self, *, for_line: bool = False) -> None:
        selected = "" if for_line else self._canvas.selected_text()
        if for_line != self._for_line:
            self._for_line = for_line
            self.query.clear()
        self.query.setPlaceholderText(self.tr("Go to line") if for_line else self.tr("Find"))
        self.show()
        if selected and len(selected) < 100 and "\n" not in selected:
            self.query.setText(selected)
        self.query.setFocus()
        self.query.selectAll()
        self.search_again()

    def dismiss(self) -> None:
        self._canvas.setFocus()
        self.hide()
        self.search_again()

    def search_again(self, *, move: bool = False) -> None:
        """For when the text has changed."""
        query = "" if self.isHidden() or self._for_line else self.query.text()
        pattern = re.compile(re.escape(query), re.IGNORECASE if query == query.lower() else 0) if query else None
        self._canvas.pattern, self._canvas.match, self._matches = pattern, None, []
        self._canvas.viewport().update()
        self._searching = self._search(pattern, len(query), move) if pattern else iter(())
        if pattern:
            self._timer.start()
        else:
            self.count.setText("")

    def step(self, direction: int) -> None:
        if not self._matches:
            return
        if self._canvas.match in self._matches:
            number = self._matches.index(self._canvas.match) + direction
        else:
            number = sum(self._row_of(match) < self._canvas.top[0] for match in self._matches)
        self._canvas.match = match = self._matches[number % len(self._matches)]
        self._canvas.reveal(match.side, match.start)
        self._show_count()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        entered = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if event.key() == Qt.Key.Key_Escape or (entered and self._for_line):
            self.dismiss()
        elif entered:
            self.step(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
        else:
            super().keyPressEvent(event)

    def _typed(self, text: str) -> None:
        if not self._for_line:
            self.search_again(move=True)
        elif text.strip().isdecimal():
            self._canvas.go_to_line(int(text))

    def _search_on(self) -> None:
        if next(self._searching, StopIteration):
            self._timer.stop()

    def _search(self, pattern: re.Pattern[str], length: int, move: bool) -> Iterator[None]:
        canvas, matches = self._canvas, list[FindMatch]()
        # Lines that both versions share are found once, on the new side.
        only_old = (block for block in canvas.rows.blocks if block.changed or block.new_start == block.new_end)
        spans = [(OLD, range(block.old_start, block.old_end)) for block in only_old]
        searched = 0
        for side, pieces in [(NEW, range(len(canvas.texts[NEW]))), *spans]:
            text = canvas.texts[side]
            at, end = text.starts[pieces.start], text.starts[pieces.stop]
            while at < end and len(matches) <= _MOST_MATCHES:
                stop = min(at + _SLICE, end)
                found = pattern.search(text.characters, at, min(stop + length - 1, end))
                if found:
                    matches.append(FindMatch(side, *found.span()))
                reached = found.end() if found else stop
                searched, at = searched + reached - at, reached
                if searched >= _SLICE:
                    searched = 0
                    yield
        self._matches = sorted(matches, key=lambda match: (self._row_of(match), match))
        if move:
            self.step(0)
        self._show_count()

    def _row_of(self, match: FindMatch) -> int:
        return self._canvas.rows.row_of(match.side, self._canvas.texts[match.side].piece_at(match.start))

    def _show_count(self) -> None:
        matches, match = self._matches, self._canvas.match
        total = f"{_MOST_MATCHES:,}+" if len(matches) > _MOST_MATCHES else f"{len(matches):,}"
        if match in matches:
            self.count.setText(self.tr("{0} of {1}").format(matches.index(match) + 1, total))
        else:
            self.count.setText(self.tr("{0} found").format(total) if matches else self.tr("No matches"))
