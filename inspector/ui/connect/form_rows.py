"""Rows of fields that the user adds and removes."""

from typing import Generic, TypeVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from inspector.ui.widgets.layout import column


class FormRow(QWidget):
    changed = Signal()
    removed = Signal()


Row = TypeVar("Row", bound=FormRow)


class FormRows(QWidget, Generic[Row]):
    """Subclasses lay out `lines`."""

    changed = Signal()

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
