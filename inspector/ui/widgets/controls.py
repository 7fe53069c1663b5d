"""Buttons and fields, each with an accessible name."""

from collections.abc import Callable, Mapping
from typing import Literal, TypeVar

from PySide6.QtCore import QPoint, QSize, Qt, Signal
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QButtonGroup, QHBoxLayout, QLineEdit, QMenu, QPushButton, QToolButton, QWidget

from inspector.ui.icons import icon
from inspector.ui.theme import Tone
from inspector.ui.widgets.labels import tooltip

T = TypeVar("T")
ButtonLook = Literal["normal", "primary", "danger", "flat", "link"]


def button(
    text: str,
    on_click: Callable[[], object] | None = None,
    look: ButtonLook = "normal",
    icon_name: str | None = None,
    tip: str = "",
) -> QPushButton:
    made = QPushButton(text)
    made.setProperty("look", look)
    made.setAutoDefault(False)
    made.setToolTip(tooltip(tip))
    # Focus comes by keyboard only, so that a click leaves no ring behind.
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if icon_name:
        made.setIcon(icon(icon_name, "on_accent" if look in ("primary", "danger") else "muted"))
        made.setIconSize(QSize(22, 16))  # Qt leaves no gap between an icon and its text.
    if look == "link":
        made.setCursor(Qt.CursorShape.PointingHandCursor)
    if on_click:
        made.clicked.connect(lambda: on_click())
    return made


def icon_button(
    icon_name: str, name: str, on_click: Callable[[], object] | None = None, tone: Tone = "muted"
) -> QToolButton:
    made = QToolButton()
    made.setProperty("look", "icon")
    made.setIcon(icon(icon_name, tone))
    made.setIconSize(QSize(16, 16))
    made.setAccessibleName(name)
    made.setToolTip(tooltip(name))
    made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    if on_click:
        made.clicked.connect(lambda: on_click())
    return made


def field(name: str, placeholder: str | None = None, icon_name: str | None = None) -> QLineEdit:
    made = QLineEdit()
    made.setAccessibleName(name)
    made.setPlaceholderText(name if placeholder is None else placeholder)
    if icon_name:
        made.addAction(icon(icon_name, "faint"), QLineEdit.ActionPosition.LeadingPosition)
        made.setClearButtonEnabled(True)
    return made


def add_choices(menu: QMenu, choices: Mapping[T, str], current: T, on_choice: Callable[[T], object]) -> None:
    """Entries of which one is ticked."""
    group = QActionGroup(menu)
    for value, text in choices.items():
        action = group.addAction(menu.addAction(text))
        action.setCheckable(True)
        action.setChecked(value == current)
        action.triggered.connect(lambda _=False, value=value: on_choice(value))


def pop_up(menu: QMenu, position: QPoint) -> None:
    """Show a menu that was made for one use."""
    menu.aboutToHide.connect(menu.deleteLater)
    menu.popup(position)


def keys_text(keys: QKeySequence | str) -> str:
    """A shortcut as this system writes it."""
    return QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)


def action_tip(action: QAction) -> str:
    return tooltip(f"{action.text()}  {keys_text(action.shortcut())}")


class Segments(QWidget):
    """A row of buttons, of which one is on. `chosen` carries its key, and fires only for the user's choice."""

    chosen = Signal(str)

    def __init__(self, titles: Mapping[str, str]) -> None:
        super().__init__()
        self.buttons: dict[str, QPushButton] = {}
        self._group = QButtonGroup(self)
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(0, 0, 0, 0)
        self._row.setSpacing(1)
        for key, title in titles.items():
            self.add(key, title)

    @property
    def current(self) -> str:
        return next(key for key, segment in self.buttons.items() if segment.isChecked())

    def add(self, key: str, title: str) -> None:
        segment = self.buttons[key] = button(title, lambda: self.chosen.emit(key), "flat")
        segment.setCheckable(True)
        segment.setChecked(len(self.buttons) == 1)
        self._group.addButton(segment)
        self._row.addWidget(segment)

    def select(self, key: str) -> None:
        self.buttons[key].setChecked(True)
