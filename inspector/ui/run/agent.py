"""Whose agent runs, and what it is allowed."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QFormLayout, QSpinBox, QWidget

from inspector.api import run as runs
from inspector.model.errors import BadInputError, InspectorError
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
        self.setLayout(column(*parts, self._env_files, limits, STRETCH, margins=(12, 10), spacing=6))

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
        typed = filter(None, (part.strip() for part in self._other_variables.text().split(",")))
        return replace(
            request,
            agent=self.agent,
            environment=(*(name for name, box in self._keys.items() if box.isChecked()), *typed),
            allow_env_files=self._env_files.isChecked(),
            seconds=self._seconds.value(),
            memory_mb=self._memory.value(),
        )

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
        """The project's agent is listed, but nothing of it runs until the user chooses it."""

        async def offer(text: str, python: str | None) -> None:
            self._offer(await self._shell.clicks.call(runs.find_agent, text, python))

        opened = self._shell.state.opened.value
        if opened and opened.connection.agent:
            self._shell.start(offer(opened.connection.agent, opened.connection.python), on_error=self._show_error)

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
        text = self.tr("Python {0} with deepagents {1}, from {2}.")
        self._found.setText(text.format(found.version, found.deepagents, found.found))
        self._found.setToolTip(found.executable)

    async def _list_keys(self) -> None:
        for name in await self._shell.clicks.call(runs.key_variables):
            self._keys[name] = QCheckBox(literal(name, 40))
            self._key_list.addWidget(self._keys[name])

    def _show_error(self, error: InspectorError) -> None:
        self._found.set_tone("bad")
        self._found.setText(str(error))
