"""The Memories page: the Store's namespaces beside a table of their items.

open_memories(shell, "orgs.*.users.u_1001", "age<1d")   # as typed; or a tuple of labels, with None for any
"""

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QMenu, QWidget

from inspector.model.address import StoreAddress
from inspector.ui.icons import icon
from inspector.ui.shell import Shell
from inspector.ui.state import Selection

PAGE = "memories"


def install(shell: Shell) -> None:
    def make() -> QWidget:
        from inspector.ui.memories.page import MemoriesPage

        return MemoriesPage(shell)

    def fill(menu: QMenu, selection: Selection) -> None:
        items = (entry.namespace for entry in selection.entries if isinstance(entry, StoreAddress))
        namespaces = {*selection.namespaces, *items}
        if len(namespaces) == 1 and shell.window.shown_page != PAGE:
            text = QCoreApplication.translate("memories", "Show in Memories")
            menu.addAction(icon("brain"), text, lambda: open_memories(shell, next(iter(namespaces))))

    shell.window.add_page(PAGE, QCoreApplication.translate("memories", "Memories"), "brain", make, "Ctrl+6")
    shell.add_menu_filler(fill)


def open_memories(shell: Shell, pattern: str | tuple[str | None, ...] = (), where: str = "") -> None:
    """Show the items in and below a namespace or a pattern that pass the filter `where`. Back returns."""
    from inspector.model.item_filter import parse_pattern
    from inspector.ui.memories.page import MemoriesPage

    shell.navigation.go_to_page(PAGE)
    page = shell.window.show_panel(PAGE, focus=True)
    assert isinstance(page, MemoriesPage)
    page.go_to(parse_pattern(pattern) if isinstance(pattern, str) else pattern, where)
