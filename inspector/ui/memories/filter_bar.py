"""Above the table: the namespace pattern, the filter, and menus that write parts of the filter."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from inspector.model.errors import BadInputError
from inspector.model.item_filter import ItemFilter, Pattern, parse_filter, parse_pattern, pattern_labels, with_term
from inspector.model.store import dotted
from inspector.ui.widgets.controls import button, field
from inspector.ui.widgets.labels import tooltip
from inspector.ui.widgets.layout import row

_PAUSE_MS = 250


class FilterBar(QWidget):
    changed = Signal()
    left = Signal()
    """The user is done typing, and wants the table."""

    def __init__(self) -> None:
        super().__init__()
        self._exact: Pattern = ()
        self.namespace = field(
            self.tr("Namespace pattern"), self.tr("All namespaces; * is any label"), "tree-structure"
        )
        self.text = field(
            self.tr("Filter memories"), self.tr("Filter: words, category=billing, confidence<0.3"), "funnel"
        )
        self.text.setToolTip(
            tooltip(
                self.tr(
                    'Words and "whole phrases" are looked for in keys and values.\n'
                    "Compare any field with = != < <= > >=, as in confidence<0.3.\n"
                    "age<1d, age>30d, expires<7d, expires=never and expires=past go by time."
                )
            )
        )
        ages = {
            "": self.tr("Any time"),
            "age<1h": self.tr("In the last hour"),
            "age<1d": self.tr("In the last day"),
            "age<7d": self.tr("In the last 7 days"),
            "age>30d": self.tr("Over 30 days ago"),
            "age>365d": self.tr("Over a year ago"),
        }
        expiries = {
            "": self.tr("Any expiry"),
            "expires=past": self.tr("Expired"),
            "expires<1d": self.tr("Within a day"),
            "expires<7d": self.tr("Within 7 days"),
            "expires=never": self.tr("Never"),
        }
        self.expires = self._menu_button(self.tr("Expires"), "timer", "expires", expiries)
        updated = self._menu_button(self.tr("Updated"), "clock", "age", ages)
        self.setLayout(row((self.namespace, 2), 2, (self.text, 3), updated, self.expires, spacing=4))
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self.changed)
        for typed in (self.namespace, self.text):
            typed.textChanged.connect(lambda: self._pause.start())
            typed.returnPressed.connect(self._done)

    @property
    def pattern(self) -> Pattern:
        """As it was given, while the text is untouched: a label may hold a dot, which typing can't say."""
        typed = self.namespace.text()
        return self._exact if typed == dotted(pattern_labels(self._exact)) else parse_pattern(typed)

    @property
    def wanted(self) -> ItemFilter:
        """Raises `BadInputError` for what can't be understood."""
        return parse_filter(self.text.text(), self.pattern)

    def set(self, pattern: Pattern | None = None, text: str | None = None) -> None:
        if pattern is not None:
            self._exact = pattern
            self.namespace.setText(dotted(pattern_labels(pattern)))
        if text is not None:
            self.text.setText(text)
        self._pause.stop()
        self.changed.emit()

    def put_term(self, name: str, term: str) -> None:
        try:
            self.set(text=with_term(self.text.text(), name, term))
        except BadInputError:
            self.set(text=term)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Down:
            self._done()
        elif event.key() == Qt.Key.Key_Escape and self.text.text():
            self.set(text="")
        else:
            super().keyPressEvent(event)

    def _done(self) -> None:
        if self._pause.isActive():
            self.set()
        self.left.emit()

    def _menu_button(self, title: str, icon_name: str, name: str, terms: Mapping[str, str]) -> QPushButton:
        made, menu = button(title, look="flat", icon_name=icon_name), QMenu(self)
        for term, text in terms.items():
            menu.addAction(text, partial(self.put_term, name, term))
        made.clicked.connect(lambda: menu.popup(made.mapToGlobal(made.rect().bottomLeft())))
        return made
