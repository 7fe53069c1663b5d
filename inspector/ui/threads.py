"""The list of threads."""

import asyncio
from collections.abc import Hashable

from PySide6.QtCore import QCoreApplication, QRect, QTimer
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QMenu

from inspector.api import thread_list
from inspector.model.address import PLACES
from inspector.model.browsing import ThreadRow, ThreadSort
from inspector.model.errors import InspectorError
from inspector.model.ownership import ThreadOwner
from inspector.model.page import Page
from inspector.model.progress import Progress, reporting_to
from inspector.model.subjects import Moment
from inspector.model.text import short_id, visible_name
from inspector.model.thread_list import Thread
from inspector.ui.icons import PLACE_ICONS, paint_icon
from inspector.ui.panel import Panel
from inspector.ui.shell import Shell
from inspector.ui.state import Selection, WindowState
from inspector.ui.theme import Tone, font
from inspector.ui.widgets.controls import add_choices, field, icon_button
from inspector.ui.widgets.labels import ElidedLabel, Label
from inspector.ui.widgets.layout import STRETCH, column, row
from inspector.ui.widgets.notices import Placeholder
from inspector.ui.widgets.rows import RowList, paint_text
from inspector.ui.window import THREADS
from inspector.ui.words import clock, distance, place_name

_MORE_ROWS = 300
_LEAST_ID_WIDTH = 44
_SCROLL_PAUSE_SECONDS = 0.15


def install(shell: Shell) -> None:
    panel = ThreadsPanel(shell)
    title = QCoreApplication.translate("ThreadsPanel", "Threads")
    shell.window.add_sidebar(THREADS, title, "chats", lambda: panel, "Ctrl+1", width=236)
    shell.window.add_action("go", QCoreApplication.translate("ThreadsPanel", "Filter threads"), panel.filter, "Ctrl+L")


def open_threads_of(shell: Shell, user: str) -> None:
    """List only this user's threads. Back returns."""
    shell.go()
    panel = shell.window.show_panel(THREADS, focus=True)
    assert isinstance(panel, ThreadsPanel)
    panel.keep_only(user)


def owner_text(owner: ThreadOwner) -> str:
    """Whose a thread is, and how that is known."""
    said = {
        "metadata": QCoreApplication.translate("ThreadList", "User {0}"),
        "write": QCoreApplication.translate("ThreadList", "User {0}, inferred from the namespaces that it wrote to"),
        "memory": QCoreApplication.translate("ThreadList", "User {0}, inferred from the memory that it loaded"),
    }[owner.basis]
    undecided = QCoreApplication.translate("ThreadList", "No one user: it points to {0}")
    return (said if owner.user else undecided).format(", ".join(map(visible_name, owner.candidates)))


class ThreadList(RowList[ThreadRow]):
    def __init__(self, state: WindowState) -> None:
        super().__init__(QCoreApplication.translate("ThreadsPanel", "Threads"), 50, many=True)
        self._state = state
        self.owners: dict[str, ThreadOwner] = {}
        state.write_counts.changed.connect(self.redraw)

    def user(self, row: ThreadRow) -> str | None:
        owner = self.owners.get(row.thread.thread_id)
        return owner.user if owner else row.user

    def key(self, row: ThreadRow) -> Hashable:
        return row.thread.thread_id

    def describe(self, row: ThreadRow) -> str:
        return f"{row.title or ''} {visible_name(row.thread.thread_id)}".strip()

    def tip(self, row: ThreadRow) -> str:
        thread = row.thread
        lines = [row.title, row.problem, visible_name(thread.thread_id)]
        lines.append(self._about_user(row))
        lines.append(self.tr("{0} checkpoints, last active {1}").format(thread.checkpoints, clock(thread.updated_at)))
        if counts := self._state.write_counts.value.get(thread.thread_id):
            each = ", ".join(f"{place_name(place)} {count}" for place, count in zip(PLACES, counts, strict=True))
            lines.append(self.tr("Writes: {0}").format(each))
        return "\n".join(filter(None, lines))

    def paint_row(self, painter: QPainter, rect: QRect, row: ThreadRow, selected: bool) -> None:
        top, bottom = rect.adjusted(0, 6, 0, -24), rect.adjusted(0, 26, 0, -6)
        age = paint_text(painter, top, distance(row.thread.updated_at), "faint", font(12), right=True)
        title = row.title or (self.tr("Can't be read") if row.problem else self.tr("No messages"))
        tone: Tone = "text" if row.title else "faint"
        paint_text(painter, top.adjusted(0, 0, -age - 8, 0), title, tone, font(bold=selected))
        if counts := self._state.write_counts.value.get(row.thread.thread_id):
            for place, count in reversed(list(zip(PLACES, counts, strict=True))):
                text = str(count) if count < 1000 else f"{count // 1000}k"
                cell = QRect(bottom.right() - max(26, 7 * len(text) + 15), bottom.top(), 44, bottom.height())
                if count:
                    paint_icon(painter, QRect(cell.left(), cell.center().y() - 5, 12, 12), PLACE_ICONS[place], place)
                    paint_text(painter, cell.adjusted(15, 0, 0, 0), text, "muted", font(11))
                bottom.setRight(cell.left() - 5)
        if user := self.user(row):
            bottom.setLeft(bottom.left() + 8 + paint_text(painter, bottom, visible_name(user), "muted", font(11)))
        if not user or bottom.width() >= _LEAST_ID_WIDTH:
            paint_text(painter, bottom, short_id(row.thread.thread_id), "faint", font(11, mono=True), middle=True)

    def _about_user(self, row: ThreadRow) -> str | None:
        owner = self.owners.get(row.thread.thread_id) or (ThreadOwner((row.user,), "metadata") if row.user else None)
        return owner_text(owner) if owner else None


class ThreadsPanel(Panel):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._sort: ThreadSort = "newest"
        self._limit = thread_list.FIRST_ROWS
        self._total = 0
        self._has_opened = False
        self._asked_anew = self._opens_first = False
        self._asked_whose: set[Thread] = set()
        self._count = ElidedLabel(tone="faint")
        self._filter = field(self.tr("Filter threads"), self.tr("Filter by title, user or id"), "magnifying-glass")
        self._list = ThreadList(self.state)
        self._holder = Placeholder(self._list)
        self._holder.show_loading()
        sort = icon_button("sort-ascending", self.tr("Sort threads"))
        sort.setMenu(self._sort_menu())
        heading = row(Label(self.tr("Threads"), "title"), self._count, STRETCH, sort, margins=(14, 8, 8, 0))
        self.setLayout(column(heading, row(self._filter, margins=(8, 0)), (self._holder, 1), spacing=6))
        self.setMinimumWidth(170)
        self.setFocusProxy(self._list)

        self._typing = QTimer(self, singleShot=True, interval=150)
        self._typing.timeout.connect(self._start_over)
        self._filter.textChanged.connect(self._typing.start)
        self._filter.returnPressed.connect(self._list.setFocus)
        self._list.picked.connect(lambda picked: shell.go(Moment(picked.thread.thread_id)))
        self.state.selection.add(self._list, self._selection)
        self._list.menu_wanted.connect(lambda position: shell.show_menu(self._selection(), position))
        self._list.verticalScrollBar().valueChanged.connect(self._scrolled)
        self._list.verticalScrollBar().rangeChanged.connect(self._scrolled)
        self.state.thread_id.changed.connect(self._show_current)
        self.state.opened.changed.connect(self._forget)

    def filter(self) -> None:
        self.shell.window.show_panel(THREADS)
        self._filter.setFocus()
        self._filter.selectAll()

    def keep_only(self, user: str) -> None:
        self._opens_first = True
        self._filter.setText(thread_list.ONLY_USER + user)
        self._typing.stop()
        self._start_over()

    async def load(self) -> None:
        opened = self.state.opened.value
        if opened is None:
            return
        if not opened.checkpoints:
            self._count.setText("")
            detail = self.tr("Add the SQLite file or database URL that your saver writes to.")
            offer = self.tr("Add…"), self.shell.open_wanted.emit
            self._holder.show_notice(self.tr("No checkpointer"), detail, "chats", offer)
            return
        had_rows = bool(self._list.rows)
        page = await self._read_page()
        self.show_page(page)
        opens_first, self._opens_first = self._opens_first, False
        if page.rows and opens_first and not self._list.select(self.state.thread_id.value):
            self.state.moment.set(Moment(page.rows[0].thread.thread_id))
        elif page.rows and self.state.moment.value is None and self.state.run_writes.value is None:
            self.state.moment.set(Moment(page.rows[0].thread.thread_id))
            if not self._filter.hasFocus() and self.window().isActiveWindow() and self.isVisible():
                self._list.setFocus()
        if not had_rows or not self._list.selected:
            self._list.select(self.state.thread_id.value, scroll=not had_rows)
        self._scrolled()

    def show_page(self, page: Page[ThreadRow]) -> None:
        self._total = page.total
        self._count.setText(f"{page.total:,}")
        self._list.set_rows(page.rows)
        if page.rows:
            self._holder.show_content()
        elif self._filter.text().strip():
            self._holder.show_notice(self.tr("No thread matches"), icon="magnifying-glass")
        else:
            self._holder.show_notice(self.tr("No threads yet"), self.tr("This checkpointer is empty."), "chats")

    def failed(self, error: InspectorError) -> None:
        self._holder.show_error(error, self.shell.refresh)

    async def _read_page(self) -> Page[ThreadRow]:
        text = self._filter.text().strip()
        if not text and self._sort != "title":
            return await self.shell.clicks.call(thread_list.thread_page, self._sort, self._limit)
        is_new, self._asked_anew = self._asked_anew, False
        heard = [Progress()]
        with reporting_to(heard.append):
            async for page in self.shell.jobs.stream(thread_list.sift_threads, self._sort, text, self._limit):
                share = heard[-1].done / (heard[-1].total or 1)
                if is_new and 0 < share < 1:  # A refresh keeps the rows that it has.
                    self._list.set_rows(page.rows)
                    self._holder.show_content()
                    self._count.setText(self.tr("{0:,} in the first {1:.0%}").format(page.total, share))
                elif is_new and page.rows:  # Inferring the users may take a while yet.
                    self.show_page(page)
        return page

    async def _find_users(self) -> None:
        """Of the rows in view, once they are drawn. Inferring is long work, so a user once inferred is kept."""
        await asyncio.sleep(_SCROLL_PAUSE_SECONDS)
        from inspector.api.users import thread_owners_in_parts

        threads = self._unasked()
        async for owners in self.shell.jobs.stream(thread_owners_in_parts, [it.thread_id for it in threads]):
            self._list.owners |= owners
            self._list.redraw()
        self._asked_whose.update(threads)

    def _unasked(self) -> list[Thread]:
        owners = self._list.owners
        threads = (row.thread for row in self._list.visible if row.thread not in self._asked_whose)
        return [it for it in threads if it.thread_id not in owners or owners[it.thread_id].basis == "metadata"]

    def _sort_menu(self) -> QMenu:
        titles: dict[ThreadSort, str] = {
            "newest": self.tr("Newest first"),
            "oldest": self.tr("Oldest first"),
            "longest": self.tr("Longest first"),
            "title": self.tr("By title"),
            "id": self.tr("By id"),
        }
        menu = self.shell.window.menus["view"].addMenu(self.tr("Sort threads"))
        add_choices(menu, titles, self._sort, self._sort_by)
        return menu

    def _sort_by(self, sort: ThreadSort) -> None:
        self._sort = sort
        self._start_over()

    def _start_over(self) -> None:
        self._limit = thread_list.FIRST_ROWS
        self._asked_anew = True
        self._list.scrollToTop()
        self.reload()

    def _forget(self) -> None:
        self._limit = thread_list.FIRST_ROWS
        self._filter.clear()
        self.shell.tasks.cancel(self._list)
        self._asked_whose.clear()
        self._list.owners.clear()
        if self._has_opened:  # The rows that came with the launch stay.
            self._list.set_rows(())
            self._holder.show_loading()
        self._has_opened = True

    def _scrolled(self) -> None:
        self.state.visible_threads.set(tuple(row.thread.thread_id for row in self._list.visible))
        if self.state.opened.value and self._unasked():
            # The rows and the timeline report whatever keeps a thread from being read.
            self.shell.tasks.repeat(self._find_users, self._list, lambda _: None)
        bar, loaded = self._list.verticalScrollBar(), len(self._list.rows)
        if self._limit <= loaded < self._total and bar.value() >= bar.maximum() - bar.pageStep():
            self._limit += _MORE_ROWS
            self.refresh()

    def _show_current(self) -> None:
        self._list.select(self.state.thread_id.value)

    def _selection(self) -> Selection:
        return Selection(threads=tuple(row.thread.thread_id for row in self._list.selected))
