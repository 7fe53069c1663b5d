"""The results of a search, as they come in."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QFocusEvent

from inspector.api.search import search
from inspector.api.thread_tabs import find_message
from inspector.api.users import thread_owners_in_parts
from inspector.model.address import StateAddress
from inspector.model.errors import BadInputError, InspectorError
from inspector.model.search import Match, Query
from inspector.model.subjects import Moment
from inspector.ui.long_panel import LongPanel
from inspector.ui.search.box import SearchBox
from inspector.ui.search.options import Options
from inspector.ui.search.results import ResultList, SearchRow, results_of
from inspector.ui.shell import Shell
from inspector.ui.state import Selection
from inspector.ui.widgets.labels import ElidedLabel, Label, tooltip
from inspector.ui.widgets.layout import column, row
from inspector.ui.widgets.notices import Banner, Placeholder
from inspector.ui.words import counted

# Of each place, so that a flood in one leaves room for the others.
_MOST_ENTRIES = 300
_LINES_PER_ENTRY = 5
_REDRAW_MS = 150
_OPENING = "opening a search result"


class SearchSidebar(LongPanel):
    def __init__(self, shell: Shell, box: SearchBox) -> None:
        super().__init__(shell)
        self._box = box
        self._matches: list[Match] = []
        self._options = Options()
        self._count = ElidedLabel(look="small", tone="muted")
        self._skipped = Banner()
        self._results = ResultList(self.tr("Search results"))
        self._holder = Placeholder(self._results)
        self._redraw = QTimer(self, singleShot=True)
        self._redraw.timeout.connect(self._show)
        heading = row(Label(self.tr("Search"), "title"), (self._count, 1), self.stop_button)
        top = column(heading, self._options, margins=(12, 10, 10, 6))
        self.setLayout(column(top, self.progress, (self._holder, 1), self.outdated, self._skipped, spacing=0))
        box.asked.connect(self.reload)
        box.stop_wanted.connect(self.stop)
        box.results_wanted.connect(self._enter_results)
        self._options.changed.connect(self.reload)
        self._results.picked.connect(self._open)
        self._results.opened.connect(self._open)
        self._results.menu_wanted.connect(lambda position: shell.show_menu(self._selection(), position))
        self.state.selection.add(self._results, self._selection)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._box.setFocus()
        self._box.selectAll()

    async def read(self, quietly: bool) -> None:
        self._matches = []
        self._redraw.stop()
        if not quietly:
            self._skipped.say("")
            self._count.setText("")
            self._results.set_rows(())
        query = self._options.query(self._box.text())
        if self.state.opened.value is None or not (query.text or query.items):
            hint = self.tr("Type in the box at the top. A path finds a Store item as well as its key does.")
            self._holder.show_notice(self.tr("Search all three places, and conversations"), hint, "magnifying-glass")
            return
        if not quietly:
            self._holder.show_notice(self.tr("Searching…"), icon="hourglass")
        skipped: list[str] = []
        cut = False
        async for found in self.shell.jobs.stream(search, query, _LINES_PER_ENTRY, _MOST_ENTRIES):
            self._matches += found.matches
            skipped += found.skipped
            cut |= found.cut
            if not quietly and found.matches and not self._redraw.isActive():
                self._redraw.start(_REDRAW_MS if self._results.rows else 0)
        self._show()
        self._finish(query, skipped, cut)
        self.shell.start(self._name_users(), "naming the users of search results")

    async def _name_users(self) -> None:
        threads = list({it.thread_id for it in self._matches if it.in_conversation and it.thread_id})
        self._results.users = {}
        if threads:
            async for owners in self.shell.jobs.stream(thread_owners_in_parts, threads):
                self._results.users |= {thread: it.user for thread, it in owners.items() if it.user}
                self._results.viewport().update()

    def failed(self, error: InspectorError) -> None:
        if self._matches:
            self._show()
            self._skipped.say(str(error), "bad")
        elif isinstance(error, BadInputError):
            self._holder.show_notice(self.tr("Can't search for that"), str(error), "warning-circle", tone="warning")
        else:
            self._holder.show_error(error, self.reload)

    def stopped(self) -> None:
        self._holder.show_notice(self.tr("Stopped"), offer=(self.tr("Search again"), self.reload))
        self._show()
        self._count.setText(self.tr("Stopped with {0} found").format(len(self._matches)))

    def _show(self) -> None:
        self._redraw.stop()
        self._results.set_rows([result for match in self._matches for result in results_of(match)])
        self._count.setText(counted(len(self._matches), self.tr("{0} entry"), self.tr("{0} entries")))
        if self._matches:
            self._holder.show_content()

    def _finish(self, query: Query, skipped: list[str], cut: bool) -> None:
        notes = [self.tr("Only the first {0} of a place are listed; narrow the search.").format(_MOST_ENTRIES)] * cut
        if skipped:
            notes.append(self.tr("Not searched ({0}): {1}").format(len(skipped), skipped[0][:200]))
        self._skipped.say(" ".join(notes), "warning")
        self._skipped.message.setToolTip(tooltip("\n".join(skipped[:20])))
        if not self._matches:
            hint = "" if query.earlier or query.items else self.tr("Tick “Earlier versions” to look in the past too.")
            self._holder.show_notice(self.tr("Nothing matches"), hint, "magnifying-glass")

    def _enter_results(self) -> None:
        if self._results.rows:
            first = self._results.rows[0]
            self._results.setFocus()
            self._results.select(self._results.key(first))
            self._open(first)

    def _open(self, result: SearchRow) -> None:
        match = result.match
        self.shell.tasks.cancel(_OPENING)
        if match.in_conversation and isinstance(address := match.address, StateAddress):
            self.shell.start(self._open_chat(Moment(address.thread_id, address.checkpoint_id), result), _OPENING)
        else:
            self.shell.go(Moment(match.thread_id) if match.rebuilt and match.thread_id else None, result.subject)

    async def _open_chat(self, moment: Moment, result: SearchRow) -> None:
        """At the message or, for loaded memory, with its text in the viewer."""
        number, key = None, result.match.message
        if key:
            moment, number = await self.shell.clicks.call(find_message, moment, key)
            if number is None:
                self.shell.notify(self.tr("This step wrote that message, but no saved state of the chat holds it."))
        self.state.message.set(None if number is None else (moment, number))
        self.shell.go(moment, None if key else result.subject)
        self.shell.window.show_panel("chat")

    def _selection(self) -> Selection:
        matches = [result.match for result in self._results.selected if not result.match.in_conversation]
        versions = tuple(match.rebuilt for match in matches if match.rebuilt)
        return Selection(entries=tuple(match.address for match in matches), versions=versions)
