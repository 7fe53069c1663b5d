"""An erasure's rows: what is the user's, ticked; what may be, unticked; and what can only be named."""

from collections.abc import Sequence
from itertools import groupby

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter

from inspector.model.erasure import ErasureRow
from inspector.model.store import visible_namespace
from inspector.model.text import size_text, visible_name
from inspector.ui.cleanup.columns import cells
from inspector.ui.cleanup.preview_list import TickList
from inspector.ui.cleanup.words import amount
from inspector.ui.icons import paint_icon
from inspector.ui.theme import Tone, font
from inspector.ui.widgets.rows import paint_text

_WIDTHS = (18, 14, 0, 0, 56)
_ICONS: dict[str, tuple[str, Tone]] = {
    "namespace": ("folder-simple-fill", "store"),
    "item": ("brackets-curly", "store"),
    "thread": ("chat-text", "state"),
    "file": ("file-text", "disk"),
}


class ErasureList(TickList[int | str]):
    """A row is a heading, or the number of one of `found`."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.found: Sequence[ErasureRow] = ()
        self.ticked: set[int] = set()

    def show_rows(self, found: Sequence[ErasureRow]) -> None:
        self.found, self.ticked = found, {number for number, row in enumerate(found) if row.trace is None}
        headings = (
            self.tr("THEIRS · {0}"),
            self.tr("MAY BE THEIRS, OR HOLD THEIR WORDS: TICK TO DELETE · {0}"),
            self.tr("THEIR WORDS MAY SURVIVE HERE TOO: NOT DELETED · {0}"),
        )

        def section(number: int) -> int:
            return 0 if found[number].trace is None else 1 if found[number].can_go else 2

        rows: list[int | str] = []
        for place, group in groupby(sorted(range(len(found)), key=section), section):
            numbers = [*group]
            rows += (headings[place].format(f"{len(numbers):,}"), *numbers)
        self.set_rows(rows)
        self.show_ticks()

    def toggle(self, row: int | str) -> None:
        if isinstance(row, int) and self.found[row].can_go:
            self.ticked ^= {row}
            self.show_ticks()

    def key(self, row: int | str) -> int | str:
        return row

    def describe(self, row: int | str) -> str:
        if isinstance(row, str):
            return row
        state = self.tr("ticked") if row in self.ticked else self.tr("not ticked")
        return ", ".join((*self._texts(self.found[row]), state))

    def paint_row(self, painter: QPainter, rect: QRect, row: int | str, selected: bool) -> None:
        if isinstance(row, str):
            paint_text(painter, rect, row, "faint", font(11, bold=True))
            return
        found, ticked = self.found[row], row in self.ticked
        tick, glyph, *places = cells(rect, _WIDTHS)
        if found.can_go:
            self.paint_tick(painter, tick, ticked)
        kind = found.trace.kind if found.trace else "namespace" if found.namespace else "thread"
        paint_icon(painter, glyph, *_ICONS[kind])
        name, about = self._texts(found)
        paint_text(painter, places[0], name, "text" if ticked else "muted", middle=kind != "thread")
        paint_text(painter, places[1], about, "warning" if found.trace else "muted", font(12))
        size = size_text(found.size + found.vector_size) if found.can_go else ""
        paint_text(painter, places[2], size, "muted", font(12), right=True)

    def _texts(self, row: ErasureRow) -> tuple[str, str]:
        if trace := row.trace:
            return " · ".join(filter(None, (row.text, trace.label))), trace.why
        if isinstance(row.what, str):
            return row.text or visible_name(row.what), self.tr("Thread {0}").format(visible_name(row.what))
        items = amount(row.items, "item")
        parts = [self.tr("{0}, with vectors").format(items) if row.vector_size else items] if row.items else []
        orphans = [amount(row.orphans, "orphaned embedding")] if row.orphans else []
        return visible_namespace(row.namespace), " · ".join(parts + orphans)
