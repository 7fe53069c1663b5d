"""The Fields tab: everything that the checkpoint holds, as a tree of plain data."""

from collections.abc import Hashable

from PySide6.QtCore import QCoreApplication, QPoint, QRect, Qt
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QMenu

from inspector.api.thread_tabs import state_json, state_rows
from inspector.model.browsing import StatePath, StateRow
from inspector.model.subjects import Entry, Given, Moment
from inspector.model.writes import Version
from inspector.ui.icons import icon, paint_icon
from inspector.ui.shell import Shell
from inspector.ui.tabs.thread_tab import ThreadTab
from inspector.ui.theme import font
from inspector.ui.widgets.controls import button, pop_up
from inspector.ui.widgets.layout import STRETCH, row, surface
from inspector.ui.widgets.rows import RowList, paint_text


def install(shell: Shell) -> None:
    title = QCoreApplication.translate("RawStatePanel", "Fields")
    shell.window.add_tab("state", title, lambda: RawStatePanel(shell), "Alt+4")


class StateList(RowList[StateRow]):
    def __init__(self) -> None:
        super().__init__(QCoreApplication.translate("RawStatePanel", "Raw state"), 22)

    def key(self, row: StateRow) -> Hashable:
        return row.path

    def describe(self, row: StateRow) -> str:
        return f"{row.name}: {_summary(row)}"

    def paint_row(self, painter: QPainter, rect: QRect, row: StateRow, selected: bool) -> None:
        area = rect.adjusted(row.depth * 12, 0, 0, 0)
        if row.children:
            caret = QRect(area.left(), area.center().y() - 4, 11, 11)
            paint_icon(painter, caret, "caret-down" if row.open else "caret-right")
        area.setLeft(area.left() + 15)
        name_room = area.adjusted(0, 0, -area.width() // 4, 0)
        area.setLeft(
            area.left() + paint_text(painter, name_room, row.name, "text", font(11, mono=True), middle=True) + 8
        )
        paint_text(painter, area, _summary(row), "muted" if row.children is None else "faint", font(11, mono=True))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.current and event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right) and not event.modifiers():
            if self.current.children and self.current.open == (event.key() == Qt.Key.Key_Left):
                self.clicked.emit(self.currentIndex())
        else:
            super().keyPressEvent(event)


def _summary(row: StateRow) -> str:
    return row.text if row.children is None else f"{row.text} ({row.children:,})".strip()


def _is_the_rest(path: StatePath) -> bool:
    """The row that stands for the entries of a long value that aren't listed."""
    return path[-1:] == (-1,)


class RawStatePanel(ThreadTab[StateRow]):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell, StateList(), "brackets-curly")
        self._opened: frozenset[StatePath] = frozenset({("values",), ("metadata",)})
        self._reveal = button(self.tr("Reveal secrets"), self._toggle_secrets, "flat", "eye")
        self._reveal.setCheckable(True)
        as_json = button(self.tr("As JSON"), lambda: self._open(()), "flat", "brackets-curly")
        footer = surface(row(as_json, STRETCH, self._reveal, margins=4, spacing=0), edge="top")
        self.arrange(4, footer)
        self.list.menu_wanted.connect(self._show_menu)
        self.list.clicked.connect(lambda index: self._toggle(self.list.rows[index.row()]))
        self.list.opened.connect(lambda opened: self._open(opened.path))
        self.state.moment.changed.connect(self.refresh)
        self.state.revealed.changed.connect(self.reload)

    async def read(self, moment: Moment) -> None:
        revealed = self.state.revealed.value
        self._reveal.setChecked(revealed)
        self.show_rows(*await self.shell.clicks.call(state_rows, moment, self._opened, revealed))

    def _show_menu(self, position: QPoint) -> None:
        if current := self.list.current:
            menu = QMenu(self)
            menu.addAction(icon("brackets-curly"), self.tr("Open as JSON"), lambda: self._open(current.path))
            pop_up(menu, position)

    def _toggle_secrets(self) -> None:
        self.state.revealed.set(not self.state.revealed.value)

    def _toggle(self, toggled: StateRow) -> None:
        if _is_the_rest(toggled.path):
            self._open(toggled.path)
        elif toggled.children:
            self._opened ^= {toggled.path}
            self.reload()

    def _open(self, path: StatePath) -> None:
        self.shell.start(self._show_json(path[:-1] if _is_the_rest(path) else path), "raw state")

    async def _show_json(self, path: StatePath) -> None:
        if moment := self.state.moment.value:
            text = await self.shell.clicks.call(state_json, moment, path, self.state.revealed.value)
            name = str(path[-1]).rpartition("/")[2] if path else "state"
            self.shell.go(subject=Entry(Given(None, f"{name}.json", Version(text))))
