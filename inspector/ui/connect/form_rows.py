"""Rows of fields that the user adds and removes."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Generic, TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from inspector.ui.widgets.layout import column


class FormRow(QWidget):
    changed = Signal()
    removed = Signal()

    controls: Sequence[QWidget]
    """In the order that Tab visits them."""


Row = TypeVar("Row", bound=FormRow)


class FormRows(QWidget, Generic[Row]):
    """Subclasses lay out `lines`, and after it `add_button`."""

    changed = Signal()

    add_button: QWidget

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[Row] = []
        self.lines = column(spacing=6)

    def append(self, line: Row) -> Row:
        line.changed.connect(self.changed)
        line.removed.connect(lambda: self.remove(line))
        self.rows.append(line)
        self.lines.addWidget(line)
        line.show()
        _insert_before(self.add_button, line.controls)
        return line

    def remove(self, line: Row) -> None:
        self._drop(line)
        self.changed.emit()

    def clear(self) -> None:
        for line in list(self.rows):
            self._drop(line)

    def _drop(self, line: Row) -> None:
        self.rows.remove(line)
        line.hide()
        line.deleteLater()


def _insert_before(later: QWidget, widgets: Sequence[QWidget]) -> None:
    """Qt puts new widgets last in their window, so they are moved to just before `later`."""
    previous = later.previousInFocusChain()
    while previous and previous is not later and previous.focusPolicy() == Qt.FocusPolicy.NoFocus:
        previous = previous.previousInFocusChain()
    before = [previous] if previous and previous is not later and previous not in widgets else []
    for first, second in pairwise([*before, *widgets, later]):
        QWidget.setTabOrder(first, second)
