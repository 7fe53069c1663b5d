"""Links to what a finding or an answer rests on."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from inspector.model.findings import Link
from inspector.model.text import one_line, short_id
from inspector.ui.icons import paint_icon
from inspector.ui.theme import font, theme
from inspector.ui.widgets.labels import tooltip
from inspector.ui.widgets.layout import column

_INDENT, _PADDING = 22, 3
_WRAPPED = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop | Qt.TextFlag.TextWordWrap


def lead_text(lead: Link) -> str:
    """With the thread's title in place of its id."""
    name = f"“{one_line(lead.thread_title, 50)}”" if lead.thread_title else short_id(lead.thread_id or "")
    return one_line(lead.naming(name), 300)


class _Link(QAbstractButton):
    """A button that wraps its text, which Qt's own can't."""

    def __init__(self, lead: Link) -> None:
        super().__init__()
        self._text = lead_text(lead)
        self.setAccessibleName(self._text)
        self.setToolTip(tooltip(lead.naming(lead.thread_id)))
        self.setFont(font(12))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def sizeHint(self) -> QSize:
        return QSize(200, self.heightForWidth(self.width()))

    def heightForWidth(self, width: int) -> int:
        return self.fontMetrics().boundingRect(0, 0, width - _INDENT, 0, _WRAPPED, self._text).height() + 2 * _PADDING

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.underMouse() or self.hasFocus():
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(theme.colour("accent") if self.hasFocus() else Qt.PenStyle.NoPen)
                painter.setBrush(theme.colour("hover"))
                painter.drawRoundedRect(self.rect(), 4, 4)
            painter.setPen(theme.colour("accent"))
            painter.drawText(self.rect().adjusted(_INDENT, _PADDING, 0, 0), _WRAPPED, self._text)
            corner = self.rect().adjusted(3, _PADDING + 1, 0, 0)
            corner.setSize(QSize(13, 13))
            paint_icon(painter, corner, "arrow-right", "accent")


class Leads(QWidget):
    def __init__(self, follow: Callable[[Link], object]) -> None:
        super().__init__()
        self._follow = follow
        self._shown: Sequence[Link] = ()
        self._links: list[_Link] = []
        self._column = column(spacing=0)
        self.setLayout(self._column)

    def show_leads(self, leads: Sequence[Link]) -> None:
        if leads == self._shown:
            return
        for link in self._links:
            link.hide()
            link.deleteLater()
        self._shown, self._links = leads, [_Link(lead) for lead in leads]
        for link, lead in zip(self._links, leads, strict=True):
            link.clicked.connect(lambda _=False, lead=lead: self._follow(lead))
            self._column.addWidget(link)
