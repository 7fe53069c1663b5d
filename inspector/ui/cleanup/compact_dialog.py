"""Preview what compacting drops from each thread, confirm it, and say what was skipped."""

from contextlib import suppress

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QCheckBox, QSpinBox

from inspector.api.cleanup import compacting
from inspector.api.cleanup.compacting import CompactionPreview
from inspector.api.cleanup.deleting import thread_titles
from inspector.model.cleanup_rule import parse_age
from inspector.model.compaction import CompactedThread, Compaction, CompactionRequest, what_is_lost
from inspector.model.errors import InspectorError
from inspector.model.subjects import Moment
from inspector.model.text import size_text, visible_name
from inspector.ui.cleanup.columns import Headings, cells
from inspector.ui.cleanup.job_dialog import JobDialog, Remark, RemarkList
from inspector.ui.cleanup.preview_list import TickList
from inspector.ui.cleanup.undo_dialog import UndoDialog, announce
from inspector.ui.cleanup.words import amount
from inspector.ui.shell import Shell
from inspector.ui.theme import ROW_HEIGHT, font
from inspector.ui.widgets.controls import button, field
from inspector.ui.widgets.labels import ElidedLabel, Label
from inspector.ui.widgets.layout import STRETCH, column, row, surface
from inspector.ui.widgets.notices import Placeholder
from inspector.ui.widgets.rows import paint_text

_WIDTHS = (18, 0, 0, 100, 140)
_MOST_KEPT = 100_000
_TITLES_SHOWN = 500
_SKIPPED_IN_VIEW = 4


class ShrinkingThreads(TickList[CompactedThread]):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.spared: frozenset[str] = frozenset()
        self.titles: dict[str, str] = {}
        self.headings = Headings(self)
        names = self.tr("THREAD"), self.tr("FIRST MESSAGE"), self.tr("CHECKPOINTS"), self.tr("SIZE")
        self.headings.set_columns(("", *names), _WIDTHS)

    @property
    def ticked(self) -> Compaction:
        return Compaction([thread for thread in self.rows if thread.thread_id not in self.spared])

    def tick_all(self, ticked: bool) -> None:
        self.spared = frozenset() if ticked else frozenset(thread.thread_id for thread in self.rows)
        self.show_ticks()

    def toggle(self, row: CompactedThread) -> None:
        self.spared ^= {row.thread_id}
        self.show_ticks()

    def key(self, row: CompactedThread) -> str:
        return row.thread_id

    def describe(self, row: CompactedThread) -> str:
        state = self.tr("not ticked") if row.thread_id in self.spared else self.tr("ticked")
        return ", ".join(filter(None, (visible_name(row.thread_id), *self._figures(row), self._why(row), state)))

    def paint_row(self, painter: QPainter, rect: QRect, row: CompactedThread, selected: bool) -> None:
        ticked = row.thread_id not in self.spared
        tick, name, title, *figures = cells(rect, _WIDTHS)
        self.paint_tick(painter, tick, ticked)
        paint_text(painter, name, visible_name(row.thread_id), "muted" if ticked else "faint", font(12), middle=True)
        if why := self._why(row):
            paint_text(painter, title, why, "warning", font(12))
        else:
            paint_text(painter, title, self.titles.get(row.thread_id, ""), "text" if ticked else "faint")
        for cell, text in zip(figures, self._figures(row), strict=True):
            paint_text(painter, cell, text, "muted" if ticked else "faint", font(12), right=True)

    def _figures(self, row: CompactedThread) -> tuple[str, str]:
        counts = f"{row.checkpoints_before:,} → {row.checkpoints_after:,}"
        return counts, f"{size_text(row.bytes_before)} → {size_text(row.bytes_after)}"

    def _why(self, row: CompactedThread) -> str:
        names = ", ".join(map(visible_name, row.kept_for))
        return self.tr("Keeps the writes to {0}, whose reducer is not known").format(names) if names else ""


class CompactDialog(JobDialog):
    """With no `thread_ids`, for every thread."""

    def __init__(self, shell: Shell, thread_ids: tuple[str, ...] = ()) -> None:
        super().__init__(shell)
        self.name(self.tr("Compact threads"), self.tr("Compact"))
        self._thread_ids = thread_ids
        self._preview: CompactionPreview | None = None
        self._undo_id: str | None = None
        self._running = False
        self.keep = QSpinBox()
        self.keep.setAccessibleName(self.tr("Checkpoints to keep"))
        self.keep.setRange(1, _MOST_KEPT)
        self.only_idle = QCheckBox(self.tr("Only threads idle for"))
        self.idle = field(self.tr("Idle for"), "7d")
        self.idle.setText("7d")
        self.idle.setFixedWidth(60)
        keeping = Label(self.tr("Checkpoints to keep")), self.keep
        self._form = surface(row(*keeping, 16, self.only_idle, self.idle, STRETCH))
        self.list = ShrinkingThreads(self.tr("Threads to compact"))
        self._tally = ElidedLabel(look="small", tone="muted")
        tick_all = button(self.tr("Tick all"), lambda: self.list.tick_all(True), "link")
        untick_all = button(self.tr("Untick all"), lambda: self.list.tick_all(False), "link")
        card = surface(column(self.list.headings, (self.list, 1), margins=1, spacing=0), "card")
        self._holder = Placeholder(surface(column((card, 1), row((self._tally, 1), tick_all, untick_all))))
        self.skipped = RemarkList(self.tr("Skipped threads"))
        self._skipped_card = surface(column(self.skipped, margins=(1, 4)), "card")
        self._note = Label(what_is_lost(), "small", "muted", wrap=True)
        for widget, weight in ((self._form, 0), (self._holder, 1), (self._skipped_card, 0), (self._note, 0)):
            self.body.addWidget(widget, weight)
        self._undo = button(self.tr("Undo…"), self._open_undo, icon_name="arrow-counter-clockwise")
        self.buttons.insertWidget(0, self._undo)
        self._undo.hide()
        self._skipped_card.hide()
        self.list.ticks_changed.connect(self._count)
        self.keep.valueChanged.connect(self._preview_again)
        self.only_idle.toggled.connect(self._preview_again)
        self.idle.textChanged.connect(lambda: self._preview_again() if self.only_idle.isChecked() else None)
        self.resize(900, 620)

    async def prepare(self) -> None:
        self.banner.say("")
        self._holder.show_notice(self.tr("Looking…"), icon="hourglass")
        idle = parse_age(self.idle.text()) if self.only_idle.isChecked() else None
        request = CompactionRequest(self._thread_ids, self.keep.value(), idle)
        with self.showing_progress():
            preview = await self.shell.jobs.call(compacting.preview, request)
            threads = sorted(preview.found.threads, key=lambda thread: thread.bytes_after - thread.bytes_before)
            names = tuple(thread.thread_id for thread in threads[:_TITLES_SHOWN])
            self.list.titles = await self.shell.jobs.call(thread_titles, names)
        self._preview = preview
        self.subtitle.setText(self.tr("Database: {0}").format(preview.database))
        self.banner.say(preview.refusal or "", "warning")
        self.list.set_rows(threads)
        self._show_skipped(preview.found)
        if threads:
            self._holder.show_content()
        else:
            self._holder.show_notice(self.tr("There is nothing to compact"), icon="check-circle")
        self._count()

    async def proceed(self) -> None:
        preview = self._preview
        assert preview
        self._set_running(True)
        try:
            if not await self.agrees_to(preview.long_lock):
                self._count()
                return
            with self.showing_progress(), self.shell.changing():
                outcome = await self.shell.jobs.call(compacting.apply, preview.id, self.list.spared)
        except InspectorError:
            with suppress(InspectorError):
                self._end(await self.shell.jobs.call(compacting.outcome_so_far, preview.id))
            raise
        finally:
            self._set_running(False)
        self._end(outcome)
        said = self.tr("Compacted {0}, from {1} to {2}.").format(*self._totals(outcome))
        said = said if outcome.threads else self.tr("Nothing was compacted.")
        announce(self.shell, said, outcome.undo_id)
        if outcome.skipped:
            said += " " + self.tr("Skipped {0}.").format(f"{len(outcome.skipped):,}")
        self.banner.say(said, "good" if len(outcome.threads) == len(self.list.ticked.threads) else "warning")
        self.fit_height()

    def failed(self, error: InspectorError) -> None:
        super().failed(error)
        if self._preview is None:
            self._holder.show_notice(self.tr("There is no preview"), icon="info")

    def reject(self) -> None:
        if self._running and self._preview:
            self.cancel.setEnabled(False)
            self.shell.start(self.shell.jobs.call(compacting.stop, self._preview.id))
        else:
            super().reject()

    def _preview_again(self) -> None:
        self._preview = None
        self.ok.setEnabled(False)
        self._skipped_card.hide()
        self.work(self.prepare())

    def _set_running(self, running: bool) -> None:
        self._running = running
        for widget in (self._form, self._holder):
            widget.setEnabled(not running)
        if self.ok.isVisible():
            self.cancel.setText(self.tr("Stop") if running else self.tr("Cancel"))

    def _end(self, outcome: Compaction) -> None:
        self._undo_id = outcome.undo_id
        state = self.shell.state
        if (shown := state.thread_id.value) in {thread.thread_id for thread in outcome.threads} and shown:
            state.subject.set(None)  # The step that was open may be gone.
            state.moment.set(Moment(shown))
        self.shell.refresh()
        self._form.hide()
        self._holder.hide()
        self._show_skipped(outcome)
        self._note.setText(self.tr("The database keeps the space for new rows. Storage says how to give it back."))
        self._note.setVisible(bool(outcome.threads))
        self._undo.setVisible(outcome.undo_id is not None)
        self.offer_only_close()

    def _show_skipped(self, compaction: Compaction) -> None:
        said = self.tr("Skipped: {0}")
        remarks = [Remark(visible_name(it.thread_id), said.format(it.message), "warning") for it in compaction.skipped]
        self.skipped.set_rows(remarks)
        self.skipped.setFixedHeight(ROW_HEIGHT * min(len(remarks), _SKIPPED_IN_VIEW))
        self._skipped_card.setVisible(bool(remarks))

    def _totals(self, compaction: Compaction) -> tuple[str, str, str]:
        sizes = size_text(compaction.bytes_before), size_text(compaction.bytes_after)
        return amount(len(compaction.threads), "thread"), *sizes

    def _count(self) -> None:
        ticked = self.list.ticked
        totals = self._totals(ticked)
        self._tally.setText(self.tr("{0} ticked: from {1} to {2}").format(*totals))
        self.ok.setText(self.tr("Compact {0}").format(totals[0]) if ticked.threads else self.tr("Compact"))
        self.ok.setEnabled(bool(ticked.threads and self._preview and not self._preview.refusal))

    def _open_undo(self) -> None:
        assert self._undo_id
        self.finish()
        UndoDialog(self.shell, self._undo_id).present()
