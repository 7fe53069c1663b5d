"""The parts of the Write tab. Each keeps its labels and changes only their text, since scrubbing must be quick."""

from collections.abc import Iterator
from itertools import chain, repeat
from pathlib import PurePath
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QFrame, QWidget

from inspector.analysis.secrets.masking import mask_text
from inspector.model.address import DiskAddress, StoreAddress
from inspector.model.evidence import ReasonKind
from inspector.model.secrets import MASK, is_env_file, mask_values
from inspector.model.store import visible_namespace
from inspector.model.text import one_line, visible_name
from inspector.model.writes import Write
from inspector.ui.replay.marks import WriteMark
from inspector.ui.replay.wording import action_name, lane_name, lane_tone, origin_text
from inspector.ui.theme import Tone, font
from inspector.ui.widgets.labels import ElidedLabel, Label
from inspector.ui.widgets.layout import STRETCH, column, row, surface
from inspector.ui.widgets.notices import IconLabel
from inspector.ui.words import counted

_PREVIEW_LETTERS = 2_000
_TOOL_ICONS = {"write_file": "file-plus", "edit_file": "pencil-simple", "delete": "trash"}
_REASON_ICONS: dict[str, tuple[str, Tone]] = {
    "supports": ("check-circle-fill", "good"),
    "doubt": ("warning", "warning"),
    "note": ("info", "muted"),
}


def section(title: str, content: QWidget) -> QWidget:
    return surface(column(Label(title, "section"), content, spacing=5))


class CallCard(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("surface", "card")
        self._icon = IconLabel(size=15)
        self._tool = Label(look="mono")
        self._id = ElidedLabel(look="mono", tone="faint")
        self._id.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._origin = Label(look="small", tone="muted", wrap=True)
        self._arguments = [
            (Label(look="small", tone="muted"), Label(look="small", tone="faint"), ElidedLabel(look="mono"))
            for _ in range(2)
        ]
        self._holders = [
            surface(column(row(name, STRETCH, size), text, spacing=0)) for name, size, text in self._arguments
        ]
        head = row(self._icon, self._tool, (self._id, 1), spacing=6)
        self.setLayout(column(head, self._origin, *self._holders, margins=(10, 7), spacing=3))

    def show_write(self, write: Write, revealed: bool) -> None:
        self._icon.set_icon(_TOOL_ICONS.get(write.tool or "", "download-simple"), lane_tone(write.backend))
        self._tool.setText(one_line(action_name(write), 20))
        self._id.setText(write.tool_call_id or "")
        self._origin.setText(self._remark(write))
        self._origin.setVisible(bool(self._origin.text()))
        texts = {name: it for name, it in write.arguments.items() if isinstance(it, str)}
        longest = sorted(texts, key=lambda name: -len(texts[name]))
        given = ([it for it in ("content", "old_string", "new_string") if it in texts] if write.path else longest)[:2]
        for number, holder in enumerate(self._holders):
            # Writes and edits take the same room, so that all below stands still while scrubbing.
            holder.setVisible(bool(given))
            if number >= len(given):
                for label in self._arguments[number]:
                    label.setText("")
        for argument, (name, size, text) in zip(given, self._arguments, strict=False):
            value = texts[argument] if revealed else mask_values({argument: texts[argument]})[argument]
            name.setText(one_line(argument, 40))
            lines = value.count("\n") + (bool(value) and not value.endswith("\n"))
            size.setText(counted(lines, self.tr("{0} line"), self.tr("{0} lines")))
            text.setText(_masked(value[:_PREVIEW_LETTERS], write, revealed))
            text.set_tone("bad" if argument == "old_string" else "good")

    def _remark(self, write: Write) -> str:
        if write.origin != "call":
            return origin_text(write)
        if write.proposed_path:
            return self.tr("A reviewer changed the path from {0}.").format(one_line(write.proposed_path, 80))
        if len(write.removed) > 1:
            return self.tr("Removed {0} files.").format(len(write.removed))
        return self.tr("Replaces every occurrence.") if write.arguments.get("replace_all") else ""


class Journey(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self._stops = [
            (WriteMark("ring"), Label(look="small", tone="muted"), ElidedLabel(look="small", middle=True))
            for _ in range(4)
        ]
        self._holders = [surface(row(mark, name, (value, 1), spacing=6)) for mark, name, value in self._stops]
        for _, name, _ in self._stops:
            name.setFixedWidth(max(70, QFontMetrics(font(12)).horizontalAdvance(self.tr("Namespace")) + 6))
        self.setLayout(column(*self._holders, spacing=5))

    def show_write(self, write: Write) -> None:
        stops, tone = list(self._stops_of(write)), lane_tone(write.backend)
        for number, holder in enumerate(self._holders):
            holder.setVisible(number < len(stops))
        for number, ((title, text), (mark, name, value)) in enumerate(zip(stops, self._stops, strict=False)):
            arrived = number == len(stops) - 1 and write.outcome == "ok" and write.address is not None
            mark.set_mark("dot" if arrived else "ring", tone)
            name.setText(title)
            value.setText(text)
            value.set_tone(tone if number > 1 else None)

    def _stops_of(self, write: Write) -> Iterator[tuple[str, str]]:
        unknown, address = self.tr("unknown"), write.address
        record = address or next(iter(write.candidates), None)
        if write.path is None and (write.backend == "store" or isinstance(record, StoreAddress)):
            namespace = record.namespace if isinstance(record, StoreAddress) else ()
            yield self.tr("Route"), " → ".join((self.tr("directly"), lane_name("store")))
            yield self.tr("Namespace"), visible_namespace(namespace, " › ") or unknown
            yield self.tr("Key"), visible_name(write.target) or unknown
            return
        yield self.tr("Path"), visible_name(write.path or "") or unknown
        if write.backend is None:
            yield self.tr("Route"), unknown
            return
        prefix = write.route.prefix if write.route else None
        start = self.tr("default") if prefix == "/" else prefix or self.tr("directly")
        yield self.tr("Route"), f"{start} → {lane_name(write.backend)}"
        if write.backend == "store":
            yield self.tr("Namespace"), visible_namespace(write.namespace or (), " › ") or unknown
            yield self.tr("Key"), visible_name(write.key or "") or unknown
        elif write.backend == "disk":
            yield (
                self.tr("Folder"),
                PurePath(address.root).name or address.root if isinstance(address, DiskAddress) else unknown,
            )
            yield self.tr("File"), address.label if address else unknown
        elif address:
            yield self.tr("Thread"), write.thread_id or unknown
            yield self.tr("File"), address.label


class _Row(NamedTuple):
    kind: ReasonKind
    title: str
    detail: str


class Evidence(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self._lines: list[tuple[QWidget, IconLabel, Label, Label]] = []
        self._shown: list[_Row] = []
        self._column = column(spacing=5)
        self.setLayout(self._column)

    def show_write(self, write: Write, revealed: bool) -> None:
        reasons = [*self._result(write, revealed), *(_Row(it.kind, it.title, it.detail) for it in write.reasons)]
        while len(self._lines) < len(reasons):
            mark, title, detail = IconLabel(size=15), ElidedLabel(), ElidedLabel(look="small", tone="muted")
            holder = surface(row(column(1, mark, STRETCH, spacing=0), (column(title, detail, spacing=0), 1), spacing=7))
            self._lines.append((holder, mark, title, detail))
            self._column.addWidget(holder)
        for number, line in enumerate(self._lines):
            line[0].setVisible(number < len(reasons))
        for reason, was, (_, mark, heading, text) in zip(
            reasons, chain(self._shown, repeat(None)), self._lines, strict=False
        ):
            if was is None or (was.kind, was.title) != (reason.kind, reason.title):
                mark.set_icon(*_REASON_ICONS[reason.kind])
                heading.setText(reason.title)
            text.setText(reason.detail)
        self._shown = reasons

    def _result(self, write: Write, revealed: bool) -> Iterator[_Row]:
        result = (write.result or "")[:_PREVIEW_LETTERS]
        # Of the file tools, only a failed edit repeats the file's text.
        result = _masked(result, write, revealed) if write.outcome == "error" or write.path is None else result
        if write.outcome == "ok" and write.tool:
            yield _Row("supports", self.tr("The tool reported success"), result)
        elif write.outcome == "error":
            yield _Row("doubt", self.tr("The call failed"), result)
        elif write.outcome == "refused":
            yield _Row("doubt", self.tr("The call was refused"), result)
        elif write.outcome == "not_run":
            yield _Row("note", self.tr("The call has no result"), result or self.tr("It is waiting, or never ran"))
        if write.evidence == "observed":
            yield _Row("supports", self.tr("Seen as it happened"), self.tr("In the sandbox; your data is unchanged"))


def _masked(text: str, write: Write, revealed: bool) -> str:
    if revealed:
        return text
    return MASK if is_env_file(write.path or "") else mask_text(text, write.path or "")
