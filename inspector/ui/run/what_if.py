"""What if: a thread's writes as they were recorded, beside the same calls under other routes."""

from collections.abc import Callable, Hashable, Sequence
from itertools import accumulate
from typing import NamedTuple

from PySide6.QtCore import QCoreApplication, QRect
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QCheckBox, QWidget

from inspector.model.run.events import Pair
from inspector.model.writes import Write
from inspector.ui.replay.lanes import Lanes
from inspector.ui.replay.wording import action_name, outcome_name
from inspector.ui.run.row_menu import add_row_menu
from inspector.ui.run.wording import destination, tone_of
from inspector.ui.theme import font
from inspector.ui.widgets.dialogs import Dialog
from inspector.ui.widgets.labels import ElidedLabel, Label
from inspector.ui.widgets.layout import STRETCH, column, row, surface
from inspector.ui.widgets.notices import Banner
from inspector.ui.widgets.rows import RowList, paint_text

_SHARES = (3, 4, 4)
_VERDICT_WIDTH = 70
_MOST_NOTICES = 3


class NumberedPair(NamedTuple):
    number: int
    pair: Pair


class PairList(RowList[NumberedPair]):
    def __init__(self) -> None:
        super().__init__(QCoreApplication.translate("WhatIfDialog", "Writes compared"), 26)

    def key(self, row: NumberedPair) -> Hashable:
        return row.number

    def describe(self, row: NumberedPair) -> str:
        pair = row.pair
        return f"{_call(pair)}: {self._landing(pair.original)} → {self._landing(pair.replayed)}, {self._verdict(pair)}"

    def tip(self, row: NumberedPair) -> str:
        return f"{self.describe(row)}\n{(row.pair.replayed and row.pair.replayed.result) or ''}".strip()

    def paint_row(self, painter: QPainter, rect: QRect, row: NumberedPair, selected: bool) -> None:
        pair, part = row.pair, (rect.width() - _VERDICT_WIDTH) // sum(_SHARES)
        lefts = accumulate(_SHARES, initial=0)
        cells = [
            QRect(rect.left() + part * left, rect.top(), part * share - 12, rect.height())
            for left, share in zip(lefts, _SHARES, strict=False)
        ]
        paint_text(painter, cells[0], _call(pair), "text", font(11, mono=True), middle=True)
        for cell, write in zip(cells[1:], (pair.original, pair.replayed), strict=True):
            paint_text(painter, cell, self._landing(write), tone_of(write) if write else "faint", font(12), middle=True)
        verdict_font = font(12, bold=bool(pair.moved))
        paint_text(painter, rect, self._verdict(pair), "text" if pair.moved else "faint", verdict_font, right=True)

    def _landing(self, write: Write | None) -> str:
        if write is None:
            return self.tr("no such write")
        return destination(write) if write.outcome == "ok" else f"{outcome_name(write.outcome)}: {destination(write)}"

    def _verdict(self, pair: Pair) -> str:
        return {True: self.tr("moved"), False: self.tr("same"), None: self.tr("can't tell")}[pair.moved]


def _call(pair: Pair) -> str:
    write = pair.original or pair.replayed
    return f"{action_name(write)} {write.path or ''}" if write else ""


def summary(pairs: Sequence[Pair]) -> str:
    text = QCoreApplication.translate("WhatIfDialog", "{0} of {1} writes would land elsewhere")
    return text.format(sum(bool(pair.moved) for pair in pairs), len(pairs))


class WhatIfDialog(Dialog):
    def __init__(
        self, parent: QWidget, pairs: Sequence[Pair], notices: Sequence[str], show_write: Callable[[Write], None]
    ) -> None:
        body = column(spacing=10)
        super().__init__(parent, summary(pairs), body, QCoreApplication.translate("WhatIfDialog", "Close"))
        self.cancel.hide()
        self.resize(1180, 640)
        self._pairs = [NumberedPair(*numbered) for numbered in enumerate(pairs)]
        self._show_write = show_write
        self._sides: list[tuple[Lanes, list[int]]] = []
        self._list = PairList()
        self._only_moved = QCheckBox(self.tr("Only the writes that moved"))
        timelines = row(spacing=10)
        for name, writes in (
            (self.tr("As recorded"), [pair.original for pair in pairs]),
            (self.tr("Under these routes"), [pair.replayed for pair in pairs]),
        ):
            timelines.addWidget(
                surface(column(Label(name, "strong"), self._timeline(name, writes), margins=10), "card")
            )
        titles = (Label(text, "section") for text in (self.tr("CALL"), self.tr("WENT TO"), self.tr("WOULD GO TO")))
        body.addLayout(timelines)
        body.addLayout(row(*zip(titles, _SHARES, strict=True), _VERDICT_WIDTH, margins=(12, 0), spacing=0))
        body.addWidget(self._list, 1)
        self._result = ElidedLabel(look="small", tone="muted")
        body.addWidget(self._result)
        caveats = Banner()
        body.addWidget(caveats)
        # A replay's own caveats come last.
        caveats.say("\n".join(notices[-_MOST_NOTICES:]), "warning")
        add_row_menu(self._list, lambda it: (self.tr("Show in the viewer"), lambda: self._leave_at(it)))
        self._list.opened.connect(self._leave_at)
        self.buttons.insertLayout(0, row(self._only_moved, STRETCH))
        self._only_moved.toggled.connect(self._filter)
        self._list.picked.connect(lambda picked: self._go_to(picked.number))
        self._only_moved.setChecked(any(pair.moved for pair in pairs))
        self._filter()

    def _timeline(self, name: str, writes: Sequence[Write | None]) -> Lanes:
        numbers = [number for number, write in enumerate(writes) if write]
        lanes = Lanes(name)
        lanes.set_writes([write for write in writes if write], self.tr("No writes"))
        lanes.set_highlighted({place for place, number in enumerate(numbers) if self._pairs[number].pair.moved})
        lanes.picked.connect(lambda place: self._go_to(numbers[place]))
        self._sides.append((lanes, numbers))
        return lanes

    def _filter(self) -> None:
        self._list.set_rows([it for it in self._pairs if it.pair.moved or not self._only_moved.isChecked()])

    def _go_to(self, number: int) -> None:
        self._list.select(number)
        for lanes, numbers in self._sides:
            lanes.set_position(numbers.index(number) if number in numbers else None)
        replayed = self._pairs[number].pair.replayed
        self._result.setText((replayed and replayed.result) or "")
        if replayed:
            self._show_write(replayed)

    def _leave_at(self, chosen: NumberedPair) -> None:
        self._go_to(chosen.number)
        self.accept()
