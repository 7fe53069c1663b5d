"""Taking an entry or a patch out of the window: to the clipboard, or to a file."""

import re

from PySide6.QtCore import QCoreApplication
from PySide6.QtGui import QGuiApplication

from inspector.api.content import copyable_text, save_bytes, sendable
from inspector.api.diff import last_change, patch_text
from inspector.model.address import StateAddress
from inspector.model.errors import NotFoundError
from inspector.model.secrets import MASK
from inspector.model.subjects import Comparison, Entry, Given, Side, Subject, TreeComparison
from inspector.model.text import size_text
from inspector.model.writes import Version
from inspector.ui.shell import Shell
from inspector.ui.viewer.changed_files import writes_between
from inspector.ui.widgets.dialogs import choose_destination

_MOST_WARNINGS = 3


async def copy_contents(shell: Shell, side: Side) -> None:
    revealed = shell.state.revealed.value
    text = await shell.clicks.call(copyable_text, sendable(side), reveal=revealed)
    QGuiApplication.clipboard().setText(text)
    if MASK in text and not revealed:
        shell.window.status.setText(QCoreApplication.translate("viewer", "Copied, with its secrets masked."))
    else:
        shell.window.status.setText(QCoreApplication.translate("viewer", "Copied."))


async def save_contents(shell: Shell, side: Side, title: str = "") -> None:
    title = title or QCoreApplication.translate("viewer", "Save the exact bytes")
    if destination := await choose_destination(shell.window, title, file_name(side.path)):
        size = await shell.jobs.call(save_bytes, side, destination)
        saved = QCoreApplication.translate("viewer", "Saved {0} to {1}")
        shell.window.status.setText(saved.format(size_text(size), destination))


async def copy_patch(shell: Shell, subject: Subject) -> None:
    revealed = shell.state.revealed.value
    text = await _patch(shell, subject, masked=not revealed)
    QGuiApplication.clipboard().setText(text)
    if MASK in text and not revealed:
        said = QCoreApplication.translate("viewer", "Copied with its secrets masked, so the patch may not apply.")
    else:
        said = QCoreApplication.translate("viewer", "Copied the patch.")
    shell.window.status.setText(said)


async def save_patch(shell: Shell, subject: Subject) -> None:
    data = (await _patch(shell, subject, masked=False)).encode()
    title = QCoreApplication.translate("viewer", "Save as a patch")
    await save_contents(shell, Given(None, "changes.patch", Version(data)), title)


async def _patch(shell: Shell, subject: Subject, *, masked: bool) -> str:
    """A thread's file stands for its last change. Whatever the patch leaves out is said."""
    if isinstance(subject, Entry) and isinstance(subject.side, StateAddress):
        subject = await shell.clicks.call(last_change, subject.side)
    assert isinstance(subject, Comparison | TreeComparison)
    writes = writes_between(shell.state, subject) if isinstance(subject, TreeComparison) else None
    text, warnings = await shell.jobs.call(patch_text, subject, masked=masked, writes=writes)
    if not text:
        nothing = QCoreApplication.translate("viewer", "No file differs, so there is no patch.")
        raise NotFoundError(" ".join(warnings[:_MOST_WARNINGS]) or nothing)
    if warnings:
        shell.notify(" ".join(warnings[:_MOST_WARNINGS]) + " …" * (len(warnings) > _MOST_WARNINGS), "warning")
    return text


def file_name(path: str) -> str:
    """A name that can't lead out of the folder that the user picks."""
    name = re.sub(r"[^\w .+@()-]", "_", re.split(r"[/\\]", path)[-1])[-120:].rstrip(". ")
    return name or "contents"
