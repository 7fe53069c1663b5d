"""Above the log: the one-click question, and a control for each part of the filter."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QComboBox, QWidget

from inspector.model.activity import ActivityFilter, parse_time
from inspector.model.address import PLACES
from inspector.model.item_filter import Pattern, parse_pattern, pattern_labels
from inspector.model.store import dotted
from inspector.model.text import visible_name
from inspector.ui.icons import PLACE_ICONS, icon
from inspector.ui.widgets.controls import button, field
from inspector.ui.widgets.labels import Label
from inspector.ui.widgets.layout import STRETCH, column, row, surface
from inspector.ui.words import place_name

_PAUSE_MS = 250
_DAY, _BETWEEN = "1d", "between"


class _Choice(QComboBox):
    """Its first entry, whose value is None, leaves the log whole."""

    def __init__(self, name: str, anything: str, options: Mapping[str, str]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(11)
        self.setMaxVisibleItems(20)
        self.addItem(anything)
        self._values: list[str | None] = [None, *options]
        self.addItems([*options.values()])

    @property
    def value(self) -> str | None:
        return self._values[self.currentIndex()]

    def choose(self, value: str | None) -> None:
        if value not in self._values:
            self._values.append(value)
            self.addItem(visible_name(value or ""))
        self.setCurrentIndex(self._values.index(value))

    def offer(self, names: Sequence[str]) -> None:
        """The chosen one stays, and an open list is left alone."""
        chosen = self.value
        values = [None, *names, *([] if chosen is None or chosen in names else [chosen])]
        if values != self._values and not self.view().isVisible():
            self.model().removeRows(1, self.count() - 1)
            self._values = values
            self.addItems([visible_name(name or "") for name in values[1:]])
            self.choose(chosen)


class ActivityBar(QWidget):
    changed = Signal()
    left = Signal()
    """The user is done typing, and wants the log."""

    def __init__(self) -> None:
        super().__init__()
        self._exact: Pattern = ()
        tip = self.tr("What your agents saved to the Store or the disk in the last 24 hours")
        self.learned = button(self.tr("Learned in the last day"), self._toggle_learned, icon_name="sparkle", tip=tip)
        self.learned.setCheckable(True)
        self.text = field(self.tr("Filter the activity"), self.tr("Filter by text or path"), "magnifying-glass")
        self.namespace = field(
            self.tr("Namespace pattern"), self.tr("All namespaces; * is any label"), "tree-structure"
        )
        self.user = _Choice(self.tr("User"), self.tr("All users"), {})
        self.place = _Choice(self.tr("Place"), self.tr("All places"), {it: place_name(it) for it in PLACES})
        for number, place in enumerate(PLACES, 1):
            self.place.setItemIcon(number, icon(PLACE_ICONS[place], place))
        self.tool = _Choice(self.tr("Tool"), self.tr("All tools"), {})
        times = {
            "1h": self.tr("In the last hour"),
            _DAY: self.tr("In the last day"),
            "7d": self.tr("In the last 7 days"),
            "30d": self.tr("In the last 30 days"),
            _BETWEEN: self.tr("Between…"),
        }
        self.time = _Choice(self.tr("Time"), self.tr("Any time"), times)
        self._since, self._until = field(self.tr("From"), "2026-03-01 09:00"), field(self.tr("To"), self.tr("now"))
        ends = (Label(it.accessibleName(), "small", "muted") for it in (self._since, self._until))
        self._between = surface(row(next(ends), self._since, next(ends), self._until, STRETCH))
        self._clear = button(self.tr("Clear the filter"), self.set, "link")
        policy = self._clear.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self._clear.setSizePolicy(policy)
        self.heading = row(Label(self.tr("Activity"), "title"), spacing=8)
        top = row((self.heading, 1), self._clear, self.learned)
        choices = self.user, self.place, self.tool, self.time
        filters = row((self.text, 1), (self.namespace, 1), *choices, spacing=6)
        self.setLayout(column(top, filters, self._between, margins=(12, 7, 10, 8), spacing=6))
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._announce)
        for typed in (self.text, self.namespace, self._since, self._until):
            typed.textChanged.connect(lambda: self._pause.start())
            typed.returnPressed.connect(self._done)
        for choice in choices:
            choice.activated.connect(self._announce)
        self._show_state()

    @property
    def wanted(self) -> ActivityFilter:
        """Raises `BadInputError` for what can't be understood."""
        typed, time = self.namespace.text(), self.time.value
        ends = (self._since.text().strip(), self._until.text().strip()) if time == _BETWEEN else (time, None)
        since, until = (parse_time(end) if end else None for end in ends)
        return ActivityFilter(
            self.user.value,
            self._exact if typed == dotted(pattern_labels(self._exact)) else parse_pattern(typed),
            tuple(place for place in PLACES if place == self.place.value),
            self.tool.value,
            since,
            until,
            self.learned.isChecked(),
            self.text.text().strip(),
        )

    def set(self, user: str | None = None, pattern: Pattern = (), *, learned: bool = False) -> None:
        """Every other part is cleared."""
        self._exact = pattern
        self.namespace.setText(dotted(pattern_labels(pattern)))
        self.text.clear()
        self.learned.setChecked(learned)
        for choice, value in ((self.user, user), (self.place, None), (self.tool, None)):
            choice.choose(value)
        self._toggle_learned()

    def narrow(self, *, user: str | None = None, tool: str | None = None, pattern: Pattern = ()) -> None:
        """The other parts stay."""
        self.user.choose(user or self.user.value)
        self.tool.choose(tool or self.tool.value)
        if pattern:
            self._exact = pattern
            self.namespace.setText(dotted(pattern_labels(pattern)))
        self._announce()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Down:
            self._done()
        elif event.key() == Qt.Key.Key_Escape:
            self.set()
        else:
            super().keyPressEvent(event)

    def _toggle_learned(self) -> None:
        self.time.choose(_DAY if self.learned.isChecked() else None)
        self._announce()

    def _done(self) -> None:
        if self._pause.isActive():
            self._announce()
        self.left.emit()

    def _announce(self) -> None:
        self._pause.stop()
        self._show_state()
        self.changed.emit()

    def _show_state(self) -> None:
        is_other_time = self.learned.isChecked() and self.time.value != _DAY
        self.learned.setText(self.tr("Only what was learned") if is_other_time else self.tr("Learned in the last day"))
        self._between.setVisible(self.time.value == _BETWEEN)
        choices = (it.value for it in (self.user, self.place, self.tool, self.time))
        self._clear.setVisible(any([*choices, self.text.text(), self.namespace.text(), self.learned.isChecked()]))
