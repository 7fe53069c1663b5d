"""The menu entries that belong to no feature: Selection, secrets, theme, language and Help."""

import sys

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from inspector.ui.language import LANGUAGES, choose_language, chosen_language
from inspector.ui.shell import Shell
from inspector.ui.theme import Scheme, theme
from inspector.ui.widgets.controls import add_choices, icon_button
from inspector.ui.widgets.dialogs import Dialog, accepted
from inspector.ui.widgets.labels import Label


def install(shell: Shell) -> None:
    Menus(shell)


class Menus(QObject):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell = shell
        self._window = window = shell.window
        window.menus["file"].addSeparator()
        window.add_action("file", self.tr("Quit"), window.close, "Ctrl+Q")
        window.menus["selection"].aboutToShow.connect(self._fill_selection_menu)
        self._fill_selection_menu()
        self._add_view_entries()
        window.add_action("help", self.tr("The three places"), self._explain, QKeySequence.StandardKey.HelpContents)
        if sys.platform == "linux":
            window.add_action("help", self.tr("Add to the applications menu"), lambda: shell.start(self._add_entry()))

    def _add_view_entries(self) -> None:
        view, revealed = self._window.menus["view"], self._shell.state.revealed
        view.addSeparator()
        reveal = self._window.add_action(
            "view", self.tr("Reveal secrets"), lambda: revealed.set(not revealed.value), "Ctrl+Shift+E"
        )
        reveal.setCheckable(True)
        revealed.changed.connect(lambda: reveal.setChecked(revealed.value))
        self._add_toggle(self.tr("Show the timeline"), self._window.timeline, "Ctrl+J")
        tabs = self._add_toggle(self.tr("Show the tabs"), self._window.tabs, "Ctrl+B")
        switch = icon_button("layout", self.tr("Show or hide the tabs"), tabs.trigger)
        self._window.top_right.addWidget(switch)
        self._shell.state.opened.changed.connect(lambda: switch.setVisible(bool(self._shell.state.opened.value)))
        switch.hide()
        system = self.tr("Follow the system")
        schemes: dict[Scheme | None, str] = {None: system, "light": self.tr("Light"), "dark": self.tr("Dark")}
        languages: dict[str | None, str] = {None: system}
        add_choices(view.addMenu(self.tr("Theme")), schemes, theme.chosen, theme.choose)
        add_choices(view.addMenu(self.tr("Language")), languages | LANGUAGES, chosen_language(), self._speak)

    def _add_toggle(self, text: str, part: QWidget, shortcut: str) -> QAction:
        action = self._window.add_action("view", text, lambda: part.setVisible(part.isHidden()), shortcut)
        action.setCheckable(True)
        self._window.menus["view"].aboutToShow.connect(lambda: action.setChecked(not part.isHidden()))
        return action

    def _speak(self, language: str | None) -> None:
        choose_language(language)
        self._shell.notify(self.tr("The language changes the next time you start Memory Inspector."))

    async def _add_entry(self) -> None:
        from inspector.api.desktop import add_to_applications

        path = await self._shell.clicks.call(add_to_applications)
        self._shell.notify(self.tr("Added. To take it out again, delete {0}.").format(path), "good")

    def _fill_selection_menu(self) -> None:
        menu = self._window.menus["selection"]
        menu.clear()
        self._shell.fill_menu(menu, self._shell.state.selection.value)
        if menu.isEmpty():
            menu.addAction(self.tr("Select a thread, step, namespace or file first")).setEnabled(False)

    def _explain(self) -> None:
        from importlib import metadata

        text = self.tr(
            "When an agent calls write_file, its routes send the text to one of three places.\n\n"
            "State lives as long as its thread, in the checkpointer. Only that thread and its subagents see it.\n\n"
            "The Store keeps an item until it is deleted or expires. Every thread with the same namespace sees it.\n\n"
            "The disk keeps a file until it is deleted. Everything with the same folder sees it."
        )
        title = f"Memory Inspector {metadata.version('memory-inspector')}"
        dialog = Dialog(self._window, title, Label(text, wrap=True), self.tr("Close"))
        dialog.cancel.hide()
        self._shell.start(accepted(dialog), "help", background=True)
