"""The Activity page: the writes of all threads as one log."""

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QMenu, QWidget

from inspector.model.store import Namespace
from inspector.ui.icons import icon
from inspector.ui.shell import Shell
from inspector.ui.state import Selection

PAGE = "activity"
_ICON = "clock-counter-clockwise"


def install(shell: Shell) -> None:
    def make() -> QWidget:
        from inspector.ui.activity.page import ActivityPanel

        return ActivityPanel(shell)

    def fill(menu: QMenu, selection: Selection) -> None:
        if len(selection.namespaces) == 1:
            text = QCoreApplication.translate("activity", "Show in Activity")
            menu.addAction(icon(_ICON), text, lambda: open_activity(shell, namespace=selection.namespaces[0]))

    shell.window.add_page(PAGE, QCoreApplication.translate("activity", "Activity"), _ICON, make, "Ctrl+8")
    learned = QCoreApplication.translate("activity", "Learned in the last day")
    shell.window.add_action("go", learned, lambda: open_activity(shell, learned=True), "Ctrl+9", "sparkle")
    shell.add_menu_filler(fill)


def open_activity(shell: Shell, *, user: str | None = None, namespace: Namespace = (), learned: bool = False) -> None:
    """Show the log with only these filters. Back returns."""
    from inspector.ui.activity.page import ActivityPanel

    shell.navigation.go_to_page(PAGE)
    page = shell.window.show_panel(PAGE, focus=True)
    assert isinstance(page, ActivityPanel)
    page.bar.set(user, namespace, learned=learned)
