"""The forms that drive a run: a script, a typed call, or a prompt."""

import os
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from inspector.api import run as runs
from inspector.model.errors import BadInputError
from inspector.model.run.request import Model
from inspector.model.run.script import Call, Identity, Script
from inspector.model.text import one_line
from inspector.ui.run.fields import choice, text_box, typed_text
from inspector.ui.shell import Shell
from inspector.ui.theme import font
from inspector.ui.widgets.controls import field, icon_button
from inspector.ui.widgets.dialogs import choose_file
from inspector.ui.widgets.labels import Label
from inspector.ui.widgets.layout import column, row

_TOOL_ARGUMENTS = {
    "write_file": ("file_path", "content"),
    "edit_file": ("file_path", "old_string", "new_string"),
    "delete": ("file_path",),
    "read_file": ("file_path",),
    "ls": ("path",),
    "glob": ("pattern", "path"),
    "grep": ("pattern", "path"),
    "execute": ("command",),
}
_SEVERAL_LINES = ("content", "old_string", "new_string")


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


class CallInput(QWidget):
    submitted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._tool = choice(self.tr("Tool"))
        self._tool.addItems(list(_TOOL_ARGUMENTS))
        names = dict.fromkeys(name for arguments in _TOOL_ARGUMENTS.values() for name in arguments)
        self._lines: dict[str, QLineEdit] = {name: field(name) for name in names if name not in _SEVERAL_LINES}
        self._boxes = {name: text_box(name, 52 if name == "content" else 34) for name in _SEVERAL_LINES}
        self._every = QCheckBox(self.tr("Replace every occurrence"))
        shell = self.tr("The built-in agent has a shell only in an isolated run whose route / leads to Disk.")
        self._about_shell = Label(shell, "small", "muted", wrap=True)
        for line in self._lines.values():
            line.setFont(font(12, mono=True))
            line.returnPressed.connect(self.submitted)
        self._lines["file_path"].setPlaceholderText("/memories/notes.md")
        first = row(self._tool, *((line, 1) for line in self._lines.values()), spacing=5)
        self.setLayout(column(first, *self._boxes.values(), self._every, self._about_shell, spacing=5))
        self._tool.currentIndexChanged.connect(self._show_arguments)
        self._show_arguments()

    def call(self, identity: Identity) -> Call:
        tool = self._tool.currentText()
        typed = {name: line.text() for name, line in self._lines.items() if line.text()}
        typed |= {name: typed_text(box) for name, box in self._boxes.items()}
        typed.setdefault("path", "/")
        if missing := [name for name in _TOOL_ARGUMENTS[tool] if name not in typed]:
            raise BadInputError(self.tr("{0} needs its {1}; type one first.").format(tool, missing[0]))
        arguments: dict[str, object] = {name: typed[name] for name in _TOOL_ARGUMENTS[tool]}
        if tool == "edit_file" and self._every.isChecked():
            arguments["replace_all"] = True
        return Call(tool, arguments, identity)

    def _show_arguments(self) -> None:
        tool = self._tool.currentText()
        for name, editor in (*self._lines.items(), *self._boxes.items()):
            editor.setVisible(name in _TOOL_ARGUMENTS[tool])
        self._every.setVisible(tool == "edit_file")
        self._about_shell.setVisible(tool == "execute")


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
