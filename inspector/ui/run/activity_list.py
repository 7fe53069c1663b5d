"""What a run has done so far, an event to a row."""

from collections.abc import Hashable
from typing import NamedTuple

from PySide6.QtCore import QCoreApplication, QRect, Qt, QTimer
from PySide6.QtGui import QFontMetrics, QPainter, QResizeEvent

from inspector.analysis.steps import call_text
from inspector.model.messages import ToolCall
from inspector.model.run.events import Called, Checked, Failed, Notice, Refused, RunEvent, Said, Started, Wrote
from inspector.model.secrets import MASK, is_env_file
from inspector.model.text import one_line, printable, short_id
from inspector.model.writes import FILE_TOOLS, Write
from inspector.ui.icons import PLACE_ICONS, paint_icon
from inspector.ui.replay.wording import action_name, outcome_name
from inspector.ui.run.wording import journey, tone_of
from inspector.ui.theme import Tone, font, theme
from inspector.ui.widgets.glyphs import shown_characters
from inspector.ui.widgets.rows import RowList, paint_text

_GUTTER = 22
_WRAPPED = Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignTop
_MOST_ROWS = 500
_MOST_CHARACTERS = 1_200


class Activity(NamedTuple):
    """With no `title`, `text` is a paragraph. `whole` is what the viewer shows when the row is picked."""

    number: int
    icon: str
    tone: Tone
    title: str
    text: str
    write: Write | None = None
    whole: str = ""
    call_id: str | None = None
    as_expected: bool = False


class ActivityList(RowList[Activity]):
    def __init__(self) -> None:
        super().__init__(QCoreApplication.translate("Run", "Activity"), 42)
        self.activities: list[Activity] = []
        self._replies: dict[str, int] = {}
        self._thread_id: str | None = None
        # A flood of events is drawn in batches.
        self._drawing = QTimer(self, singleShot=True, interval=20)
        self._drawing.timeout.connect(self._draw)

    def forget(self) -> None:
        self.activities, self._replies, self._thread_id = [], {}, None
        self._draw()

    def add_prompt(self, text: str) -> None:
        self._add("user", "accent", "", text, whole=text)

    def add_note(self, text: str) -> None:
        self._add("flask", "muted", "", text)

    def add_event(self, event: RunEvent) -> None:
        thread_id = event.write.thread_id if isinstance(event, Wrote) else getattr(event, "thread_id", None)
        if thread_id not in (None, self._thread_id) and not isinstance(event, Started):
            self._thread_id = thread_id
            self._add("chats", "muted", "", self.tr("In thread “{0}”").format(short_id(thread_id or "")))
        match event:
            case Wrote(write):
                self._add_write(write)
            case Called() if event.tool not in FILE_TOOLS:
                title = call_text(ToolCall(None, event.tool, event.arguments))
                title += "".join(f" {event.arguments[it]}" for it in ("command", "pattern") if it in event.arguments)
                secret = any(isinstance(value, str) and is_env_file(value) for value in event.arguments.values())
                result = MASK if secret else event.result
                tone: Tone = "faint" if event.outcome == "ok" else "bad"
                icon = "wrench" if event.outcome == "ok" else "x-circle"
                self._add(icon, tone, _by(event.subagent, title), result, whole=result, call_id=event.tool_call_id)
            case Said():
                self._add_reply(event)
            case Checked() if event.met:
                self._tick(event.tool_call_id)
            case Checked():
                text = self.tr("{0}: expected {1}, but got {2}").format(
                    event.path or event.tool, event.expected, event.actual
                )
                self._add("x-circle", "bad", "", text)
            case Notice() | Refused():
                self._add("info", "warning", "", event.message)
            case Failed():
                self._add("warning-circle", "bad", "", event.message, whole=event.details)

    def key(self, row: Activity) -> Hashable:
        return row.number

    def describe(self, row: Activity) -> str:
        text = f"{row.title}: {row.text}" if row.title else row.text
        return self.tr("{0}, as expected").format(text) if row.as_expected else text

    def size_rows(self) -> None:
        room = QRect(0, 0, self.viewport().width() - 24 - _GUTTER, 10_000)
        metrics = QFontMetrics(font(12))
        for number, row in enumerate(self.rows):
            if not row.title:
                self.setRowHeight(number, metrics.boundingRect(room, _WRAPPED, row.text).height() + 10)

    def resizeEvent(self, event: QResizeEvent) -> None:
        at_end = self._at_end()
        super().resizeEvent(event)
        self.size_rows()
        if at_end:
            self.scrollToBottom()

    def paint_row(self, painter: QPainter, rect: QRect, row: Activity, selected: bool) -> None:
        paint_icon(painter, QRect(rect.left(), rect.top() + 6, 14, 14), row.icon, row.tone)
        area = rect.adjusted(_GUTTER, 0, 0, 0)
        if row.title:
            top, verdict = area.adjusted(0, 3, 0, -20), self.tr("as expected") if row.as_expected else ""
            top.setRight(top.right() - paint_text(painter, top, verdict, "good", font(11), right=True) - 6)
            paint_text(painter, top, row.title, "text", font(11, mono=True), middle=True)
            paint_text(painter, area.adjusted(0, 21, 0, -3), row.text, row.tone, font(11))
        else:
            painter.setFont(font(12))
            painter.setPen(theme.colour("bad" if row.tone == "bad" else "text"))
            shown_characters.add(row.text)
            painter.drawText(area.adjusted(0, 5, 0, 0), _WRAPPED, row.text)

    def _add_write(self, write: Write) -> None:
        title = _by(write.subagent, f"{action_name(write)} {write.path or ''}".strip())
        text = journey(write)
        if write.outcome != "ok":
            text = f"{outcome_name(write.outcome)}: {(write.result or text).removeprefix('Error: ')}"
        landed = "question" if write.backend is None or write.backend == "other" else PLACE_ICONS[write.backend]
        icon = landed if write.outcome == "ok" else "x-circle"
        self._add(icon, tone_of(write), title, text, write, call_id=write.tool_call_id)

    def _tick(self, call_id: str) -> None:
        if row := next((row for row in reversed(self.activities) if row.call_id == call_id), None):
            self.activities[row.number] = row._replace(as_expected=True)
            self._draw_soon()

    def _add_reply(self, piece: Said) -> None:
        if piece.message_id not in self._replies:
            self._replies[piece.message_id] = len(self.activities)
            self._add("robot", "muted", "", "")
        number = self._replies[piece.message_id]
        whole = self.activities[number].whole + piece.text
        self.activities[number] = self.activities[number]._replace(text=_paragraph(whole), whole=whole)
        self._draw_soon()

    def _add(
        self,
        icon: str,
        tone: Tone,
        title: str,
        text: str,
        write: Write | None = None,
        whole: str = "",
        call_id: str | None = None,
    ) -> None:
        shown = one_line(text) if title else _paragraph(text)
        self.activities.append(
            Activity(len(self.activities), icon, tone, one_line(title), shown, write, whole, call_id)
        )
        self._draw_soon()

    def _draw_soon(self) -> None:
        if not self._drawing.isActive():
            self._drawing.start()

    def _at_end(self) -> bool:
        return self.verticalScrollBar().value() == self.verticalScrollBar().maximum()

    def _draw(self) -> None:
        at_end = self._at_end()
        self.set_rows(self.activities[-_MOST_ROWS:])
        if at_end:
            self.scrollToBottom()


def _by(subagent: str | None, text: str) -> str:
    return f"{subagent}: {text}" if subagent else text


def _paragraph(text: str) -> str:
    return printable(text[:_MOST_CHARACTERS].strip()) + "…" * (len(text) > _MOST_CHARACTERS)
