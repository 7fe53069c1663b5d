"""The main window's frame: the places that features fill."""

from collections.abc import Callable
from typing import Literal

from PySide6.QtCore import QEvent, QObject, QSize, Qt, Signal
from PySide6.QtGui import QAction, QCloseEvent, QKeyEvent, QKeySequence, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QButtonGroup, QLineEdit, QMainWindow, QStackedWidget, QTabWidget, QToolButton, QWidget

from inspector.system.keys import own_shortcut
from inspector.ui.icons import icon
from inspector.ui.maximising import Maximiser
from inspector.ui.theme import theme
from inspector.ui.widgets.controls import Segments, action_tip
from inspector.ui.widgets.labels import ElidedLabel
from inspector.ui.widgets.layout import STRETCH, column, row, splitter, surface
from inspector.ui.widgets.lazy import Lazy
from inspector.ui.widgets.notices import FloatingBanner
from inspector.ui.widgets.tab_order import move_focus

MenuName = Literal["file", "selection", "view", "go", "replay", "tools", "help"]

THREADS = "threads"
_ROOM_FOR_PANES_AND_TABS = 980
_ACROSS, _DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical


class _Page(QWidget):
    """What a rail button shows instead of the panes: one panel, or several sections under a row of titles."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name
        self.titles = Segments({})
        self._bar = surface(row(self.titles, STRETCH, margins=(12, 5)), "panel", "bottom")
        self._sections = QStackedWidget()
        self.setLayout(column(self._bar, (self._sections, 1), spacing=0))

    def add(self, name: str, title: str, panel: QWidget) -> None:
        self.titles.add(name, title)
        self._sections.addWidget(panel)
        self._bar.setVisible(self._sections.count() > 1)

    def turn_to(self, name: str, panel: QWidget) -> None:
        self.titles.select(name)
        self._sections.setCurrentWidget(panel)


class _FindGoesTo(QObject):
    def __init__(self, box: QLineEdit) -> None:
        super().__init__(box)
        self._box = box

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or not event.matches(QKeySequence.StandardKey.Find):
            return False
        event.accept()
        if event.type() == QEvent.Type.KeyPress:
            self._box.setFocus()
            self._box.selectAll()
        return True


class MainWindow(QMainWindow):
    """A rail on the left chooses a *sidebar*, shown beside the three panes, or a *page*, shown instead of them."""

    close_wanted = Signal()
    resized = Signal()
    pressed = Signal(object)
    """A mouse button that no widget wanted."""
    keyed = Signal(object)
    """A key event that no widget wanted."""

    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Memory Inspector")
        self.resize(1440, 900)
        self._restyle()
        theme.changed.connect(self._restyle)
        titles: dict[MenuName, str] = {
            "file": self.tr("&File"),
            "selection": self.tr("&Selection"),
            "view": self.tr("&View"),
            "go": self.tr("&Go"),
            "replay": self.tr("&Replay"),
            "tools": self.tr("&Tools"),
            "help": self.tr("&Help"),
        }
        self.menus = {name: self.menuBar().addMenu(title) for name, title in titles.items()}
        self._below_rail_entries = self.menus["go"].addSeparator()
        self.top_left, self.top_right = row(), row()
        self.status_left, self.status_right = row(), row(spacing=6)
        self.status = ElidedLabel(look="small", tone="faint")
        self.panes_slot, self.viewer_slot, self.timeline_slot, self.start_slot = (column() for _ in range(4))
        self.header_slot = column()
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName(self.tr("Details"))
        self.tabs.setMinimumWidth(250)
        self.tabs.tabBar().setDrawBase(False)
        self.panels: dict[str, Lazy] = {}
        self.sidebar_widths: dict[str, int] = {}
        self.rail_buttons: dict[str, QToolButton] = {}
        self._rail = column(spacing=2)
        self._rail_width = 58
        self._rail_group = QButtonGroup(self)
        self._sidebars = QStackedWidget()
        self._sidebar = THREADS
        self._tabs_gave_way = False
        self._pages = QStackedWidget()
        self._page_of: dict[str, _Page] = {}
        self._screens = QStackedWidget()
        self._arrange()

    def add_action(
        self,
        menu: MenuName,
        text: str,
        on_trigger: Callable[[], object],
        shortcut: str | QKeySequence.StandardKey | None = None,
        icon_name: str | None = None,
    ) -> QAction:
        action = self.menus[menu].addAction(text)
        # Or macOS would guess from its words, and move it to the application's menu.
        action.setMenuRole(QAction.MenuRole.NoRole)
        action.triggered.connect(lambda: on_trigger())
        if shortcut:
            action.setShortcut(QKeySequence(own_shortcut(shortcut) if isinstance(shortcut, str) else shortcut))
        if icon_name:
            action.setIcon(icon(icon_name))
        return action

    def add_sidebar(
        self, name: str, title: str, icon_name: str, make: Callable[[], QWidget], shortcut: str, width: int = 340
    ) -> None:
        self.sidebar_widths[name] = width
        self._sidebars.addWidget(self._add_to_rail(name, title, icon_name, make, shortcut))

    def add_page(
        self, name: str, title: str, icon_name: str, make: Callable[[], QWidget], shortcut: str, section: str = ""
    ) -> None:
        """`section` is the title of this first panel, for a page that `add_section` adds to."""
        page = self._page_of[name] = _Page(name)
        page.add(name, section or title, self._add_to_rail(name, title, icon_name, make, shortcut))
        page.titles.chosen.connect(self.show_panel)
        self._pages.addWidget(page)

    def add_section(
        self, page: str, name: str, title: str, icon_name: str, make: Callable[[], QWidget], shortcut: str
    ) -> None:
        """A further panel of a page, with no place of its own on the rail."""
        self.panels[name], self._page_of[name] = Lazy(make), self._page_of[page]
        self._page_of[page].add(name, title, self.panels[name])
        self._add_to_go_menu(name, title, icon_name, shortcut)

    def page_of(self, panel: str) -> str | None:
        """The page that a panel is, or is a section of."""
        return self._page_of[panel].name if panel in self._page_of else None

    @property
    def shown_page(self) -> str | None:
        """The page or section that is shown instead of the panes."""
        page = self._pages.currentWidget()
        return page.titles.current if isinstance(page, _Page) else None

    def add_tab(self, name: str, title: str, make: Callable[[], QWidget], shortcut: str) -> None:
        self.panels[name] = Lazy(make)
        self.tabs.addTab(self.panels[name], title)
        self.add_action("view", title, lambda: self.show_panel(name, focus=True), shortcut)

    def show_panel(self, name: str, *, focus: bool = False) -> QWidget:
        """Bring a sidebar, page or tab into view, making it if it is new."""
        panel = self.panels[name]
        if name in self.sidebar_widths:
            self._show_sidebar(name)
        if page := self._page_of.get(name):
            page.turn_to(name, panel)
            self._pages.setCurrentWidget(page)
            self.rail_buttons[page.name].setChecked(True)
        else:
            if self.tabs.indexOf(panel) >= 0:
                self.maximiser.make_room_for(self.tabs)
                self.tabs.setCurrentWidget(panel)
                self.tabs.show()
            self.show_browser()
        if focus:
            panel.content.setFocus(Qt.FocusReason.ShortcutFocusReason)
        return panel.content

    def take_find(self, page: QWidget, box: QLineEdit) -> None:
        """While the focus is on this page, Find goes to its filter and not to the viewer."""
        page.installEventFilter(_FindGoesTo(box))

    def show_browser(self) -> None:
        self._pages.setCurrentIndex(0)
        if self._sidebar in self.rail_buttons:
            self.rail_buttons[self._sidebar].setChecked(True)

    def show_start(self, shown: bool) -> None:
        self._screens.setCurrentIndex(0 if shown else 1)

    def focusNextPrevChild(self, forward: bool) -> bool:
        return move_focus(self, forward=forward)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.pressed.emit(event.button())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.keyed.emit(event)
        super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.resized.emit()

    def closeEvent(self, event: QCloseEvent) -> None:
        # Nothing can be awaited once Qt has begun to quit, so the application closes the window after tidying up.
        event.ignore()
        self.close_wanted.emit()

    def _restyle(self) -> None:
        # Given to the application, the sheet would restyle a panel each time that it is nested in another layout.
        self.setStyleSheet(theme.style_sheet)

    def _arrange(self) -> None:
        panes, self.viewer = surface(self.panes_slot, "base"), surface(self.viewer_slot, "base")
        middle = splitter("middle", _DOWN, (panes, 1_000), (self.viewer, 1_000))
        beside = splitter("details", _ACROSS, (middle, 810), (self.tabs, 340))
        beside.setStretchFactor(0, 1)
        self.timeline = surface(self.timeline_slot)
        self.maximiser = Maximiser(middle, self.tabs, self.timeline)
        browser = surface(column(self.header_slot, (beside, 1), self.timeline, spacing=0))
        self._across = splitter("sidebar", _ACROSS, (self._sidebars, 236), (browser, 1150))
        self._across.setStretchFactor(1, 1)
        self._pages.addWidget(self._across)
        rail = surface(column(self._rail, STRETCH, margins=(1, 6)), "bar", "right")
        self._screens.addWidget(surface(self.start_slot, "base"))
        self._screens.addWidget(surface(row(rail, (self._pages, 1), spacing=0)))
        top = surface(row(self.top_left, STRETCH, self.top_right, margins=(10, 4, 10, 7)), "bar", "bottom")
        status = surface(row(self.status_left, (self.status, 1), self.status_right, margins=(12, 3)), "bar", "top")
        screens = surface(column(self._screens))
        self.banner = FloatingBanner(screens)
        self.setCentralWidget(surface(column(top, (screens, 1), status, spacing=0)))

    def _add_to_go_menu(self, name: str, title: str, icon_name: str, shortcut: str) -> QAction:
        action = self.add_action("go", title, lambda: self.show_panel(name, focus=True), shortcut, icon_name)
        self.menus["go"].insertAction(self._below_rail_entries, action)
        return action

    def _add_to_rail(self, name: str, title: str, icon_name: str, make: Callable[[], QWidget], shortcut: str) -> Lazy:
        action = self._add_to_go_menu(name, title, icon_name, shortcut)
        button = self.rail_buttons[name] = QToolButton()
        button.setProperty("look", "rail")
        button.setText(title)
        button.setIcon(action.icon())
        button.setIconSize(QSize(20, 20))
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        button.setToolTip(action_tip(action))
        button.setCheckable(True)
        button.setChecked(name == THREADS)
        button.clicked.connect(action.trigger)
        self._rail_group.addButton(button)
        self._rail.addWidget(button)
        button.ensurePolished()
        self._rail_width = max(self._rail_width, button.sizeHint().width())  # Fonts differ by system.
        for other in self.rail_buttons.values():
            other.setFixedWidth(self._rail_width)
        self.panels[name] = Lazy(make)
        return self.panels[name]

    def _show_sidebar(self, name: str) -> None:
        if name != self._sidebar:
            self.maximiser.restore()
            left, rest = self._across.sizes()
            self.sidebar_widths[self._sidebar] = left or self.sidebar_widths[self._sidebar]
            self._sidebar = name
            self._sidebars.setCurrentWidget(self.panels[name])
            width = self.sidebar_widths[name]
            self._across.setSizes([width, rest + left - width])
            # On a small screen a wide sidebar takes the place of the tabs, until it is left or a tab is asked for.
            crowded = name != THREADS and 0 < rest + left - width < _ROOM_FOR_PANES_AND_TABS
            if crowded != self._tabs_gave_way and (self._tabs_gave_way or not self.tabs.isHidden()):
                self._tabs_gave_way = crowded
                self.tabs.setVisible(not crowded)
