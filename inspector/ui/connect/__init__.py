"""Getting connected: the start page, the Open dialog, projects, drops and the recent list.

`route_table.RouteTable` is for other features too.
"""

from PySide6.QtCore import QCoreApplication, Qt
from PySide6.QtWidgets import QWidget

from inspector.ui.shell import Shell
from inspector.ui.widgets.labels import Label
from inspector.ui.widgets.lazy import Lazy


def install(shell: Shell) -> None:
    from inspector.ui.connect.drops import Drops
    from inspector.ui.connect.flows import Flows
    from inspector.ui.connect.menu import ConnectionMenu

    flows = Flows(shell)
    ConnectionMenu(shell, flows)
    Drops(shell, flows.take)

    def make_start_page() -> QWidget:
        from inspector.ui.connect.start import StartPage

        return StartPage(flows)

    start = Lazy(make_start_page)
    shell.window.start_slot.addWidget(start)
    if shell.launch.connection.sources or shell.launch.demo:
        # It would only flash by, and slow the start.
        start.hide()
        waiting = Label(QCoreApplication.translate("StartPage", "Opening…"), tone="faint")
        waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
        shell.window.start_slot.addWidget(waiting)

        def stop_waiting() -> None:
            waiting.hide()
            start.show()

        shell.tasks.failed.connect(stop_waiting)
        shell.state.opened.changed.connect(lambda: None if shell.state.opened.value else stop_waiting())
