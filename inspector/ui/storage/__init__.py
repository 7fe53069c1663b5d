"""The section of Clean up that shows where the bytes are."""

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QWidget

from inspector.ui.shell import Shell


def install(shell: Shell) -> None:
    def make() -> QWidget:
        from inspector.ui.storage.page import StoragePage

        return StoragePage(shell)

    title = QCoreApplication.translate("storage", "Storage")
    shell.window.add_section("cleanup", "storage", title, "chart-bar-horizontal", make, "Ctrl+4")
