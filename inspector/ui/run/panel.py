"""The Run sidebar: puts a request together from its forms, and shows what comes of it."""

from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QFrame, QTabWidget, QWidget

from inspector.api import run as runs
from inspector.api.thread_list import user_of
from inspector.api.writes import keep_routes
from inspector.model.errors import BadInputError
from inspector.model.routes import DEFAULT_PREFIX, Route, merge_routes
from inspector.model.run.events import Compared, Isolation, Ready, RunEvent, Started
from inspector.model.run.request import DEFAULT_ROUTES, Fork, RunRequest, unprotected_warning
from inspector.model.run.script import Script
from inspector.model.subjects import Entry, Given, Moment
from inspector.model.writes import Version
from inspector.ui.connect.route_table import RouteTable
from inspector.ui.run.activity import Activity, ActivityList
from inspector.ui.run.agent import AgentForm, IdentityForm
from inspector.ui.run.approval import ApprovalCard
from inspector.ui.run.inputs import CallInput, PromptInput, ScriptInput
from inspector.ui.run.lab import LabDialog
from inspector.ui.run.log import RunLog
from inspector.ui.run.session import RunSession
from inspector.ui.run.what_if import WhatIfDialog
from inspector.ui.shell import Shell
from inspector.ui.widgets.controls import Segments, button
from inspector.ui.widgets.dialogs import accepted, confirm
from inspector.ui.widgets.labels import ElidedLabel, Label
from inspector.ui.widgets.layout import STRETCH, Part, column, row, scrolling, surface
from inspector.ui.widgets.notices import Banner, Placeholder

_EXAMPLE_USER = "demo-user"


class RunPanel(QFrame):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self._state = shell.state
        self.session = RunSession(shell, self)
        self._isolation: Isolation | None = None
        self.unprotected_allowed = False
        self._agent_routes: tuple[Route, ...] = ()
        self._agent_routes_complete = False
        self._routes_edited = False
        self._thread_user: str | None = None

        self._badge = ElidedLabel(look="chip")
        modes = {
            "script": self.tr("Script"),
            "call": self.tr("One call"),
            "prompt": self.tr("Prompt"),
            "replay": self.tr("What if"),
        }
        self._modes = Segments(modes)
        self.script, self._call, self._prompt = ScriptInput(shell), CallInput(), PromptInput()
        what_if = self.tr("Makes the open thread's recorded calls again under the routes below, and shows what moved.")
        inputs = self.script, self._call, self._prompt, Label(what_if, "small", "muted", wrap=True)
        self._inputs: dict[str, QWidget] = dict(zip(modes, inputs, strict=True))
        self._fork = QCheckBox(self.tr("Fork the open thread, at the chosen step"))
        self._start = button(self.tr("Run"), self.run, "primary", "play-fill")
        self._stop = button(self.tr("Stop"), self.stop)
        self._leave = button(self.tr("Discard"), self.session.discard, "flat", tip=self.tr("Show your real data again"))
        self._phase = ElidedLabel(look="small", tone="muted")
        self._problem = Banner()
        self.agent, self._identity = AgentForm(shell), IdentityForm()
        self._routes = RouteTable(narrow=True)
        self._routes_note = Banner()
        self._activity, self._log = ActivityList(), RunLog()
        self._activity_holder = Placeholder(self._activity)
        self._tabs = QTabWidget()
        self._arrange()
        self._connect()
        self._show_mode()
        self._show_phase()
        self._clear_activity()
        self._tabs.setCurrentIndex(1)
        shell.start(self._probe())
        self._follow_thread()

    def prepare_what_if(self, thread_id: str) -> None:
        self._shell.go(Moment(thread_id))
        self._choose_mode("replay")

    def prepare_fork(self, moment: Moment) -> None:
        self._shell.go(moment)
        self._fork.setChecked(True)
        self._choose_mode("call")

    def open_lab(self) -> None:
        self._shell.start(accepted(LabDialog(self, self._shell)), "lab", background=True)

    def run(self) -> None:
        self._problem.hide()
        self._shell.start(self._run(), self, lambda error: self._problem.say(str(error), "bad"), background=True)

    def stop(self) -> None:
        self.session.stop()

    def _arrange(self) -> None:
        routes = column(self._routes, 4, Label(self.tr("RUN AS"), "section"), self._identity, STRETCH, margins=(12, 10))
        self._tabs.setAccessibleName(self.tr("Run details"))
        self._tabs.addTab(self._activity_holder, self.tr("Activity"))
        self._tabs.addTab(scrolling(surface(column(self._routes_note, routes, spacing=0))), self.tr("Routes"))
        self._tabs.addTab(scrolling(self.agent), self.tr("Agent"))
        self._tabs.addTab(self._log, self.tr("Log"))
        lab = button(self.tr("Storage lab…"), self.open_lab, "link")
        self._start.setAccessibleName(self.tr("Start the run"))
        heading = row(Label(self.tr("Sandbox"), "title"), self._badge, STRETCH, lab)
        commands = row(self._start, self._stop, (self._phase, 1), self._leave, spacing=6)
        top: tuple[Part, ...] = heading, row(self._modes, STRETCH), *self._inputs.values(), self._fork, commands
        approval = ApprovalCard(self._shell, self.session)
        self.setLayout(
            column(
                column(*top, margins=(12, 10, 12, 6), spacing=6), self._problem, approval, (self._tabs, 1), spacing=0
            )
        )
        self.setFocusProxy(self._start)

    def _connect(self) -> None:
        self._modes.chosen.connect(self._show_mode)
        self.script.chosen.connect(self._reset_routes)
        self.script.chosen.connect(self._suggest_user)
        self._call.submitted.connect(self.run)
        self._routes.changed.connect(self._note_edit)
        self.agent.changed.connect(self._change_agent)
        self._activity.picked.connect(self._show_activity)
        self.session.began.connect(self._clear_activity)
        self.session.happened.connect(self._take)
        self.session.phase_changed.connect(self._show_phase)
        self._state.routes.changed.connect(self._suggest_routes)
        self._state.thread_id.changed.connect(self._follow_thread)

    async def _probe(self) -> None:
        self._show_isolation(await self._shell.jobs.call(runs.probe_isolation))

    async def _run(self) -> None:
        mode, session = self._modes.current, self.session
        if mode == "script":
            await self.script.latest()
        setup, identity = self._setup(), self._identity.identity()
        # A live run takes further calls and prompts, as long as it was set up alike.
        earlier = session.request and replace(
            session.request, script=None, prompt=None, replay=None, identity=setup.identity
        )
        goes_on = session.phase in ("working", "idle") and earlier == setup
        if mode == "call" and goes_on:
            session.send_call(self._call.call(identity))
        elif mode == "prompt" and goes_on:
            session.send_prompt(self._prompt.prompt(), identity)
        else:
            request = self._first_work(replace(setup, identity=identity))
            if request.agent and not await self._may_run_own_code():
                return
            session.start(replace(request, allow_unprotected=self.unprotected_allowed))
        if mode == "prompt":
            self._activity.add_prompt(self._prompt.prompt())
            if goes_on:  # A first prompt stays until the agent has loaded, so that it can be tried again.
                self._prompt.clear_prompt()
        self._activity_holder.show_content()
        self._tabs.setCurrentIndex(0)

    def _setup(self) -> RunRequest:
        moment = self._state.moment.value
        forking = self._fork.isChecked() and self._modes.current != "replay"
        if forking and moment is None:
            raise BadInputError(self.tr("No thread is open to fork; choose one under Threads."))
        own_table = self.agent.agent is not None and not self._routes_edited
        request = RunRequest(
            fork=Fork(moment.thread_id, moment.checkpoint_id) if forking and moment else None,
            routes=() if own_table else self._routes.routes(),
            replace_routes=self.agent.agent is None or (self._agent_routes_complete and self._routes_edited),
            model=self._prompt.model,
            stay_alive=True,
            allow_unprotected=self.unprotected_allowed,
        )
        return self.agent.fill(request)

    def _first_work(self, request: RunRequest) -> RunRequest:
        match self._modes.current:
            case "script":
                return replace(request, script=self.script.script)
            case "call":
                return replace(request, script=Script(calls=(self._call.call(request.identity),)))
            case "prompt":
                return replace(request, prompt=self._prompt.prompt())
        if self._state.thread_id.value is None:
            raise BadInputError(self.tr("No thread is open to replay; choose one under Threads."))
        return replace(request, replay=self._state.thread_id.value)

    async def _may_run_own_code(self) -> bool:
        isolation = self._isolation or await self._shell.jobs.call(runs.probe_isolation)
        if isolation.level == "none" and not self.unprotected_allowed:
            title = self.tr("Run your code without an OS sandbox?")
            text = f"{isolation.why_none}\n\n{unprotected_warning()}"
            self.unprotected_allowed = await confirm(self, title, text, self.tr("Run it unprotected"), "danger")
        return isolation.level != "none" or self.unprotected_allowed

    def _choose_mode(self, mode: str) -> None:
        self._modes.select(mode)
        self._show_mode()

    def _show_mode(self) -> None:
        mode = self._modes.current
        for name, editor in self._inputs.items():
            editor.setVisible(name == mode)
        self._fork.setVisible(mode != "replay")
        self._problem.hide()
        if mode == "script" or not self.session.live:
            self._suggest_user()
        if mode == "replay":
            self._tabs.setCurrentIndex(1)
        if mode in ("script", "replay") or not self.session.live:
            self._suggest_routes()

    def _reset_routes(self) -> None:
        self._routes_edited = False
        self._suggest_routes()

    def _suggest_routes(self) -> None:
        """Until the user edits the table, it holds the routes that suit what is about to run."""
        if self._routes_edited or (self.session.live and self._modes.current in ("call", "prompt")):
            return
        script = self.script.script if self._modes.current == "script" else None
        known = self._state.routes.value and merge_routes([Route(DEFAULT_PREFIX, "state")], self._state.routes.value)
        routes = (script and script.routes) or known or DEFAULT_ROUTES
        self._routes.set_routes(self._agent_routes if self.agent.agent else routes)

    def _note_edit(self) -> None:
        self._routes_edited = True

    def _change_agent(self) -> None:
        self._agent_routes, self._agent_routes_complete = (), False
        self._reset_routes()
        note = self.tr("Your agent's own routes appear here once it has run. Routes that you add are laid over them.")
        self._routes_note.say(note if self.agent.agent else "")

    def _follow_thread(self) -> None:
        async def find_user(thread_id: str | None) -> None:
            self._thread_user = await self._shell.clicks.call(user_of, thread_id) if thread_id is not None else None
            self._suggest_user()

        self._shell.start(find_user(self._state.thread_id.value), (self, "user"), lambda _: None)

    def _suggest_user(self) -> None:
        """A script's own user comes first: its `expect`s are written for that one."""
        script = self.script.script if self._modes.current == "script" else None
        own = script and script.identity.values.get("user_id")
        self._identity.suggest_user(str(own or self._thread_user or _EXAMPLE_USER))

    def _take(self, event: RunEvent) -> None:
        self._activity.add_event(event)
        self._log.add_event(event)
        self._activity_holder.show_content()
        if isinstance(event, Started):
            self._show_isolation(event.isolation)
        elif isinstance(event, Ready) and (request := self.session.request):
            if request.prompt:
                self._prompt.clear_prompt(only=request.prompt)
            if request.agent:
                self._offer_routes(event)
        elif isinstance(event, Compared):
            dialog = WhatIfDialog(self, event.pairs, self.session.show)
            self._shell.start(accepted(dialog), "what if", background=True)

    def _offer_routes(self, ready: Ready) -> None:
        if self._routes_edited:
            return
        self._agent_routes = tuple(it for it in ready.routes if it.backend != "store" or it.namespace)
        self._routes.set_routes(self._agent_routes)
        unread = [(it.prefix, self.tr("a Store")) for it in ready.routes if it not in self._agent_routes]
        # A route that the table can't hold must survive the user's edits.
        self._agent_routes_complete = bool(ready.routes) and not unread and not ready.other_routes
        others = "".join(self.tr(" {0} leads to {1}.").format(*pair) for pair in (*unread, *ready.other_routes))
        offer = self.tr("Use for this data"), lambda: self._shell.start(self._keep_routes())
        self._routes_note.say(self.tr("Read from your agent.") + others, offer=offer)

    async def _keep_routes(self) -> None:
        await self._shell.clicks.call(keep_routes, self._agent_routes)
        self._routes_note.say(self.tr("Replay and the doctor now use these routes."), "good")
        self._shell.refresh()

    def _show_isolation(self, isolation: Isolation) -> None:
        self._isolation = isolation
        self._badge.setText(isolation.label)
        self._badge.setToolTip(isolation.detail)
        self._badge.set_tone("warning" if isolation.level == "none" else "good")

    def _show_phase(self) -> None:
        phases = {
            "starting": self.tr("Starting…"),
            "working": self.tr("Running…"),
            "asking": self.tr("Paused"),
            "idle": self.tr("Done"),
            "stopped": self.tr("Stopped"),
            "ended": self.tr("Ended"),
            "failed": self.tr("Failed"),
        }
        self._phase.setText(phases.get(self.session.phase, ""))
        self._stop.setEnabled(self.session.live)
        self._leave.setVisible(self.session.phase != "none")

    def _clear_activity(self) -> None:
        self._activity.forget()
        self._log.clear()
        detail = self.tr("The agent reads your real data, and writes only to scratch copies.")
        self._activity_holder.show_notice(self.tr("Nothing has run yet"), detail, "flask")

    def _show_activity(self, activity: Activity) -> None:
        if activity.write:
            self.session.show(activity.write)
        elif activity.whole:
            data = activity.whole.encode(errors="backslashreplace")
            self._state.subject.set(Entry(Given(None, activity.title or self.tr("Details"), Version(data))))
