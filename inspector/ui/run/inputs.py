"""The forms that drive a run: a script, or a prompt."""

import os
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from inspector.api import run as runs
from inspector.model.errors import BadInputError
from inspector.model.run.request import Model
from inspector.model.run.script import Script
from inspector.model.text import one_line
from inspector.ui.run.fields import choice, text_box, typed_text
from inspector.ui.shell import Shell
from inspector.ui.widgets.controls import field, icon_button
from inspector.ui.widgets.dialogs import choose_file
from inspector.ui.widgets.labels import Label
from inspector.ui.widgets.layout import column, row


class ScriptInput(QWidget):
    chosen = Signal()

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self._scripts: list[Script] = []
        self._list = choice(self.tr("Script"))
        self._description = Label(look="small", tone="muted", wrap=True)
        opener = icon_button("folder-open", self.tr("Open a script…"), self._open)
        self.setLayout(column(row((self._list, 1), opener, spacing=4), self._description, spacing=6))
        self._list.currentIndexChanged.connect(self._show_choice)
        shell.start(self._list_ready())

    @property
    def script(self) -> Script | None:
        return self._scripts[self._list.currentIndex()] if self._scripts else None

    async def read_again(self) -> None:
        """A file is read again for each run, since its author edits it in between."""
        number, script = self._list.currentIndex(), self.script
        if script and os.path.isabs(script.name):
            self._scripts[number] = fresh = await self._shell.clicks.call(runs.load_script, script.name)
            if replace(fresh, calls=()) != replace(script, calls=()):
                self._show_choice()

    async def add_file(self, path: str) -> None:
        script = await self._shell.clicks.call(runs.load_script, path)
        self._add(script)
        self._list.setCurrentIndex(len(self._scripts) - 1)

    async def _list_ready(self) -> None:
        for script in sorted(await self._shell.clicks.call(runs.ready_scripts), key=lambda it: it.in_lab):
            self._add(script)

    def _add(self, script: Script) -> None:
        self._scripts.append(script)
        title = one_line(script.title or script.name, 70)
        self._list.addItem(self.tr("Lab: {0}").format(title) if script.in_lab else title)

    def _open(self) -> None:
        async def ask() -> None:
            if path := await choose_file(self, self.tr("Open a script"), self.tr("Scripts (*.toml)")):
                await self.add_file(path)

        self._shell.start(ask(), self, background=True)

    def _show_choice(self) -> None:
        self._description.setText(one_line(self.script.description, 260) if self.script else "")
        self.chosen.emit()


class PromptInput(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._prompt = text_box(self.tr("What should the agent do?"), mono=False)
        self._name = field(self.tr("Model"), self.tr("provider:model, or empty for the agent's own"))
        self._url = field(self.tr("OpenAI-compatible URL (optional)"))
        self._key = field(self.tr("Variable that holds its key"))
        self._about_keys = Label(self.tr("Allow the model's API key in the Agent tab."), "small", "muted", wrap=True)
        self.setLayout(column(self._prompt, self._name, self._url, self._key, self._about_keys, spacing=5))
        self._url.textChanged.connect(self._show_key)
        self._show_key()

    @property
    def model(self) -> Model:
        name, url, key = (editor.text().strip() or None for editor in (self._name, self._url, self._key))
        return Model(name, url, url and key)

    def prompt(self) -> str:
        if not (text := typed_text(self._prompt).strip()):
            raise BadInputError(self.tr("The prompt is empty; type what the agent should do."))
        return text

    def clear_prompt(self, only: str | None = None) -> None:
        if only in (None, typed_text(self._prompt).strip()):
            self._prompt.clear()

    def _show_key(self) -> None:
        self._key.setVisible(self.model.url is not None)
        self._about_keys.setVisible(self.model.url is None)
