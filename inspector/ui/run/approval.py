"""A call that waits for a person: what it is, where it would land, and the three answers."""

import json

from PySide6.QtWidgets import QFrame

from inspector.formats.plain import pretty_json
from inspector.model.run.events import ApprovalNeeded
from inspector.model.run.script import Decision
from inspector.model.subjects import Comparison, Entry, Given
from inspector.model.writes import FILE_TOOLS, Version
from inspector.ui.run.fields import json_object, text_box, typed_text
from inspector.ui.run.session import RunSession
from inspector.ui.run.wording import journey
from inspector.ui.shell import Shell
from inspector.ui.widgets.controls import button
from inspector.ui.widgets.dialogs import Dialog, accepted
from inspector.ui.widgets.labels import ElidedLabel, Label, tooltip
from inspector.ui.widgets.layout import STRETCH, column, row


class ApprovalCard(QFrame):
    def __init__(self, shell: Shell, session: RunSession) -> None:
        super().__init__()
        self._shell = shell
        self._session = session
        self._asked: ApprovalNeeded | None = None
        self._call = ElidedLabel(look="mono", middle=True)
        self._journey = ElidedLabel(look="small")
        self._answers = {
            "approve": button(self.tr("Approve"), lambda: session.decide(Decision("approve")), "primary"),
            "edit": button(self.tr("Edit…"), lambda: shell.start(self._edit(), self, background=True)),
            "reject": button(self.tr("Reject"), lambda: session.decide(Decision("reject"))),
        }
        show = button(self.tr("Show in the viewer"), self._show_call, "link")
        heading = row(Label(self.tr("Waiting for you"), "strong"), STRETCH, show)
        answers = row(*self._answers.values(), STRETCH, spacing=5)
        self.setLayout(column(heading, self._call, self._journey, answers, margins=(12, 8), spacing=4))
        self.setProperty("tint", "warning")
        self.hide()
        session.phase_changed.connect(self._show_next)

    def _show_next(self) -> None:
        asked = next(iter(self._session.approvals), None)
        if asked is self._asked:
            return
        self._asked = asked
        self._shell.tasks.cancel(self)
        self.setVisible(asked is not None)
        if asked:
            self._call.setText(f"{asked.write.tool} {asked.write.path or ''}")
            self.setToolTip(tooltip(asked.description))
            arguments = json.dumps(asked.write.arguments, ensure_ascii=False)
            self._journey.setText(journey(asked.write) if asked.write.tool in FILE_TOOLS else arguments)
            for kind, answer in self._answers.items():
                answer.setVisible(kind in asked.allowed)
            self._show_call()

    def _show_call(self) -> None:
        assert self._asked
        write = self._asked.write
        if write.tool not in FILE_TOOLS:
            arguments = Version(pretty_json(write.arguments).encode(errors="backslashreplace"))
            self._shell.state.subject.set(Entry(Given(None, write.tool or "", arguments)))
        else:
            before = Given(write.address, write.path or "", write.before, self.tr("now"))
            after = Given(write.address, write.path or "", write.after, self.tr("if you approve"))
            self._shell.state.subject.set(Comparison(before, after))

    async def _edit(self) -> None:
        assert self._asked
        box, problem = text_box(self.tr("Arguments"), 220), Label(look="small", tone="bad", wrap=True)
        box.setPlainText(pretty_json(self._asked.write.arguments))
        dialog = Dialog(self, self.tr("Edit the call"), column(box, problem), self.tr("Run it"))

        def check() -> None:
            valid = json_object(typed_text(box)) is not None
            dialog.ok.setEnabled(valid)
            problem.setText("" if valid else self.tr("The arguments must be a JSON object."))

        box.textChanged.connect(check)
        if await accepted(dialog):
            self._session.decide(Decision("edit", json_object(typed_text(box))))
