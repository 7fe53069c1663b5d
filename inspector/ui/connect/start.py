"""The page that shows while nothing is open."""

from collections.abc import Callable, Hashable

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QPainter, QPaintEvent, QShortcut
from PySide6.QtWidgets import QAbstractButton, QMenu, QSizePolicy, QVBoxLayout, QWidget

from inspector.model.address import Place
from inspector.model.connection import Connection
from inspector.settings.recent import Recent
from inspector.sources.projects.deepagents_code import deepagents_code
from inspector.ui.connect.flows import Flows
from inspector.ui.connect.naming import icon_of, summary_of, title_of
from inspector.ui.icons import paint_icon
from inspector.ui.theme import Tone, font, theme
from inspector.ui.widgets.controls import keys_text, pop_up
from inspector.ui.widgets.labels import Label
from inspector.ui.widgets.layout import STRETCH, column, row, surface
from inspector.ui.widgets.notices import IconLabel, Placeholder
from inspector.ui.widgets.place_card import PlaceCard
from inspector.ui.widgets.rows import RowList, paint_pill, paint_text
from inspector.ui.words import distance

_WIDTH = 880


class StartPage(QWidget):
    def __init__(self, flows: Flows) -> None:
        super().__init__()
        self._flows = flows
        self._actions = self._make_actions()
        self._recent = _RecentList(self.tr("Recent connections"), 48)
        self._recent.clicked.connect(lambda index: flows.open(self._recent.rows[index.row()].connection))
        self._recent.opened.connect(lambda recent: flows.open(recent.connection))
        self._recent.menu_wanted.connect(self._show_menu)
        QShortcut(
            QKeySequence.StandardKey.Delete, self._recent, self._forget, context=Qt.ShortcutContext.WidgetShortcut
        )
        self._placeholder = Placeholder(self._recent)
        recent = surface(column(self._placeholder, margins=(0, 4)), "card")
        recent.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        halves = row(
            (column(Label(self.tr("START"), "section"), self._actions), 1),
            (column(Label(self.tr("RECENT"), "section"), (recent, 1)), 1),
            spacing=20,
        )
        hint = Label(self.tr("Or drop files or a folder here. Looking never changes your data."), "small", "faint")
        drop = row(STRETCH, IconLabel("download-simple", "faint", 14), hint, STRETCH, spacing=6)
        page = surface(column(self._heading(), self._places(), halves, drop, spacing=22))
        page.setMaximumWidth(_WIDTH)
        self.setLayout(column(STRETCH, row(STRETCH, (page, 100), STRETCH), 20, STRETCH, margins=(24, 12)))
        flows.recent.changed.connect(self._show_recent)
        flows.read_recent()
        self._show_recent()
        self._offer_deepagents_code()

    def _heading(self) -> QWidget:
        subtitle = self.tr("Your agent called write_file. See where the text went, and who can read it.")
        return surface(column(Label("Memory Inspector", "display"), Label(subtitle, tone="muted"), spacing=4))

    def _places(self) -> QWidget:
        texts: dict[Place, tuple[str, str]] = {
            "state": (self.tr("State"), self.tr("Lives as long as its thread")),
            "store": (self.tr("Store"), self.tr("Outlives threads, shared by namespace")),
            "disk": (self.tr("Disk"), self.tr("On disk until someone deletes it")),
        }
        return surface(row(*((PlaceCard(place, *words), 1) for place, words in texts.items()), spacing=10))

    def _make_actions(self) -> QVBoxLayout:
        flows = self._flows
        project = self.tr("Open a project…"), self.tr("Finds its databases, graphs and workspace")
        database = (
            self.tr("Open a database or server…"),
            self.tr("SQLite, PostgreSQL, MongoDB, Redis or an Agent Server"),
        )
        program = self.tr("Record a program…"), self.tr("No database? Run a .py file, and open what it did")
        demo = self.tr("Try the demo"), self.tr("A real agent's memory, with no key or set-up")
        return column(
            _Action("folder-open", *project, flows.choose_project, "Ctrl+Shift+O"),
            _Action("database", *database, lambda: flows.edit(Connection()), "Ctrl+O"),
            _Action("record", *program, flows.choose_program),
            _Action("play", *demo, flows.open_demo, tone="good"),
        )

    def _offer_deepagents_code(self) -> None:
        if connection := deepagents_code():
            texts = self.tr("Open deepagents-code"), self.tr("Its threads and memory are on this computer")
            self._actions.addWidget(_Action("terminal-window", *texts, lambda: self._flows.open(connection)))

    def _show_recent(self) -> None:
        self._recent.set_rows(self._flows.recent.value)
        if self._recent.rows:
            self._placeholder.show_content()
        else:
            detail = self.tr("What you open is listed here, without its passwords.")
            self._placeholder.show_notice(self.tr("Nothing yet"), detail, "clock-counter-clockwise")

    def _show_menu(self, position: QPoint) -> None:
        if recent := self._recent.current:
            menu = QMenu(self)
            menu.addAction(self.tr("Open"), lambda: self._flows.open(recent.connection))
            menu.addAction(self.tr("Edit…"), lambda: self._flows.edit(recent.connection))
            menu.addAction(self.tr("Remove from the list"), self._forget)
            pop_up(menu, position)

    def _forget(self) -> None:
        if recent := self._recent.current:
            self._flows.forget(recent)


class _Action(QAbstractButton):
    def __init__(
        self,
        icon_name: str,
        title: str,
        detail: str,
        on_click: Callable[[], object],
        shortcut: str = "",
        tone: Tone = "accent",
    ) -> None:
        super().__init__()
        self._icon_name, self._detail, self._tone = icon_name, detail, tone
        self._shortcut = keys_text(shortcut)
        self.setText(title)
        self.setAccessibleDescription(detail)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setFixedHeight(68)
        self.clicked.connect(lambda: on_click())

    def sizeHint(self) -> QSize:
        return QSize(360, 68)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(theme.colour("accent" if self.hasFocus() else "border" if self.underMouse() else "rule"))
            painter.setBrush(theme.colour("hover" if self.underMouse() else "panel"))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
            tile = QRect(14, 14, 40, 40)
            paint_pill(painter, tile, self._tone)
            paint_icon(painter, tile.adjusted(9, 9, -9, -9), self._icon_name, self._tone)
            line = QRect(68, 14, self.width() - 82, 20)
            taken = paint_text(painter, line, self._shortcut, "faint", font(11), right=True)
            paint_text(painter, line.adjusted(0, 0, -taken - 8, 0), self.text(), "text", font(14, bold=True))
            paint_text(painter, line.translated(0, 20), self._detail, "muted", font(12))


class _RecentList(RowList[Recent]):
    def key(self, row: Recent) -> Hashable:
        return row.opened_at

    def describe(self, row: Recent) -> str:
        return f"{title_of(row.shown)}: {summary_of(row.shown)}"

    def paint_row(self, painter: QPainter, rect: QRect, row: Recent, selected: bool) -> None:
        icon_of(row.shown).paint(painter, QRect(rect.left() + 2, rect.center().y() - 8, 18, 18))
        line = QRect(rect.left() + 32, rect.top() + 6, rect.width() - 34, 18)
        taken = paint_text(painter, line, distance(row.opened_at), "faint", font(12), right=True)
        paint_text(painter, line.adjusted(0, 0, -taken - 8, 0), title_of(row.shown), "text", font(bold=True))
        paint_text(painter, line.translated(0, 18), summary_of(row.shown), "muted", font(12), middle=True)
