"""The three places, side by side."""

from collections.abc import Iterator

from PySide6.QtCore import QCoreApplication, Qt

from inspector.ui.panes.places import DiskPane, StorePane, ThreadPane
from inspector.ui.shell import Shell
from inspector.ui.widgets.layout import splitter


def install(shell: Shell) -> Iterator[None]:
    panes = []
    for kind in (ThreadPane, StorePane, DiskPane):
        yield
        panes.append(kind(shell))
    yield
    shell.window.panes_slot.addWidget(splitter("panes", Qt.Orientation.Horizontal, *((pane, 300) for pane in panes)))

    def focus_next() -> None:
        shell.window.show_browser()
        usable = [pane.tree for pane in panes if pane.tree.isVisible()]
        focused = next((number for number, tree in enumerate(usable) if tree.hasFocus()), -1)
        if usable:
            usable[(focused + 1) % len(usable)].setFocus()

    shell.window.add_action("go", QCoreApplication.translate("Pane", "Next pane"), focus_next, "F6")
