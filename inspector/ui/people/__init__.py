"""The People page: each user, beside all that is theirs."""

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QWidget

from inspector.ui.shell import Shell

PAGE = "people"


def install(shell: Shell) -> None:
    def make() -> QWidget:
        from inspector.ui.people.page import PeoplePanel

        return PeoplePanel(shell)

    shell.window.add_page(PAGE, QCoreApplication.translate("people", "People"), "users", make, "Ctrl+7")


def open_person(shell: Shell, user: str) -> None:
    """Show one user. Back returns."""
    from inspector.ui.people.page import PeoplePanel

    shell.navigation.go_to_page(PAGE)
    page = shell.window.show_panel(PAGE, focus=True)
    assert isinstance(page, PeoplePanel)
    page.go_to(user)
