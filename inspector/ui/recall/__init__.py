"""Searching the Store by meaning, in the Memories page, and giving items their vectors."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QMenu

from inspector.model.address import StoreAddress
from inspector.model.cleanup import ChosenItems, MatchingItems, WholeNamespace
from inspector.ui.icons import icon
from inspector.ui.shell import Shell
from inspector.ui.state import Selection
from inspector.ui.widgets.labels import tooltip

if TYPE_CHECKING:
    from inspector.ui.recall.bar import MeaningBar


def install(shell: Shell) -> None:
    def fill(menu: QMenu, selection: Selection) -> None:
        items = tuple(entry for entry in selection.entries if isinstance(entry, StoreAddress))
        # Most Stores have no index, and their menus are better without these.
        if why_no_recall(shell) or len(items) != len(selection.entries):
            return
        if len(items) == 1:
            text = QCoreApplication.translate("recall", "More like this")
            menu.addAction(icon("intersect"), text, lambda: _show_bar(shell, items[0]).more_like(items[0]))
        if items or len(selection.namespaces) == 1:
            chosen = ChosenItems(items) if items else WholeNamespace(selection.namespaces[0])
            text = QCoreApplication.translate("recall", "Embed…")
            menu.addAction(icon("magic-wand"), text, partial(embed_items, shell, chosen))

    def follow_store() -> None:
        for action in actions:
            action.setEnabled(not why_no_recall(shell))
            action.setToolTip(tooltip(why_no_recall(shell) or ""))

    shell.window.menus["tools"].addSeparator()
    search = QCoreApplication.translate("recall", "Search by meaning")
    embed = QCoreApplication.translate("recall", "Embed the Store…")
    actions = (
        shell.window.add_action("tools", search, lambda: _show_bar(shell).ask()),
        shell.window.add_action("tools", embed, lambda: embed_items(shell, WholeNamespace(()))),
    )
    shell.add_menu_filler(fill)
    shell.state.opened.changed.connect(follow_store)
    follow_store()


def why_no_recall(shell: Shell) -> str | None:
    opened = shell.state.opened.value
    return opened.why_no_recall if opened else QCoreApplication.translate("recall", "No Store is open")


def embed_items(shell: Shell, selection: WholeNamespace | ChosenItems | MatchingItems) -> None:
    from inspector.ui.recall.embed_dialog import EmbedDialog

    EmbedDialog(shell, selection).present()


def _show_bar(shell: Shell, near: StoreAddress | None = None) -> "MeaningBar":
    """From another page, the search starts in the namespace of `near`."""
    from inspector.ui.memories import PAGE, open_memories
    from inspector.ui.recall.bar import MeaningBar

    if shell.window.shown_page != PAGE:
        open_memories(shell, near.namespace if near else ())
    bar = shell.window.show_panel(PAGE).findChild(MeaningBar)
    assert bar
    return bar
