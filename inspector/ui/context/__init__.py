"""The Context tab: what the model was given at the chosen step."""

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QWidget

from inspector.ui.shell import Shell


def install(shell: Shell) -> None:
    def make() -> QWidget:
        from inspector.ui.context.panel import ContextPanel

        return ContextPanel(shell)

    shell.window.add_tab("context", QCoreApplication.translate("ContextPanel", "Context"), make, "Alt+6")
