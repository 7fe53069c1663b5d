"""Every row of a preview, each with a tick. Rows are fetched as they come into view, so any number will do."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import TypeVar

from PySide6.QtCore import QModelIndex, QRect, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter

from inspector.api.cleanup.deleting import preview_lines
from inspector.model.cleanup import Candidate, Preview, Ticks
from inspector.model.store import visible_namespace
from inspector.model.text import short_id, size_text, visible_name
from inspector.ui.cleanup.columns import Headings, cells
from inspector.ui.icons import paint_icon
from inspector.ui.shell import Shell
from inspector.ui.theme import Tone, font
from inspector.ui.widgets.rows import RowList, paint_text
from inspector.ui.words import clock, distance

T = TypeVar("T")
_PAGE = 200
_TICK_BOX_END = 36
_WIDTHS = (18, 0, 0, 52, 76, 64)


class TickList(RowList[T]):
    """A click on a row highlights it. Only its tick box, or Space, ticks or unticks it."""

    ticks_changed = Signal()

    def toggle(self, row: T) -> None:
        raise NotImplementedError

    def show_ticks(self) -> None:
        self.redraw()
        self.ticks_changed.emit()

    def paint_tick(self, painter: QPainter, rect: QRect, ticked: bool) -> None:
        paint_icon(painter, rect, "check-square-fill" if ticked else "square", "accent" if ticked else "faint")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        at = event.position().toPoint()
        if event.button() == Qt.MouseButton.LeftButton and at.x() < _TICK_BOX_END and self.rowAt(at.y()) >= 0:
            self.toggle(self.rows[self.rowAt(at.y())])

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and self.current is not None:
            self.toggle(self.current)
        else:
            super().keyPressEvent(event)


class PreviewList(TickList[int]):
    """Its rows are the numbers of the preview's rows."""

    def __init__(self, shell: Shell, name: str) -> None:
        super().__init__(name)
        self.headings = Headings(self)
        self._shell = shell
        self._preview: Preview | None = None
        self._lines: dict[int, tuple[Candidate, str]] = {}
        self._default = True
        self._flipped: dict[int, int] = {}  # each row's size
        self._shown: dict[int, int] | None = None  # likewise, while a filter hides the others

    @property
    def ticks(self) -> Ticks:
        return Ticks(self._default, frozenset(self._flipped))

    @property
    def ticked(self) -> tuple[int, int]:
        """The count and the bytes."""
        count, size = len(self._flipped), sum(self._flipped.values())
        if self._default and self._preview:
            return self._preview.count - count, self._preview.size - size
        return count, size

    @property
    def ticked_but_hidden(self) -> int:
        if self._shown is None:
            return 0
        flipped = len(self._shown.keys() & self._flipped.keys())
        return self.ticked[0] - (len(self._shown) - flipped if self._default else flipped)

    async def show_preview(self, preview: Preview, *, ticked: bool) -> None:
        self._preview, self._default = preview, ticked
        if preview.noun == "thread":
            titles = self.tr("THREAD"), self.tr("FIRST MESSAGE"), self.tr("SIZE"), self.tr("LAST ACTIVE"), ""
        else:
            titles = (
                self.tr("NAMESPACE AND KEY"),
                self.tr("TEXT"),
                self.tr("SIZE"),
                self.tr("UPDATED"),
                self.tr("EXPIRES"),
            )
        self.headings.set_columns(("", *titles), self._widths)
        await self.show_only(None)

    async def show_only(self, rows: dict[int, int] | None) -> None:
        """These rows, each with its size, or else all."""
        assert self._preview
        numbers = range(self._preview.count) if rows is None else list(rows)
        await self._fetch(numbers[:_PAGE])
        self._shown = rows
        self.setCurrentIndex(QModelIndex())  # Or it would be looked for among all the rows.
        self.scrollToTop()
        self.set_rows(numbers)
        self.show_ticks()

    def tick_shown(self, ticked: bool) -> None:
        if self._shown is None:
            self._default, self._flipped = ticked, {}
        elif ticked == self._default:
            self._flipped = {row: size for row, size in self._flipped.items() if row not in self._shown}
        else:
            self._flipped |= self._shown
        self.show_ticks()

    def tick_only_shown(self) -> None:
        self._default, self._flipped = False, {}
        self.tick_shown(True)

    def toggle(self, row: int) -> None:
        if candidate := self.candidate(row):
            if self._flipped.pop(row, None) is None:
                self._flipped[row] = candidate.size
            self.show_ticks()

    def candidate(self, row: int) -> Candidate | None:
        return self._lines[row][0] if row in self._lines else None

    def key(self, row: int) -> int:
        return row

    def describe(self, row: int) -> str:
        candidate = self.candidate(row)
        if candidate is None:
            return self.tr("Loading…")
        state = self.tr("ticked") if self._is_ticked(row) else self.tr("not ticked")
        return f"{' '.join(self._names(row))}, {size_text(candidate.size)}, {state}"

    def tip(self, row: int) -> str:
        candidate = self.candidate(row)
        if candidate is None:
            return ""
        times = ((self.tr("Updated {0}"), candidate.updated_at), (self.tr("Expiry {0}"), candidate.expires_at))
        return "\n".join((*self._names(row), *(text.format(clock(at)) for text, at in times if at)))

    def paint_row(self, painter: QPainter, rect: QRect, row: int, selected: bool) -> None:
        candidate = self.candidate(row)
        if candidate is None:
            self._want_visible()
            return
        tick, first, second, size, updated, expires = cells(rect, self._widths)
        ticked = self._is_ticked(row)
        name, text = self._names(row)
        self.paint_tick(painter, tick, ticked)
        if candidate.namespace is not None:
            name = f"{visible_namespace(candidate.namespace)}  {short_id(candidate.name)}"
        paint_text(painter, first, name, "muted" if ticked else "faint", font(12), middle=True)
        paint_text(painter, second, text, "text" if ticked else "faint")
        paint_text(painter, size, size_text(candidate.size), "muted", font(12), right=True)
        paint_text(painter, updated, self._when(candidate.updated_at), "muted", font(12), right=True)
        tone: Tone = "bad" if candidate.expires_at and candidate.expires_at < datetime.now(UTC) else "muted"
        paint_text(painter, expires, self._when(candidate.expires_at), tone, font(12), right=True)

    @property
    def _widths(self) -> tuple[int, ...]:
        return (*_WIDTHS[:-1], 1) if self._preview and self._preview.noun == "thread" else _WIDTHS

    def _names(self, row: int) -> tuple[str, str]:
        candidate, text = self._lines[row]
        name = visible_name(candidate.name)
        return name if candidate.namespace is None else f"{visible_namespace(candidate.namespace)} {name}", text

    def _when(self, moment: datetime | None) -> str:
        if moment is None:
            return ""
        return (self.tr("{0} ago") if moment <= datetime.now(UTC) else self.tr("in {0}")).format(distance(moment))

    def _is_ticked(self, row: int) -> bool:
        return self._default != (row in self._flipped)

    def _want_visible(self) -> None:
        if not self._shell.tasks.running(self):
            first = max(self.rowAt(0) - _PAGE // 4, 0)
            self._shell.start(self._fetch(self.rows[first : first + _PAGE]), self)

    async def _fetch(self, rows: Sequence[int]) -> None:
        assert self._preview
        wanted, reveal = [row for row in rows if row not in self._lines], self._shell.state.revealed.value
        lines = await self._shell.jobs.call(preview_lines, self._preview.id, wanted, reveal)
        self._lines.update(zip(wanted, lines, strict=True))
        self.redraw()
        if self.current in wanted:
            self.picked.emit(self.current)

    def hideEvent(self, event: object) -> None:
        self._shell.tasks.cancel(self)
