"""Copying, moving, importing and comparing Store items. Each dialog is imported when it is first wanted.

copy_items(shell, ("users", "ann"))         # a namespace, `ChosenItems` or `MatchingItems`; also `move_items`
import_items(shell)
compare_items(shell, ("users", "ann"))
copy_into_store(shell, (StateAddress(thread_id, path),), "/memories/")
"""

from collections.abc import Callable, Sequence
from itertools import takewhile
from typing import TYPE_CHECKING

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QMenu

from inspector.model.address import StateAddress, StoreAddress
from inspector.model.cleanup import ChosenItems, MatchingItems
from inspector.model.copying import CopyRequest, StorePart
from inspector.model.store import Namespace
from inspector.model.subjects import address_of
from inspector.ui.icons import icon
from inspector.ui.shell import Shell
from inspector.ui.state import Selection

if TYPE_CHECKING:
    from inspector.model.findings import Finding

Copyable = Namespace | ChosenItems | MatchingItems


def install(shell: Shell) -> None:
    entries: dict[str, Callable[[], object]] = {
        QCoreApplication.translate("copying", "Copy the Store into another…"): lambda: copy_items(shell, ()),
        QCoreApplication.translate("copying", "Import an export…"): lambda: import_items(shell),
        QCoreApplication.translate("copying", "Compare Stores…"): lambda: compare_items(shell, ()),
    }
    actions = [shell.window.add_action("tools", text, act) for text, act in entries.items()]

    def enable() -> None:
        for action in actions:
            action.setEnabled(_has_store(shell))

    shell.state.opened.changed.connect(enable)
    enable()
    shell.add_menu_filler(lambda menu, selection: _fill(shell, menu, selection))


def copy_items(shell: Shell, what: Copyable, *, move: bool = False) -> None:
    from inspector.ui.copying.copy_dialog import CopyDialog

    chosen: ChosenItems | MatchingItems | None
    if isinstance(what, tuple):
        namespace, chosen = what, None
    elif isinstance(what, ChosenItems):
        levels = map(set, zip(*(address.namespace for address in what.addresses), strict=False))
        namespace, chosen = tuple(labels.pop() for labels in takewhile(lambda it: len(it) == 1, levels)), what
    else:
        is_whole = what.wanted.is_only_pattern and None not in what.wanted.pattern and not what.spared
        namespace, chosen = what.wanted.scope.namespace, None if is_whole else what
    CopyDialog(shell, CopyRequest(StorePart(namespace), StorePart(namespace), chosen, move)).present()


def move_items(shell: Shell, what: Copyable) -> None:
    copy_items(shell, what, move=True)


def import_items(shell: Shell) -> None:
    from inspector.ui.copying.copy_dialog import CopyDialog

    CopyDialog(shell, CopyRequest(StorePart(), StorePart()), importing=True).present()


def compare_items(shell: Shell, namespace: Namespace, other: Namespace | None = None) -> None:
    from inspector.ui.copying.compare_dialog import CompareDialog

    CompareDialog(shell, namespace, other).present()


def copy_into_store(shell: Shell, files: Sequence[StateAddress], prefix: str | None = None) -> None:
    """One of these thread files. `prefix` is that of the route that they missed."""
    from inspector.ui.copying.thread_file_dialog import ThreadFileDialog

    ThreadFileDialog(shell, files, prefix).present()


def stranded_files(shell: Shell, finding: "Finding") -> list[StateAddress]:
    """The thread files that a finding says were meant for the Store, if one is open."""
    is_misrouted = finding.code in ("missed-route", "route-never-matches") and finding.fields.get("place") == "store"
    if not (_has_store(shell) and (is_misrouted or finding.code == "memory-in-thread")):
        return []
    return [it for lead in finding.evidence if isinstance(it := address_of(lead.subject), StateAddress)]


def _has_store(shell: Shell) -> bool:
    return bool(shell.state.opened.value and shell.state.opened.value.store)


def _fill(shell: Shell, menu: QMenu, selection: Selection) -> None:
    def add(text: str, icon_name: str, act: Callable[[], object]) -> None:
        menu.addAction(icon(icon_name), text).triggered.connect(lambda: act())

    if not _has_store(shell):
        return
    namespaces, entries = selection.namespaces, selection.entries
    items = tuple(entry for entry in entries if isinstance(entry, StoreAddress))
    if what := ChosenItems(items) if items else namespaces[0] if len(namespaces) == 1 else None:
        add(QCoreApplication.translate("copying", "Copy to…"), "copy", lambda: copy_items(shell, what))
        add(QCoreApplication.translate("copying", "Move to…"), "arrow-right", lambda: move_items(shell, what))
    if len(namespaces) in (1, 2):
        text = QCoreApplication.translate("copying", "Compare the items with…")
        add(text, "git-diff", lambda: compare_items(shell, *namespaces))
    if len(entries) == 1 and isinstance(file := entries[0], StateAddress):
        text = QCoreApplication.translate("copying", "Copy into the Store…")
        add(text, "database", lambda: copy_into_store(shell, (file,)))
