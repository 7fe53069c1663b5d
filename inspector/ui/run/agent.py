"""Whose agent runs, and what it is allowed."""

from contextlib import suppress
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QSpinBox, QWidget

from inspector.api import run as runs
from inspector.model.connection import Connection
from inspector.model.errors import BadInputError, InspectorError
from inspector.model.run.hosts import parse_host
from inspector.model.run.remedies import Remedy
from inspector.model.run.request import Agent, RunRequest
from inspector.ui.run.fields import choice
from inspector.ui.run.wording import agent_name
from inspector.ui.shell import Shell
from inspector.ui.widgets.controls import field, icon_button
from inspector.ui.widgets.dialogs import choose_file
from inspector.ui.widgets.labels import Label, literal
from inspector.ui.widgets.layout import STRETCH, column, row


class AgentForm(QWidget):
    changed = Signal()
    project_agent_chosen = Signal()

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self._agents: list[Agent | None] = [None]
        self._list = choice(self.tr("Agent"))
        self._list.addItem(agent_name(None))
        self._typed = field(self.tr("Your agent"), self.tr("Yours: agent.py:graph, or a project folder"))
        self._python = field(self.tr("Python"), self.tr("Python: found by itself"))
        self._found = Label(look="small", tone="muted", wrap=True)
        self._keys: dict[str, QCheckBox] = {}
        self._key_list = column(spacing=4)
        self._other_variables = field(self.tr("Other variables"), self.tr("NAME, or NAME=VALUE, with commas between"))
        self._values: dict[str, str] = {}
        self._hosts = field(self.tr("Allowed hosts"), self.tr("Hosts, such as api.openai.com"))
        self._helpers = field(self.tr("Helper programs"), self.tr("Helper programs, such as npx"))
        self._env_files = QCheckBox(self.tr("Let it read .env files"))
        self._seconds = QSpinBox(minimum=5, maximum=86_400, value=int(RunRequest().seconds))
        self._memory = QSpinBox(minimum=512, maximum=262_144, value=RunRequest().memory_mb, singleStep=512)
        limits = QFormLayout()
        for title, box in ((self.tr("Seconds for a turn"), self._seconds), (self.tr("Memory, MB"), self._memory)):
            box.setAccessibleName(title)
            limits.addRow(Label(title, "small", "muted"), box)
        typed = row(
            (self._typed, 1), icon_button("folder-open", self.tr("Choose your agent…"), self._browse), spacing=4
        )
        allowed = Label(self.tr("VARIABLES THAT IT MAY READ"), "section")
        parts = self._list, typed, self._python, self._found, 4, allowed, self._key_list, self._other_variables
        reach = Label(self.tr("WHAT ELSE IT MAY USE"), "section"), self._hosts, self._helpers
        self.setLayout(column(*parts, self._env_files, 4, *reach, limits, STRETCH, margins=(12, 10), spacing=6))

        self._typed.editingFinished.connect(self._start_adding)
        self._python.editingFinished.connect(self._describe)
        self._list.currentIndexChanged.connect(self._describe)
        self._list.currentIndexChanged.connect(self.changed)
        self._describe()
        shell.start(self._list_keys())
        shell.state.opened.changed.connect(self._offer_project)
        self._offer_project()

    @property
    def agent(self) -> Agent | None:
        agent = self._agents[self._list.currentIndex()]
        return agent and replace(agent, python=self._python.text().strip() or agent.python)

    def fill(self, request: RunRequest) -> RunRequest:
        ticked = (name for name, box in self._keys.items() if box.isChecked())
        variables = (f"{name}={self._values[name]}" if self._values.get(name) else name for name in ticked)
        return replace(
            request,
            agent=self.agent,
            environment=(*variables, *_listed(self._other_variables)),
            allowed_hosts=tuple(map(parse_host, _listed(self._hosts))),
            helpers=tuple(_listed(self._helpers)),
            allow_env_files=self._env_files.isChecked(),
            seconds=self._seconds.value(),
            memory_mb=self._memory.value(),
        )

    def grant(self, remedy: Remedy, value: str = "") -> None:
        """Changes the form as a way out says. A variable with no value is passed on from the environment."""
        match remedy.kind:
            case "variable":
                self._values[remedy.name] = value
                self._key_box(remedy.name).setChecked(True)
            case "env_files":
                self._env_files.setChecked(True)
            case "host" | "helper":
                editor = self._hosts if remedy.kind == "host" else self._helpers
                editor.setText(", ".join(dict.fromkeys([*_listed(editor), remedy.name])))
            case "memory" | "time":
                limit = self._memory if remedy.kind == "memory" else self._seconds
                limit.setValue(2 * limit.value())
            case "interpreter":
                self._python.setFocus()

    async def add_typed(self) -> None:
        """`FILE:NAME` names one agent; a file or a project folder offers all that it holds."""
        if not (text := self._typed.text().strip()):
            return
        name = text.rpartition(":")[2]
        if ":" in text and name.replace("-", "_").isidentifier():
            agents: tuple[Agent, ...] = (await self._shell.jobs.call(runs.find_agent, text),)
        else:
            agents = await self._shell.jobs.call(runs.list_agents, text)
        if not agents:
            raise BadInputError(self.tr("No agent was found in {0}; name it, as in agent.py:graph.").format(text))
        for agent in agents:
            self._offer(agent)
        self._list.setCurrentIndex(self._agents.index(agents[0]))
        self._typed.clear()
        self._describe()

    def _offer(self, agent: Agent) -> None:
        if agent not in self._agents:
            self._agents.append(agent)
            self._list.addItem(agent_name(agent))

    def _offer_project(self) -> None:
        """The project's agent is chosen, and its others are listed. Nothing runs until the user starts a run."""

        async def offer(text: str, python: str | None, project: str | None) -> None:
            agent = await self._shell.clicks.call(runs.find_agent, text, python)
            self._offer(agent)
            self._list.setCurrentIndex(self._agents.index(agent))
            self.project_agent_chosen.emit()
            with suppress(BadInputError):
                for other in await self._shell.jobs.call(runs.list_agents, project) if project else ():
                    if (other.target, other.attribute) != (agent.target, agent.attribute):
                        self._offer(replace(other, python=python))

        self._shell.tasks.cancel((self, "project"))
        connection = self._shell.state.opened.value.connection if self._shell.state.opened.value else Connection()
        if connection.agent and not connection.agent.endswith(".py"):
            self._shell.start(
                offer(connection.agent, connection.python, connection.project), (self, "project"), self._show_error
            )

    def _start_adding(self) -> None:
        self._shell.start(self.add_typed(), (self, "add"), self._show_error)

    def _browse(self) -> None:
        async def ask() -> None:
            kinds = self.tr("Agents (langgraph.json *.py)")
            if path := await choose_file(self, self.tr("Choose your agent"), kinds):
                self._typed.setText(path)
                self._start_adding()

        self._shell.start(ask(), (self, "browse"), background=True)

    def _describe(self) -> None:
        self._python.setVisible(self.agent is not None)
        self._found.set_tone("muted")
        if self.agent is None:
            self._shell.tasks.cancel((self, "python"))
            self._found.setText(self.tr("A real create_deep_agent, built from the route table."))
        else:
            self._found.setText(self.tr("Looking for its Python…"))
            self._shell.start(self._find_python(), (self, "python"), self._show_error)

    async def _find_python(self) -> None:
        found = await self._shell.jobs.call(runs.find_interpreter, self.agent)
        text = self.tr("Python {0} with {1}, from {2}.")
        self._found.setText(text.format(found.version, found.library, found.found))
        self._found.setToolTip(found.executable)

    async def _list_keys(self) -> None:
        for name in await self._shell.clicks.call(runs.key_variables):
            self._key_box(name)

    def _key_box(self, name: str) -> QCheckBox:
        if name not in self._keys:
            self._keys[name] = QCheckBox(literal(name, 40))
            self._key_list.addWidget(self._keys[name])
        return self._keys[name]

    def _show_error(self, error: InspectorError) -> None:
        self._found.set_tone("bad")
        self._found.setText(str(error))


def _listed(editor: QLineEdit) -> list[str]:
    return [part.strip() for part in editor.text().split(",") if part.strip()]
