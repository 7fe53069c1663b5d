"""The search box in the top bar, and its results in a sidebar."""

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QWidget

from inspector.ui.search.box import SHORTCUT, SearchBox
from inspector.ui.shell import Shell


def install(shell: Shell) -> None:
    box = SearchBox(shell)

    def make() -> QWidget:
        from inspector.ui.search.sidebar import SearchSidebar

        return SearchSidebar(shell, box)

    title = QCoreApplication.translate("search", "Search")
    shell.window.add_sidebar("search", title, "magnifying-glass", make, SHORTCUT)
    shell.window.top_right.insertWidget(0, box)
