"""The program to record: its file, arguments and Python, and the other folders that it may read."""

import math
import os
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from inspector.model.errors import BadInputError
from inspector.model.run.request import Program, RunRequest
from inspector.system.terminal import split_arguments
from inspector.ui.shell import Shell
from inspector.ui.widgets.controls import field, icon_button
from inspector.ui.widgets.dialogs import choose_file, choose_folder
from inspector.ui.widgets.labels import Label
from inspector.ui.widgets.layout import column, row


class ProgramInput(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self._file = field(self.tr("Program file"), self.tr("A .py file, or drop one on the window"))
        self._arguments = field(self.tr("Arguments"))
        self.python = field(self.tr("The program's Python"), self.tr("Python: found by itself"))
        self._folders = field(self.tr("Other folders"), self.tr("Other folders that it may read"))
        choose = icon_button("folder-open", self.tr("Choose a program…"), lambda: self._browse(folder=False))
        add = icon_button("folder-plus", self.tr("Add a folder…"), lambda: self._browse(folder=True))
        about = self.tr("It runs as it is, on copies of your data. Allow its model's host and key under Agent.")
        self.setLayout(
            column(
                row((self._file, 1), choose, spacing=4),
                row((self._arguments, 1), (self.python, 1), spacing=4),
                row((self._folders, 1), add, spacing=4),
                Label(about, "small", "muted", wrap=True),
                spacing=5,
            )
        )

    def set_file(self, path: str, python: str | None = None) -> None:
        """What was set for another program doesn't carry over."""
        if path != self._file.text():
            self._arguments.clear()
            self._folders.clear()
            self.python.setText(python or "")
        self._file.setText(path)

    def fill(self, request: RunRequest) -> RunRequest:
        if not (file := self._file.text().strip()):
            raise BadInputError(self.tr("No program is chosen; choose a .py file, or drop one on the window."))
        try:
            arguments = tuple(split_arguments(self._arguments.text()))
        except ValueError:
            raise BadInputError(self.tr("The arguments end in an open quote or a backslash; correct them.")) from None
        folders = tuple(filter(None, map(str.strip, self._folders.text().split(os.pathsep))))
        program = Program(file, arguments, self.python.text().strip() or None, other_folders=folders)
        # The user is there to stop it, and it may be waiting for them.
        return replace(request, program=program, agent=None, seconds=math.inf)

    def _browse(self, *, folder: bool) -> None:
        async def ask() -> None:
            if not folder:
                if path := await choose_file(self, self.tr("Choose a program"), self.tr("Python programs (*.py)")):
                    self.set_file(path)
            elif path := await choose_folder(self, self.tr("Choose a folder")):
                self._folders.setText(os.pathsep.join(filter(None, [self._folders.text(), path])))

        self._shell.start(ask(), self, background=True)
