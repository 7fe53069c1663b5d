"""Whom a run is for: the values that per-user, per-assistant and per-thread namespaces are made from."""

import json
from collections.abc import Mapping

from PySide6.QtWidgets import QFormLayout, QWidget

from inspector.api.thread_list import user_of
from inspector.model.errors import BadInputError
from inspector.model.run.request import DEFAULT_THREAD
from inspector.model.run.script import Identity
from inspector.ui.run.fields import json_object
from inspector.ui.run.work import WorkForm
from inspector.ui.shell import Shell
from inspector.ui.widgets.controls import field
from inspector.ui.widgets.labels import Label

_EXAMPLE_USER = "demo-user"
_EXAMPLE_CONTEXT = '{"org": "acme"}'


class IdentityForm(QWidget):
    def __init__(self, shell: Shell, work: WorkForm) -> None:
        super().__init__()
        self._shell, self._work = shell, work
        self._thread_user: str | None = None
        self._user = field(self.tr("User"), "user_id")
        self._user.setToolTip(self.tr("It fills user_id in a namespace, and is the signed-in identity."))
        self._thread = field(self.tr("Thread"))
        self._assistant = field(self.tr("Assistant id"), "")
        self._context = field(self.tr("Context"), _EXAMPLE_CONTEXT)
        form = QFormLayout()
        form.setContentsMargins(0, 0, 0, 0)
        form.setSpacing(5)
        for editor in (self._user, self._thread, self._assistant, self._context):
            form.addRow(Label(editor.accessibleName(), "small", "muted"), editor)
        self.setLayout(form)
        work.changed.connect(self._suggest)
        shell.state.thread_id.changed.connect(self._follow_thread)
        self._follow_thread()

    def identity(self) -> Identity:
        context = json_object(self._context.text().strip() or "{}")
        if context is None:
            raise BadInputError(self.tr("The context must be a JSON object, such as {0}.").format(_EXAMPLE_CONTEXT))
        user, thread, assistant = (it.text().strip() or None for it in (self._user, self._thread, self._assistant))
        return Identity(thread, ({"user_id": user} if user else {}) | context, user, assistant)

    def add_context(self, values: Mapping[str, str]) -> None:
        context = (json_object(self._context.text()) or {}) | dict(values)
        self._context.setText(json.dumps(context, ensure_ascii=False))

    def ask_for_user(self) -> None:
        (self._assistant if self._user.text().strip() else self._user).setFocus()

    def _follow_thread(self) -> None:
        async def find_user(thread_id: str) -> None:
            self._thread_user = await self._shell.clicks.call(user_of, thread_id)
            self._suggest()

        self._thread_user = None
        self._suggest()
        if (thread_id := self._shell.state.thread_id.value) is not None:
            self._shell.start(find_user(thread_id), self, lambda _: None)
        else:
            self._shell.tasks.cancel(self)

    def _suggest(self) -> None:
        work = self._work
        self._thread.setPlaceholderText(self.tr("the open thread") if work.from_thread else DEFAULT_THREAD)
        if self._user.isModified() or work.may_join:
            return
        # A script's `expect`s are written for its own user. Any but a thread's own would seem to move its writes.
        own = work.script and work.script.identity.values.get("user_id")
        self._user.setText(str(own or self._thread_user or ("" if work.from_thread else _EXAMPLE_USER)))
