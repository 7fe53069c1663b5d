"""Giving one part of the Threads page all of its room, and taking that back."""

from PySide6.QtCore import QByteArray, QObject, Qt, Signal
from PySide6.QtWidgets import QSplitter, QWidget


class Maximiser(QObject):
    """`middle` holds the panes above the viewer. A maximised pane keeps the viewer beside it, to read what it lists."""

    changed = Signal()

    def __init__(self, middle: QSplitter, tabs: QWidget, timeline: QWidget) -> None:
        super().__init__(middle)
        self._middle, self._tabs, self._timeline = middle, tabs, timeline
        self.part: QWidget | None = None
        self._hidden: list[QWidget] = []
        self._split = QByteArray()

    def toggle(self, part: QWidget) -> None:
        was_large = part is self.part
        self.restore()
        if not was_large:
            self._maximise(part)

    def make_room_for(self, part: QWidget) -> None:
        if self.part is not part:
            self.restore()

    def restore(self) -> None:
        if self.part is None:
            return
        self.part = None
        self._middle.restoreState(self._split)
        for widget in self._hidden:
            widget.show()
        self.changed.emit()

    def _maximise(self, part: QWidget) -> None:
        middle, parent = self._middle, part.parentWidget()
        panes, self._split = middle.widget(0), middle.saveState()
        assert panes
        others: list[QWidget | None] = [self._tabs, self._timeline, middle if part is self._tabs else panes]
        if panes.isAncestorOf(part) and isinstance(parent, QSplitter):
            others[-1:] = map(parent.widget, range(parent.count()))
            middle.setOrientation(Qt.Orientation.Horizontal)
            middle.setSizes([1_000, 1_000])
        self.part, self._hidden = part, [it for it in others if it and it is not part and not it.isHidden()]
        for widget in self._hidden:
            widget.hide()
        part.show()
        self.changed.emit()
