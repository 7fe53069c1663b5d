"""The Activity tab: a run's rows, or why there are none yet, and a replay's comparison."""

from PySide6.QtWidgets import QWidget

from inspector.model.run.events import Compared, Failed, Notice, Pair, Ready, RunEvent, Started
from inspector.model.subjects import Entry, Given
from inspector.model.writes import Version
from inspector.ui.run.activity_list import Activity, ActivityList
from inspector.ui.run.row_menu import add_row_menu
from inspector.ui.run.session import RunSession
from inspector.ui.run.what_if import WhatIfDialog, summary
from inspector.ui.run.wording import agent_name
from inspector.ui.shell import Shell
from inspector.ui.widgets.dialogs import accepted
from inspector.ui.widgets.layout import column
from inspector.ui.widgets.notices import Banner, Offer, Placeholder


class ActivityTab(QWidget):
    def __init__(self, shell: Shell, session: RunSession) -> None:
        super().__init__()
        self._shell, self._session = shell, session
        self._notices: list[str] = []
        self._started = False
        self._list, self._comparison = ActivityList(), Banner()
        self._holder = Placeholder(self._list)
        self.setLayout(column(self._comparison, (self._holder, 1), spacing=0))
        add_row_menu(self._list, self._offer)
        self._list.picked.connect(self._show)
        session.began.connect(self._clear)
        session.happened.connect(self._take)
        session.phase_changed.connect(self._explain)
        self._explain()

    def add_prompt(self, text: str) -> None:
        self._list.add_prompt(text)
        self._explain()

    def _clear(self) -> None:
        self._notices, self._started = [], False
        self._list.forget()
        self._comparison.hide()

    def _take(self, event: RunEvent) -> None:
        self._list.add_event(event)
        match event:
            case Started():
                self._started = True
            case Ready() if request := self._session.request:
                loaded = self.tr("{0} loaded, on {1}.")
                self._list.add_note(loaded.format(agent_name(request.agent), event.interpreter.library))
            case Notice():
                self._notices.append(event.message)
            case Failed() if event.fatal:
                self._show(self._list.activities[-1])
            case Compared(pairs):
                self._comparison.say(summary(pairs), offer=(self.tr("Compare…"), lambda: self._compare(pairs)))
                self._compare(pairs)
        self._explain()

    def _explain(self) -> None:
        phase, request = self._session.phase, self._session.request
        if self._list.activities:
            self._holder.show_content()
        elif phase == "starting" and request and request.replay is not None and not self._started:
            self._holder.show_notice(self.tr("Reading the thread's writes…"), icon="hourglass")
        elif request and request.program:
            self._holder.show_notice(
                self.tr("No calls or writes"), self.tr("The program's output is under Log."), "flask"
            )
        elif phase == "starting":
            detail = self.tr("It loads its libraries in a new process, which takes a few seconds.")
            self._holder.show_notice(self.tr("Starting the agent…"), detail, "hourglass")
        else:
            detail = self.tr("The agent reads your real data, and writes only to scratch copies.")
            self._holder.show_notice(self.tr("Nothing has run yet"), detail, "flask")

    def _compare(self, pairs: tuple[Pair, ...]) -> None:
        dialog = WhatIfDialog(self, pairs, self._notices, self._session.show)
        self._shell.start(accepted(dialog), self, background=True)

    def _offer(self, activity: Activity) -> Offer | None:
        if not activity.write and not activity.whole:
            return None
        return self.tr("Show in the viewer"), lambda: self._show(activity)

    def _show(self, activity: Activity) -> None:
        if activity.write:
            self._session.show(activity.write)
        elif activity.whole:
            data = activity.whole.encode(errors="backslashreplace")
            self._shell.state.subject.set(Entry(Given(None, activity.title or self.tr("Details"), Version(data))))
