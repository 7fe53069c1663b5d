"""What the agent is to do: a script, one call, a prompt or the open thread's calls; or a whole program to record."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from inspector.model.errors import BadInputError
from inspector.model.run.request import Fork, RunRequest
from inspector.model.run.script import Script
from inspector.model.text import one_line, short_id
from inspector.ui.position import branch_name
from inspector.ui.run.call import CallInput
from inspector.ui.run.inputs import PromptInput, ScriptInput
from inspector.ui.run.program import ProgramInput
from inspector.ui.run.session import RunSession
from inspector.ui.shell import Shell
from inspector.ui.widgets.controls import Segments
from inspector.ui.widgets.labels import Label, literal, tooltip
from inspector.ui.widgets.layout import STRETCH, column, row


class WorkForm(QWidget):
    changed = Signal()

    def __init__(self, shell: Shell, session: RunSession) -> None:
        super().__init__()
        self._state, self._session = shell.state, session
        self.scripts, self.call, self.prompt = ScriptInput(shell), CallInput(), PromptInput()
        self.program = ProgramInput(shell)
        self._replay = Label(look="small", tone="muted", wrap=True)
        modes: dict[str, tuple[str, QWidget]] = {
            "script": (self.tr("Script"), self.scripts),
            "call": (self.tr("One call"), self.call),
            "prompt": (self.tr("Prompt"), self.prompt),
            "replay": (self.tr("What if"), self._replay),
            "program": (self.tr("Program"), self.program),
        }
        self._modes = Segments({mode: title for mode, (title, _) in modes.items()})
        self._inputs = {mode: editor for mode, (_, editor) in modes.items()}
        self.fork = QCheckBox()
        self.fork.setToolTip(
            tooltip(self.tr("Start from the open thread's messages and files, at the step chosen in the timeline."))
        )
        self.setLayout(column(row(self._modes, STRETCH), *self._inputs.values(), self.fork, spacing=6))
        self._modes.chosen.connect(self.choose)
        self.scripts.chosen.connect(self.changed)
        self.fork.toggled.connect(self.changed)
        for value in (self._state.thread_id, self._state.branch, self._state.outline):
            value.changed.connect(self._name_thread)
        self._name_thread()
        self.choose(self.mode)

    @property
    def mode(self) -> str:
        return self._modes.current

    @property
    def script(self) -> Script | None:
        return self.scripts.script if self.mode == "script" else None

    @property
    def from_thread(self) -> bool:
        return self.mode == "replay" or (self.fork.isChecked() and self.mode != "program")

    @property
    def may_join(self) -> bool:
        """A live run takes further calls and prompts, so the forms must stay as that run was set up."""
        return self._session.live and self.mode in ("call", "prompt") and self._fork() == self._session.fork

    def choose(self, mode: str) -> None:
        self._modes.select(mode)
        for name, editor in self._inputs.items():
            editor.setVisible(name == mode)
        self.fork.setVisible(mode not in ("replay", "program"))
        self.changed.emit()

    def fill(self, request: RunRequest) -> RunRequest:
        """The part that stays for the whole run."""
        if self.from_thread and self._state.moment.value is None:
            raise BadInputError(self.tr("No thread is open; choose one under Threads."))
        return replace(request, fork=self._fork(), model=self.prompt.model)

    def first(self, request: RunRequest) -> RunRequest:
        """With the work that a new run starts on."""
        match self.mode:
            case "script":
                return replace(request, script=self.script)
            case "call":
                return replace(request, script=Script(calls=(self.call.call(request.identity),)))
            case "prompt":
                return replace(request, prompt=self.prompt.prompt())
        return replace(request, replay=self._state.thread_id.value, replay_branch=self._state.branch.value)

    def _fork(self) -> Fork | None:
        moment = self._state.moment.value
        forking = self.fork.isChecked() and self.mode != "replay"
        if not (forking and moment):
            return None
        at, outline = moment.checkpoint_id, self._state.outline.value
        # The sandbox runs the main agent, so a subagent's step stands for the one that ran it.
        while outline and (run := outline.subagent_at(at)):
            at = run.returned
        return Fork(moment.thread_id, at)

    def _name_thread(self) -> None:
        if (thread_id := self._state.thread_id.value) is None:
            self.fork.setText(self.tr("Fork the open thread"))
            self._replay.setText(self.tr("Choose a thread under Threads. Its calls are made again under other routes."))
            return
        name = short_id(thread_id)
        self.fork.setText(self.tr("Fork thread {0}, at the chosen step").format(literal(name, 10)))
        about = self.tr("Edit the routes below, then Run. Thread {0}'s calls are made again, to show what moves.")
        branch = self.tr("Branch: {0}").format(one_line(it, 80)) if (it := branch_name(self._state)) else ""
        self._replay.setText("\n".join(filter(None, (about.format(name[:40]), branch))))
