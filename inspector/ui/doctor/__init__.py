"""The doctor's sidebar."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QWidget

from inspector.ui.shell import Shell

if TYPE_CHECKING:
    from inspector.model.findings import Finding


def install(shell: Shell) -> None:
    def make() -> QWidget:
        from inspector.ui.doctor.sidebar import DoctorSidebar

        return DoctorSidebar(shell)

    shell.window.add_sidebar(
        "doctor", QCoreApplication.translate("doctor", "Doctor"), "first-aid-kit", make, "Ctrl+3", 360
    )


def open_finding(shell: Shell, finding: "Finding") -> None:
    """Show a finding in the doctor, beside its first piece of evidence. Back returns."""
    from inspector.ui.doctor.sidebar import DoctorSidebar

    if finding.evidence:
        shell.go(finding.evidence[0].moment, finding.evidence[0].subject)
    else:
        shell.go(None, None)
    sidebar = shell.window.show_panel("doctor", focus=True)
    assert isinstance(sidebar, DoctorSidebar)
    sidebar.turn_to(finding)
