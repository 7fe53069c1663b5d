"""The connection button in the top bar, and the File menu's entries."""

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QColor
from PySide6.QtWidgets import QMenu

from inspector.model.connection import Connection
from inspector.ui.connect.flows import Flows
from inspector.ui.connect.naming import icon_of, summary_of, title_of
from inspector.ui.icons import icon
from inspector.ui.shell import Shell
from inspector.ui.widgets.controls import button
from inspector.ui.widgets.labels import literal, tooltip


class ConnectionMenu(QObject):
    def __init__(self, shell: Shell, flows: Flows) -> None:
        super().__init__(shell)
        self._flows = flows
        window = shell.window
        add = window.add_action
        self._opening = [
            add("file", self.tr("Open…"), lambda: flows.edit(Connection()), "Ctrl+O", "database"),
            add("file", self.tr("Open a project…"), flows.choose_project, "Ctrl+Shift+O", "folder-open"),
            add("file", self.tr("Open the demo"), flows.open_demo, icon_name="play"),
        ]
        self._recent = window.menus["file"].addMenu(self.tr("Open recent"))
        self._recent.aboutToShow.connect(self._fill_recent)
        window.menus["file"].addSeparator()
        self._changing = [
            add("file", self.tr("Edit the connection…"), lambda: flows.edit(flows.current), icon_name="pencil-simple"),
            add("file", self.tr("Save the connection as…"), flows.save, icon_name="floppy-disk"),
            add("file", self.tr("Forget its passwords and keys"), flows.forget_secrets, icon_name="key"),
            add("file", self.tr("Close the connection"), flows.close, icon_name="x"),
        ]
        window.menus["file"].addSeparator()
        self._menu = QMenu(window)
        self._menu.aboutToShow.connect(self._fill_button_menu)
        self._button = button("")
        self._button.setAccessibleName(self.tr("Connection"))
        self._button.setMenu(self._menu)
        window.top_left.addWidget(self._button)
        shell.state.opened.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        connection = self._flows.current
        for action in self._changing:
            action.setEnabled(bool(connection.sources))
        self._button.setText(" " + (literal(title_of(connection, brief=True), 32) or self.tr("Open")))
        self._button.setIcon(icon_of(connection) if connection.sources else icon("folder-open"))
        self._button.setToolTip(tooltip(summary_of(connection)))
        tint = ""
        if code := connection.colour_code:
            soft = QColor(code)
            soft.setAlphaF(0.2)
            tint = f"border-color: {code}; background: {soft.name(QColor.NameFormat.HexArgb)};"
        self._button.setStyleSheet(f"QPushButton {{ font-weight: 600; padding-right: 24px; {tint} }}")

    def _fill_button_menu(self) -> None:
        self._menu.clear()
        self._add_recent(self._menu)
        for group in (self._opening, self._changing):
            self._menu.addSeparator()
            self._menu.addActions(group)

    def _fill_recent(self) -> None:
        self._recent.clear()
        self._add_recent(self._recent)
        if self._recent.isEmpty():
            self._recent.addAction(self.tr("Nothing yet")).setEnabled(False)

    def _add_recent(self, menu: QMenu) -> None:
        menu.setToolTipsVisible(True)
        for recent in self._flows.read_recent():
            action = QAction(icon_of(recent.shown), literal(title_of(recent.shown), 50), menu)
            action.setToolTip(tooltip(summary_of(recent.shown)))
            action.triggered.connect(lambda _=False, recent=recent: self._flows.open(recent.connection))
            menu.addAction(action)
