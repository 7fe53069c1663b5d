"""Every way of getting from one connection to another. Dialogs are imported when first shown."""

import asyncio
from collections.abc import Coroutine, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QTimer

from inspector.model.connection import Connection
from inspector.model.credentials import CredentialError
from inspector.model.errors import ChoiceError, EncryptionError, InspectorError
from inspector.model.projects import Wanted
from inspector.settings.connections import (
    DEFAULT_NAME,
    combine,
    expand_saved,
    is_connection_file,
    is_recording,
    save_connection,
)
from inspector.settings.folders import data_folder
from inspector.settings.recent import Recent, add_recent, recent_connections, remove_recent
from inspector.ui.connect.demo import open_demo
from inspector.ui.connect.drops import is_program
from inspector.ui.connect.naming import title_of, try_locate
from inspector.ui.connect.trial_worker import trial_worker
from inspector.ui.shell import Shell
from inspector.ui.state import Value
from inspector.ui.widgets.dialogs import accepted, choose_destination, choose_file, choose_folder

_OPENING = "open"  # shared with the launch, so that a click replaces an opening that hangs
_ASKING = "connect dialog"


class Flows(QObject):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell = shell
        self._window = shell.window
        self._launching = bool(shell.launch.connection.sources)
        self._listing = asyncio.Lock()
        self.recent: Value[tuple[Recent, ...]] = Value(())
        shell.open_wanted.connect(lambda: self.edit(replace(self.current, sources=(*self.current.sources, ""))))
        shell.state.opened.changed.connect(self._note_opened)
        shell.tasks.failed.connect(self._offer_way_out)
        if (folder := shell.launch.project) is not None:
            QTimer.singleShot(0, self, lambda: self.open_project(folder, shell.launch.connection))

    @property
    def current(self) -> Connection:
        opened = self._shell.state.opened.value
        return opened.connection if opened else Connection()

    def read_recent(self) -> tuple[Recent, ...]:
        """Afresh, since another window may have added to the list."""
        try:
            self.recent.set(tuple(recent_connections()))
        except InspectorError as error:
            self._shell.notify(str(error), "warning")
        return self.recent.value

    def open(self, connection: Connection) -> None:
        self._start_opening(self._open(connection), connection)

    def open_demo(self) -> None:
        self._shell.start(self._open_demo(), _OPENING)

    def close(self) -> None:
        self._shell.start(self._shell.open(Connection()), _OPENING)

    def edit(self, connection: Connection) -> None:
        self._ask(self._edit(connection))

    def choose_project(self) -> None:
        self._ask(self._choose_project())

    def choose_program(self) -> None:
        self._ask(self._choose_program())

    def open_project(self, folder: str, given: Connection | None = None) -> None:
        self._ask(self._confirm_project(folder, given or Connection()))

    def save(self) -> None:
        self._ask(self._save())

    def forget(self, recent: Recent) -> None:
        self._shell.start(self._update_recent(remove=recent))

    def forget_secrets(self) -> None:
        self._shell.start(self._forget_secrets())

    def take(self, sources: Sequence[str]) -> None:
        """What was dropped. Nothing on the network is connected to before the user has seen it."""
        found = [try_locate(source) for source in sources]
        dropped = Connection(tuple(sources))
        if not all(location and location.is_local for location in found):
            self.edit(dropped)
        elif is_program(sources):
            self._shell.state.recording_wanted.emit(sources[0])
        elif len(sources) == 1 and is_recording(sources[0]):
            self.open(dropped)
        elif len(sources) == 1 and Path(sources[0]).is_dir():
            self.open_project(sources[0])
        elif not self.current.sources or any(map(is_connection_file, sources)):
            self.open(dropped)
        else:
            self._start_opening(self._add_or_open(dropped), dropped)

    def _ask(self, asking: Coroutine[Any, Any, None]) -> None:
        self._shell.start(asking, _ASKING, background=True)

    def _start_opening(self, opening: Coroutine[Any, Any, None], connection: Connection) -> None:
        self._launching = False
        self._shell.start(opening, _OPENING, lambda error: self._explain(error, connection))

    async def _open(self, connection: Connection) -> None:
        self._shell.notify(
            self.tr("Opening {0}…").format(title_of(connection)), offer=(self.tr("Cancel"), self._give_up)
        )
        await self._shell.open(connection)

    def _give_up(self) -> None:
        self._shell.tasks.cancel(_OPENING)
        self._shell.notify("")

    async def _add_or_open(self, dropped: Connection) -> None:
        """A database that fills an empty place joins what is open. Any other replaces it."""
        try:
            await self._shell.open(combine(self.current, dropped))
        except InspectorError:
            await self._open(dropped)

    async def _open_demo(self) -> None:
        self._launching = False
        async with trial_worker(self._shell) as worker:
            await open_demo(self._shell, worker)

    async def _edit(self, connection: Connection, *, test: bool = False) -> None:
        from inspector.ui.connect.dialog import ConnectionDialog

        async with trial_worker(self._shell) as worker:
            dialog = ConnectionDialog(self._shell, worker, connection, test=test)
            try:
                await accepted(dialog)
            finally:
                dialog.stop()

    async def _choose_project(self) -> None:
        if folder := await choose_folder(self._window, self.tr("Open a project folder")):
            await self._confirm_project(folder, Connection())

    async def _choose_program(self) -> None:
        if file := await choose_file(self._window, self.tr("Record a program"), self.tr("Python programs (*.py)")):
            self._shell.state.recording_wanted.emit(file)

    async def _confirm_project(self, folder: str, given: Connection) -> None:
        from inspector.api.projects import find_project
        from inspector.ui.connect.project import ProjectDialog

        self._shell.notify(self.tr("Looking through {0}…").format(folder))
        async with trial_worker(self._shell) as worker:
            project = await worker.call(find_project, folder)
        self._shell.notify("")
        dialog = ProjectDialog(self._window, project, can_add=bool(self.current.sources))
        if not await accepted(dialog):
            return
        if dialog.outcome == "add":
            self.open(combine(self.current, Connection((f"disk:{project.folder}",))))
        elif dialog.outcome == "edit":
            await self._edit(combine(dialog.connection(), given))
        else:
            self.open(combine(dialog.connection(), given))

    async def _save(self) -> None:
        connection = self.current
        suggested = connection.file or str(Path(connection.project or ".", DEFAULT_NAME))
        if file := await choose_destination(self._window, self.tr("Save the connection"), suggested, "*.toml"):
            await asyncio.to_thread(save_connection, connection, Path(file))
            await self._update_recent(add=replace(connection, file=file))
            self._shell.notify(self.tr("Saved {0}, without any password or key.").format(file), "good")

    async def _forget_secrets(self) -> None:
        from inspector.api.connections import forget_secrets

        async with trial_worker(self._shell) as worker:
            await worker.call(forget_secrets, self.current)
        self._shell.notify(self.tr("The keyring holds no password or key for these sources now."), "good")

    async def _ask_secret(self, connection: Connection, wanted: Wanted) -> None:
        from inspector.ui.connect.secret import SecretDialog

        async with trial_worker(self._shell) as worker:
            dialog = SecretDialog(self._shell, worker, connection, wanted)
            try:
                await accepted(dialog)
            finally:
                dialog.stop()
        if dialog.undecided:
            self._shell.notify("")
            await self._edit(dialog.undecided, test=True)

    def _offer_way_out(self, error: InspectorError) -> None:
        if self._launching:
            self._launching = False
            self._explain(error, self._shell.launch.connection)
        elif isinstance(error, EncryptionError) and (opened := self._shell.state.opened.value):
            wanted = Wanted("aes_key", "", opened.checkpoints or "", str(error))
            offer = self.tr("Enter the key…"), lambda: self._ask(self._ask_secret(opened.connection, wanted))
            self._shell.notify(str(error), "bad", offer)
        elif isinstance(error, CredentialError):
            self._shell.notify(str(error), "bad", (self.tr("Edit the connection…"), lambda: self.edit(self.current)))

    def _explain(self, error: InspectorError, connection: Connection) -> None:
        self._shell.notify(str(error), "bad", (self.tr("Edit the connection…"), lambda: self.edit(connection)))
        if isinstance(error, CredentialError):
            self._ask(self._ask_secret(expand_saved(connection), Wanted.of(error)))
        elif isinstance(error, ChoiceError):
            self._shell.notify("")
            self._ask(self._edit(expand_saved(connection), test=True))

    def _note_opened(self) -> None:
        self._launching = False
        connection = self.current
        is_demo = any(Path(source).is_relative_to(data_folder() / "demo") for source in connection.sources)
        if connection.sources and not is_demo and not self._shell.launch.screenshot:
            self._shell.start(self._update_recent(add=connection))

    async def _update_recent(self, add: Connection | None = None, remove: Recent | None = None) -> None:
        def update() -> tuple[Recent, ...]:
            if add:
                add_recent(add)
            if remove:
                remove_recent(remove)
            return tuple(recent_connections())

        async with self._listing:
            self.recent.set(await asyncio.to_thread(update))
