"""What is left of a pane that has nothing to show."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy

from inspector.model.address import Place
from inspector.ui.icons import PLACE_ICONS, paint_icon
from inspector.ui.theme import font, theme
from inspector.ui.widgets.labels import tooltip
from inspector.ui.widgets.rows import paint_text
from inspector.ui.words import place_name

FOLDED_WIDTH = 30


class FoldedPlace(QAbstractButton):
    """A strip with the place's name and why it is empty. A click unfolds it."""

    def __init__(self, place: Place) -> None:
        super().__init__()
        self._place = place
        self.reason = ""
        self.setAccessibleName(self.tr("Unfold {0}").format(place_name(place)))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)

    def explain(self, reason: str, detail: str) -> None:
        self.reason = reason
        self.setAccessibleDescription(reason)
        self.setToolTip(tooltip("\n".join(filter(None, (f"{place_name(self._place)}: {reason}", detail)))))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        place, width = self._place, self.width()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.tint(place, 0.2 if self.underMouse() or self.hasFocus() else 0.08))
            painter.fillRect(QRect(0, 0, width, 2), theme.colour(place))
            paint_icon(painter, QRect((width - 16) // 2, 10, 16, 16), PLACE_ICONS[place], place)
            painter.translate(width, 0)
            painter.rotate(90)
            line = QRect(34, 0, self.height() - 40, width)
            line.setLeft(line.left() + 10 + paint_text(painter, line, place_name(place), place, font(bold=True)))
            paint_text(painter, line, self.reason, "muted", font(12))
