"""What a panel says in place of its content, or above it."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QEvent, QObject, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QStackedWidget, QWidget

from inspector.model.errors import Problem
from inspector.ui.icons import paint_icon
from inspector.ui.theme import Tone, theme
from inspector.ui.widgets.controls import button, icon_button
from inspector.ui.widgets.labels import Label, literal, restyle
from inspector.ui.widgets.layout import STRETCH, column, row, surface

_ROOM_FOR_ICON = 180
_LOADING_AFTER_MS = 400

Offer = tuple[str, Callable[[], object]]  # a button's text, and what it does


class IconLabel(QWidget):
    def __init__(self, name: str = "info", tone: Tone = "muted", size: int = 16) -> None:
        super().__init__()
        self.setFixedSize(size, size)
        self.set_icon(name, tone)

    def set_icon(self, name: str, tone: Tone = "muted") -> None:
        self._name, self._tone = name, tone
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_icon(painter, self.rect(), self._name, self._tone)


class _OfferButton:
    def __init__(self, look_is_link: bool) -> None:
        self._offer: Offer | None = None
        self.button = button("", lambda: self._offer and self._offer[1](), "link" if look_is_link else "normal")

    def show(self, offer: Offer | None) -> None:
        self._offer = offer
        self.button.setText(literal(offer[0]) if offer else "")
        self.button.setVisible(offer is not None)


class Placeholder(QStackedWidget):
    """Shows its content, or else why there is none: loading, empty or failed."""

    def __init__(self, content: QWidget) -> None:
        super().__init__()
        self._icon = IconLabel(size=26)
        self.title = Label(look="strong", wrap=True)
        self.detail = Label(look="small", tone="muted", wrap=True, selectable=True)
        self._offer = _OfferButton(look_is_link=False)
        for label in (self.title, self.detail):
            # From the top, so that a text with too little room keeps its start.
            label.setAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)
        icon, offer = row(STRETCH, self._icon, STRETCH), row(STRETCH, self._offer.button, STRETCH)
        notice = surface(column(STRETCH, icon, self.title, self.detail, 2, offer, STRETCH, margins=(10, 2), spacing=4))
        # However long the explanation, it must not push the window's other panels around.
        notice.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.addWidget(content)
        self.addWidget(notice)
        self._overdue = QTimer(self, singleShot=True, interval=_LOADING_AFTER_MS)
        self._overdue.timeout.connect(self.show_loading)

    @property
    def showing_content(self) -> bool:
        return self.currentIndex() == 0

    def hasHeightForWidth(self) -> bool:
        return False

    def minimumSizeHint(self) -> QSize:
        return QSize(60, 40)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._icon.setVisible(self.height() >= _ROOM_FOR_ICON)

    def expect(self) -> None:
        """What is shown belongs to something else now. It stays only for a moment, to spare a quick answer a flash."""
        if not self.isVisible():
            self.show_loading()
        elif not self._overdue.isActive():
            self._overdue.start()

    def show_content(self) -> None:
        self._overdue.stop()
        self.setCurrentIndex(0)

    def show_notice(
        self, title: str, detail: str = "", icon: str = "info", offer: Offer | None = None, tone: Tone = "faint"
    ) -> None:
        self._overdue.stop()
        self._icon.set_icon(icon, tone)
        self.title.setText(title)
        self.detail.setText(detail)
        self.detail.setToolTip(detail)
        self._offer.show(offer)
        self.setCurrentIndex(1)

    def show_loading(self) -> None:
        self.show_notice(self.tr("Loading…"), icon="hourglass")

    def show_error(self, error: Exception, retry: Callable[[], object] | None = None) -> None:
        offer = (self.tr("Try again"), retry) if retry else None
        self.show_notice(self.tr("Can't be read"), str(error), "warning-circle", offer, "bad")


class Banner(QFrame):
    """A tinted strip with one message. It is hidden until it has something to say."""

    _ICONS = (("bad", "warning-circle"), ("warning", "warning"), ("good", "check-circle"))
    spoke = Signal()

    def __init__(self, *, closable: bool = False) -> None:
        super().__init__()
        self._icon = IconLabel()
        self.message = Label(look="small", wrap=True, selectable=True)
        self.message.setMinimumWidth(40)
        self._offer = _OfferButton(look_is_link=True)
        line = row(self._icon, (self.message, 1), self._offer.button, margins=(10, 5))
        if closable:
            line.addWidget(icon_button("x", self.tr("Dismiss"), self.hide))
        self.setLayout(line)
        self.hide()

    def say(self, text: str, tone: Tone = "accent", offer: Offer | None = None) -> None:
        """An empty text hides the banner."""
        self._icon.set_icon(dict(self._ICONS).get(tone, "info"), tone)
        self.message.setText(text)
        self.message.setToolTip("")
        self._offer.show(offer)
        restyle(self, tint=tone)
        self.setVisible(bool(text))
        if text:
            self.spoke.emit()

    def show_problems(self, problems: Iterable[Problem], offer: Offer | None = None) -> None:
        messages = list(dict.fromkeys(problem.message for problem in problems))
        more = self.tr(" (and {0} more)").format(len(messages) - 1) if len(messages) > 1 else ""
        self.say(messages[0] + more if messages else "", "warning", offer)
        self.message.setToolTip("\n".join(messages[:10]))


class FloatingBanner(Banner):
    """Lies over the foot of `below`, so that nothing moves when it comes and goes."""

    _WIDEST, _MARGIN = 760, 12
    _GOOD_NEWS_MS = 15_000

    def __init__(self, below: QWidget) -> None:
        super().__init__(closable=True)
        self._below = below
        self._tone: Tone = "accent"
        self.leaving = QTimer(self, singleShot=True, interval=self._GOOD_NEWS_MS)
        self.leaving.timeout.connect(self._leave)
        self.setParent(below)
        self.hide()
        below.installEventFilter(self)

    def say(self, text: str, tone: Tone = "accent", offer: Offer | None = None) -> None:
        super().say(text, tone, offer)
        self._tone = tone
        self._place()
        if tone == "good":
            self.leaving.start()
        else:
            self.leaving.stop()

    def _leave(self) -> None:
        if self.underMouse() or self.isAncestorOf(self.window().focusWidget() or self._below):
            self.leaving.start()
        else:
            self.hide()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(theme.tint(self._tone, 0.6))
            for fill in (theme.colour("raised"), theme.tint(self._tone)):
                painter.setBrush(fill)
                painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 7, 7)

    def _place(self) -> None:
        if not self.isHidden():
            room = self._below.size()
            width = min(self._WIDEST, room.width() - 2 * self._MARGIN)
            height = min(self.heightForWidth(width), room.height() // 2)
            self.setGeometry((room.width() - width) // 2, room.height() - height - self._MARGIN, width, height)
            self.raise_()
