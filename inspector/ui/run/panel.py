"""The Run sidebar: puts a request together from its forms, and starts it."""

from dataclasses import replace

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QTabWidget, QWidget

from inspector.api import run as runs
from inspector.model.run.events import Ready, RunEvent, Started
from inspector.model.run.request import RunRequest
from inspector.model.subjects import Moment
from inspector.ui.run.activity import ActivityTab
from inspector.ui.run.agent import AgentForm
from inspector.ui.run.approval import ApprovalCard
from inspector.ui.run.controls import RunControls
from inspector.ui.run.identity import IdentityForm
from inspector.ui.run.isolation import IsolationBadge
from inspector.ui.run.lab import LabDialog
from inspector.ui.run.log import RunLog
from inspector.ui.run.remedies import RemedyButtons
from inspector.ui.run.routes import RoutesForm
from inspector.ui.run.session import RunSession
from inspector.ui.run.work import WorkForm
from inspector.ui.shell import Shell
from inspector.ui.widgets.controls import button, field
from inspector.ui.widgets.dialogs import accepted
from inspector.ui.widgets.labels import Label, literal
from inspector.ui.widgets.layout import STRETCH, column, row, scrolling, surface
from inspector.ui.widgets.notices import Banner

_ACTIVITY, _ROUTES, _AGENT, _LOG = range(4)


class RunPanel(QFrame):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell, self._load_only = shell, False
        self.session = session = RunSession(shell, self)
        self.work = work = WorkForm(shell, session)
        self._badge, self._problem = IsolationBadge(shell), Banner()
        self._agent, self._identity = AgentForm(shell), IdentityForm(shell, work)
        self._routes = RoutesForm(shell, work, self._agent, self._identity)
        self._activity = ActivityTab(shell, session)

        self._keep_in = field(self.tr("Keep in"), self.tr("Keep what the run does in a new folder"))
        keeping = column(
            Label(self.tr("SAVE THE RUN IN"), "section"), self._keep_in, margins=(12, 0, 12, 10), spacing=6
        )

        self._tabs = QTabWidget()
        self._tabs.setAccessibleName(self.tr("Run details"))
        self._tabs.addTab(self._activity, self.tr("Activity"))
        self._tabs.addTab(scrolling(self._routes), self.tr("Routes"))
        self._tabs.addTab(scrolling(surface(column(self._agent, keeping, STRETCH, spacing=0))), self.tr("Agent"))
        self._tabs.addTab(RunLog(session), self.tr("Log"))
        self._tabs.setCurrentIndex(_ROUTES)
        lab = button(self.tr("Storage lab…"), self.open_lab, "link")
        heading = row(Label(self.tr("Sandbox"), "title"), self._badge, STRETCH, lab)
        controls = RunControls(session, self.run)
        top = column(heading, work, controls, margins=(12, 10, 12, 0), spacing=6)
        self._remedies = RemedyButtons(session, self._agent, self._identity)
        self.setLayout(
            column(top, self._problem, self._remedies, ApprovalCard(shell, session), (self._tabs, 1), spacing=0)
        )
        self.setFocusProxy(controls)

        work.changed.connect(self._follow_work)
        work.call.submitted.connect(self.run)
        self._agent.changed.connect(self._name_agent)
        self._agent.project_agent_chosen.connect(self._leave_ready_script)
        work.call.tools_wanted.connect(lambda: self.run(load_only=True))
        self._remedies.run_wanted.connect(lambda: self.run(load_only=self._load_only))
        self._remedies.form_wanted.connect(self._show_form)
        self._remedies.program_wanted.connect(shell.state.program_wanted)
        session.happened.connect(self._take)
        shell.state.opened.changed.connect(self._offer_program)
        self._offer_program()

    def prepare_what_if(self, thread_id: str | None = None) -> None:
        if thread_id is not None and thread_id != self._shell.state.thread_id.value:
            self._shell.go(Moment(thread_id))
        self.work.choose("replay")

    def prepare_fork(self, moment: Moment) -> None:
        self._shell.go(moment)
        self.work.fork.setChecked(True)
        self.work.choose("call")

    def prepare_program(self, path: str) -> None:
        opened = self._shell.state.opened.value
        self.work.program.set_file(
            path, opened.connection.python if opened and opened.connection.agent == path else None
        )
        self.work.choose("program")

    def open_lab(self) -> None:
        self._shell.start(accepted(LabDialog(self, self._shell)), "lab", background=True)

    def run(self, *, load_only: bool = False) -> None:
        """With `load_only`, the agent loads and waits for calls, which shows its tools and routes."""
        self._load_only = load_only
        self._problem.hide()
        self._remedies.clear()
        self._shell.start(self._run(), self, lambda error: self._problem.say(str(error), "bad"), background=True)

    async def _run(self) -> None:
        work, session = self.work, self.session
        usual = RunRequest(stay_alive=True, keep_in=self._keep_in.text().strip() or None)
        if work.mode == "program":
            await self._record(work.program.fill(self._agent.fill(usual)))
            return
        await self._agent.add_typed()
        if work.mode == "script":
            await work.scripts.read_again()
        setup = self._agent.fill(self._routes.fill(work.fill(usual)))
        identity = self._identity.identity()
        joins = not self._load_only and work.may_join and session.takes_more(setup)
        if joins and work.mode == "call":
            session.send_call(work.call.call(identity))
        elif joins:
            session.send_prompt(work.prompt.prompt(), identity)
        else:
            request = replace(setup, identity=identity)
            request = request if self._load_only else work.first(request)
            if request.agent and not await self._badge.may_run_own_code(request):
                return
            session.start(replace(request, allow_unprotected=self._badge.unprotected_allowed), setup)
        if work.mode == "prompt":
            self._activity.add_prompt(work.prompt.prompt())
            if joins:  # A first prompt stays until the agent has loaded, so that it can be tried again.
                work.prompt.clear_prompt()
        self._tabs.setCurrentIndex(_ACTIVITY)

    async def _record(self, request: RunRequest) -> None:
        if await self._badge.may_run_own_code(request):
            keep_in = request.keep_in or await self._shell.clicks.call(runs.new_recording_folder)
            request = replace(request, keep_in=keep_in, allow_unprotected=self._badge.unprotected_allowed)
            self.session.start(request, request)
            self._tabs.setCurrentIndex(_LOG)

    def _show_form(self, form: QWidget) -> None:
        if self.work.mode == "program":
            QTimer.singleShot(0, self, self.work.program.python.setFocus)
        else:
            self._tabs.setCurrentIndex(_AGENT if form is self._agent else _ROUTES)

    def _follow_work(self) -> None:
        self._problem.hide()
        self._tabs.setTabVisible(_ROUTES, self.work.mode != "program")
        if self.work.mode == "replay":
            self._tabs.setCurrentIndex(_ROUTES)

    def _offer_program(self) -> None:
        """Open names a project's program as it would its agent, but with no `:NAME`."""
        opened = self._shell.state.opened.value
        if opened and (agent := opened.connection.agent) and agent.endswith(".py"):
            self.prepare_program(agent)

    def _leave_ready_script(self) -> None:
        """The ready scripts expect the built-in agent's routes."""
        if self.work.mode == "script":
            self.work.choose("call")

    def _name_agent(self) -> None:
        agent = self._agent.agent
        self.work.call.offer_file_tools(can_list=agent is not None)
        title = self.tr("Agent: {0}").format(literal(agent.name, 14)) if agent else self.tr("Agent")
        self._tabs.setTabText(_AGENT, title)

    def _take(self, event: RunEvent) -> None:
        if isinstance(event, Started):
            self._badge.show_isolation(event.isolation)
        elif isinstance(event, Ready) and (request := self.session.request):
            if request.prompt:
                self.work.prompt.clear_prompt(only=request.prompt)
            if request.agent and request.agent == self._agent.agent:
                self._routes.show_agent_routes(event)
                self.work.call.offer_tools(event.tool_schemas)
