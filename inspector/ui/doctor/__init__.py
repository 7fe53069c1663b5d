"""The doctor's sidebar."""

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QWidget

from inspector.ui.shell import Shell


def install(shell: Shell) -> None:
    def make() -> QWidget:
        from inspector.ui.doctor.sidebar import DoctorSidebar

        return DoctorSidebar(shell)

    shell.window.add_sidebar(
        "doctor", QCoreApplication.translate("doctor", "Doctor"), "first-aid-kit", make, "Ctrl+3", 360
    )
