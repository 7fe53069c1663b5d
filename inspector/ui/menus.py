"""The menu entries that belong to no feature: Selection, secrets, layout, theme and language."""

from PySide6.QtCore import QLocale, QObject
from PySide6.QtGui import QAction, QGuiApplication
from PySide6.QtWidgets import QMenu, QWidget

from inspector.model.store import dotted
from inspector.ui.help import Help
from inspector.ui.icons import icon
from inspector.ui.language import LANGUAGES, choose_language, chosen_language, restart_notice
from inspector.ui.shell import Shell
from inspector.ui.state import Selection
from inspector.ui.theme import Scheme, theme
from inspector.ui.widgets.controls import add_choices, icon_button
from inspector.ui.widgets.glyphs import can_draw
from inspector.ui.window import MenuName

_NEED_A_CONNECTION: tuple[MenuName, ...] = ("selection", "go", "replay")


def install(shell: Shell) -> None:
    Menus(shell)
    Help(shell)


class Menus(QObject):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell = shell
        self._window = window = shell.window
        window.menus["file"].addSeparator()
        window.add_action("file", self.tr("Quit"), window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)
        window.menus["selection"].aboutToShow.connect(self._fill_selection_menu)
        self._fill_selection_menu()
        self._add_view_entries()
        shell.add_menu_filler(self._offer_copying)
        shell.state.opened.changed.connect(self._enable)
        self._enable()

    def _add_view_entries(self) -> None:
        view, revealed = self._window.menus["view"], self._shell.state.revealed
        view.addSeparator()
        reveal = self._window.add_action(
            "view", self.tr("Reveal secrets"), lambda: revealed.set(not revealed.value), "Ctrl+Shift+E"
        )
        reveal.setCheckable(True)
        revealed.changed.connect(lambda: reveal.setChecked(revealed.value))
        self._add_toggle(self.tr("Show the timeline"), self._window.timeline, "Ctrl+J")
        tabs = self._add_toggle(self.tr("Show the details panel"), self._window.tabs, "Ctrl+B")
        switch = icon_button("layout", self.tr("Show or hide the details panel"), tabs.trigger)
        self._window.top_right.addWidget(switch)
        self._shell.state.opened.changed.connect(lambda: switch.setVisible(bool(self._shell.state.opened.value)))
        switch.hide()
        system = self.tr("Follow the system")
        schemes: dict[Scheme | None, str] = {None: system, "light": self.tr("Light"), "dark": self.tr("Dark")}
        languages: dict[str | None, str] = {None: system}
        add_choices(view.addMenu(self.tr("Theme")), schemes, theme.chosen, theme.choose)
        menu = view.addMenu(self.tr("Language"))
        add_choices(menu, languages | LANGUAGES, chosen_language(), self._speak)
        menu.aboutToShow.connect(lambda: _make_readable(menu))

    def _add_toggle(self, text: str, part: QWidget, shortcut: str) -> QAction:
        def toggle() -> None:
            wanted = part.isHidden()
            self._window.maximiser.restore()
            part.setVisible(wanted)

        action = self._window.add_action("view", text, toggle, shortcut)
        action.setCheckable(True)
        self._window.menus["view"].aboutToShow.connect(lambda: action.setChecked(not part.isHidden()))
        return action

    def _speak(self, language: str | None) -> None:
        choose_language(language)
        self._shell.notify(restart_notice())

    def _fill_selection_menu(self) -> None:
        menu = self._window.menus["selection"]
        menu.clear()
        self._shell.fill_menu(menu, self._shell.state.selection.value)
        if menu.isEmpty():
            menu.addAction(self.tr("Select a thread, step, namespace or file first")).setEnabled(False)

    def _offer_copying(self, menu: QMenu, selection: Selection) -> None:
        names = [*(it.path for it in selection.entries), *map(dotted, selection.namespaces), *selection.threads]
        names += filter(None, (moment.checkpoint_id for moment in selection.checkpoints))
        if names:
            text = self.tr("Copy path") if selection.entries else self.tr("Copy name or id")
            menu.addAction(icon("copy"), text, lambda: QGuiApplication.clipboard().setText("\n".join(names)))

    def _enable(self) -> None:
        for name in _NEED_A_CONNECTION:
            self._window.menus[name].menuAction().setEnabled(self._shell.state.opened.value is not None)


def _make_readable(menu: QMenu) -> None:
    """A language that no font can write is named in English."""
    for action in menu.actions():
        for language in (it for it, name in LANGUAGES.items() if name == action.text() and not can_draw(name)):
            action.setText(QLocale.languageToString(QLocale(language).language()))
