"""Rows, columns and surfaces, in one expression."""

from typing import Literal, TypeVar

from PySide6.QtCore import Qt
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


def splitter(name: str, orientation: Qt.Orientation, *parts: tuple[QWidget, int]) -> QSplitter:
    """Each part has a first size. The window remembers the sizes of its named splitters."""
    made = QSplitter(orientation)
    made.setObjectName(name)
    made.setHandleWidth(1)
    made.setChildrenCollapsible(False)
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
