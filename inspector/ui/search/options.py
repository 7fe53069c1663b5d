"""Where and how to search, and the filters for the Store's items."""

from collections.abc import Mapping

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QWidget

from inspector.model.address import PLACES
from inspector.model.cleanup_rule import parse_age
from inspector.model.search import SEARCH_PLACES, Query, StoreFilters
from inspector.model.store import parse_namespace
from inspector.ui.widgets.controls import Segments, button, field
from inspector.ui.widgets.labels import Label, tooltip
from inspector.ui.widgets.layout import STRETCH, column, row, surface
from inspector.ui.words import place_name

_PAUSE_MS = 350


class Options(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        places: dict[str, str] = {place: place_name(place) for place in PLACES}
        self._places = Segments({"all": self.tr("All"), **places, "conversation": self.tr("Chat")})
        self._case = QCheckBox(self.tr("Match case"))
        self._pattern = QCheckBox(self.tr("Regex"))
        self._pattern.setToolTip(tooltip(self.tr("The text is a regular expression")))
        self._earlier = QCheckBox(self.tr("Earlier versions"))
        self._filtering = button(self.tr("Filter"), self._show_filters, "flat", "funnel", self.tr("Filter Store items"))
        self._filtering.setCheckable(True)
        self._namespace = field(self.tr("Namespace"), "users.alice")
        self._fields = field(self.tr("Field"), self.tr("kind=note, or just a name"))
        self._age = field(self.tr("Age"), self.tr("7d, 12h, 30m"))
        self._older = _choice(self.tr("Older or newer"), {self.tr("Older than"): True, self.tr("Newer than"): False})
        expiries = {self.tr("Any"): None, self.tr("Expired"): "expired", self.tr("Will expire"): "expiring"}
        self._expiry = _choice(self.tr("Expiry"), expiries | {self.tr("Never expires"): "never"})
        form = QFormLayout()
        form.setContentsMargins(8, 8, 8, 8)
        form.setVerticalSpacing(5)
        form.addRow(Label(self.tr("Namespace"), "small", "muted"), self._namespace)
        form.addRow(Label(self.tr("Field"), "small", "muted"), self._fields)
        form.addRow(Label(self.tr("Age"), "small", "muted"), row(self._older, (self._age, 1), spacing=4))
        form.addRow(Label(self.tr("Expiry"), "small", "muted"), self._expiry)
        self._filters = surface(form, "card")
        self._filters.hide()
        switches = row(self._case, self._pattern, self._earlier, STRETCH, spacing=10)
        self.setStyleSheet("QCheckBox { font-size: 12px; }")
        self.setLayout(column(row(self._places, STRETCH, self._filtering, spacing=0), switches, self._filters))
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self.changed)
        self._places.chosen.connect(self.changed)
        for switch in (self._case, self._pattern, self._earlier):
            switch.toggled.connect(self.changed)
        for choice in (self._older, self._expiry):
            choice.currentIndexChanged.connect(self.changed)
        for typed in (self._namespace, self._fields, self._age):
            typed.textChanged.connect(lambda: self._pause.start())

    def query(self, text: str) -> Query:
        """Raises if a filter can't be read."""
        filtering = self._filtering.isChecked()
        places = tuple(place for place in SEARCH_PLACES if self._places.current in ("all", place))
        return Query(
            text,
            self._pattern.isChecked(),
            self._case.isChecked(),
            ("store",) if filtering else places,
            self._earlier.isChecked() and not filtering,
            self._item_filter() if filtering else StoreFilters(),
        )

    def _item_filter(self) -> StoreFilters:
        age = parse_age(self._age.text()) if self._age.text().strip() else None
        older, newer = (age, None) if self._older.currentData() else (None, age)
        fields = tuple(filter(None, [self._fields.text().strip()]))
        return StoreFilters(
            parse_namespace(self._namespace.text().strip()), fields, older, newer, self._expiry.currentData()
        )

    def _show_filters(self) -> None:
        filtering = self._filtering.isChecked()
        self._filters.setVisible(filtering)
        self._places.select("store" if filtering else "all")
        for name, segment in self._places.buttons.items():
            segment.setEnabled(not filtering or name == "store")
        self._earlier.setEnabled(not filtering)
        self.changed.emit()


def _choice(name: str, options: Mapping[str, object]) -> QComboBox:
    made = QComboBox()
    made.setAccessibleName(name)
    for title, value in options.items():
        made.addItem(title, value)
    return made
