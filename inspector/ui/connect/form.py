"""The fields of a connection, on four tabs."""

import re
from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QLayout, QTabWidget, QWidget

from inspector.model.cleanup_rule import parse_rule
from inspector.model.connection import COLOURS, Connection
from inspector.model.projects import Trial
from inspector.model.text import one_line
from inspector.model.user_pattern import parse_user_pattern
from inspector.ui.connect.naming import swatch
from inspector.ui.connect.route_table import RouteEditor
from inspector.ui.connect.source_list import SourceList
from inspector.ui.connect.trying import secret_field
from inspector.ui.shell import Shell
from inspector.ui.widgets.controls import field
from inspector.ui.widgets.labels import Label
from inspector.ui.widgets.layout import STRETCH, Part, column, row, scrolling, surface


class ConnectionForm(QTabWidget):
    """`changed` fires for what decides which data is opened."""

    changed = Signal()

    def __init__(self, shell: Shell, remember: QCheckBox) -> None:
        super().__init__()
        self.setAccessibleName(self.tr("Settings"))
        self.tabBar().setDrawBase(False)
        self._base = Connection()
        self._server: str | None = None
        self.sources = SourceList(shell)
        self._schema, self._table = _Choice(self.tr("Schema")), _Choice(self.tr("Store table"))
        self._aes_key = secret_field(self.tr("AES key"), self.tr("LANGGRAPH_AES_KEY, unless it is set"))
        self._api_key = secret_field(self.tr("API key"), self.tr("A key or Bearer token, sent only to this server"))
        self._api_key_env = field(self.tr("API key variable"), self.tr("or a variable that holds it"))
        self._routes = RouteEditor()
        self._name = field(self.tr("Name"), self.tr("Such as Production"))
        self._colour = QComboBox()
        self._colour.setAccessibleName(self.tr("Colour"))
        self._never_writable = QCheckBox(self.tr("Never writable: refuse every clean-up"))
        self._rules = field(self.tr("Clean-up rules"), "users.*.episodic=7d, scratch=12h")
        self._user_patterns = field(self.tr("User patterns"), "orgs.*.users.{user_id}")
        self._no_index = QCheckBox(self.tr("No index: keep nothing about the threads in the cache folder"))
        self._aes_row = surface(_labelled((self.tr("AES key"), self._aes_key)))
        self._api_row = surface(_labelled((self.tr("API key"), row((self._api_key, 1), (self._api_key_env, 1)))))
        self._remember = remember
        self._arrange()
        self.sources.changed.connect(self._sources_changed)
        self._aes_key.textEdited.connect(self.changed)
        for choice in (self._schema, self._table):
            choice.box.activated.connect(self.changed)

    def connection(self) -> Connection:
        return replace(
            self._base,
            sources=self.sources.sources(),
            schema=self._schema.box.currentData(),
            store_table=self._table.box.currentData(),
            routes=self._routes.routes(),
            aes_key=self._aes_key.text() or None,
            api_key=self._api_key.text().strip() or None,
            api_key_env=self._api_key_env.text().strip() or None,
            name=self._name.text().strip() or None,
            colour=self._colour.currentData(),
            never_writable=self._never_writable.isChecked(),
            cleanup_rules=tuple(map(parse_rule, _listed(self._rules.text()))),
            user_patterns=tuple(map(parse_user_pattern, _listed(self._user_patterns.text()))),
            no_index=self._no_index.isChecked(),
        )

    def set_connection(self, connection: Connection) -> None:
        self._base = connection
        self.sources.set_sources(connection.sources)
        self._sources_changed()
        self._schema.offer((), connection.schema)
        self._table.offer((), connection.store_table)
        self._routes.set_routes(connection.routes)
        self._aes_key.setText(connection.aes_key or "")
        self._aes_row.setVisible(bool(connection.aes_key))
        self._api_key.setText(connection.api_key or "")
        self._api_key_env.setText(connection.api_key_env or "")
        self._name.setText(connection.name or "")
        self._show_colours(connection.colour)
        self._never_writable.setChecked(connection.never_writable)
        self._rules.setText(", ".join(map(str, connection.cleanup_rules)))
        self._user_patterns.setText(", ".join(map(str, connection.user_patterns)))
        self._no_index.setChecked(connection.no_index)
        self._sources_changed()

    def set_file(self, file: str) -> None:
        self._base = replace(self._base, file=file)

    def show_trial(self, trial: Trial) -> None:
        """Bring out the choices and the fields that the sources turned out to need."""
        self._schema.offer(trial.schemas, self._schema.box.currentData(), needed=trial.choice == "schema")
        self._table.offer(trial.store_tables, self._table.box.currentData())
        if trial.wanted and trial.wanted.kind != "password":
            (self._aes_row if trial.wanted.kind == "aes_key" else self._api_row).show()
            self._remember.show()

    def _arrange(self) -> None:
        about_sources = self.tr(
            "A checkpointer, a Store and workspace folders, in any order. Any of them may be absent."
        )
        about_routes = self.tr(
            "Optional: the routes of your agent's CompositeBackend. Without them, they are learned from its writes."
        )
        choices = row(self._schema, self._table, STRETCH, spacing=16)
        self._add(
            self.tr("Sources"),
            _hint(about_sources),
            self.sources,
            choices,
            self._aes_row,
            self._api_row,
            self._remember,
        )
        self._add(self.tr("Routes"), _hint(about_routes), self._routes)
        details = _labelled(
            (self.tr("Name"), self._name),
            (self.tr("Colour"), row(self._colour, STRETCH)),
            (self.tr("Safety"), self._never_writable),
            (self.tr("Privacy"), self._no_index),
            (self.tr("Clean-up rules"), self._rules),
        )
        self._add(self.tr("Name and safety"), details)
        about_users = self.tr(
            "Optional: which label of a namespace is the user. * stands for any label, and commas part several"
            " patterns. Without any, it is inferred."
        )
        self._add(self.tr("Users"), _hint(about_users), _labelled((self.tr("User patterns"), self._user_patterns)))

    def _add(self, title: str, *parts: Part) -> None:
        page = scrolling(surface(column(*parts, STRETCH, margins=(0, 12, 2, 0))))
        page.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.addTab(page, title)

    def _show_colours(self, chosen: str | None, *, needed: bool = False) -> None:
        names = {
            "red": self.tr("Red"),
            "orange": self.tr("Orange"),
            "yellow": self.tr("Yellow"),
            "green": self.tr("Green"),
            "blue": self.tr("Blue"),
            "purple": self.tr("Purple"),
        }
        self._colour.clear()
        self._colour.addItem(self.tr("None"), None)
        for colour in dict.fromkeys(filter(None, [*COLOURS, chosen])):
            self._colour.addItem(swatch(COLOURS.get(colour, colour)), names.get(colour, colour), colour)
        self._colour.setCurrentIndex(max(self._colour.findData(chosen), 0))

    def _sources_changed(self) -> None:
        found = [location for line in self.sources.rows if (location := line.location)]
        kinds = {location.kind for location in found}
        server = " ".join(location.text for location in found if location.kind in ("server", "variable"))
        if server != self._server:
            # A key was chosen for one address, and must not follow an edit to another.
            self._server = server
            self._api_key.clear()
            self._api_key_env.clear()
        self._api_row.setVisible("server" in kinds or bool(self._api_key.text() or self._api_key_env.text()))
        self._remember.setVisible(any(location.is_remote for location in found) or not self._aes_row.isHidden())
        self.changed.emit()


class _Choice(QWidget):
    """Hidden unless there is something to choose."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.box = QComboBox()
        self.box.setAccessibleName(name)
        self.box.setMinimumWidth(160)
        self.setLayout(_labelled((name, self.box)))

    def offer(self, names: tuple[str, ...], chosen: str | None, *, needed: bool = False) -> None:
        self.box.clear()
        self.box.addItem(self.tr("Automatic"), None)
        for name in dict.fromkeys(filter(None, [*names, chosen])):
            self.box.addItem(one_line(name, 60), name)
        self.box.setCurrentIndex(max(self.box.findData(chosen), 0))
        self.setVisible(needed or len(names) > 1 or chosen is not None)


def _listed(text: str) -> list[str]:
    return list(filter(None, re.split(r"\s*[,;]\s*", text.strip())))


def _hint(text: str) -> Label:
    return Label(text, "small", "muted", wrap=True)


def _labelled(*lines: tuple[str, QWidget | QLayout]) -> QGridLayout:
    grid = QGridLayout()
    grid.setContentsMargins(0, 0, 0, 0)
    grid.setSpacing(10)
    grid.setColumnStretch(1, 1)
    for number, (name, content) in enumerate(lines):
        grid.addWidget(Label(name, tone="muted"), number, 0)
        grid.addLayout(row((content, 1)), number, 1)
    return grid
