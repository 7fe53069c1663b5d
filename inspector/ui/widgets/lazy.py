"""A panel that costs nothing until it is first shown."""

from collections.abc import Callable
from functools import cached_property

from PySide6.QtCore import QSize
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from inspector.ui.widgets.layout import column


class Lazy(QWidget):
    def __init__(self, make: Callable[[], QWidget]) -> None:
        super().__init__()
        self._make = make
        self._column = column()
        self.setLayout(self._column)

    @cached_property
    def content(self) -> QWidget:
        content = self._make()
        self._column.addWidget(content)
        content.show()
        return content

    def showEvent(self, event: QShowEvent) -> None:
        self.content.show()

    def hasHeightForWidth(self) -> bool:
        return False

    def minimumSizeHint(self) -> QSize:
        """A stack is as large as its largest panel, so a hidden one asks for no room."""
        return super().minimumSizeHint() if self.isVisible() else QSize(0, 0)
