"""The tab that tells who can see an entry or a typed path."""

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QMenu, QWidget

from inspector.model.address import Address
from inspector.ui.icons import icon
from inspector.ui.shell import Shell
from inspector.ui.state import Selection


def install(shell: Shell) -> None:
    def make() -> QWidget:
        from inspector.ui.visibility.sidebar import VisibilitySidebar

        return VisibilitySidebar(shell)

    def fill(menu: QMenu, selection: Selection) -> None:
        if len(selection.entries) == 1:
            text = QCoreApplication.translate("visibility", "Who can see this?")
            menu.addAction(icon("users"), text, lambda: ask_about(shell, selection.entries[0]))

    shell.window.add_tab("visibility", QCoreApplication.translate("visibility", "Access"), make, "Ctrl+I")
    shell.add_menu_filler(fill)


def ask_about(shell: Shell, address: Address) -> None:
    from inspector.ui.visibility.sidebar import VisibilitySidebar

    sidebar = shell.window.show_panel("visibility")
    assert isinstance(sidebar, VisibilitySidebar)
    sidebar.ask_about(address)
