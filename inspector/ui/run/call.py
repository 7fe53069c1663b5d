"""The form for one tool call: a file tool's, or one of the agent's own."""

import json
from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QWidget

from inspector.model.errors import BadInputError
from inspector.model.run.script import Call, Identity
from inspector.model.text import one_line
from inspector.ui.run.fields import choice, text_box, typed_text
from inspector.ui.theme import font
from inspector.ui.widgets.controls import button, field
from inspector.ui.widgets.labels import Label, tooltip
from inspector.ui.widgets.layout import STRETCH, column, row

Schema = Mapping[str, Any]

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


class CallInput(QWidget):
    submitted = Signal()
    tools_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._tool = choice(self.tr("Tool"))
        self._schemas: Mapping[str, Schema] = {}
        self._own = _OwnArguments()
        tip = self.tr("Load the agent in the sandbox, with no call and no model")
        self._list_own = button(self.tr("List the agent's own tools"), self.tools_wanted.emit, "link", tip=tip)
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
        self.setLayout(
            column(
                first,
                *self._boxes.values(),
                self._every,
                self._own,
                self._about_shell,
                row(self._list_own, STRETCH),
                spacing=5,
            )
        )
        self._tool.currentIndexChanged.connect(self._show_arguments)
        self._own.submitted.connect(self.submitted)
        self.offer_file_tools(can_list=False)

    def offer_file_tools(self, *, can_list: bool) -> None:
        """Until an agent has loaded, its tools aren't known."""
        self._offer({}, list(_TOOL_ARGUMENTS))
        self._list_own.setVisible(can_list)

    def offer_tools(self, schemas: Mapping[str, Schema]) -> None:
        """The agent's own come first. A graph may have none that can be seen, and still act on a call."""
        self._offer(schemas, sorted(schemas, key=_TOOL_ARGUMENTS.__contains__) or list(_TOOL_ARGUMENTS))
        self._list_own.hide()

    def _offer(self, schemas: Mapping[str, Schema], names: list[str]) -> None:
        chosen, self._schemas = self._tool.currentText(), schemas
        self._tool.clear()
        self._tool.addItems(names)
        self._tool.setCurrentText(chosen)

    def _file_arguments(self) -> tuple[str, ...]:
        """None of them, for a tool of the agent's own that only has a file tool's name."""
        tool = self._tool.currentText()
        names = _TOOL_ARGUMENTS.get(tool, ())
        return names if tool not in self._schemas or {*names} <= {*self._schemas[tool].get("properties", ())} else ()

    def call(self, identity: Identity) -> Call:
        tool = self._tool.currentText()
        typed = {name: line.text() for name, line in self._lines.items() if line.text()}
        typed |= {name: typed_text(box) for name, box in self._boxes.items()}
        typed.setdefault("path", "/")
        names = self._file_arguments()
        arguments: dict[str, object] = {name: typed[name] for name in names if name in typed} | self._own.typed()
        if missing := [name for name in names or self._schemas[tool].get("required", ()) if name not in arguments]:
            raise BadInputError(self.tr("{0} needs its {1}; type one first.").format(tool, missing[0]))
        if "old_string" in names and self._every.isChecked():
            arguments["replace_all"] = True
        return Call(tool, arguments, identity)

    def _show_arguments(self) -> None:
        tool, names = self._tool.currentText(), self._file_arguments()
        self._own.show_schema({} if names else self._schemas.get(tool, {}))
        for name, editor in (*self._lines.items(), *self._boxes.items()):
            editor.setVisible(name in names)
        self._every.setVisible("old_string" in names)
        self._about_shell.setVisible(tool == "execute" and not self._schemas)


class _OwnArguments(QWidget):
    """A field for each argument in a tool's JSON schema."""

    submitted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._schema: Schema = {}
        self._fields: dict[str, QLineEdit] = {}
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        self._form.setSpacing(5)

    def show_schema(self, schema: Schema) -> None:
        self.setVisible(bool(schema.get("properties")))
        if schema == self._schema:
            return
        self._schema, self._fields = schema, {}
        while self._form.rowCount():
            self._form.removeRow(0)
        for name, about in schema.get("properties", {}).items():
            hint = self.tr("text") if _takes_text(about) else self.tr("{0}, as JSON").format(_types(about)[0])
            is_required = name in schema.get("required", ())
            editor = self._fields[name] = field(name, hint if is_required else self.tr("{0} (optional)").format(hint))
            editor.setToolTip(tooltip(one_line(str(about.get("description", "")), 400)))
            editor.setFont(font(12, mono=True))
            editor.returnPressed.connect(self.submitted)
            self._form.addRow(Label(one_line(name, 20), "small", "muted"), editor)

    def typed(self) -> dict[str, object]:
        typed: dict[str, object] = {}
        for name, editor in self._fields.items():
            if text := editor.text():
                try:
                    typed[name] = text if _takes_text(self._schema["properties"][name]) else json.loads(text)
                except (ValueError, RecursionError):
                    said = self.tr("{0} takes JSON, such as 3, true or a list in brackets; correct it.")
                    raise BadInputError(said.format(name)) from None
        return typed


def _types(about: Schema) -> list[str]:
    return [str(it.get("type", "object" if "$ref" in it else "string")) for it in about.get("anyOf") or [about]]


def _takes_text(about: Schema) -> bool:
    return "string" in _types(about)
