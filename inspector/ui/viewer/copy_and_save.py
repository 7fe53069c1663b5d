"""Taking an entry out of the window: to the clipboard, or to a file."""

import re

from PySide6.QtCore import QCoreApplication
from PySide6.QtGui import QGuiApplication

from inspector.api.content import copyable_text, save_bytes, sendable
from inspector.model.secrets import MASK
from inspector.model.subjects import Side
from inspector.model.text import size_text
from inspector.ui.shell import Shell
from inspector.ui.widgets.dialogs import choose_destination


async def copy_contents(shell: Shell, side: Side) -> None:
    revealed = shell.state.revealed.value
    text = await shell.clicks.call(copyable_text, sendable(side), reveal=revealed)
    QGuiApplication.clipboard().setText(text)
    if MASK in text and not revealed:
        shell.window.status.setText(QCoreApplication.translate("viewer", "Copied, with its secrets masked."))
    else:
        shell.window.status.setText(QCoreApplication.translate("viewer", "Copied."))


async def save_contents(shell: Shell, side: Side) -> None:
    title = QCoreApplication.translate("viewer", "Save the exact bytes")
    if destination := await choose_destination(shell.window, title, file_name(side.path)):
        size = await shell.jobs.call(save_bytes, side, destination)
        saved = QCoreApplication.translate("viewer", "Saved {0} to {1}")
        shell.window.status.setText(saved.format(size_text(size), destination))


def file_name(path: str) -> str:
    """A name that can't lead out of the folder that the user picks."""
    name = re.sub(r"[^\w .+@()-]", "_", re.split(r"[/\\]", path)[-1])[-120:].rstrip(". ")
    return name or "contents"
