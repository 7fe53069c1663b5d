"""What was found in a project folder, for the user to confirm."""

from typing import Literal

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QCheckBox, QComboBox, QVBoxLayout, QWidget

from inspector.api.projects import project_connection
from inspector.model.connection import Connection
from inspector.model.projects import Offer, Project
from inspector.model.text import one_line
from inspector.ui.connect.naming import from_home
from inspector.ui.widgets.controls import button
from inspector.ui.widgets.dialogs import Dialog
from inspector.ui.widgets.labels import ElidedLabel, Label, literal
from inspector.ui.widgets.layout import STRETCH, column, row, scrolling, surface
from inspector.ui.widgets.notices import Banner
from inspector.ui.words import place_name

Outcome = Literal["open", "edit", "add"]
_NOTES_SHOWN = 4


class ProjectDialog(Dialog):
    def __init__(self, parent: QWidget, project: Project, *, can_add: bool) -> None:
        body = column(spacing=12)
        title = QCoreApplication.translate("ProjectDialog", "Open {0}").format(one_line(project.name, 60))
        super().__init__(parent, title, body, QCoreApplication.translate("ProjectDialog", "Open"))
        self.outcome: Outcome = "open"
        self._project = project
        self._boxes: dict[Offer, QCheckBox] = {}
        self._graph = QComboBox()
        found = column(spacing=8, margins=(0, 0, 2, 0))
        self._add_offers(found)
        self._add_agent(found)
        for note in project.notes[:_NOTES_SHOWN]:
            banner = Banner()
            found.addWidget(banner)
            banner.say(note, "warning")
        found.addStretch()
        content = surface(found)
        promise = self.tr("Found by reading {0}. None of its code was run, and nothing was connected to.")
        body.addWidget(Label(promise.format(from_home(project.folder)), "small", "muted", wrap=True))
        body.addWidget(scrolling(content), 1)
        self.buttons.insertWidget(0, button(self.tr("Edit…"), lambda: self._finish("edit"), icon_name="pencil-simple"))
        if can_add:
            add = button(self.tr("Add as a workspace"), lambda: self._finish("add"), tip=self.tr("Keep what is open"))
            self.buttons.insertWidget(1, add)
        if self._graph.count() and not any(offer.chosen for offer in project.offers):
            self._tick_own_folder()
        self._check()
        self.resize(680, min(content.sizeHint().height() + 170, 660))

    def connection(self) -> Connection:
        chosen = [offer for offer, box in self._boxes.items() if box.isChecked()]
        return project_connection(self._project, chosen, self._graph.currentData())

    def _add_offers(self, found: QVBoxLayout) -> None:
        sections = {
            self.tr("SAVED CONNECTIONS"): ("saved",),
            self.tr("DATABASES"): ("database", "threads"),
            self.tr("ON THE NETWORK: CONNECTED TO ONLY IF YOU TICK THEM"): ("url", "server"),
            self.tr("FOLDERS ON DISK"): ("workspace",),
        }
        if all(offer.kind == "workspace" for offer in self._project.offers):
            none = self.tr("No checkpointer or Store was found here. Choose Edit to give its file or URL.")
            if self._project.graphs or self._project.programs:
                none = self.tr("No checkpointer or Store was found here. Open it, and run its agent to see its writes.")
            found.addWidget(Label(none, wrap=True))
        for title, kinds in sections.items():
            if lines := [self._line(offer) for offer in self._project.offers if offer.kind in kinds]:
                found.addWidget(Label(title, "section"))
                found.addWidget(surface(column(*lines, margins=(12, 9), spacing=8), "card"))

    def _line(self, offer: Offer) -> QWidget:
        box = self._boxes[offer] = QCheckBox(literal(offer.label, 48))
        box.setChecked(offer.chosen)
        box.toggled.connect(lambda on: self._toggled(offer, on))
        chips = (Label(place_name(place), "chip", place) for place in offer.gives)
        return surface(row(box, (ElidedLabel(offer.reason, "small", "faint"), 1), *chips))

    def _add_agent(self, found: QVBoxLayout) -> None:
        project, lines = self._project, []
        self._graph.setAccessibleName(self.tr("Agent"))
        for graph in project.graphs:
            agent = graph.agent.removeprefix(project.folder).lstrip("/\\")
            self._graph.addItem(one_line(f"{graph.name}  ({agent})", 70), graph.agent)
        for program in project.programs:
            name = one_line(program.removeprefix(project.folder).lstrip("/\\"), 50)
            self._graph.addItem(self.tr("{0}  (a program to record)").format(name), program)
        if self._graph.count():
            lines.append(row(_name(self.tr("Agent")), self._graph, STRETCH))
        if project.python:
            lines.append(row(_name(self.tr("Interpreter")), (ElidedLabel(from_home(project.python), middle=True), 1)))
        if lines:
            found.addWidget(Label(self.tr("AGENT, FOR SANDBOX RUNS"), "section"))
            found.addWidget(surface(column(*lines, margins=(12, 9)), "card"))

    def _tick_own_folder(self) -> None:
        """With no database to choose, the folder alone is enough to run the agent in."""
        if not any(offer.kind in ("database", "threads", "saved") for offer in self._boxes):
            for offer, box in self._boxes.items():
                box.setChecked(offer.source == f"disk:{self._project.folder}")

    def _toggled(self, offer: Offer, on: bool) -> None:
        """There is room for one checkpointer and one Store, so a new choice unticks its rivals."""
        for other, box in self._boxes.items():
            if on and other != offer and ("saved" in (offer.kind, other.kind) or _places(offer) & _places(other)):
                box.setChecked(False)
        self._check()

    def _check(self) -> None:
        self.ok.setEnabled(any(box.isChecked() for box in self._boxes.values()))

    def _finish(self, outcome: Outcome) -> None:
        self.outcome = outcome
        self.accept()


def _places(offer: Offer) -> set[str]:
    return {place for place in offer.gives if place != "disk"}


def _name(text: str) -> Label:
    label = Label(text, tone="muted")
    label.setMinimumWidth(80)
    return label
