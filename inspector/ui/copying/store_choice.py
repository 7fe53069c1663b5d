"""One side of a copy or a comparison: a Store, and a namespace in it."""

import asyncio

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QLineEdit, QMenu

from inspector.api.connections import with_secret
from inspector.model.connection import Connection
from inspector.model.copying import StorePart
from inspector.model.credentials import CredentialError
from inspector.model.projects import Wanted
from inspector.model.store import Namespace, dotted, parse_namespace
from inspector.settings.connections import expand_saved
from inspector.settings.recent import recent_connections
from inspector.ui.connect.naming import icon_of, summary_of, title_of
from inspector.ui.icons import icon
from inspector.ui.shell import Shell
from inspector.ui.widgets.controls import field, icon_button, pop_up
from inspector.ui.widgets.dialogs import choose_file
from inspector.ui.widgets.labels import Label, literal
from inspector.ui.widgets.layout import row

_HEADING_WIDTH = 48


class StoreChoice(QFrame):
    """With no address, it is the Store that is open. Nothing is connected to while the user types."""

    changed = Signal()

    def __init__(self, shell: Shell, heading: str, empty_namespace: str) -> None:
        super().__init__()
        self._shell = shell
        self._picked: Connection | None = None
        self._used: Connection | None = None
        self._shown: Namespace = ()
        self._wanted: Wanted | None = None
        self.address = field(self.tr("{0}: Store").format(heading), self.tr("This Store, or a file or a URL"))
        self.namespace = field(self.tr("{0}: namespace").format(heading), empty_namespace)
        self.secret = field(self.tr("Password or key"))
        self.secret.setEchoMode(QLineEdit.EchoMode.Password)
        self.secret.hide()
        name = self.tr("{0}: choose a Store").format(heading)
        self._more = icon_button("caret-down", name, lambda: shell.start(self._offer(), self))
        title = Label(heading, tone="muted")
        title.setFixedWidth(_HEADING_WIDTH)
        middle = Label(self.tr("Namespace"), tone="muted")
        self.setLayout(
            row(title, (self.address, 5), self._more, (self.secret, 2), 4, middle, (self.namespace, 4), spacing=6)
        )
        self.address.textChanged.connect(self._forget_address)
        for edit in (self.address, self.namespace, self.secret):
            edit.textChanged.connect(lambda: self.changed.emit())

    def show_part(self, part: StorePart) -> None:
        self._pick(part.connection)
        self._shown = part.namespace
        self.namespace.setText(dotted(part.namespace))

    async def part(self, if_empty: Namespace = ()) -> StorePart:
        typed, address = self.namespace.text(), self.address.text().strip()
        # A label that we put there may hold a dot, or end in a space.
        namespace = self._shown if typed == dotted(self._shown) else parse_namespace(typed.strip())
        connection = self._picked or (Connection((address,)) if address else None)
        if connection and self._wanted and self.secret.text():
            connection = await self._shell.clicks.call(with_secret, connection, self._wanted, self.secret.text())
        self._used = connection and await asyncio.to_thread(expand_saved, connection)
        return StorePart(namespace or if_empty, connection)

    def ask_for(self, error: CredentialError) -> None:
        """Offer a field for the secret, if it is this side that wants one."""
        if self._used and error.source in self._used.sources:
            self._wanted = self._wanted or Wanted.of(error)
            self.secret.show()
            self.secret.setFocus()
            self.secret.selectAll()

    def fix_store(self) -> None:
        self.address.setPlaceholderText(self.tr("This Store"))
        for widget in (self.address, self._more):
            widget.setEnabled(False)

    async def browse(self) -> None:
        kinds = self.tr("Exports and Stores (*.jsonl *.ndjson *.sqlite *.sqlite3 *.db *.toml);;All files (*)")
        if chosen := await choose_file(self, self.tr("Choose an export or a Store"), kinds):
            self.address.setText(chosen)

    def _pick(self, connection: Connection | None) -> None:
        self.address.setText(summary_of(connection) if connection else "")
        self._picked = connection
        self.changed.emit()

    def _forget_address(self) -> None:
        """A secret is never sent to another address than the one that asked for it."""
        self._picked = self._wanted = None
        self.secret.clear()
        self.secret.hide()

    async def _offer(self) -> None:
        menu = QMenu(self)
        menu.addAction(icon("database"), self.tr("This Store"), lambda: self._pick(None))
        menu.addAction(
            icon("folder-open"),
            self.tr("Choose a file…"),
            lambda: self._shell.start(self.browse(), self, background=True),
        )
        menu.addSeparator()
        for recent in await asyncio.to_thread(recent_connections):
            action = menu.addAction(icon_of(recent.shown), literal(title_of(recent.shown)))
            action.triggered.connect(lambda _=False, connection=recent.connection: self._pick(connection))
        pop_up(menu, self._more.mapToGlobal(self._more.rect().bottomLeft()))
