"""The Activity page: it lists what is known at once, and again when every thread has been traced."""

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QMenu

from inspector.api.activity import activity_page, trace_activity
from inspector.model.activity import ActivityFilter, ActivityPage
from inspector.model.address import StoreAddress
from inspector.model.errors import BadInputError, InspectorError
from inspector.model.progress import Progress
from inspector.model.text import visible_name
from inspector.ui.activity.details import ActivityDetails
from inspector.ui.activity.filter_bar import ActivityBar
from inspector.ui.activity.log import ActivityLog, log_lines
from inspector.ui.icons import icon
from inspector.ui.long_panel import LongPanel, progress_text
from inspector.ui.panel import Panel
from inspector.ui.shell import Shell
from inspector.ui.state import Selection
from inspector.ui.widgets.controls import pop_up
from inspector.ui.widgets.labels import ElidedLabel, literal
from inspector.ui.widgets.layout import column, splitter, surface
from inspector.ui.widgets.notices import Banner, Placeholder
from inspector.ui.words import counted

# Rows come as the log is scrolled, up to as many as stay quick.
_LIMITS = (200, 1_000, 3_000)


class ActivityPanel(LongPanel):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._limit = _LIMITS[0]
        self._page = ActivityPage(())
        self._is_new = True
        self.bar, self.log, self.details = ActivityBar(), ActivityLog(), ActivityDetails(shell)
        self._count, self._notes = ElidedLabel(tone="faint"), Banner()
        self.bar.heading.addWidget(self._count, 1)
        self.bar.heading.addWidget(self.stop_button)
        self._holder = Placeholder(self.log)
        self._holder.show_loading()
        self.progress.setFixedHeight(2)
        rows = surface(column(self.progress, (self._holder, 1), self.outdated, self._notes, spacing=0), "base")
        rows.setMinimumWidth(360)
        across = splitter("activity", Qt.Orientation.Horizontal, (rows, 720), (self.details, 500))
        top = surface(column(self.bar), "panel", "bottom")
        self._whole = Placeholder(surface(column(top, (across, 1), spacing=0)))
        self.setLayout(column(self._whole))
        self.setFocusProxy(self.log)
        self.bar.changed.connect(self._start_over)
        self.bar.left.connect(self.log.setFocus)
        self.log.picked.connect(lambda line: self.details.show_entry(line.entry))
        self.log.opened.connect(self.details.open)
        self.log.menu_wanted.connect(self._show_menu)
        self.log.verticalScrollBar().valueChanged.connect(self._scrolled)
        self.state.opened.changed.connect(self._forget)
        shell.window.take_find(self.log, self.bar.text)
        shell.window.take_find(self.bar, self.bar.text)

    def refresh(self) -> None:
        """However long tracing takes, the newest writes show at once."""
        self._quietly = True
        Panel.refresh(self)
        self._list()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._list()

    async def read(self, quietly: bool) -> None:
        if not self._has_database():
            detail = self.tr("Activity is found in a checkpointer or a Store. Add its SQLite file or database URL.")
            offer = self.tr("Add a source…"), self.shell.open_wanted.emit
            self._whole.show_notice(self.tr("No database is open"), detail, "clock-counter-clockwise", offer)
            return
        self._whole.show_content()
        await self.shell.jobs.call(trace_activity)
        self._list()

    def advance(self, progress: Progress) -> None:
        super().advance(progress)
        if self.progress.isVisible() and progress.stage:
            self._count.setText(progress_text(progress))

    def failed(self, error: InspectorError) -> None:
        if self.log.rows:
            self.outdated.say(str(error), "bad", (self.tr("Try again"), self.reload))
        else:
            self._holder.show_error(error, self.reload)

    def stopped(self) -> None:
        said, offer = self.tr("Stopped before every thread was read."), (self.tr("Read again"), self.reload)
        self.outdated.say(said, "warning", offer)
        self._list()

    def _has_database(self) -> bool:
        opened = self.state.opened.value
        return bool(opened and (opened.checkpoints or opened.store))

    def _list(self) -> None:
        async def ask() -> None:
            wanted = self.bar.wanted
            self._show(wanted, await self.shell.jobs.call(activity_page, wanted, self._limit))

        if self.isVisible() and self._has_database():
            self.shell.tasks.repeat(ask, self.log, self._refuse)

    def _refuse(self, error: InspectorError) -> None:
        if not isinstance(error, BadInputError):
            self.failed(error)
            return
        self._show_nothing()
        self._holder.show_notice(self.tr("Can't use that filter"), str(error), "funnel", tone="warning")

    def _show(self, wanted: ActivityFilter, page: ActivityPage) -> None:
        is_new, self._is_new, self._page = self._is_new, False, page
        log, entries = self.log, page.entries
        log.set_rows(list(log_lines(entries)))
        self.bar.user.offer(page.users)
        self.bar.tool.offer(page.tools)
        if entries and (is_new or not log.selected):
            log.select(entries[0].id, scroll=False)
        if is_new:
            log.scrollToTop()
        self.details.show_entry(next((line.entry for line in log.selected), None))
        count = counted(len(entries), self.tr("{0} change"), self.tr("{0} changes"))
        self._count.setText(self.tr("The newest {0}").format(count) if page.has_more else count)
        notes = [self.tr("For older changes, narrow the filter or the time.")] * self._is_cut()
        notes += [self.tr("Not fully read ({0}): {1}").format(len(page.problems), it) for it in page.problems[:1]]
        self._notes.say(" ".join(notes), "warning")
        if entries:
            self._holder.show_content()
        elif page.provisional and self.shell.tasks.running(self):
            self._holder.show_loading()
        elif wanted == ActivityFilter():
            detail = self.tr("With Follow on, writes show here as your agents make them.")
            self._holder.show_notice(self.tr("Nothing has been written yet"), detail, "clock-counter-clockwise")
        else:
            title = self.tr("Nothing was learned in that time") if wanted.learned else self.tr("Nothing matches")
            self._holder.show_notice(title, icon="funnel", offer=(self.tr("Show all activity"), self.bar.set))

    def _is_cut(self) -> bool:
        return self._page.has_more and self._limit == _LIMITS[-1]

    def _show_nothing(self) -> None:
        self.log.set_rows(())
        self.details.show_entry(None)
        self._count.setText("")
        self._notes.say("")

    def _start_over(self) -> None:
        self._limit, self._is_new = _LIMITS[0], True
        self._holder.expect()
        self.shell.tasks.cancel(self.log)
        self._list()

    def _forget(self) -> None:
        self._show_nothing()
        self.bar.set()

    def _scrolled(self) -> None:
        bar, page = self.log.verticalScrollBar(), self._page
        is_near_end = bar.maximum() - bar.value() < 2 * bar.pageStep()
        if is_near_end and page.has_more and len(page.entries) == self._limit < _LIMITS[-1]:
            self._limit = _LIMITS[_LIMITS.index(self._limit) + 1]
            self._list()

    def _show_menu(self, position: QPoint) -> None:
        if (entry := self.details.entry) is None:
            return
        menu, only, funnel = QMenu(self), self.tr("Only {0}"), icon("funnel")
        if entry.write:
            menu.addAction(icon("chats"), self.tr("Open the conversation"), self.details.open)
        if user := entry.user or entry.owner:
            menu.addAction(funnel, only.format(literal(visible_name(user))), partial(self.bar.narrow, user=user))
        if tool := entry.tool:
            menu.addAction(funnel, only.format(literal(visible_name(tool))), partial(self.bar.narrow, tool=tool))
        if entry.namespace:
            menu.addAction(funnel, self.tr("Only its namespace"), partial(self.bar.narrow, pattern=entry.namespace))
        if isinstance(entry.address, StoreAddress):
            menu.addSeparator()
            self.shell.fill_menu(menu, Selection(entries=(entry.address,)))
        pop_up(menu, position)
