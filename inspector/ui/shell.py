"""What every panel is given: the shared state, the workers, and ways to move around and to report."""

import asyncio
from collections.abc import Callable, Coroutine, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, QPoint, Signal
from PySide6.QtWidgets import QMenu, QWidget

from inspector.api.opened import describe
from inspector.model.connection import Connection
from inspector.model.errors import InspectorError
from inspector.model.launch import Launch
from inspector.model.subjects import Moment, Subject
from inspector.ui.navigation import Navigation
from inspector.ui.state import Selection, Value, WindowState
from inspector.ui.tasks import ErrorHandler, Tasks
from inspector.ui.theme import Tone
from inspector.ui.widgets.controls import pop_up
from inspector.ui.widgets.notices import Offer
from inspector.ui.window import MainWindow
from inspector.worker.client import Worker


class PersonAction(NamedTuple):
    """Something to do with a user, which the People page offers. `run` takes the user's id."""

    text: str
    icon_name: str
    run: Callable[[str], object]


class Shell(QObject):
    """`clicks` answers what the user is waiting for, and must stay free; `jobs` takes everything long."""

    open_wanted = Signal()
    """The user asked to add a source."""

    def __init__(self, loop: asyncio.AbstractEventLoop, launch: Launch, clicks: Worker, jobs: Worker) -> None:
        super().__init__()
        self.launch = launch
        self.clicks = clicks
        self.jobs = jobs
        self.state = WindowState()
        self.tasks = Tasks(loop)
        self.window = MainWindow()
        self.navigation = Navigation(self.state, self.window)
        self.viewer_modes: dict[str, tuple[str, Callable[[], QWidget]]] = {}
        """Further modes of the viewer, by key: a title, and a maker of the widget that follows the subject."""
        self.made_ahead: list[Callable[[], QWidget]] = []
        """Makers of panels that are not in `window.panels`. All are made while the window is idle."""
        self.person_actions: list[PersonAction] = []
        self.changes_under_way = Value(0)
        self._menu_fillers: list[Callable[[QMenu, Selection], None]] = []
        self._connection = Connection()
        self.tasks.failed.connect(self.show_error)

    def start(
        self,
        work: Coroutine[Any, Any, object],
        key: Hashable = None,
        on_error: ErrorHandler | None = None,
        *,
        background: bool = False,
    ) -> asyncio.Task[Any]:
        return self.tasks.start(work, key, on_error, background=background)

    async def open(self, connection: Connection) -> None:
        """Switch to a connection. If it can't be opened, this raises and the old one stays."""
        self.clicks.use(connection)
        try:
            opened = await self.clicks.call(describe)
        except BaseException:
            self.clicks.use(self._connection)
            raise
        self._connection = connection
        self.jobs.use(connection)
        self.state.clear()
        self.state.routes.set(opened.connection.routes)
        self.notify(" ".join(opened.warnings), "warning")
        self.state.opened.value = opened if connection.sources else None
        self.window.show_start(not connection.sources)
        self.state.opened.changed.emit()

    def go(self, moment: Moment | None = None, subject: Subject | None = None, call_id: str | None = None) -> None:
        """Jump, in a way that Back undoes. A thread file brings its own moment. Scrubbing sets the state instead."""
        self.navigation.go(moment, subject, call_id)

    def refresh(self) -> None:
        self.state.refreshed.emit()

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Wrap whatever writes to the user's data, so that the window doesn't call itself read-only meanwhile."""
        self.changes_under_way.set(self.changes_under_way.value + 1)
        try:
            yield
        finally:
            self.changes_under_way.set(self.changes_under_way.value - 1)

    def notify(self, text: str, tone: Tone = "accent", offer: Offer | None = None) -> None:
        """A message over the foot of the window, until it is dismissed or replaced. Good news goes by itself."""
        self.window.banner.say(text, tone, offer)

    def show_error(self, error: InspectorError) -> None:
        self.notify(str(error), "bad")

    def add_menu_filler(self, filler: Callable[[QMenu, Selection], None]) -> None:
        """`filler` adds what it can do with a selection to context menus, and to the Selection menu."""
        self._menu_fillers.append(filler)

    def fill_menu(self, menu: QMenu, selection: Selection) -> None:
        for filler in self._menu_fillers:
            filler(menu, selection)
            menu.addSeparator()

    def show_menu(self, selection: Selection, position: QPoint) -> None:
        menu = QMenu(self.window)
        self.fill_menu(menu, selection)
        if menu.isEmpty():
            menu.deleteLater()
        else:
            pop_up(menu, position)

    async def close(self) -> None:
        await self.tasks.close()
        await asyncio.gather(self.clicks.close(), self.jobs.close())
