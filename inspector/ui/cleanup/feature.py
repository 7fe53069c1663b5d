"""The page's place on the rail, and the menu entries. What they open is imported when it is first wanted."""

from collections.abc import Callable

from PySide6.QtCore import QObject
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from inspector.api.cleanup.putting_back import can_put_back
from inspector.model.address import StoreAddress
from inspector.model.cleanup import ChosenItems, ChosenThreads, Expired, WholeNamespace
from inspector.model.secrets import MASK
from inspector.model.store import Namespace
from inspector.model.subjects import Comparison, Entry, Given, Moment, Side, Subject, address_of
from inspector.model.writes import ABSENT
from inspector.ui.cleanup.compact_button import enable_if_compactable, preview_compaction
from inspector.ui.cleanup.dialogs import edit_item, export_items, preview_deletion, preview_ttl, put_back
from inspector.ui.icons import icon
from inspector.ui.shell import Shell
from inspector.ui.state import Selection
from inspector.ui.widgets.notices import Banner
from inspector.ui.widgets.rows import RowList, is_delete_key
from inspector.ui.words import counted

PAGE = "cleanup"


def install(shell: Shell) -> None:
    CleanupFeature(shell)


def open_cleanup(shell: Shell, namespace: Namespace = ()) -> None:
    from inspector.ui.cleanup.page import CleanupPage

    page = shell.window.show_panel(PAGE)
    assert isinstance(page, CleanupPage)
    page.overview.go_to(namespace)


class CleanupFeature(QObject):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell = shell
        window = shell.window
        window.add_page(PAGE, self.tr("Clean up"), "trash", self._make_page, "Ctrl+5", self.tr("Expiry and changes"))
        window.menus["tools"].addSeparator()
        self._edit_shown = window.add_action("tools", self.tr("Edit this memory…"), self._edit_subject, "Ctrl+E")
        self._put_back = window.add_action("tools", self.tr("Put back this version…"), self._put_back_subject)
        self._offer = Banner()
        window.viewer_slot.addWidget(self._offer)
        self._store_actions = (
            window.add_action("tools", self.tr("Add a memory…"), lambda: edit_item(shell, "add", StoreAddress((), ""))),
            window.add_action(
                "tools", self.tr("Delete all expired items…"), lambda: preview_deletion(shell, Expired())
            ),
            window.add_action("tools", self.tr("Export the Store…"), lambda: export_items(shell, ())),
        )
        self._undo = window.add_action(
            "tools",
            self.tr("Undo the last change…"),
            lambda: shell.start(self._undo_last()),
            QKeySequence.StandardKey.Undo,
        )
        # A list that has a Delete of its own, and a text field, take the key before the window does.
        window.keyed.connect(self._delete_by_key)
        shell.add_menu_filler(self._fill)
        for value in (shell.state.subject, shell.state.opened, shell.state.run_writes):
            value.changed.connect(self._enable)
        shell.state.refreshed.connect(self._enable)
        self._enable()

    def _make_page(self) -> QWidget:
        from inspector.ui.cleanup.page import CleanupPage

        return CleanupPage(self._shell)

    def _enable(self) -> None:
        state = self._shell.state
        self._edit_shown.setEnabled(isinstance(address_of(state.subject.value), StoreAddress))
        # What a sandbox run wrote never was in the Store.
        if state.run_writes.value is None and (shown := _store_version(state.subject.value)):
            self._shell.start(self._check_version(*shown), self, lambda _: self._offer_put_back(False))
        else:
            self._shell.tasks.cancel(self)
            self._offer_put_back(False)
        self._undo.setEnabled(state.opened.value is not None)
        for action in self._store_actions:
            action.setEnabled(bool(state.opened.value and state.opened.value.store))

    async def _undo_last(self) -> None:
        from inspector.api.cleanup.history import list_changes
        from inspector.ui.cleanup.undo_dialog import UndoDialog

        history = await self._shell.clicks.call(list_changes)
        if last := next((change for change in history.changes if change.can_undo), None):
            UndoDialog(self._shell, last.id).present()
        else:
            self._shell.notify(self.tr("There is no change to undo in these sources."))

    async def _check_version(self, address: StoreAddress, data: bytes) -> None:
        self._offer_put_back(await self._shell.clicks.call(can_put_back, address, data))

    def _offer_put_back(self, offered: bool) -> None:
        self._put_back.setEnabled(offered)
        slot = self._shell.window.viewer_slot
        if offered and slot.indexOf(self._offer) < slot.count() - 1:  # The viewer is added when it is first needed.
            slot.removeWidget(self._offer)
            slot.addWidget(self._offer)
        if offered == self._offer.isHidden():
            said = self.tr("This version differs from what the Store holds now.") if offered else ""
            self._offer.say(said, offer=(self.tr("Put back…"), self._put_back_subject))

    def _fill(self, menu: QMenu, selection: Selection) -> None:
        shell, opened = self._shell, self._shell.state.opened.value
        has_ttl = bool(opened and opened.has_ttl)

        def add(text: str, icon_name: str, act: Callable[[], object]) -> None:
            menu.addAction(icon(icon_name), text).triggered.connect(lambda: act())

        items = tuple(entry for entry in selection.entries if isinstance(entry, StoreAddress))
        if len(items) == 1 == len(selection.entries):
            add(self.tr("Edit…"), "pencil-simple", lambda: edit_item(shell, "edit", items[0]))
            if has_ttl:
                add(self.tr("Set or clear the TTL…"), "timer", lambda: edit_item(shell, "ttl", items[0]))
        elif items and has_ttl:
            add(self.tr("Set or clear the TTL…"), "timer", lambda: preview_ttl(shell, ChosenItems(items)))
        if items:
            add(self.tr("Export…"), "export", lambda: export_items(shell, ChosenItems(items)))
            text = counted(len(items), self.tr("Delete {0} item…"), self.tr("Delete {0} items…"))
            add(text, "trash", lambda: preview_deletion(shell, ChosenItems(items)))
        if len(selection.namespaces) == 1:
            namespace = selection.namespaces[0]
            add(self.tr("Add a memory here…"), "plus", lambda: edit_item(shell, "add", StoreAddress(namespace, "")))
            add(self.tr("Export the namespace…"), "export", lambda: export_items(shell, namespace))
            add(self.tr("Show in Clean up"), "chart-bar", lambda: open_cleanup(shell, namespace))
            if has_ttl:
                add(self.tr("Set or clear the TTL…"), "timer", lambda: preview_ttl(shell, WholeNamespace(namespace)))
                add(self.tr("Delete expired items…"), "trash", lambda: preview_deletion(shell, Expired(namespace)))
            add(self.tr("Delete the namespace…"), "trash", lambda: preview_deletion(shell, WholeNamespace(namespace)))
        moments = (*map(Moment, selection.threads), *selection.checkpoints)
        if len(moments) == 1:
            add(self.tr("Export its files…"), "export", lambda: export_items(shell, moments[0]))
        if selection.threads:
            text = counted(len(selection.threads), self.tr("Compact {0} thread…"), self.tr("Compact {0} threads…"))
            add(text, "arrows-in", lambda: preview_compaction(shell, selection.threads))
            menu.setToolTipsVisible(True)
            shell.start(enable_if_compactable(shell, menu.actions()[-1]))
            text = counted(len(selection.threads), self.tr("Delete {0} thread…"), self.tr("Delete {0} threads…"))
            add(text, "trash", lambda: preview_deletion(shell, ChosenThreads(selection.threads)))

    def _delete_by_key(self, event: QKeyEvent) -> None:
        """Preview the deletion of what is highlighted in the list that has the focus."""
        rows = self._shell.window.focusWidget()
        if not (is_delete_key(event) and isinstance(rows, RowList) and rows.selected):
            return
        selection = self._shell.state.selection.of(rows)
        if items := tuple(entry for entry in selection.entries if isinstance(entry, StoreAddress)):
            preview_deletion(self._shell, ChosenItems(items))
        elif len(selection.namespaces) == 1:
            preview_deletion(self._shell, WholeNamespace(selection.namespaces[0]))
        elif selection.threads:
            preview_deletion(self._shell, ChosenThreads(selection.threads))

    def _edit_subject(self) -> None:
        state = self._shell.state
        address, highlighted = address_of(state.subject.value), state.selection.value
        if highlighted.namespaces or highlighted.entries not in ((), (address,)):
            self._shell.notify(self.tr("Select one memory to edit."))
        elif isinstance(address, StoreAddress):
            edit_item(self._shell, "edit", address)

    def _put_back_subject(self) -> None:
        if shown := _store_version(self._shell.state.subject.value):
            put_back(self._shell, *shown)


def _store_version(subject: Subject | None) -> tuple[StoreAddress, bytes] | None:
    """The rebuilt version of a Store item that the viewer shows; of a deletion, the one that was deleted."""
    side: Side | None
    if isinstance(subject, Comparison):
        deleted = isinstance(subject.after, Given) and subject.after.version == ABSENT
        side = subject.before if deleted else subject.after
    else:
        side = subject.side if isinstance(subject, Entry) else None
    if not (isinstance(side, Given) and isinstance(side.address, StoreAddress)) or side.version.data is None:
        return None
    # A copy with its secrets masked is not a version.
    return None if MASK.encode() in side.version.data else (side.address, side.version.data)
