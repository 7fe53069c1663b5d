"""Rows, columns and surfaces, in one expression."""

from typing import Literal, TypeVar

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QHBoxLayout, QLayout, QScrollArea, QSplitter, QVBoxLayout, QWidget

STRETCH = None

# A number is a gap in pixels, STRETCH takes the spare room, and (part, n) grows with weight n.
Part = QWidget | QLayout | int | None | tuple[QWidget | QLayout, int]
Margins = int | tuple[int, int] | tuple[int, int, int, int]
_Box = TypeVar("_Box", bound=QBoxLayout)


def row(*parts: Part, margins: Margins = 0, spacing: int = 8) -> QHBoxLayout:
    return _fill(QHBoxLayout(), parts, margins, spacing)


def column(*parts: Part, margins: Margins = 0, spacing: int = 8) -> QVBoxLayout:
    return _fill(QVBoxLayout(), parts, margins, spacing)


def surface(
    layout: QLayout,
    kind: Literal["base", "panel", "bar", "card"] | None = None,
    edge: Literal["top", "bottom", "right", "both"] | None = None,
) -> QFrame:
    frame = QFrame()
    frame.setProperty("surface", kind)
    frame.setProperty("edge", edge)
    frame.setLayout(layout)
    return frame


class Splitter(QSplitter):
    """One with a name takes up its saved sizes when it is first shown, however late it was made.

    They are the window's property `splitters/NAME`.
    """

    def __init__(self, name: str, orientation: Qt.Orientation) -> None:
        super().__init__(orientation)
        self.setObjectName(name)
        self.setHandleWidth(1)
        self.setChildrenCollapsible(False)
        self.was_shown = False

    @property
    def setting(self) -> str:
        return f"splitters/{self.objectName()}"

    def recall(self) -> None:
        if isinstance(state := self.window().property(self.setting), QByteArray):
            self.restoreState(state)

    def to_remember(self) -> QByteArray:
        return self.saveState()

    def showEvent(self, event: QShowEvent) -> None:
        if not self.was_shown:
            self.was_shown = True
            self.recall()


def splitter(name: str, orientation: Qt.Orientation, *parts: tuple[QWidget, int]) -> QSplitter:
    """Each part has a first size. The window remembers the sizes of its named splitters."""
    made = Splitter(name, orientation)
    for widget, _ in parts:
        made.addWidget(widget)
    made.setSizes([size for _, size in parts])
    return made


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(content)
    return area


def _fill(box: _Box, parts: tuple[Part, ...], margins: Margins, spacing: int) -> _Box:
    box.setContentsMargins(*((margins,) * 4 if isinstance(margins, int) else (margins * 2)[:4]))
    box.setSpacing(spacing)
    for part in parts:
        content, weight = part if isinstance(part, tuple) else (part, 0)
        if content is None:
            box.addStretch(1)
        elif isinstance(content, int):
            box.addSpacing(content)
        elif isinstance(content, QWidget):
            box.addWidget(content, weight)
        else:
            box.addLayout(content, weight)
    return box
