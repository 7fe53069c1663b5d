"""The Open dialog, which also edits, tests and saves a connection."""

import asyncio
import os
from collections.abc import Coroutine
from pathlib import Path
from typing import Any

from PySide6.QtCore import QCoreApplication, QTimer
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent
from PySide6.QtWidgets import QFrame, QGridLayout

from inspector.api.connections import try_connection
from inspector.model.address import PLACES
from inspector.model.connection import Connection
from inspector.model.errors import BadInputError
from inspector.model.projects import Trial, Wanted
from inspector.settings.connections import DEFAULT_NAME, expand_saved, save_connection
from inspector.ui.connect.drops import accept_as_copy, dropped_sources
from inspector.ui.connect.form import ConnectionForm
from inspector.ui.connect.naming import from_home
from inspector.ui.connect.trying import TryingDialog
from inspector.ui.icons import PLACE_ICONS
from inspector.ui.shell import Shell
from inspector.ui.widgets.controls import button
from inspector.ui.widgets.dialogs import choose_destination
from inspector.ui.widgets.labels import ElidedLabel, Label
from inspector.ui.widgets.notices import IconLabel
from inspector.ui.words import place_name
from inspector.worker.client import Worker

_TYPING_PAUSE_MS = 350


class ConnectionDialog(TryingDialog):
    """Files are tested as they are typed. Anything on the network waits for Test or Open."""

    def __init__(self, shell: Shell, worker: Worker, connection: Connection, *, test: bool = False) -> None:
        super().__init__(
            shell,
            worker,
            QCoreApplication.translate("ConnectionDialog", "Edit the connection")
            if any(connection.sources)
            else QCoreApplication.translate("ConnectionDialog", "Open"),
        )
        self.resize(700, 520)
        self.setAcceptDrops(True)
        self.form = ConnectionForm(shell, self.remember)
        self._findings = _Findings()
        self._test = button(self.tr("Test"), lambda: self.start(self._run_test()), icon_name="lightning")
        self._save = button(self.tr("Save as…"), lambda: self.start(self._save_as()), icon_name="floppy-disk")
        self.buttons.insertWidget(0, self._test)
        self.buttons.insertWidget(1, self._save)
        for widget in (self.form, self.banner, self._findings):
            self.body.addWidget(widget)
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(lambda: self.start(self._test_quietly()))
        self.form.changed.connect(self._changed)
        self.form.set_connection(connection)
        self.form.sources.rows[-1].address.setFocus()
        if test:
            self.start(self._run_test())

    async def submit(self) -> None:
        connection, trial = await self._try(counting=False)
        if not trial.error and not (trial.wanted and connection.aes_key):
            await self.open_and_close(connection)

    def start(self, work: Coroutine[Any, Any, None]) -> None:
        self._pause.stop()
        super().start(work)

    def stop(self) -> None:
        self._pause.stop()
        super().stop()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dropped_sources(event.mimeData()):
            accept_as_copy(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        accept_as_copy(event)

    def dropEvent(self, event: QDropEvent) -> None:
        accept_as_copy(event)
        for source in dropped_sources(event.mimeData()):
            self.form.sources.add(source)

    def _changed(self) -> None:
        self.stop()
        filled = bool(self.form.sources.sources())
        for control in (self.ok, self._test, self._save):
            control.setEnabled(filled)
        self.banner.say("")
        self._findings.show_trial(None)
        if filled:
            self._pause.start()

    async def _test_quietly(self) -> None:
        found = [line.location for line in self.form.sources.rows if line.address.text().strip()]
        on_disk = all(location and location.is_local and os.path.exists(location.text) for location in found)
        if on_disk and not await self._unfold_saved():
            await self._run_test()

    async def _unfold_saved(self) -> bool:
        """A saved connection among the sources fills the form, so that the user sees what it opens."""
        connection = self.form.connection()
        expanded = await asyncio.to_thread(expand_saved, connection)
        if expanded.sources == connection.sources:
            return False
        self.form.set_connection(expanded)
        return True

    async def _run_test(self) -> None:
        await self._try(counting=True)

    async def _try(self, *, counting: bool) -> tuple[Connection, Trial]:
        connection = self.form.connection()
        if not connection.sources:
            raise BadInputError(self.tr("Add a SQLite file, a database URL or a folder first."))
        self.banner.say(self.tr("Connecting…"))
        trial = await self.worker.call(try_connection, connection, counting=counting)
        self.form.show_trial(trial)
        self._findings.show_trial(trial)
        error = trial.error or ""
        if trial.wanted:
            self.banner.say(self._request(trial.wanted), "warning")
        elif trial.choice == "schema":
            self.banner.say(self.tr("Its search path doesn't settle which tables to open. Choose a schema."), "warning")
        elif trial.choice:
            self.banner.say(self.tr("It has several Store tables. Choose a Store table."), "warning")
        else:
            self.banner.say(error or " ".join(trial.warnings), "bad" if error else "warning")
        if trial.error or trial.wanted:
            self.form.setCurrentIndex(0)
        return connection, trial

    def _request(self, wanted: Wanted) -> str:
        if wanted.refused:
            return wanted.message
        if wanted.kind == "aes_key" and not self.form.connection().aes_key:
            return self.tr("The checkpoints in {0} are encrypted. Give the AES key above.").format(wanted.label)
        if wanted.kind == "api_key":
            return self.tr("{0} wants an API key. Give it above.").format(wanted.label)
        if wanted.kind == "password" and any(not line.password.isHidden() for line in self.form.sources.rows):
            return self.tr("{0} wants a password. Give it above.").format(wanted.label)
        return wanted.message

    async def _save_as(self) -> None:
        connection = await asyncio.to_thread(expand_saved, self.form.connection())
        suggested = connection.file or str(Path(connection.project or ".", DEFAULT_NAME))
        if file := await choose_destination(self, self.tr("Save the connection"), suggested, "*.toml"):
            await asyncio.to_thread(save_connection, connection, Path(file))
            problem = await self.keep_secrets(connection)
            self.form.set_file(file)
            saved = self.tr("Saved {0}, without any password or key.").format(file)
            self.banner.say(f"{saved} {problem or ''}", "warning" if problem else "good")


class _Findings(QFrame):
    """What each of the three places turned out to hold."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("surface", "card")
        grid = QGridLayout(self)
        grid.setContentsMargins(12, 10, 12, 10)
        grid.setHorizontalSpacing(10)
        grid.setColumnStretch(2, 1)
        self._lines = {place: (ElidedLabel(middle=True), IconLabel("circle-dashed", "faint")) for place in PLACES}
        for number, (place, (label, mark)) in enumerate(self._lines.items()):
            name = Label(place_name(place), "strong", place)
            for position, widget in enumerate((IconLabel(PLACE_ICONS[place], place), name, label, mark)):
                grid.addWidget(widget, number, position)

    def show_trial(self, trial: Trial | None) -> None:
        absent = {
            "state": self.tr("No checkpointer among these sources"),
            "store": self.tr("No Store among these sources"),
            "disk": self.tr("No workspace folder"),
        }
        for place, (label, mark) in self._lines.items():
            findings = [finding for finding in trial.findings if finding.place == place] if trial else []
            texts = [
                from_home(finding.detail)
                if place == "disk"
                else " · ".join(filter(None, (finding.label, finding.detail)))
                for finding in findings
            ]
            tested = trial is not None and not trial.error
            label.setText(", ".join(texts) or (absent[place] if tested else self.tr("Not tested yet")))
            label.set_tone("text" if findings else "faint")
            mark.set_icon("check-circle-fill" if findings else "circle-dashed", "good" if findings else "faint")
