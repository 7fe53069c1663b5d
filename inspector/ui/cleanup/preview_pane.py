"""What a change would take: a filter, the rows with their tick boxes, and the text of the highlighted one."""

import asyncio

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from inspector.api.cleanup.deleting import filter_preview
from inspector.model.address import StoreAddress
from inspector.model.cleanup import Preview
from inspector.model.text import size_text
from inspector.ui.cleanup.preview_list import PreviewList
from inspector.ui.shell import Shell
from inspector.ui.viewer.reader import EntryReader
from inspector.ui.widgets.controls import button, field
from inspector.ui.widgets.labels import ElidedLabel, Label
from inspector.ui.widgets.layout import column, row, splitter, surface
from inspector.ui.widgets.notices import Placeholder

TYPING_PAUSE_SECONDS = 0.25


class PreviewPane(QWidget):
    """The filter only hides rows. What is ticked stays ticked, and the tally says how many of those are hidden."""

    ticks_changed = Signal()

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self._preview: Preview | None = None
        self.list = PreviewList(shell, self.tr("Preview"))
        self._filter = field(self.tr("Filter the preview"), self.tr("Filter by words or fields"), "funnel")
        self._reader = EntryReader(shell)
        self._tally, self._hidden = Label(look="small", tone="muted"), ElidedLabel(look="small", tone="warning")
        self._only = button(self.tr("Tick only these"), self.list.tick_only_shown, "link")
        tick_all = button(self.tr("Tick all"), lambda: self.list.tick_shown(True), "link")
        untick_all = button(self.tr("Untick all"), lambda: self.list.tick_shown(False), "link")
        self._holder = Placeholder(surface(column(self.list.headings, self.list, spacing=0)))
        both = splitter("", Qt.Orientation.Vertical, (self._holder, 260), (self._reader, 140))
        card = surface(column(both, margins=1), "card")
        ticks = row(self._tally, (self._hidden, 1), self._only, tick_all, untick_all)
        self.setLayout(column(self._filter, (card, 1), ticks))
        self._only.hide()
        self._filter.textChanged.connect(self._filter_changed)
        self.list.ticks_changed.connect(self._count)
        self.list.picked.connect(self._read)

    async def show_preview(self, preview: Preview, *, ticked: bool) -> None:
        self._preview = preview
        self._reader.setVisible(preview.noun == "item")
        await self.list.show_preview(preview, ticked=ticked)
        self._pick_first()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter in the filter must not answer the dialog."""
        if self._filter.hasFocus() and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Down):
            self.list.setFocus()
        else:
            super().keyPressEvent(event)

    def hideEvent(self, event: object) -> None:
        for task in (self, self._reader):
            self._shell.tasks.cancel(task)

    def _filter_changed(self) -> None:
        self._shell.start(self._narrow(self._filter.text().strip()), self, self._holder.show_error)

    async def _narrow(self, text: str) -> None:
        await asyncio.sleep(TYPING_PAUSE_SECONDS if text else 0)
        assert self._preview
        self._holder.expect()
        await self.list.show_only(await self._shell.jobs.call(filter_preview, self._preview.id, text) if text else None)
        self._only.setVisible(bool(text and self.list.rows))
        self._pick_first()
        if self.list.rows:
            self._holder.show_content()
        else:
            self._holder.show_notice(self.tr("Nothing matches"), icon="funnel")

    def _pick_first(self) -> None:
        first = next(iter(self.list.rows), None)
        self.list.select(first)
        self._read(first)

    def _read(self, number: int | None) -> None:
        found = None if number is None else self.list.candidate(number)
        address = StoreAddress(found.namespace, found.name) if found and found.namespace is not None else None
        self._reader.show_entry(address)

    def _count(self) -> None:
        assert self._preview
        (count, size), hidden = self.list.ticked, self.list.ticked_but_hidden
        tally = self.tr("{0} of {1} ticked · {2}")
        self._tally.setText(tally.format(f"{count:,}", f"{self._preview.count:,}", size_text(size)))
        self._hidden.setText(self.tr("The filter hides {0} of the ticked.").format(f"{hidden:,}") if hidden else "")
        self.ticks_changed.emit()
