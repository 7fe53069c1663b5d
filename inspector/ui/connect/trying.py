"""A dialog that stays open until its connection works."""

from collections.abc import Coroutine
from typing import Any

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QCheckBox, QLayout, QLineEdit

from inspector.api.connections import remember_secrets
from inspector.model.connection import Connection
from inspector.model.errors import InspectorError
from inspector.ui.icons import icon
from inspector.ui.shell import Shell
from inspector.ui.widgets.controls import field
from inspector.ui.widgets.dialogs import Dialog
from inspector.ui.widgets.layout import column
from inspector.ui.widgets.notices import Banner
from inspector.worker.client import Worker


def secret_field(name: str, placeholder: str | None = None) -> QLineEdit:
    made = field(name, placeholder)
    made.setEchoMode(QLineEdit.EchoMode.Password)
    reveal = made.addAction(icon("eye", "faint"), QLineEdit.ActionPosition.TrailingPosition)
    reveal.setText(QCoreApplication.translate("TryingDialog", "Reveal"))
    reveal.setCheckable(True)
    reveal.toggled.connect(
        lambda on: made.setEchoMode(QLineEdit.EchoMode.Normal if on else QLineEdit.EchoMode.Password)
    )
    return made


class TryingDialog(Dialog):
    """Subclasses fill `body`, and give `submit`. `worker` is the dialog's own."""

    def __init__(self, shell: Shell, worker: Worker, title: str) -> None:
        body = column(spacing=12)
        super().__init__(shell.window, title, body, QCoreApplication.translate("TryingDialog", "Open"))
        self.body: QLayout = body
        self.shell = shell
        self.worker = worker
        self.banner = Banner()
        self.remember = QCheckBox(self.tr("Remember in the system keyring"))
        self._key = object()
        worker.start()

    async def submit(self) -> None:
        raise NotImplementedError

    def accept(self) -> None:
        self.start(self.submit())

    def start(self, work: Coroutine[Any, Any, None]) -> None:
        self.shell.start(work, self._key, lambda error: self.banner.say(str(error), "bad"))

    def stop(self) -> None:
        self.shell.tasks.cancel(self._key)

    async def open_and_close(self, connection: Connection) -> None:
        problem = await self.keep_secrets(connection)
        await self.shell.open(connection)
        if problem:
            self.shell.notify(problem, "warning")
        super().accept()

    async def keep_secrets(self, connection: Connection) -> str | None:
        """Says why they could not be kept, which is no reason not to go on."""
        try:
            if self.remember.isChecked():
                await self.worker.call(remember_secrets, connection)
        except InspectorError as error:
            return str(error)
        return None
