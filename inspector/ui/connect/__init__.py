"""Getting connected: the start page, the Open dialog, projects, drops and the recent list.

`route_table.RouteTable` is for other features too.
"""

from PySide6.QtWidgets import QWidget

from inspector.ui.shell import Shell


def install(shell: Shell) -> None:
    from inspector.ui.connect.drops import Drops
    from inspector.ui.connect.flows import Flows
    from inspector.ui.connect.menu import ConnectionMenu
    from inspector.ui.widgets.lazy import Lazy

    flows = Flows(shell)
    ConnectionMenu(shell, flows)
    Drops(shell, flows)

    def make_start_page() -> QWidget:
        from inspector.ui.connect.start import StartPage

        return StartPage(flows)

    shell.window.start_slot.addWidget(Lazy(make_start_page))
