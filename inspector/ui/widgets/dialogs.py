"""Dialogs that are awaited. `exec()` inside a coroutine breaks other tasks, so nothing may call it."""

import asyncio

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QLayout, QToolButton, QWidget

from inspector.ui.icons import icon
from inspector.ui.widgets.controls import ButtonLook, button
from inspector.ui.widgets.labels import Label
from inspector.ui.widgets.layout import STRETCH, column, row
from inspector.ui.widgets.tab_order import move_focus

_FILE_DIALOG_ICONS = {
    "backButton": "arrow-left",
    "forwardButton": "arrow-right",
    "toParentButton": "arrow-up",
    "newFolderButton": "folder-plus",
    "listModeButton": "squares-four",
    "detailModeButton": "list-bullets",
}


async def accepted(dialog: QDialog) -> bool:
    """Show a dialog until it is closed. Read its fields before the next `await`: it is deleted after that."""
    closed: asyncio.Future[int] = asyncio.get_running_loop().create_future()
    dialog.finished.connect(lambda result: None if closed.done() else closed.set_result(result))
    dialog.open()
    try:
        return await closed == QDialog.DialogCode.Accepted
    finally:
        dialog.hide()
        dialog.deleteLater()


class Dialog(QDialog):
    """A heading, a body, and Cancel beside `ok`. Enter accepts, unless accepting destroys something."""

    def __init__(
        self, parent: QWidget, title: str, body: QWidget | QLayout, ok_text: str, look: ButtonLook = "primary"
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setMinimumWidth(440)
        self.ok = button(ok_text, self.accept, look)
        self.cancel = button(self.tr("Cancel"), self.reject)
        (self.cancel if look == "danger" else self.ok).setDefault(True)
        self.buttons = row(STRETCH, self.cancel, self.ok)
        self.setLayout(column(Label(title, "title", wrap=True), (body, 1), self.buttons, margins=18, spacing=12))

    def focusNextPrevChild(self, forward: bool) -> bool:
        return move_focus(self, forward=forward)

    def event(self, event: QEvent) -> bool:
        handled = super().event(event)
        # Qt lets a window be too low for its wrapped labels, and cuts their first and last lines.
        if event.type() in (QEvent.Type.Show, QEvent.Type.LayoutRequest) and (layout := self.layout()):
            needed = min(layout.minimumHeightForWidth(self.width()), self.screen().availableSize().height())
            self.resize(self.width(), max(self.height(), needed))
        return handled


async def confirm(parent: QWidget, title: str, text: str, ok_text: str, look: ButtonLook = "primary") -> bool:
    return await accepted(Dialog(parent, title, Label(text, wrap=True, selectable=True), ok_text, look))


async def choose_file(parent: QWidget, title: str, name_filter: str = "") -> str | None:
    return await _choose(QFileDialog(parent, title, "", name_filter), QFileDialog.FileMode.ExistingFile)


async def choose_folder(parent: QWidget, title: str) -> str | None:
    dialog = QFileDialog(parent, title)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    return await _choose(dialog, QFileDialog.FileMode.Directory)


async def choose_destination(parent: QWidget, title: str, name: str, name_filter: str = "") -> str | None:
    dialog = QFileDialog(parent, title, "", name_filter)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.selectFile(name)
    return await _choose(dialog, QFileDialog.FileMode.AnyFile)


async def _choose(dialog: QFileDialog, mode: QFileDialog.FileMode) -> str | None:
    dialog.setFileMode(mode)
    # Where the system has no dialog, Qt's own is used, whose dark icons don't show in the dark theme.
    for tool in dialog.findChildren(QToolButton):
        if name := _FILE_DIALOG_ICONS.get(tool.objectName()):
            tool.setIcon(icon(name))
    dialog.setWindowModality(Qt.WindowModality.WindowModal)
    return next(iter(dialog.selectedFiles()), None) if await accepted(dialog) else None
