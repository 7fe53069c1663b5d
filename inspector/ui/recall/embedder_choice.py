"""The embedder of the open Store, and the dialog in which the user names it."""

import os
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QWidget

from inspector.api.recall_tables import keep_embedder, kept_embedder
from inspector.model.errors import BadInputError, InspectorError
from inspector.model.recall import Embedder, EmbedderError
from inspector.model.run.request import UnprotectedError
from inspector.ui.cleanup.job_dialog import JobDialog
from inspector.ui.shell import Shell
from inspector.ui.widgets.controls import button, field
from inspector.ui.widgets.dialogs import accepted, choose_file, confirm
from inspector.ui.widgets.labels import Label
from inspector.ui.widgets.layout import row
from inspector.ui.widgets.notices import Offer

T = TypeVar("T")


class EmbedderChoice(QObject):
    """It runs in the `jobs` worker, which keeps it loaded, so every request that takes it goes there."""

    changed = Signal()

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell = shell
        self._embedder: Embedder | None = None
        self._unprotected = False
        shell.state.opened.changed.connect(self._forget)

    @classmethod
    def of(cls, shell: Shell) -> "EmbedderChoice":
        return shell.findChild(cls) or cls(shell)

    async def known(self) -> Embedder | None:
        self._embedder = self._embedder or await self._shell.clicks.call(kept_embedder)
        return self._embedder

    async def choose(self, host: str | None = None) -> Embedder | None:
        """Opens the dialog, with one more `host` filled in. None if it was cancelled."""
        try:
            start = await self.known() or Embedder("")
        except InspectorError:  # Saving mends a damaged file.
            start = Embedder("")
        dialog = EmbedderDialog(self._shell, replace(start, allow_hosts=(*start.allow_hosts, *filter(None, [host]))))
        try:
            if not await accepted(dialog):
                return None
        finally:
            self._shell.tasks.cancel(dialog)
        self._embedder = dialog.embedder
        self.changed.emit()
        return self._embedder

    async def use(self, embedder: Embedder, request: Callable[[Embedder], Awaitable[T]], parent: QWidget) -> T:
        """Where there is no OS sandbox, the user is asked once before their code runs."""
        try:
            return await request(replace(embedder, allow_unprotected=True) if self._unprotected else embedder)
        except UnprotectedError as error:
            title, ok_text = self.tr("Run the embedder unprotected?"), self.tr("Run it unprotected")
            if not await confirm(parent, title, str(error), ok_text, "danger"):
                raise
            self._unprotected = True
        return await self.use(embedder, request, parent)

    def _forget(self) -> None:
        self._embedder, self._unprotected = None, False


class EmbedderDialog(JobDialog):
    """It starts the embedder, and closes once that has loaded."""

    def __init__(self, shell: Shell, embedder: Embedder) -> None:
        super().__init__(shell)
        self.embedder = embedder
        self.name(self.tr("Your agent's embedder"), self.tr("Use it"))
        self.subtitle.setText(
            self.tr(
                "No Store records its model, so name what your agent gives it: the index config, an Embeddings or a"
                " function of texts. It runs in the sandbox, and reaches only what you allow here."
            )
        )
        self._grid = QGridLayout()
        such_as = self.tr("such as {0}").format
        browse = button(self.tr("Browse…"), lambda: self.work(self._browse()))
        self._target = self._add(self.tr("Embedder"), such_as("agent.py:index"), embedder.target, browse)
        self._python = self._add(self.tr("Python"), self.tr("The project's own"), embedder.python or "")
        self._hosts = self._add(self.tr("Allowed hosts"), such_as("api.openai.com"), ", ".join(embedder.allow_hosts))
        self._variables = self._add(self.tr("Variables"), such_as("OPENAI_API_KEY"), ", ".join(embedder.env))
        elsewhere = self.tr("Where a local model is, outside the project and Hugging Face's cache")
        self._folders = self._add(self.tr("Model folder"), elsewhere, os.pathsep.join(embedder.allow_folders))
        self._env_files = QCheckBox(self.tr("Let it read .env files"))
        self._env_files.setChecked(embedder.allow_env_files)
        self._grid.addWidget(self._env_files, self._grid.rowCount(), 1)
        self.body.addLayout(self._grid)
        self._target.textChanged.connect(lambda text: self.ok.setEnabled(bool(text.strip())))
        self.ok.setEnabled(bool(embedder.target))
        self._target.setFocus()
        self.resize(680, 0)

    async def proceed(self) -> None:
        self.embedder = self._typed()
        self.banner.say("")
        with self.showing_progress():
            choice = EmbedderChoice.of(self.shell)
            await choice.use(self.embedder, lambda it: self.shell.jobs.call(keep_embedder, it), self)
        self.finish()

    def failed(self, error: InspectorError) -> None:
        self.bar.hide()
        offer: Offer | None = None
        if isinstance(error, EmbedderError) and error.refused:
            hosts = ", ".join((*self.embedder.allow_hosts, error.refused[0]))
            offer = self.tr("Allow it"), lambda: self._hosts.setText(hosts)
        self.banner.say(str(error), "bad", offer)
        self.ok.setEnabled(True)

    def _add(self, name: str, example: str, text: str, *beside: QWidget) -> QLineEdit:
        line, made = self._grid.rowCount(), field(name, example)
        made.setText(text)
        self._grid.addWidget(Label(name, tone="muted"), line, 0)
        self._grid.addLayout(row((made, 1), *beside), line, 1)
        return made

    def _typed(self) -> Embedder:
        def listed(typed: QLineEdit, separator: str = ",") -> tuple[str, ...]:
            return tuple(filter(None, map(str.strip, typed.text().split(separator))))

        file, _, name = (target := self._target.text().strip()).rpartition(":")
        python = self._python.text().strip()
        if not name:
            raise BadInputError(self.tr("After the colon, add the embedder's name in that file."))
        # The window may be started in another folder next time.
        return Embedder(
            f"{_absolute(file)}:{name}" if file.endswith(".py") else target,
            _absolute(python) if os.path.dirname(python) or os.path.isdir(python) else python or None,
            tuple(host for entry in listed(self._hosts) for host in entry.split()),
            listed(self._variables),
            self._env_files.isChecked(),
            tuple(map(_absolute, listed(self._folders, os.pathsep))),
        )

    async def _browse(self) -> None:
        if chosen := await choose_file(self, self.tr("The file that defines the embedder"), "*.py"):
            self._target.setText(f"{chosen}:")
            self._target.setFocus()


def _absolute(path: str) -> str:
    return os.path.abspath(os.path.expanduser(path))
