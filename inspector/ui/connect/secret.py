"""Asking for the one password or key that a source wants."""

from PySide6.QtCore import QCoreApplication

from inspector.api.connections import try_connection, with_secret
from inspector.model.connection import Connection
from inspector.model.projects import Wanted
from inspector.ui.connect.trying import TryingDialog, secret_field
from inspector.ui.shell import Shell
from inspector.ui.widgets.labels import Label
from inspector.worker.client import Worker


class SecretDialog(TryingDialog):
    def __init__(self, shell: Shell, worker: Worker, connection: Connection, wanted: Wanted) -> None:
        super().__init__(shell, worker, QCoreApplication.translate("SecretDialog", "A password or key is needed"))
        self._connection = connection
        self.undecided: Connection | None = None
        """Set when the secret was right, but a schema or a Store table has yet to be chosen."""
        self._explanation = Label(tone="muted", wrap=True)
        self._secret = secret_field("")
        for widget in (self._explanation, self._secret, self.remember, self.banner):
            self.body.addWidget(widget)
        self._secret.textChanged.connect(lambda text: self.ok.setEnabled(bool(text)))
        self.ok.setEnabled(False)
        self._ask(wanted)

    async def submit(self) -> None:
        self.banner.say(self.tr("Trying…"))
        connection = await self.worker.call(with_secret, self._connection, self._wanted, self._secret.text())
        trial = await self.worker.call(try_connection, connection, counting=False)
        if trial.wanted and not self._is_same(trial.wanted):
            self._connection = connection
            self._ask(trial.wanted)
        elif trial.wanted or (trial.error and not trial.choice):
            self.banner.say(trial.wanted.message if trial.wanted else trial.error or "", "bad")
            self._secret.selectAll()
        elif trial.error:
            await self.keep_secrets(connection)
            self.undecided = connection
            self.reject()
        else:
            await self.open_and_close(connection)

    def _is_same(self, wanted: Wanted) -> bool:
        """A password becomes part of its source, so a refused one is in a source that wasn't there before."""
        is_new = wanted.source not in self._connection.sources or wanted.source == self._wanted.source
        return wanted.kind == self._wanted.kind and (wanted.kind != "password" or is_new)

    def _ask(self, wanted: Wanted) -> None:
        self._wanted = wanted
        name, explanation = {
            "password": (self.tr("Password"), self.tr("{0} wants a password. It is never written to a file.")),
            "api_key": (
                self.tr("API key"),
                self.tr("{0} wants an API key or a Bearer token. It is sent to this address only."),
            ),
            "aes_key": (
                self.tr("AES key"),
                self.tr("The checkpoints in {0} are encrypted. Give the agent's LANGGRAPH_AES_KEY."),
            ),
        }[wanted.kind]
        self._explanation.setText(explanation.format(wanted.label))
        self._secret.setAccessibleName(name)
        self._secret.setPlaceholderText(name)
        self._secret.clear()
        self._secret.setFocus()
        self.banner.say(wanted.message if wanted.refused else "", "bad")
