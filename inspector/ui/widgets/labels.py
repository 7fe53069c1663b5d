"""Labels and tooltips that never read their text as markup."""

import html
from typing import Literal

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from inspector.model.text import one_line, printable
from inspector.ui.theme import Tone, font
from inspector.ui.widgets.glyphs import shown_characters

Look = Literal["body", "title", "display", "strong", "small", "section", "chip", "mono"]


def tooltip(text: str) -> str:
    """Tooltips are always rich text to Qt, so the text is escaped."""
    if not text:
        return ""
    wrapping = "pre-wrap" if max(map(len, text.split("\n"))) > 70 else "pre"
    return f'<qt><p style="white-space: {wrapping}">{html.escape(printable(text[:2000]))}</p></qt>'


def literal(text: str, limit: int = 80) -> str:
    """Stored text for a button, tab or menu entry, where `&` would mark a shortcut."""
    return one_line(text, limit).replace("&", "&&")


def restyle(widget: QWidget, **properties: str | None) -> None:
    """Set properties that the style sheet selects on."""
    if any(widget.property(name) != value for name, value in properties.items()):
        for name, value in properties.items():
            widget.setProperty(name, value)
        if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
            widget.style().unpolish(widget)
            widget.style().polish(widget)


def shortened(text: str, metrics: QFontMetrics, room: int, *, middle: bool = False) -> str:
    """Whole parts go before a word is cut: a path's folders if `middle`, and otherwise the last of several facts."""
    separator = "/" if middle else " · "
    parts = text.split(separator)
    if middle:
        shorter = [separator.join(["…", *parts[start:]]) for start in range(1, len(parts)) if parts[start]]
        shorter += filter(None, parts[-1:])
    else:
        shorter = [separator.join(parts[:end]) + " …" for end in range(len(parts) - 1, 0, -1)]
    for candidate in (text, *shorter):
        if metrics.horizontalAdvance(candidate) <= room:
            return candidate
    return metrics.elidedText(text, Qt.TextElideMode.ElideMiddle if middle else Qt.TextElideMode.ElideRight, room)


class Label(QLabel):
    def __init__(
        self,
        text: str = "",
        look: Look = "body",
        tone: Tone | None = None,
        *,
        wrap: bool = False,
        selectable: bool = False,
    ) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(wrap)
        self.setText(text)
        restyle(self, look=look, tone=tone)
        if look == "mono":
            self.setFont(font(12, mono=True))
        if look == "chip":
            self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        if selectable:
            self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)

    def setText(self, text: str) -> None:
        shown_characters.add(text)
        super().setText(printable(text))

    def setToolTip(self, text: str) -> None:
        super().setToolTip(tooltip(text))

    def set_tone(self, tone: Tone | None) -> None:
        restyle(self, tone=tone)


class ElidedLabel(Label):
    """One line that gives way when there is no room. Its tooltip has the whole text."""

    def __init__(self, text: str = "", look: Look = "body", tone: Tone | None = None, *, middle: bool = False) -> None:
        super().__init__(text, look, tone)
        self._middle = middle
        self.setMinimumWidth(1)

    def setText(self, text: str) -> None:
        super().setText(one_line(text, 500))
        self.setToolTip(text)

    def paintEvent(self, event: QPaintEvent) -> None:
        area, metrics = self.contentsRect(), self.fontMetrics()
        if metrics.horizontalAdvance(self.text()) <= area.width():
            super().paintEvent(event)
            return
        with QPainter(self) as painter:
            painter.setPen(self.palette().color(self.foregroundRole()))
            painter.drawText(area, self.alignment(), shortened(self.text(), metrics, area.width(), middle=self._middle))
