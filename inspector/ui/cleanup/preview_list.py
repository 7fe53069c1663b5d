"""Every row of a preview, each with a tick. Rows are fetched as they come into view, so any number will do."""

from datetime import UTC, datetime

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter

from inspector.api.cleanup.deleting import preview_rows, thread_titles
from inspector.model.cleanup import Candidate, Preview, Ticks
from inspector.model.store import visible_namespace
from inspector.model.text import size_text, visible_name
from inspector.ui.cleanup.columns import Headings, cells
from inspector.ui.icons import paint_icon
from inspector.ui.shell import Shell
from inspector.ui.theme import Tone, font
from inspector.ui.widgets.rows import RowList, paint_text
from inspector.ui.words import clock, distance

_PAGE = 200
_WIDTHS = (18, 0, 0, 64, 84, 84)


class PreviewList(RowList[int]):
    ticks_changed = Signal()

    def __init__(self, shell: Shell, name: str) -> None:
        super().__init__(name)
        self.headings = Headings(self)
        self._shell = shell
        self._preview: Preview | None = None
        self._pages: dict[int, tuple[Candidate, ...]] = {}
        self._titles: dict[str, str] = {}
        self._default = True
        self._flipped: dict[int, int] = {}  # each row's size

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

    async def show_preview(self, preview: Preview) -> None:
        self._preview = preview
        if preview.noun == "thread":
            titles = self.tr("THREAD"), self.tr("FIRST MESSAGE"), self.tr("SIZE"), self.tr("LAST ACTIVE"), ""
        else:
            titles = self.tr("NAMESPACE"), self.tr("KEY"), self.tr("SIZE"), self.tr("UPDATED"), self.tr("EXPIRES")
        self.headings.set_columns(("", *titles), self._widths)
        await self._fetch(preview, 0)
        self.set_rows(range(preview.count))

    def tick_all(self, ticked: bool) -> None:
        self._default, self._flipped = ticked, {}
        self._ticks_changed()

    def key(self, row: int) -> int:
        return row

    def describe(self, row: int) -> str:
        candidate = self._candidate(row)
        if candidate is None:
            return self.tr("Loading…")
        state = self.tr("will be deleted") if self._is_ticked(row) else self.tr("will be kept")
        return f"{' '.join(self._names(candidate))}, {size_text(candidate.size)}, {state}"

    def tip(self, row: int) -> str:
        candidate = self._candidate(row)
        if candidate is None:
            return ""
        times = ((self.tr("Updated {0}"), candidate.updated_at), (self.tr("Expiry {0}"), candidate.expires_at))
        return "\n".join((*self._names(candidate), *(text.format(clock(at)) for text, at in times if at)))

    def paint_row(self, painter: QPainter, rect: QRect, row: int, selected: bool) -> None:
        candidate = self._candidate(row)
        if candidate is None:
            self._want(row // _PAGE)
            return
        tick, first, second, size, updated, expires = cells(rect, self._widths)
        ticked = self._is_ticked(row)
        paint_icon(painter, tick, "check-square-fill" if ticked else "square", "accent" if ticked else "faint")
        for cell, name in zip((first, second), self._names(candidate), strict=True):
            paint_text(painter, cell, name, "text" if ticked else "faint", middle=True)
        paint_text(painter, size, size_text(candidate.size), "muted", font(12), right=True)
        paint_text(painter, updated, self._when(candidate.updated_at), "muted", font(12), right=True)
        tone: Tone = "bad" if candidate.expires_at and candidate.expires_at < datetime.now(UTC) else "muted"
        paint_text(painter, expires, self._when(candidate.expires_at), tone, font(12), right=True)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if event.button() == Qt.MouseButton.LeftButton:
            self._toggle(self.rowAt(event.position().toPoint().y()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and self.current is not None:
            self._toggle(self.current)
        else:
            super().keyPressEvent(event)

    @property
    def _widths(self) -> tuple[int, ...]:
        return (*_WIDTHS[:-1], 1) if self._preview and self._preview.noun == "thread" else _WIDTHS

    def _names(self, candidate: Candidate) -> tuple[str, str]:
        if candidate.namespace is None:
            return visible_name(candidate.name), self._titles.get(candidate.name, "")
        return visible_namespace(candidate.namespace), visible_name(candidate.name)

    def _when(self, moment: datetime | None) -> str:
        if moment is None:
            return ""
        return (self.tr("{0} ago") if moment <= datetime.now(UTC) else self.tr("in {0}")).format(distance(moment))

    def _is_ticked(self, row: int) -> bool:
        return self._default != (row in self._flipped)

    def _candidate(self, row: int) -> Candidate | None:
        page = self._pages.get(row // _PAGE)
        return page[row % _PAGE] if page else None

    def _toggle(self, row: int) -> None:
        if row >= 0 and (candidate := self._candidate(row)):
            if self._flipped.pop(row, None) is None:
                self._flipped[row] = candidate.size
            self._ticks_changed()

    def _ticks_changed(self) -> None:
        self.redraw()
        self.ticks_changed.emit()

    def _want(self, page: int) -> None:
        if self._preview and not self._shell.tasks.running(self):
            self._shell.start(self._fetch(self._preview, page), self)

    async def _fetch(self, preview: Preview, page: int) -> None:
        rows = (await self._shell.jobs.call(preview_rows, preview.id, page * _PAGE, _PAGE)).rows
        if preview.noun == "thread":
            self._titles |= await self._shell.jobs.call(thread_titles, tuple(row.name for row in rows))
        self._pages[page] = rows
        self.redraw()

    def hideEvent(self, event: object) -> None:
        self._shell.tasks.cancel(self)
