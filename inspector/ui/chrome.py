"""The window's own furniture: source names, Back and Forward, and the status line."""

from pathlib import PurePath

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QWidget

from inspector.model.address import Place
from inspector.ui.icons import PLACE_ICONS
from inspector.ui.shell import Shell
from inspector.ui.widgets.controls import icon_button
from inspector.ui.widgets.labels import ElidedLabel, Label
from inspector.ui.widgets.layout import row, surface
from inspector.ui.widgets.notices import IconLabel
from inspector.ui.words import place_name

_BUSY_AFTER_MS = 300


def install(shell: Shell) -> None:
    Chrome(shell)


class Chrome(QObject):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell = shell
        self._window = shell.window
        self._sources: dict[Place, tuple[QWidget, ElidedLabel]] = {}
        self._add_navigation()
        self._add_sources()
        self._add_status()
        shell.state.opened.changed.connect(self._show_opened)
        shell.changes_under_way.changed.connect(self._show_mode)
        self._show_opened()

    def _press(self, button: Qt.MouseButton) -> None:
        if button == Qt.MouseButton.BackButton:
            self._back.trigger()
        elif button == Qt.MouseButton.ForwardButton:
            self._forward.trigger()

    def _add_navigation(self) -> None:
        window, navigation = self._window, self._shell.navigation
        window.menus["go"].addSeparator()
        self._back = window.add_action("go", self.tr("Back"), navigation.back, "Alt+Left", "arrow-left")
        self._forward = window.add_action("go", self.tr("Forward"), navigation.forward, "Alt+Right", "arrow-right")
        buttons = row(spacing=0)
        for action in (self._back, self._forward):
            button = icon_button("arrow-left", action.text())
            button.setDefaultAction(action)
            buttons.addWidget(button)
        window.top_left.insertLayout(0, buttons)
        window.pressed.connect(self._press)
        navigation.moved.connect(self._show_navigation)
        self._show_navigation()

    def _add_sources(self) -> None:
        for place, icon_name in PLACE_ICONS.items():
            label = ElidedLabel(tone="muted", middle=True)
            holder = surface(row(IconLabel(icon_name, place, 15), label, margins=(6, 0, 2, 0), spacing=6))
            self._sources[place] = holder, label
            self._window.top_left.addWidget(holder)
        self._mode = Label(look="chip")
        self._window.top_left.addWidget(self._mode)

    def _add_status(self) -> None:
        self._activity = Label(look="small", tone="muted")
        self._dot = IconLabel("circle-fill", "good", 8)
        self._window.status_left.insertLayout(0, row(self._dot, self._activity, 6, spacing=6))
        self._slow = QTimer(self, singleShot=True, interval=_BUSY_AFTER_MS)
        self._slow.timeout.connect(self._show_activity)
        self._shell.tasks.busy_changed.connect(lambda busy: self._slow.start() if busy else self._show_activity())

    def _show_navigation(self) -> None:
        self._back.setEnabled(bool(self._shell.navigation.behind))
        self._forward.setEnabled(bool(self._shell.navigation.ahead))

    def _show_opened(self) -> None:
        opened = self._shell.state.opened.value
        names: dict[Place, str | None] = dict.fromkeys(self._sources)
        if opened:
            folders = ", ".join(PurePath(root).name or root for root in opened.workspaces)
            names = {"state": opened.checkpoints, "store": opened.store, "disk": folders}
        for place, (holder, label) in self._sources.items():
            label.setText(names[place] or "")
            label.setToolTip(f"{place_name(place)}: {names[place]}")
            holder.setVisible(bool(names[place]))
        self._show_mode()
        name = opened and (opened.connection.name or next(filter(None, names.values()), None))
        self._window.setWindowTitle(f"{name} – Memory Inspector" if name else "Memory Inspector")
        self._show_activity()

    def _show_mode(self) -> None:
        opened, is_changing = self._shell.state.opened.value, self._shell.changes_under_way.value > 0
        if is_changing:
            text, tip = self.tr("Changing your data…"), self.tr("The change that you confirmed is being written.")
        elif opened and opened.connection.never_writable:
            text, tip = self.tr("Never writable"), self.tr("This connection is set to refuse every change.")
        else:
            text = self.tr("Browsing read-only")
            tip = self.tr("Looking never changes your data. An edit or a deletion is previewed, and can be undone.")
        self._mode.setText(text)
        self._mode.setToolTip(tip)
        self._mode.set_tone("warning" if is_changing else None)
        self._mode.setVisible(opened is not None)

    def _show_activity(self) -> None:
        if self._shell.tasks.busy:
            self._dot.set_icon("circle-fill", "warning")
            self._activity.setText(self.tr("Reading…"))
        elif self._shell.tasks.source_failed and self._shell.state.opened.value:
            self._dot.set_icon("circle-fill", "bad")
            self._activity.setText(self.tr("The last read failed"))
        else:
            opened = self._shell.state.opened.value
            self._dot.set_icon("circle-fill", "good" if opened else "faint")
            self._activity.setText(self.tr("Ready") if opened else self.tr("Nothing open"))
