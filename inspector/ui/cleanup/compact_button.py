"""The way in to compacting, greyed out with the reason where the threads can't be compacted."""

from PySide6.QtCore import QCoreApplication
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QPushButton
from shiboken6 import isValid

from inspector.ui.shell import Shell
from inspector.ui.widgets.labels import tooltip


def preview_compaction(shell: Shell, thread_ids: tuple[str, ...] = ()) -> None:
    """With no ids, of every thread."""
    from inspector.ui.cleanup.compact_dialog import CompactDialog

    CompactDialog(shell, thread_ids).present()


async def enable_if_compactable(shell: Shell, button: QPushButton | QAction) -> str | None:
    """Returns why it is greyed out, if it is."""
    from inspector.api.cleanup.compacting import why_unavailable

    reason = await shell.clicks.call(why_unavailable)
    about = QCoreApplication.translate("cleanup", "Drop the history that agents don't need to go on")
    if isValid(button):  # A menu may have closed by now.
        button.setEnabled(reason is None)
        button.setToolTip(tooltip(reason or about))
    return reason
