"""The Chat tab: the conversation as it stood at the chosen moment."""

from collections.abc import Callable, Hashable, Mapping
from functools import lru_cache
from typing import Literal, NamedTuple

from PySide6.QtCore import QCoreApplication, QPoint, QRect, Qt
from PySide6.QtGui import QFont, QFontMetrics, QGuiApplication, QPainter, QResizeEvent
from PySide6.QtWidgets import QMenu

from inspector.analysis.steps import call_text
from inspector.api.thread_tabs import conversation, message_page, message_text, whole_message
from inspector.model.browsing import Conversation
from inspector.model.messages import ToolCall, reports_failure
from inspector.model.outline import SubagentRun
from inspector.model.overlay import Overlay
from inspector.model.subjects import Entry, Given, Moment
from inspector.model.text import printable, short_id
from inspector.model.writes import Version
from inspector.ui.icons import icon, paint_icon
from inspector.ui.position import branch_name, leave_subagent, step_title, subagent_name
from inspector.ui.shell import Shell
from inspector.ui.tabs.thread_tab import ThreadTab
from inspector.ui.theme import Tone, font, theme
from inspector.ui.widgets.controls import button, icon_button, pop_up
from inspector.ui.widgets.glyphs import shown_characters
from inspector.ui.widgets.labels import ElidedLabel, literal
from inspector.ui.widgets.layout import STRETCH, column, row
from inspector.ui.widgets.rows import RowList, paint_pill, paint_text
from inspector.ui.words import counted

Kind = Literal["human", "ai", "system", "call", "result", "failure", "earlier", "later"]

_SPEAKERS: dict[str, Kind] = {"human": "human", "ai": "ai"}
_AROUND = 40
_GUTTER = 22


def install(shell: Shell) -> None:
    title = QCoreApplication.translate("ChatPanel", "Chat")
    shell.window.add_tab("chat", title, lambda: ChatPanel(shell), "Alt+3")


class ChatRow(NamedTuple):
    """A message's text, or one of its calls. `number` is the message's place in the conversation."""

    number: int
    kind: Kind
    text: str
    call_id: str | None = None
    subagent: SubagentRun | None = None
    """The one that the call ran, if it kept a conversation."""


_LOOKS: dict[str, tuple[str, Tone, Tone]] = {
    "human": ("user", "accent", "text"),
    "ai": ("robot", "muted", "text"),
    "system": ("gear", "faint", "muted"),
    "call": ("wrench", "store", "text"),
    "result": ("arrow-elbow-down-right", "faint", "faint"),
    "failure": ("x-circle", "bad", "bad"),
    "earlier": ("arrow-up", "accent", "accent"),
    "later": ("arrow-down", "accent", "accent"),
}


class ChatList(RowList[ChatRow]):
    def __init__(self) -> None:
        super().__init__(QCoreApplication.translate("ChatPanel", "Conversation"))

    def key(self, row: ChatRow) -> Hashable:
        return row.call_id if row.kind == "call" and row.call_id else row

    def describe(self, row: ChatRow) -> str:
        speakers = {"human": self.tr("User"), "ai": self.tr("Agent"), "call": self.tr("Call")}
        speakers |= {"result": self.tr("Result"), "failure": self.tr("Failed"), "system": self.tr("System")}
        return f"{speakers[row.kind]}: {row.text}" if row.kind in speakers else row.text

    def tip(self, row: ChatRow) -> str:
        if row.subagent:
            return self.describe(row) + "\n\n" + self.tr("Click to open the subagent's conversation.")
        return self.describe(row) + "\n\n" + self.tr("Double-click to open the whole message.")

    def size_rows(self) -> None:
        room = self.viewport().width() - 24 - _GUTTER
        for number, line in enumerate(self.rows):
            self.setRowHeight(number, _wrapping(line, room)[1] + 16 if _wraps(line) else 22)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self.size_rows()

    def paint_row(self, painter: QPainter, rect: QRect, row: ChatRow, selected: bool) -> None:
        icon_name, icon_tone, tone = _LOOKS[row.kind]
        if row.kind == "human":
            paint_pill(painter, rect.adjusted(-7, 2, 7, -2), "accent", 0.1)
        paint_icon(painter, QRect(rect.left(), rect.top() + (8 if _wraps(row) else 4), 14, 14), icon_name, icon_tone)
        if _wraps(row):
            painter.setFont(_font(row))
            painter.setPen(theme.colour(tone))
            shown_characters.add(row.text)
            painter.drawText(rect.adjusted(_GUTTER, 8, 0, 0), _wrapping(row, rect.width() - _GUTTER)[0], row.text)
        else:
            if row.subagent:
                taken = paint_text(painter, rect, self.tr("Open ›"), "accent", font(11), right=True)
                rect = rect.adjusted(0, 0, -taken - 6, 0)
            paint_text(painter, rect.adjusted(_GUTTER, 0, 0, 0), row.text, tone, _font(row), middle=row.kind == "call")


def _call_text(call: ToolCall) -> str:
    """A call on no path and no subagent is told by its first argument."""
    text = call_text(call)
    return f"{text} {next(iter(call.args.values()), '')}".strip() if text == call.name else text


def _wraps(line: ChatRow) -> bool:
    return line.kind in ("human", "ai", "system")


@lru_cache(maxsize=512)
def _wrapping(line: ChatRow, room: int) -> tuple[int, int]:
    """How to wrap a line, and its height then. Wrapping at words alone would cut off a long token."""
    for flag in (Qt.TextFlag.TextWordWrap, Qt.TextFlag.TextWrapAnywhere):
        taken = QFontMetrics(_font(line)).boundingRect(QRect(0, 0, room, 10_000), flag, line.text)
        if taken.width() <= room:
            break
    return flag, taken.height()


def _font(line: ChatRow) -> QFont:
    return font(11, mono=True) if line.kind == "call" else font(12 if _wraps(line) else 11)


class ChatPanel(ThreadTab[ChatRow]):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell, ChatList(), "chats")
        self._before = self._after = _AROUND
        self._shown: tuple[Moment | None, str | None, int | None] = (None, None, None)
        self._heading = ElidedLabel(look="small", tone="faint")
        self._markdown = icon_button("copy", self.tr("Copy the conversation as Markdown"), self._copy_markdown)
        self._up = button("", lambda: leave_subagent(shell), "link", "arrow-up")
        self._up.setAccessibleName(self.tr("Up from the subagent"))
        self._up.hide()
        heading = row((self._heading, 1), self._markdown, margins=(12, 2, 6, 2))
        self.arrange(column(row(self._up, STRETCH, margins=(6, 0)), heading, spacing=0))
        self.list.menu_wanted.connect(self._show_menu)
        self.list.picked.connect(self._picked)
        self.list.clicked.connect(lambda index: self._enter(self.list.rows[index.row()]))
        self.list.opened.connect(lambda line: self._enter(line) if line.subagent else self._open(line))
        for value in (
            self.state.moment,
            self.state.branch,
            self.state.outline,
            self.state.call_id,
            self.state.message,
            self.state.revealed,
            self.state.run_writes,
        ):
            value.changed.connect(self.refresh)
        self.state.overlay.changed.connect(lambda: self.refresh() if self._run else None)

    @property
    def _run(self) -> Overlay | None:
        overlay = self.state.overlay.value
        return overlay if overlay and overlay.kind == "sandbox" else None

    async def load(self) -> None:
        """While a run is on show, the other panes show its thread, and so does this."""
        if self.state.run_writes.value is None:
            await super().load()
        else:
            await self.read(None)

    async def read(self, moment: Moment | None) -> None:
        call_id = self.state.call_id.value
        message = self.state.message.value
        number = message[1] if message and message[0] == moment and not call_id else None
        wanted = moment, call_id, number
        if moment != self._shown[0]:
            self._before = self._after = _AROUND
        revealed = self.state.revealed.value
        run, extent = self._run, (call_id, self._before, self._after, revealed, number)
        if moment:
            found = await self.shell.clicks.call(conversation, moment, *extent)
        else:
            found = Conversation(
                await self.shell.clicks.call(message_page, run.messages if run else (), *extent), None, ()
            )
        bar = self.list.verticalScrollBar()
        was_at_end = bar.value() == bar.maximum()
        outline, at = self.state.outline.value if moment else None, moment.checkpoint_id if moment else None
        self.show_rows(self._lines(found, outline.subagents_by_call(at) if outline else {}), found.problems)
        agent = self.tr("Main agent") if found.agent is None else self.tr("Subagent {0}").format(found.agent)
        if not moment:
            agent = self.tr("Sandbox thread {0}").format(short_id(run.scratch_thread or "") if run else "")
        count = counted(found.messages.total, self.tr("{0} message"), self.tr("{0} messages"))
        step = step_title(outline, at) if outline and at and at in outline.checkpoints else ""
        self._heading.setText(" · ".join(filter(None, (agent, step, count, branch_name(self.state) if moment else ""))))
        inside = outline.subagent_at(at) if outline else None
        self._up.setVisible(inside is not None)
        if outline and inside:
            caller = outline.subagent_at(inside.caller)
            name = literal(subagent_name(caller), 24) if caller else self.tr("the main agent")
            self._up.setText(self.tr("Back up to {0}").format(name))
        self._markdown.setEnabled(moment is not None)
        if not found.messages.total:
            why = self.tr("Can't be read") if found.problems else self.tr("No messages")
            detail = "" if moment else self.tr("A run's messages appear when its turn ends.")
            self.holder.show_notice(why, detail, self.icon_name)
        target = call_id or next((self.list.key(line) for line in self.list.rows if line.number == number), None)
        at_target = target is not None and (wanted == self._shown or self.list.select(target))
        if not at_target and (was_at_end or moment != self._shown[0]):
            self.list.scrollToBottom()
        self._shown = wanted

    def _lines(self, found: Conversation, subagents: Mapping[str, SubagentRun]) -> list[ChatRow]:
        page = found.messages
        lines = [ChatRow(-1, "earlier", self.tr("Show earlier messages"))] if page.offset else []
        for number, message in enumerate(page.rows, page.offset):
            text = printable(message.text.replace("\r\n", "\n"))
            if message.role == "tool":
                failed = reports_failure(message.status, text)
                lines.append(ChatRow(number, "failure" if failed else "result", text, message.tool_call_id))
            elif text:
                lines.append(ChatRow(number, _SPEAKERS.get(message.role, "system"), text))
            lines += (
                ChatRow(number, "call", _call_text(call), call.id, subagents.get(call.id or ""))
                for call in message.tool_calls
            )
        return lines + [ChatRow(-1, "later", self.tr("Show later messages"))] * bool(page.remaining)

    def _picked(self, line: ChatRow) -> None:
        if line.kind in ("earlier", "later"):
            self._before += _AROUND * (line.kind == "earlier")
            self._after += _AROUND * (line.kind == "later")
            self.reload()
        elif line.kind == "call" and line.call_id and not line.subagent:
            self.shell.go(call_id=line.call_id)

    def _enter(self, line: ChatRow) -> None:
        """By a click or Enter only, so that the arrow keys can pass a `task` call."""
        if line.subagent and (moment := self._shown[0]):
            self.shell.go(Moment(moment.thread_id, line.subagent.last))

    def _show_menu(self, position: QPoint) -> None:
        if (line := self.list.current) and line.number >= 0:
            menu = QMenu(self)
            if line.subagent:
                menu.addAction(icon("robot"), self.tr("Open the subagent's conversation"), lambda: self._enter(line))
            menu.addAction(icon("chat-text"), self.tr("Open the whole message"), lambda: self._open(line))
            menu.addAction(icon("copy"), self.tr("Copy the message"), lambda: self._with_message(line, _copy))
            pop_up(menu, position)

    def _copy_markdown(self) -> None:
        from inspector.api.bug_report import conversation_markdown

        async def copy(moment: Moment) -> None:
            QGuiApplication.clipboard().setText(await self.shell.clicks.call(conversation_markdown, moment))
            self.shell.window.status.setText(self.tr("Copied as Markdown, with secrets masked."))

        if moment := self._shown[0]:
            self.shell.start(copy(moment), "markdown")

    def _open(self, line: ChatRow) -> None:
        name = self.tr("Message {0}").format(line.number + 1)
        self._with_message(line, lambda text: self.shell.go(subject=Entry(Given(None, f"{name}.md", Version(text)))))

    def _with_message(self, line: ChatRow, use: Callable[[bytes], None]) -> None:
        """A line holds only the start of its message."""

        async def fetch() -> None:
            wanted = line.number, self.state.revealed.value
            if moment := self._shown[0]:
                use(await self.shell.clicks.call(whole_message, moment, *wanted))
            elif run := self._run:
                use(await self.shell.clicks.call(message_text, run.messages, *wanted))

        if line.number >= 0:
            self.shell.start(fetch(), "message")


def _copy(text: bytes) -> None:
    QGuiApplication.clipboard().setText(text.decode(errors="replace"))
