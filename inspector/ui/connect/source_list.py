"""The Open dialog's list of sources. A pasted password moves to a field of its own, where it is masked."""

import os
from collections.abc import Iterable

from inspector.settings.addresses import Location
from inspector.ui.connect.form_rows import FormRow, FormRows
from inspector.ui.connect.naming import try_locate
from inspector.ui.connect.trying import secret_field
from inspector.ui.shell import Shell
from inspector.ui.widgets.controls import button, field, icon_button
from inspector.ui.widgets.dialogs import choose_file, choose_folder
from inspector.ui.widgets.layout import STRETCH, column, row
from inspector.ui.widgets.notices import IconLabel

_ICONS = {"server": "cloud", "variable": "terminal", "disk": "folder", "threads": "stack"}


class SourceRow(FormRow):
    def __init__(self, source: str) -> None:
        super().__init__()
        self._icon = IconLabel(size=18)
        self.address = field(
            self.tr("Source"), self.tr("A SQLite file, a folder, or a URL: postgresql, mongodb, redis or http")
        )
        self.password = secret_field(self.tr("Password"))
        self.password.setFixedWidth(150)
        remove = icon_button("x", self.tr("Remove this source"), self.removed.emit)
        self.setLayout(row(self._icon, (self.address, 1), self.password, remove, spacing=6))
        self._length = 0
        self.address.textChanged.connect(self._edited)
        self.address.editingFinished.connect(self._lift_password)
        self.password.textEdited.connect(self.changed)
        self.address.setText(source)
        self._edited(self.address.text())

    @property
    def location(self) -> Location | None:
        return try_locate(self.address.text())

    @property
    def source(self) -> str:
        location = self.location
        if location and self.password.text() and not self.password.isHidden() and not location.password:
            return location.with_password(self.password.text()).source
        return self.address.text()

    def _edited(self, text: str) -> None:
        pasted, self._length = len(text) > self._length + 1, len(text)
        if pasted:
            self._lift_password()
        location = self.location
        kind = location.kind if location else "path"
        is_folder = location is not None and location.is_local and os.path.isdir(location.text)
        has_login = bool(location and location.has_login)
        usual = "hard-drives" if has_login else "folder" if is_folder else "database"
        self._icon.set_icon(_ICONS.get(kind, usual), "muted" if text else "faint")
        self.password.setVisible(has_login or (kind == "server" and "@" in self.address.text()))
        self.changed.emit()

    def _lift_password(self) -> None:
        location = self.location
        if location and (password := location.password) and "sslpassword" not in location.text:
            self.password.setText(password)
            self.address.setText(location.with_password(None).source)


class SourceList(FormRows[SourceRow]):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        add_file = button(self.tr("Add a file…"), lambda: self._browse(folder=False), "flat", "file-plus")
        add_folder = button(self.tr("Add a folder…"), lambda: self._browse(folder=True), "flat", "folder-plus")
        add_address = button(self.tr("Add an address"), lambda: self.add("").address.setFocus(), "flat", "plus")
        self.setLayout(column(self.lines, row(15, add_file, add_folder, add_address, STRETCH, spacing=2)))

    def sources(self) -> tuple[str, ...]:
        return tuple(line.source for line in self.rows if line.address.text().strip())

    def set_sources(self, sources: Iterable[str]) -> None:
        self.clear()
        for source in sources:
            self.add(source)
        if not self.rows:
            self.add("")

    def add(self, source: str) -> SourceRow:
        """Into a blank row, if there is one."""
        line = next((line for line in self.rows if not line.address.text()), None)
        if line:
            line.address.setText(source)
            return line
        line = self.append(SourceRow(source))
        self.changed.emit()
        return line

    def _browse(self, *, folder: bool) -> None:
        async def browse() -> None:
            if folder:
                path = await choose_folder(self, self.tr("A workspace, or a folder of databases"))
            else:
                path = await choose_file(self, self.tr("A SQLite database, a .jsonl export, or a saved connection"))
            if path:
                self.add(path)

        self._shell.start(browse(), "connect browse", background=True)

    def remove(self, line: SourceRow) -> None:
        super().remove(line)
        if not self.rows:
            self.add("")
