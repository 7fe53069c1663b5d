"""The Help menu."""

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QGridLayout, QLayout, QMenu, QWidget

from inspector.model.address import Place
from inspector.system import LINUX
from inspector.ui.shell import Shell
from inspector.ui.widgets.controls import keys_text
from inspector.ui.widgets.dialogs import Dialog, accepted
from inspector.ui.widgets.labels import Label
from inspector.ui.widgets.layout import STRETCH, column, row, scrolling, surface
from inspector.ui.widgets.place_card import PlaceCard


class Help(QObject):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell = shell
        add = shell.window.add_action
        add("help", self.tr("The three places"), self._explain_places, QKeySequence.StandardKey.HelpContents)
        add("help", self.tr("Keyboard shortcuts"), self._list_shortcuts, "Ctrl+/")
        shell.window.menus["help"].addSeparator()
        if LINUX:
            add("help", self.tr("Add to the applications menu"), lambda: shell.start(self._add_desktop_entry()))
        add("help", self.tr("About Memory Inspector"), self._tell_about).setMenuRole(QAction.MenuRole.AboutRole)

    def _explain_places(self) -> None:
        texts: dict[Place, tuple[str, str]] = {
            "state": (
                self.tr("State: the thread's files"),
                self.tr("Lives as long as its thread, in the checkpointer. Only that thread and its subagents see it."),
            ),
            "store": (
                self.tr("Store: long-term memory"),
                self.tr("Keeps an item until it is deleted or expires. Every thread with the same namespace sees it."),
            ),
            "disk": (
                self.tr("Disk: the workspace"),
                self.tr("Keeps a file until it is deleted. Everything with the same folder sees it."),
            ),
        }
        routes = self.tr("When an agent calls write_file, the route that fits the path sends the text to one of them.")
        cards = (PlaceCard(place, *words) for place, words in texts.items())
        self._show(self.tr("The three places"), column(Label(routes, wrap=True), *cards))

    def _list_shortcuts(self) -> None:
        menus = self._shell.window.menus
        columns = (
            column(*(_shortcuts_of(menus[name]) for name in names), STRETCH, spacing=14)
            for names in (("file", "tools", "replay"), ("go", "help"), ("view",))
        )
        sheet = surface(row(*columns, margins=(0, 0, 12, 0), spacing=32))
        self._show(self.tr("Keyboard shortcuts"), scrolling(sheet), fitting=sheet)

    def _tell_about(self) -> None:
        from importlib import metadata

        text = self.tr(
            "Shows where a deepagents agent's writes went, and who can read them.\n\n"
            "Free software under the MIT licence, built with Qt for Python. The Chinese is model-translated."
        )
        self._show(f"Memory Inspector {metadata.version('memory-inspector')}", Label(text, wrap=True))

    async def _add_desktop_entry(self) -> None:
        from inspector.api.desktop import add_to_applications

        path = await self._shell.clicks.call(add_to_applications)
        self._shell.notify(self.tr("Added. To take it out again, delete {0}.").format(path), "good")

    def _show(self, title: str, body: QWidget | QLayout, fitting: QWidget | None = None) -> None:
        """A scroll area doesn't ask for room for its content, so `fitting` names that."""
        window = self._shell.window
        dialog = Dialog(window, title, body, self.tr("Close"))
        dialog.cancel.hide()
        if fitting:
            dialog.ensurePolished()
            wanted = fitting.sizeHint()
            dialog.resize(min(wanted.width() + 48, window.width()), min(wanted.height() + 120, window.height()))
        self._shell.start(accepted(dialog), "help", background=True)


def _shortcuts_of(menu: QMenu) -> QGridLayout:
    grid = QGridLayout()
    grid.setVerticalSpacing(4)
    grid.setColumnStretch(0, 1)
    grid.addWidget(Label(menu.menuAction().iconText(), "strong"), 0, 0)
    for number, action in enumerate((it for it in menu.actions() if not it.shortcut().isEmpty()), 1):
        grid.addWidget(Label(action.text().removesuffix("…"), "small"), number, 0)
        grid.addLayout(row(STRETCH, Label(keys_text(action.shortcut()), "small", "muted")), number, 1)
    return grid
