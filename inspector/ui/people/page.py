"""The list of users, and the survey that fills it in."""

from collections.abc import Hashable
from functools import partial

from PySide6.QtCore import QCoreApplication, QPoint, QRect, Qt, QTimer
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QMenu

from inspector.api.people import people_page, survey_people
from inspector.model.errors import InspectorError
from inspector.model.people import PeoplePage, PeopleSort, Person
from inspector.model.progress import Progress
from inspector.model.text import size_text, visible_name
from inspector.ui.doctor.findings import LOOKS
from inspector.ui.icons import icon, paint_icon
from inspector.ui.long_panel import LongPanel, progress_text
from inspector.ui.people.profile import ProfilePanel
from inspector.ui.shell import Shell
from inspector.ui.theme import font
from inspector.ui.widgets.avatar import paint_avatar
from inspector.ui.widgets.controls import add_choices, field, icon_button, pop_up
from inspector.ui.widgets.labels import ElidedLabel, Label
from inspector.ui.widgets.layout import column, row, splitter, surface
from inspector.ui.widgets.notices import Placeholder
from inspector.ui.widgets.rows import RowList, paint_text
from inspector.ui.words import counted, distance

_ROWS_AT_ONCE = 300


def _threads(count: int) -> str:
    one, many = QCoreApplication.translate("people", "{0} thread"), QCoreApplication.translate("people", "{0} threads")
    return counted(count, one, many)


def _memories(count: int) -> str:
    one, many = QCoreApplication.translate("people", "{0} memory"), QCoreApplication.translate("people", "{0} memories")
    return counted(count, one, many)


class PersonList(RowList[Person]):
    picks_for_menu = True

    def __init__(self) -> None:
        super().__init__(QCoreApplication.translate("people", "Users"), 52)

    def key(self, row: Person) -> Hashable:
        return row.user

    def describe(self, row: Person) -> str:
        findings = row.findings and counted(row.findings, self.tr("{0} finding"), self.tr("{0} findings"))
        size = row.size and size_text(row.size)
        return " · ".join(filter(None, (visible_name(row.user), self._counts(row), size or "", findings or "")))

    def paint_row(self, painter: QPainter, rect: QRect, row: Person, selected: bool) -> None:
        paint_avatar(painter, QRect(rect.left(), rect.center().y() - 15, 32, 32), row.user)
        top, bottom = rect.adjusted(42, 7, 0, -25), rect.adjusted(42, 27, 0, -7)
        figures = " · ".join(filter(None, (size_text(row.size) if row.size else "", distance(row.active_at))))
        top.setRight(top.right() - 8 - paint_text(painter, top, figures, "faint", font(11), right=True))
        paint_text(painter, top, visible_name(row.user), "text", font(bold=selected), middle=True)
        if row.gravest:
            name, tone = LOOKS[row.gravest]
            left = bottom.right() - paint_text(painter, bottom, f"{row.findings:,}", tone, font(11), right=True) - 15
            paint_icon(painter, QRect(left, bottom.center().y() - 5, 12, 12), name, tone)
            bottom.setRight(left - 6)
        paint_text(painter, bottom, self._counts(row), "muted", font(11))

    def _counts(self, row: Person) -> str:
        return f"{_threads(row.threads)} · {_memories(row.memories)}"


class PeoplePanel(LongPanel):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._sort: PeopleSort = "active"
        self._limit, self._total = _ROWS_AT_ONCE, 0
        self._is_listed, self._text = False, ""
        self._wanted: str | None = None
        self.users, self.profile = PersonList(), ProfilePanel(shell)
        self._filter = field(self.tr("Filter users"), self.tr("Filter by id"), "magnifying-glass")
        self._count, self._unowned = ElidedLabel(tone="faint"), Label(look="small", tone="faint", wrap=True)
        self._holder = Placeholder(self.users)
        sort = icon_button("sort-ascending", self.tr("Sort users"))
        sort.setMenu(self._sort_menu())
        title = Label(self.tr("People"), "title")
        heading = row(title, (self._count, 1), self.stop_button, sort, margins=(14, 8, 8, 0))
        self.progress.setFixedHeight(2)
        self._footer = surface(row(self._unowned, margins=(12, 6)), None, "top")
        parts = row(self._filter, margins=(8, 0)), self.progress, (self._holder, 1), self.outdated, self._footer
        side = surface(column(heading, *parts, spacing=3), "panel")
        side.setMinimumWidth(200)
        across = splitter("people", Qt.Orientation.Horizontal, (side, 270), (self.profile, 950))
        across.setStretchFactor(1, 1)
        self._page = Placeholder(across)
        self.setLayout(column(self._page))
        self.setFocusProxy(self.users)
        self._typing = QTimer(self, singleShot=True, interval=150)
        self._typing.timeout.connect(self._list_anew)
        self._filter.textChanged.connect(lambda: self._typing.start())
        self._filter.returnPressed.connect(self.users.setFocus)
        self.users.picked.connect(lambda person: self.profile.show_user(person.user))
        self.users.opened.connect(lambda: self.profile.setFocus())
        self.users.menu_wanted.connect(self._show_menu)
        self.users.verticalScrollBar().valueChanged.connect(self._scrolled)
        self.state.opened.changed.connect(self._forget)
        shell.window.take_find(self, self._filter)
        self._forget()

    def go_to(self, user: str) -> None:
        self._wanted = user
        self._filter.clear()
        self._list_anew()

    async def read(self, quietly: bool) -> None:
        opened = self.state.opened.value
        if not (opened and (opened.checkpoints or opened.store)):
            detail = self.tr("Users are found in a checkpointer or a Store. Add its SQLite file or database URL.")
            offer = self.tr("Add a source…"), self.shell.open_wanted.emit
            self._page.show_notice(self.tr("No database is open"), detail, "users", offer)
            return
        self._page.show_content()
        async for _ in self.shell.jobs.stream(survey_people):
            self._is_listed = True
            self._list_again()

    def advance(self, progress: Progress) -> None:
        super().advance(progress)
        if not self._is_listed:
            self._holder.show_notice(self.tr("Finding the users…"), progress_text(progress), "hourglass")

    def failed(self, error: InspectorError) -> None:
        if self.users.rows:
            self.outdated.say(str(error), "bad", (self.tr("Try again"), self.reload))
        else:
            self._page.show_error(error, self.reload)

    def stopped(self) -> None:
        offer = self.tr("Read again"), self.reload
        if self._is_listed:
            self.outdated.say(self.tr("Stopped before every figure was known."), "warning", offer)
        else:
            self._holder.show_notice(self.tr("Stopped"), offer=offer)

    def _list_anew(self) -> None:
        self._limit = _ROWS_AT_ONCE
        self.shell.tasks.cancel(self.users)
        self._list_again()

    def _list_again(self) -> None:
        async def ask() -> None:
            self._show(await self.shell.jobs.call(people_page, self._filter.text().strip(), self._sort, self._limit))

        if self._is_listed:
            self.shell.tasks.repeat(ask, self.users, self.failed)

    def _show(self, page: PeoplePage) -> None:
        text, self._total = self._filter.text().strip(), page.total
        self.users.set_rows(page.rows)
        self._count.setText(f"{page.total:,}")
        unowned = [_threads(page.unowned_threads)] * bool(page.unowned_threads)
        unowned += [_memories(page.unowned_memories)] * bool(page.unowned_memories)
        self._unowned.setText(self.tr("Under no one user: {0}").format(" · ".join(unowned)))
        self._footer.setVisible(bool(unowned))
        wanted, self._wanted = self._wanted, None
        if wanted and not self.users.select(wanted) and text != wanted:
            self._wanted = wanted  # They are further down than has been read.
            self._filter.setText(wanted)
            return
        # The user who is being read stays, even if new figures move them past the rows that are listed.
        stays = self.profile.user if text == self._text and page.total > len(page.rows) else None
        is_in_order = bool(page.rows) and (page.rows[0].size is not None or page.total == 1)
        if is_in_order and not (self.users.selected or stays):
            self.users.select(page.rows[0].user)
        self._text = text
        self.profile.show_user(next((it.user for it in self.users.selected), stays))
        if page.rows:
            self._holder.show_content()
        elif text:
            self._holder.show_notice(self.tr("No user matches"), icon="magnifying-glass")
        else:
            detail = self.tr(
                "No thread's metadata has a user_id, and no label of a namespace looks like a user. If one is, "
                "name it in File › Edit the connection… › Users, with a pattern like memories.{user_id}."
            )
            self._page.show_notice(self.tr("No user is known"), detail, "users")

    def _scrolled(self) -> None:
        bar = self.users.verticalScrollBar()
        if self._limit <= len(self.users.rows) < self._total and bar.value() >= bar.maximum() - bar.pageStep():
            self._limit += _ROWS_AT_ONCE
            self._list_again()

    def _sort_menu(self) -> QMenu:
        def sort_by(sort: PeopleSort) -> None:
            self._sort = sort
            self.users.scrollToTop()
            self._list_anew()

        titles: dict[PeopleSort, str] = {
            "active": self.tr("Last active first"),
            "memories": self.tr("Most memories first"),
            "size": self.tr("Largest first"),
            "findings": self.tr("Gravest findings first"),
            "id": self.tr("By id"),
        }
        menu = QMenu(self)
        add_choices(menu, titles, self._sort, sort_by)
        return menu

    def _show_menu(self, position: QPoint) -> None:
        if person := self.users.current:
            menu = QMenu(self)
            for action in (*self.profile.own_actions(), *self.shell.person_actions):
                menu.addAction(icon(action.icon_name), action.text, partial(action.run, person.user))
            pop_up(menu, position)

    def _forget(self) -> None:
        self.shell.tasks.cancel(self.users)
        self._is_listed, self._limit = False, _ROWS_AT_ONCE
        self._filter.clear()
        self._count.setText("")
        self._footer.hide()
        self.users.set_rows(())
        self.profile.show_user(None)
        self._holder.show_loading()
