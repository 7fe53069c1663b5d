"""The ways out of a failed run, each as a button."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QFrame, QLineEdit, QWidget

from inspector.model.run.events import Failed, Refused, RunEvent
from inspector.model.run.remedies import Remedy
from inspector.model.text import one_line
from inspector.ui.run.agent import AgentForm
from inspector.ui.run.identity import IdentityForm
from inspector.ui.run.session import RunSession
from inspector.ui.widgets.controls import button, field
from inspector.ui.widgets.labels import Label, literal, restyle
from inspector.ui.widgets.layout import STRETCH, column, row, scrolling, surface
from inspector.ui.widgets.notices import Offer

_MOST = 30
_FIELDS_IN_VIEW = 5
_SCROLLING_HEIGHT = 170


class RemedyButtons(QFrame):
    """A run starts again only from a button that says so, since its model may cost money."""

    run_wanted = Signal()
    form_wanted = Signal(QWidget)
    program_wanted = Signal(str)

    def __init__(self, session: RunSession, agent: AgentForm, identity: IdentityForm) -> None:
        super().__init__()
        self._agent, self._identity = agent, identity
        self._remedies: list[Remedy] = []
        self._fields: dict[Remedy, QLineEdit] = {}
        self._content = QWidget()
        self._holder = column(self._content, margins=(12, 8))
        self.setLayout(self._holder)
        restyle(self, tint="warning")
        session.began.connect(self.clear)
        session.happened.connect(self._take)
        self.clear()

    def clear(self) -> None:
        self._remedies = []
        self.hide()

    def _take(self, event: RunEvent) -> None:
        if isinstance(event, Failed) and event.remedies:
            self._show(event.remedies)
        elif isinstance(event, Refused):
            self._show([Remedy("host", str(event.host))])

    def _show(self, more: Iterable[Remedy]) -> None:
        self._remedies = list(dict.fromkeys([*self._remedies, *more]))[-_MOST:]
        typed = {remedy: editor.text() for remedy, editor in self._fields.items()}
        self._fields = {
            it: self._field(it, typed.get(it, "")) for it in self._remedies if it.kind in ("context", "variable")
        }
        form = QFormLayout()
        form.setContentsMargins(0, 0, 0, 0)
        form.setSpacing(5)
        for remedy, editor in self._fields.items():
            form.addRow(Label(one_line(remedy.name, 24), "small"), editor)
        values: QWidget = surface(form)
        if len(self._fields) > _FIELDS_IN_VIEW:
            values = scrolling(values)
            values.setFixedHeight(_SCROLLING_HEIGHT)
        offers: list[Offer] = [(self.tr("Set and run again"), self._set_values)] if self._fields else []
        offers += (self._offer(remedy) for remedy in self._remedies if remedy not in self._fields)
        lines = (row(button(literal(text, 48), act, tip=text), STRETCH) for text, act in offers)
        self._content.hide()
        self._content.deleteLater()
        self._content = surface(column(values, *lines, spacing=5))
        values.setVisible(bool(self._fields))
        self._holder.addWidget(self._content)
        self.show()

    def _field(self, remedy: Remedy, text: str) -> QLineEdit:
        hint = self.tr("its value") if remedy.kind == "context" else self.tr("empty: from your environment")
        editor = field(self.tr("Value of {0}").format(one_line(remedy.name, 60)), hint)
        editor.setText(text)
        if remedy.kind == "variable":
            editor.setEchoMode(QLineEdit.EchoMode.PasswordEchoOnEdit)
        editor.returnPressed.connect(self._set_values)
        return editor

    def _offer(self, remedy: Remedy) -> Offer:
        if remedy.kind == "program":
            return self.tr("Record it as a program…"), lambda: self.program_wanted.emit(remedy.name)
        if remedy.kind == "user":
            return self.tr("Set the user and assistant…"), self._ask_for_user
        if remedy.kind == "interpreter":
            return self.tr("Choose another Python…"), partial(self._ask_for_python, remedy)
        texts = {
            "env_files": self.tr("Allow .env files and run again"),
            "memory": self.tr("Double the memory and run again"),
            "time": self.tr("Double the time and run again"),
        }
        text = texts.get(remedy.kind) or self.tr("Allow {0} and run again").format(remedy.name)
        return text, partial(self._grant, remedy)

    def _ask_for_user(self) -> None:
        self.form_wanted.emit(self._identity)
        self._identity.ask_for_user()

    def _ask_for_python(self, remedy: Remedy) -> None:
        self.form_wanted.emit(self._agent)
        self._agent.grant(remedy)

    def _grant(self, remedy: Remedy) -> None:
        self._agent.grant(remedy)
        self.run_wanted.emit()

    def _set_values(self) -> None:
        for remedy, editor in self._fields.items():
            if remedy.kind == "variable":
                self._agent.grant(remedy, editor.text())
            elif editor.text():
                self._identity.add_context({remedy.name: editor.text()})
            else:
                editor.setFocus()
                return
        self.run_wanted.emit()
