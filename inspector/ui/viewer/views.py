"""The code view and the diff view, for any panel to embed. The worker prepares what they show:

    code.show_text((await shell.clicks.call(api.content.read_content, side, reveal=revealed)).text or Text())
    diff.show_diff(await shell.clicks.call(api.diff.compare, before, after, reveal=revealed, thorough=True))

A side is an address, or `Given(None, path, Version(data), note)`. Both views wrap lines, select, copy and find.
"""

from PySide6.QtCore import QSize
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QWidget

from inspector.model.content import About, Text
from inspector.model.diff import Diff
from inspector.model.text import printable, visible_name
from inspector.ui.viewer.text.canvas import CAPTION_HEIGHT, Canvas, Caption
from inspector.ui.viewer.text.find import FindBar
from inspector.ui.widgets.layout import column
from inspector.ui.widgets.notices import Placeholder

_NARROWEST_SPLIT = 480


class TextView(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.canvas = Canvas(name)
        self.find_bar = FindBar(self.canvas)
        self.holder = Placeholder(self.canvas)
        self.setLayout(column((self.holder, 1), self.find_bar, spacing=0))
        self.setFocusProxy(self.canvas)

    def begin_find(self) -> None:
        self.find_bar.begin()

    def sizeHint(self) -> QSize:
        return QSize(480, 220)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Find):  # In a dialog, the window's shortcut doesn't reach here.
            self.begin_find()
        elif event.matches(QKeySequence.StandardKey.Cancel) and self.find_bar.isVisible():
            self.find_bar.dismiss()
        else:
            super().keyPressEvent(event)


class CodeView(TextView):
    """One text, with line numbers."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.text = Text()

    def show_text(self, text: Text, *, keep_place: bool = False) -> None:
        self.text = text
        if self.canvas.set_texts(None, text, keep_place=keep_place):
            self.canvas.setAccessibleDescription(text.characters[:2000])
            self.find_bar.search_again()

    def go_to_line(self, line: int) -> None:
        """Scroll to a line and mark it."""
        self.canvas.go_to_line(line)


class DiffView(TextView):
    """Two versions. A view too narrow for two columns is unified, whatever `set_layout` was told."""

    def __init__(self, name: str, titles: tuple[str, str] | None = None) -> None:
        super().__init__(name)
        self.diff: Diff | None = None
        self._titles = titles or (self.tr("Before"), self.tr("After"))
        self._unified, self._folding = False, True
        self.canvas.top_margin = CAPTION_HEIGHT

    @property
    def has_changes(self) -> bool:
        return self.diff is not None and any(block.changed for block in self.diff.blocks)

    def show_diff(self, diff: Diff, *, keep_place: bool = False) -> None:
        """Opens with the first change in view, unless `keep_place`."""
        self.diff = diff
        self.canvas.captions = (
            self._caption(self._titles[0], diff.before, diff.after),
            self._caption(self._titles[1], diff.after, diff.before),
        )
        if self.canvas.set_texts(diff.old, diff.new, diff.blocks, keep_place=keep_place):
            self.find_bar.search_again()
        if diff.refusal:
            self.holder.show_notice(self.tr("No line diff"), diff.refusal, "git-diff")
            return
        self.holder.show_content()
        if not keep_place and (changes := self.canvas.rows.changes()):
            self.canvas.show_change(changes[0], only_if_hidden=True)

    def set_layout(self, *, unified: bool, folding: bool = True) -> None:
        self._unified, self._folding = unified, folding
        self.canvas.set_layout(unified=unified or self.width() < _NARROWEST_SPLIT, folding=folding)

    def step_change(self, direction: int) -> bool:
        """Go to the next change (1) or the previous (-1). False if there is none that way."""
        canvas = self.canvas
        here = canvas.top[0] - direction / 2 if canvas.current_row is None else canvas.current_row
        ahead = [row for row in canvas.rows.changes()[::direction] if (row - here) * direction > 0]
        if ahead:
            canvas.show_change(ahead[0])
            canvas.current_row = ahead[0]
        return bool(ahead)

    def resizeEvent(self, event: object) -> None:
        self.set_layout(unified=self._unified, folding=self._folding)

    def _caption(self, title: str, about: About, other: About) -> Caption:
        kinds = {"unknown": self.tr("unknown"), "unreadable": self.tr("unreadable"), "absent": self.tr("not there")}
        kind = kinds.get(about.kind, self.tr("rebuilt") if about.rebuilt else "")
        name = visible_name(about.path) if about.path != other.path else ""
        note = " · ".join(filter(None, ("" if kind in about.note else kind, name, about.note)))
        doubtful = about.rebuilt or about.kind in ("unknown", "unreadable")
        message = about.problem or (self.tr("This file is empty.") if about.size == 0 else "")
        return Caption(title, note, "warning" if doubtful else "muted", printable(message[:400]))
