"""A panel that costs nothing until it is first shown."""

from collections.abc import Callable, Iterator
from functools import cached_property

from PySide6.QtCore import QSize
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from inspector.ui.widgets.layout import column

HOLD_PANELS = "hold_panels"
"""A property of the window. While it is set, a panel that comes into view waits for `build`."""

_POLISHED_AT_ONCE = 10


def polish(panel: QWidget) -> Iterator[None]:
    """Style a panel in small steps. Children come first, since a parent would do all of them."""
    for number, widget in enumerate(reversed(panel.findChildren(QWidget))):
        if number % _POLISHED_AT_ONCE == 0:
            yield
        if isValid(widget):
            widget.ensurePolished()


class Lazy(QWidget):
    def __init__(self, make: Callable[[], QWidget]) -> None:
        super().__init__()
        self._make = make
        self._column = column()
        self.setLayout(self._column)

    @property
    def content(self) -> QWidget:
        self._adopt()
        self._made.show()
        return self._made

    @property
    def waits(self) -> bool:
        """It is in view, with nothing to show."""
        return self.isVisible() and self._column.count() == 0

    def build(self) -> Iterator[None]:
        """Make the content in steps, between which the window can paint."""
        made = self._made
        yield
        self._adopt()
        yield from polish(made)
        made.show()
        yield

    def showEvent(self, event: QShowEvent) -> None:
        if not self.window().property(HOLD_PANELS):
            self.content.show()

    def hasHeightForWidth(self) -> bool:
        return False

    def minimumSizeHint(self) -> QSize:
        """A stack is as large as its largest panel, so a hidden one asks for no room."""
        return super().minimumSizeHint() if self.isVisible() else QSize(0, 0)

    @cached_property
    def _made(self) -> QWidget:
        return self._make()

    def _adopt(self) -> None:
        if self._column.count() == 0:
            self._made.hide()
            self._column.addWidget(self._made)
