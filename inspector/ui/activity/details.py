"""Beside the log: one entry's diff, the message that led to it, and the ways on from there."""

from inspector.api.activity import open_write
from inspector.api.content import read_content, sendable
from inspector.api.diff import compare
from inspector.model.activity import ActivityEntry
from inspector.model.address import StoreAddress
from inspector.model.errors import InspectorError
from inspector.model.subjects import Entry, Side
from inspector.model.text import one_line, visible_name
from inspector.model.writes import Write
from inspector.ui.activity.log import author_name, doubt, target_name
from inspector.ui.cleanup.dialogs import edit_item
from inspector.ui.panel import Panel
from inspector.ui.people import open_person
from inspector.ui.replay import show_write
from inspector.ui.replay.scenes import comparison_of
from inspector.ui.replay.wording import lane_name, lane_tone
from inspector.ui.shell import Shell
from inspector.ui.viewer.copy_and_save import save_contents
from inspector.ui.viewer.pages import Pages
from inspector.ui.widgets.controls import button
from inspector.ui.widgets.labels import ElidedLabel, Label, literal
from inspector.ui.widgets.layout import STRETCH, column, row, surface
from inspector.ui.widgets.notices import Placeholder
from inspector.ui.words import clock

_SHOWN_PROMPT = 220


class ActivityDetails(Panel):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.entry: ActivityEntry | None = None
        self._shown: tuple[object, Side] | None = None
        self._place, self._doubt = Label(look="chip"), Label(look="chip")
        self._title = ElidedLabel(look="title", middle=True)
        self._where, self._who = (ElidedLabel(look="small", tone="muted", middle=it) for it in (True, False))
        self._caption, self._prompt = Label(look="section"), Label(wrap=True, selectable=True)
        self._prompt.setMinimumWidth(40)
        self._asked = surface(column(self._caption, self._prompt, margins=(10, 7), spacing=2), "card")
        self._open = button("", self.open, "primary", "chats")
        self._edit = button(self.tr("Edit…"), self._edit_item, icon_name="pencil-simple")
        self._user = button("", self._open_user, "link")
        self.pages = Pages(self.state.revealed, self._save)
        self.pages.diff.set_layout(unified=True)
        top = column(
            row(self._place, (self._title, 1), self._doubt),
            self._where,
            row((self._who, 1), self._user),
            self._asked,
            2,
            row(self._open, self._edit, STRETCH),
            margins=(12, 10),
            spacing=4,
        )
        self._holder = Placeholder(surface(column(surface(top, "panel", "bottom"), (self.pages, 1), spacing=0)))
        self.setLayout(column(self._holder))
        self.setProperty("surface", "base")
        self.setMinimumWidth(320)
        self.state.revealed.changed.connect(self.reload)
        self.show_entry(None)

    def show_entry(self, entry: ActivityEntry | None) -> None:
        before, self.entry = self.entry, entry
        if entry is None:
            self.shell.tasks.cancel(self)
            self._holder.show_notice(self.tr("Select a row to see what it changed"), icon="git-diff")
        elif entry != before:
            if before is None or before.id != entry.id:
                self._prompt.setText("…")
                self.pages.holder.expect()
            self._show_facts(entry)
            self.reload()

    def refresh(self) -> None:
        """The log is read again, and says if the entry has changed."""

    def open(self) -> None:
        """Go to the write in its conversation or, for an item that has none, to the item."""

        async def go(write: Write) -> None:
            show_write(self.shell, (await self.shell.jobs.call(open_write, write.thread_id or "", write.id)).write)
            self.shell.window.show_panel("chat", focus=True)

        if self.entry and self.entry.write:
            self.shell.start(go(self.entry.write), (self, "open"))
        elif self.entry and self.entry.address:
            self.shell.go(subject=Entry(self.entry.address))
            self.shell.window.show_panel("history")

    async def load(self) -> None:
        if (entry := self.entry) is None:
            return
        reveal, clicks = self.state.revealed.value, self.shell.clicks
        is_same = self._shown is not None and self._shown[0] == entry.id
        if entry.write:
            write, prompt = await self.shell.jobs.call(open_write, entry.write.thread_id or "", entry.write.id, reveal)
            self._prompt.setText(one_line(prompt, _SHOWN_PROMPT) or self.tr("No message began this turn."))
            self._prompt.setToolTip(prompt)
            sides = comparison_of(write)
            diff = await clicks.call(compare, sendable(sides.before), sendable(sides.after), reveal=reveal)
            self.pages.show_diff(diff, keep_place=is_same)
            self._shown = entry.id, sides.after
        elif entry.address:
            content = await clicks.call(read_content, entry.address, "source", reveal=reveal)
            self.pages.show_content(content, as_details=False, keep_place=is_same)
            self._shown = entry.id, entry.address

    def failed(self, error: InspectorError) -> None:
        self.pages.holder.show_error(error, self.reload)

    def _show_facts(self, entry: ActivityEntry) -> None:
        write, user, note = entry.write, entry.user or entry.owner, doubt(entry)
        self._place.setText(lane_name(entry.place))
        self._place.set_tone(lane_tone(entry.place))
        self._title.setText(target_name(entry))
        self._doubt.setText(note[0] if note else "")
        self._doubt.set_tone(note[1] if note else None)
        self._doubt.setVisible(note is not None)
        self._where.setText(entry.address.label if isinstance(entry.address, StoreAddress) else "")
        self._where.setVisible(bool(self._where.text()))
        subagent = write.subagent if write else None
        self._who.setText(" · ".join(filter(None, (author_name(entry), subagent, clock(entry.at)))))
        self._user.setText(literal(visible_name(user or ""), 24))
        self._user.setVisible(user is not None)
        self._caption.setText(self.tr("AFTER THE MESSAGE") if write else self.tr("NO WRITE EXPLAINS IT"))
        if write is None:
            self._prompt.setText(self._explanation(entry))
            self._prompt.setToolTip("")
        self._open.setText(self.tr("Open the conversation") if write else self.tr("Open its history"))
        self._edit.setVisible(isinstance(entry.address, StoreAddress) and entry.change != "deleted")
        self._holder.show_content()

    def _explanation(self, entry: ActivityEntry) -> str:
        return {
            "undecided": self.tr("A call or node may have written it, but the data doesn't decide which."),
            "inspector": self.tr("It was changed with this inspector. Clean up can undo that."),
            "pending": self.tr("It is newer than the last full reading of the threads. Refresh, or turn on Follow."),
        }.get(entry.untraced or "") or self.tr(
            "No open thread is known to have left it so. A script, a background job or a deleted thread may have."
        )

    def _edit_item(self) -> None:
        if self.entry and isinstance(self.entry.address, StoreAddress):
            edit_item(self.shell, "edit", self.entry.address)

    def _open_user(self) -> None:
        if user := self.entry and (self.entry.user or self.entry.owner):
            open_person(self.shell, user)

    def _save(self) -> None:
        if self._shown:
            self.shell.start(save_contents(self.shell, self._shown[1]), (self, "save"), background=True)
