"""The routes that a run gets. Until the user edits them, they suit whatever is about to run."""

from dataclasses import replace

from PySide6.QtWidgets import QFrame, QWidget

from inspector.api.writes import keep_routes
from inspector.model.routes import DEFAULT_PREFIX, Route, merge_routes
from inspector.model.run.events import Ready
from inspector.model.run.request import DEFAULT_ROUTES, RunRequest
from inspector.ui.connect.route_table import RouteEditor
from inspector.ui.run.agent import AgentForm
from inspector.ui.run.work import WorkForm
from inspector.ui.shell import Shell
from inspector.ui.widgets.controls import button
from inspector.ui.widgets.labels import Label
from inspector.ui.widgets.layout import STRETCH, column, row
from inspector.ui.widgets.notices import Banner


class RoutesForm(QFrame):
    def __init__(self, shell: Shell, work: WorkForm, agent: AgentForm, identity: QWidget) -> None:
        super().__init__()
        self._shell, self._work, self._agent = shell, work, agent
        self._agent_routes: tuple[Route, ...] = ()
        self._agent_routes_complete = False
        self._edited = False
        self._table, self._note = RouteEditor(narrow=True), Banner()
        self._undo = button(self.tr("Undo my edits"), self._reset, "link")
        run_as = Label(self.tr("RUN AS"), "section")
        forms = column(self._table, row(STRETCH, self._undo), run_as, identity, STRETCH, margins=(12, 10), spacing=6)
        self.setLayout(column(self._note, forms, spacing=0))
        self._table.changed.connect(lambda: self._set_edited(True))
        work.changed.connect(self._suggest)
        work.scripts.chosen.connect(self._follow_script)
        agent.changed.connect(self._follow_agent)
        shell.state.routes.changed.connect(self._suggest)
        self._reset()

    def fill(self, request: RunRequest) -> RunRequest:
        if self._agent.agent is None:
            return replace(request, routes=self._table.routes(), replace_routes=True)
        if self._edited:
            return replace(request, routes=self._table.routes(), replace_routes=self._agent_routes_complete)
        return request

    def show_agent_routes(self, ready: Ready) -> None:
        if self._edited:
            return
        self._agent_routes = ready.readable_routes
        self._table.set_routes(self._agent_routes)
        unread = [(it.prefix, self.tr("a Store")) for it in ready.routes if it not in self._agent_routes]
        # A route that the table can't hold must survive the user's edits.
        self._agent_routes_complete = bool(ready.routes) and not unread and not ready.other_routes
        others = "".join(self.tr(" {0} leads to {1}.").format(*pair) for pair in (*unread, *ready.other_routes))
        offer = self.tr("Use for this data"), lambda: self._shell.start(self._keep())
        self._note.say(self.tr("Read from your agent.") + others, offer=offer)

    def _set_edited(self, edited: bool) -> None:
        self._edited = edited
        self._undo.setVisible(edited)

    def _reset(self) -> None:
        self._set_edited(False)
        self._table.set_routes(self._suitable())

    def _suggest(self) -> None:
        if not self._edited and not self._work.may_join:
            self._table.set_routes(self._suitable())

    def _suitable(self) -> tuple[Route, ...]:
        if self._agent.agent:
            return self._agent_routes
        if self._work.script and self._work.script.routes:
            return self._work.script.routes
        known = self._shell.state.routes.value
        # Example routes would seem to move the writes of a thread that never had them.
        if known or self._work.mode == "replay":
            return tuple(merge_routes([Route(DEFAULT_PREFIX, "state")], known))
        return DEFAULT_ROUTES

    def _follow_script(self) -> None:
        if self._work.script:
            self._reset()

    def _follow_agent(self) -> None:
        self._agent_routes, self._agent_routes_complete = (), False
        self._reset()
        note = self.tr("Your agent's own routes appear here once it has run. Routes that you add are laid over them.")
        self._note.say(note if self._agent.agent else "")

    async def _keep(self) -> None:
        await self._shell.clicks.call(keep_routes, self._agent_routes)
        self._note.say(self.tr("Replay and the doctor now use these routes."), "good")
        self._shell.refresh()
