"""The three places, side by side, under the name of the open thread."""

from collections.abc import Iterator

from PySide6.QtCore import QCoreApplication

from inspector.ui.panes.header import ThreadHeader
from inspector.ui.panes.pane import Pane
from inspector.ui.panes.places import DiskPane, StorePane, ThreadPane
from inspector.ui.panes.row import PaneRow
from inspector.ui.shell import Shell


def install(shell: Shell) -> Iterator[None]:
    panes: list[Pane] = []
    for kind in (ThreadPane, StorePane, DiskPane):
        yield
        panes.append(kind(shell))
    yield
    shell.window.panes_slot.addWidget(PaneRow(shell, panes))
    yield
    shell.window.header_slot.addWidget(ThreadHeader(shell, panes))

    def focus_next() -> None:
        shell.window.show_browser()
        usable = [pane.tree for pane in panes if pane.tree.isVisible()]
        focused = next((number for number, tree in enumerate(usable) if tree.hasFocus()), -1)
        if usable:
            usable[(focused + 1) % len(usable)].setFocus()

    shell.window.add_action("go", QCoreApplication.translate("Pane", "Next pane"), focus_next, "F6")
