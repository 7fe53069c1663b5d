"""Above the panes: the open thread, its user, and the choice of a part to maximise."""

import asyncio
from collections.abc import Sequence
from functools import partial

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QSizePolicy, QWidget

from inspector.api.thread_list import thread_row
from inspector.model.errors import InspectorError
from inspector.model.ownership import ThreadOwner
from inspector.model.text import short_id, visible_name
from inspector.ui.panel import Panel
from inspector.ui.panes.pane import Pane
from inspector.ui.people import open_person
from inspector.ui.shell import Shell
from inspector.ui.threads import owner_text
from inspector.ui.widgets.controls import button, icon_button
from inspector.ui.widgets.labels import ElidedLabel, Label, literal, tooltip
from inspector.ui.widgets.layout import STRETCH, row
from inspector.ui.words import place_name

_PAUSE_SECONDS = 0.15


class ThreadHeader(Panel):
    def __init__(self, shell: Shell, panes: Sequence[Pane]) -> None:
        super().__init__(shell)
        window = shell.window
        self._owner: ThreadOwner | None = None
        self._title = ElidedLabel(look="title")
        self._title.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Preferred)
        self._user = button("", self._open_user, "link", "user")
        self._inferred = Label(self.tr("inferred"), "small", "faint")
        self._id = button("", self._copy_id, "flat")
        self._parts: dict[QWidget, str] = {pane: place_name(pane.place) for pane in panes}
        self._parts |= {window.viewer: self.tr("Viewer"), window.tabs: self.tr("Details panel")}
        menu = window.menus["view"].addMenu(self.tr("Maximise"))
        for part, name in self._parts.items():
            menu.addAction(name, partial(self._toggle, part))
        text = self.tr("Maximise the focused pane, or restore")
        window.add_action("view", text, lambda: self._toggle(self._focused_part()), "Ctrl+Shift+M")
        maximise = icon_button("arrows-out-simple", self.tr("Maximise a pane"))
        maximise.setMenu(menu)
        self._restore = button(self.tr("Restore the layout"), window.maximiser.restore, "link")
        self._restore.hide()
        names = self._title, 8, self._user, self._inferred, 4, self._id
        self.setLayout(row(*names, STRETCH, self._restore, maximise, margins=(12, 1, 6, 1), spacing=4))
        self.setFixedHeight(32)
        self.setProperty("surface", "panel")
        self.setProperty("edge", "bottom")
        window.maximiser.changed.connect(lambda: self._restore.setVisible(window.maximiser.part is not None))
        self.state.thread_id.changed.connect(self._change_thread)
        self._change_thread()

    async def load(self) -> None:
        opened, thread_id = self.state.opened.value, self.state.thread_id.value
        if thread_id is None or not (opened and opened.checkpoints):
            return
        found = await self.shell.clicks.call(thread_row, thread_id)
        self._title.setText((found and found.title) or self.tr("A thread with no messages"))
        if found and found.user and self._owner is None:
            self._show_owner(ThreadOwner((found.user,), "metadata"))
        if found and (self._owner is None or self._owner.basis == "metadata"):
            # Inferring is long work, and whatever is wrong with the thread is said by the panes.
            self.shell.tasks.repeat(partial(self._find_user, thread_id), self._user, lambda _: None)

    def failed(self, error: InspectorError) -> None:
        self._title.setText(self.tr("Can't be read"))

    async def _find_user(self, thread_id: str) -> None:
        await asyncio.sleep(_PAUSE_SECONDS)
        from inspector.api.users import thread_owners

        self._show_owner((await self.shell.jobs.call(thread_owners, [thread_id])).get(thread_id))

    def _change_thread(self) -> None:
        thread_id = self.state.thread_id.value
        self.shell.tasks.cancel(self._user)
        self._show_owner(None)
        self._title.setText(self.tr("No thread chosen") if thread_id is None else "")
        self._title.set_tone("faint" if thread_id is None else None)
        self._id.setText(literal(short_id(thread_id or ""), 24))
        self._id.setToolTip(tooltip(self.tr("Copy the thread's id: {0}").format(visible_name(thread_id or ""))))
        self._id.setVisible(thread_id is not None)
        self.reload()

    def _show_owner(self, owner: ThreadOwner | None) -> None:
        self._owner = owner
        self._user.setVisible(owner is not None)
        self._inferred.setVisible(owner is not None and owner.basis != "metadata")
        if owner:
            self._user.setText(literal(", ".join(map(visible_name, owner.candidates)), 32))
            self._user.setToolTip(tooltip(owner_text(owner)))
            self._user.setEnabled(owner.user is not None)

    def _open_user(self) -> None:
        if self._owner and self._owner.user:
            open_person(self.shell, self._owner.user)

    def _copy_id(self) -> None:
        QGuiApplication.clipboard().setText(self.state.thread_id.value or "")
        self.shell.window.status.setText(self.tr("Copied."))

    def _focused_part(self) -> QWidget:
        window, focused = self.shell.window, QApplication.focusWidget()
        holding = (part for part in self._parts if focused and part.isAncestorOf(focused))
        return window.maximiser.part or next(holding, window.viewer)

    def _toggle(self, part: QWidget) -> None:
        self.shell.window.show_browser()
        self.shell.window.maximiser.toggle(part)
