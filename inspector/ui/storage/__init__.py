"""The section of Clean up that shows where the bytes are."""

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QWidget

from inspector.model.store import Namespace
from inspector.ui.shell import Shell


def install(shell: Shell) -> None:
    def make() -> QWidget:
        from inspector.ui.storage.page import StoragePage

        return StoragePage(shell)

    title = QCoreApplication.translate("storage", "Storage")
    shell.window.add_section("cleanup", "storage", title, "chart-bar-horizontal", make, "Ctrl+4")


def open_storage(shell: Shell, namespace: Namespace) -> None:
    """Show what takes the space, with the Store's column at this namespace. Back returns."""
    from inspector.ui.storage.page import StoragePage

    shell.navigation.go_to_page("storage")
    page = shell.window.show_panel("storage", focus=True)
    assert isinstance(page, StoragePage)
    page.go_to(namespace)
