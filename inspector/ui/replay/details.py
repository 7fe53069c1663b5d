"""The Write tab: one write from its call, along its route to where it landed, and the evidence for that."""

import asyncio
import json
from collections.abc import Sequence

from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication, QShowEvent
from PySide6.QtWidgets import QFrame

from inspector.formats.json_forms import to_json
from inspector.formats.plain import jsonable
from inspector.model.secrets import mask_values
from inspector.model.subjects import Entry, address_of
from inspector.model.text import visible_name
from inspector.model.tree import timeless
from inspector.model.writes import UNKNOWN, Write
from inspector.ui.replay.cards import CallCard, Evidence, Journey, section
from inspector.ui.replay.neighbours import Candidates, Neighbours
from inspector.ui.replay.player import Player
from inspector.ui.replay.wording import agent_name, step_name, verdict
from inspector.ui.shell import Shell
from inspector.ui.widgets.controls import button
from inspector.ui.widgets.labels import ElidedLabel, Label
from inspector.ui.widgets.layout import STRETCH, column, row, scrolling, surface
from inspector.ui.widgets.notices import Banner, Placeholder
from inspector.ui.words import clock

_NEIGHBOURS = 7
_COUNTED_BYTES = 200_000
_SCRUB_PAUSE_SECONDS = 0.15


class WriteDetails(QFrame):
    def __init__(self, shell: Shell, player: Player) -> None:
        super().__init__()
        self._shell = shell
        self._player = player
        self._indexed: Sequence[Write] = ()
        self._by_entry: dict[object, list[Write]] = {}
        self._title = ElidedLabel(look="title")
        self._verdict = Label(look="chip")
        self._when = ElidedLabel(look="small", tone="muted")
        self._loss, self._other_entry = Banner(), Banner()
        self._call, self._journey, self._evidence = CallCard(), Journey(), Evidence()
        self._candidates = Candidates(self.tr("Possible places"))
        self._candidates_section = section(self.tr("POSSIBLE PLACES"), self._candidates)
        self._neighbours = Neighbours(self.tr("Writes to this entry"))
        self._open = button(self.tr("Show its step"), self._open_checkpoint)
        body = column(
            column(row((self._title, 1), self._verdict), self._when, spacing=2),
            self._other_entry,
            self._loss,
            section(self.tr("CALL"), self._call),
            section(self.tr("WHERE IT WENT"), self._journey),
            section(self.tr("EVIDENCE"), self._evidence),
            self._candidates_section,
            section(self.tr("WRITES TO THE SAME ENTRY"), self._neighbours),
            STRETCH,
            margins=(14, 10, 14, 4),
            spacing=10,
        )
        copies = button(self.tr("Copy JSON"), self._copy), button(self.tr("Copy Markdown"), self._copy_markdown)
        buttons = column(self._open, row(*copies), margins=(14, 4, 14, 8), spacing=6)
        self._frame = Placeholder(surface(column((scrolling(surface(body)), 1), buttons, spacing=0)))
        self.setLayout(column(self._frame))
        self._neighbours.picked.connect(player.select)
        self._candidates.picked.connect(lambda address: shell.go(subject=Entry(address)))
        # After the panes and the viewer have sent their requests, so that the worker needn't wait for this.
        self._due = QTimer(self, singleShot=True, interval=0)
        self._due.timeout.connect(self._show)
        player.moved.connect(self._due.start)
        shell.state.subject.changed.connect(self._due.start)
        shell.state.revealed.changed.connect(self._show)

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    def _show(self) -> None:
        player, write = self._player, self._player.selected
        if not self.isVisible():
            return
        if write is None:
            detail = self.tr("Pick one in the timeline below to see its call, where it landed, and how that is known.")
            offer = (self.tr("Replay this thread"), player.toggle) if player.shown else None
            self._frame.show_notice(self.tr("No write selected"), detail, "pencil-simple", offer)
            return
        position = player.position
        numbered = position is not None and position >= 0 and player.shown[position].id == write.id
        place = self.tr("Write {0} of {1}").format(f"{(position or 0) + 1:,}", f"{len(player.shown):,}")
        self._title.setText(place if numbered else self.tr("Write"))
        text, tone = verdict(write)
        self._verdict.setText(text)
        self._verdict.set_tone(tone)
        self._when.setText(" · ".join(filter(None, (step_name(write), clock(write.at, date=False), agent_name(write)))))
        self._when.setToolTip(" · ".join(filter(None, (clock(write.at), write.thread_id))))
        undoer = player.find(write.lost.undone_by) if write.lost else None
        offer = (self.tr("Show"), lambda: player.select(undoer)) if undoer else None
        self._loss.say(write.lost.message if write.lost else "", "warning", offer)
        self._show_if_other_entry(write)
        revealed = self._shell.state.revealed.value
        self._call.show_write(write, revealed)
        self._journey.show_write(write)
        self._evidence.show_write(write, revealed)
        self._candidates.show_rows(write.candidates)
        self._candidates_section.setVisible(bool(write.candidates))
        self._show_neighbours(write)
        self._open.setEnabled(not player.in_run)
        self._frame.show_content()

    def _show_if_other_entry(self, write: Write) -> None:
        """The replay stays at its write while the user looks around, and these facts must not pass for the viewer's."""
        shown = address_of(self._shell.state.subject.value)
        is_other = shown is not None and write.address is not None and timeless(shown) != timeless(write.address)
        said = self.tr("This write is to {0}, not to the entry in the viewer.").format(visible_name(write.path or ""))
        offer = self.tr("Show"), lambda: self._player.select(write)
        self._other_entry.say(said if is_other else "", "muted", offer)

    def _show_neighbours(self, write: Write) -> None:
        if self._indexed is not self._player.writes:
            self._indexed, self._by_entry, self._neighbours.counts = self._player.writes, {}, {}
            for each in self._indexed:
                self._by_entry.setdefault(_entry_of(each), []).append(each)
        same = self._by_entry.get(_entry_of(write), [])
        middle = next((number for number, it in enumerate(same) if it.id == write.id), 0)
        start = max(0, min(middle - _NEIGHBOURS // 2, len(same) - _NEIGHBOURS))
        self._neighbours.show_rows(same[start : start + _NEIGHBOURS])
        self._neighbours.select(write.id)
        self._shell.tasks.cancel(self)
        if uncounted := [it for it in self._neighbours.rows if it.id not in self._neighbours.counts and _countable(it)]:
            self._shell.start(self._count_lines(uncounted), self, lambda _: None, background=True)

    async def _count_lines(self, writes: Sequence[Write]) -> None:
        from inspector.api.timeline import changed_lines

        await asyncio.sleep(_SCRUB_PAUSE_SECONDS)
        counts = await self._shell.clicks.call(changed_lines, [(it.before.data, it.after.data) for it in writes])
        self._neighbours.counts |= {write.id: count for write, count in zip(writes, counts, strict=True)}
        self._neighbours.redraw()

    def _open_checkpoint(self) -> None:
        if self._player.selected:
            self._player.leave(self._shell.state.moment.value)
            self._shell.window.show_panel("steps")

    def _copy(self) -> None:
        if write := self._player.selected:
            arguments = write.arguments if self._shell.state.revealed.value else mask_values(write.arguments)
            document = to_json(write) | {"arguments": arguments}
            QGuiApplication.clipboard().setText(json.dumps(jsonable(document), indent=2, ensure_ascii=False))
            self._shell.window.status.setText(self.tr("Copied the write as JSON."))

    def _copy_markdown(self) -> None:
        from inspector.api.bug_report import write_markdown

        async def copy(write: Write) -> None:
            QGuiApplication.clipboard().setText(await self._shell.clicks.call(write_markdown, write))
            self._shell.window.status.setText(self.tr("Copied as Markdown, with secrets masked."))

        if write := self._player.selected:
            self._shell.start(copy(write), "markdown")


def _countable(write: Write) -> bool:
    size = len(write.before.data or b"") + len(write.after.data or b"")
    return write.change == "modified" and UNKNOWN not in (write.before, write.after) and size < _COUNTED_BYTES


def _entry_of(write: Write) -> object:
    return write.address or (write.thread_id, write.path)
