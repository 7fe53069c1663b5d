"""History: an entry's versions across all threads, its readers, and the write that last set each line."""

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QMenu, QWidget

from inspector.model.subjects import Entry, address_of
from inspector.ui.history.feed import Feed
from inspector.ui.icons import icon
from inspector.ui.shell import Shell
from inspector.ui.state import Selection


def install(shell: Shell) -> None:
    feed = Feed(shell)

    def versions() -> QWidget:
        from inspector.ui.history.versions import Versions

        return Versions(shell, feed)

    def blame() -> QWidget:
        from inspector.ui.history.blame import Blame

        return Blame(shell, feed)

    def fill_menu(menu: QMenu, selection: Selection) -> None:
        def show() -> None:
            if address_of(shell.state.subject.value) != selection.entries[0]:
                shell.go(subject=Entry(selection.entries[0]))
            shell.window.show_panel("history")

        if len(selection.entries) == 1:
            text = QCoreApplication.translate("history", "Show history")
            menu.addAction(icon("clock-counter-clockwise"), text).triggered.connect(lambda: show())

    shell.window.add_tab("history", QCoreApplication.translate("history", "History"), versions, "Alt+5")
    shell.viewer_modes["blame"] = QCoreApplication.translate("history", "Blame"), blame
    shell.add_menu_filler(fill_menu)
