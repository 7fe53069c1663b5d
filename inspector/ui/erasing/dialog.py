"""Preview all that is a user's, erase it, and say what is left."""

from contextlib import suppress

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QStackedWidget

from inspector.api.cleanup import erasing
from inspector.api.cleanup.history import forget_changes
from inspector.model.cleanup import OfUser
from inspector.model.erasure import ErasureOutcome, ErasurePreview
from inspector.model.errors import InspectorError
from inspector.model.progress import Progress
from inspector.model.text import visible_name
from inspector.ui.cleanup.dialogs import export_items
from inspector.ui.cleanup.job_dialog import JobDialog, Remark, RemarkList
from inspector.ui.cleanup.undo_dialog import UndoDialog, announce
from inspector.ui.cleanup.words import amount, skip_reason
from inspector.ui.erasing.rows import ErasureList
from inspector.ui.long_panel import progress_text
from inspector.ui.shell import Shell
from inspector.ui.viewer.reader import EntryReader
from inspector.ui.widgets.controls import button
from inspector.ui.widgets.dialogs import confirm
from inspector.ui.widgets.layout import column, splitter, surface
from inspector.ui.widgets.notices import Placeholder


class EraseDialog(JobDialog):
    def __init__(self, shell: Shell, user: str) -> None:
        super().__init__(shell, "danger")
        self.name(self.tr("Erase {0}").format(visible_name(user)), self.tr("Delete"))
        self._user = user
        self._preview: ErasurePreview | None = None
        self._outcome = ErasureOutcome()
        self._running = False
        self.list, self.results = ErasureList(self.tr("Preview")), RemarkList(self.tr("Results"))
        self._reader, self._lines = EntryReader(shell), RemarkList(self.tr("Contents"))
        self._reading = QStackedWidget()
        self._reading.addWidget(self._lines)
        self._reading.addWidget(self._reader)
        both = splitter("", Qt.Orientation.Vertical, (self.list, 340), (self._reading, 120))
        self._holder = Placeholder(surface(column(both, margins=(1, 4)), "card"))
        self._results_card = surface(column(self.results, margins=(1, 4)), "card")
        self.erase = QCheckBox(self.tr("Erase for good, from earlier undo files too"))
        self._export = button(self.tr("Export first…"), lambda: export_items(shell, OfUser(user)), icon_name="export")
        self._undo = button(self.tr("Undo…"), self._open_undo, icon_name="arrow-counter-clockwise")
        self._forget = button(self.tr("Delete those undo files"), lambda: self.work(self._forget_doubtful()))
        self.body.addWidget(self._holder, 1)
        self.body.addWidget(self._results_card, 1)
        self._results_card.hide()
        for widget in (self._forget, self._undo, self.erase, self._export):
            self.buttons.insertWidget(0, widget)
            widget.hide()
        self.erase.toggled.connect(self._count)
        self.list.ticks_changed.connect(self._count)
        self.list.picked.connect(self._pick)
        for task in (self.list, self._reader):
            self.finished.connect(lambda _, task=task: shell.tasks.cancel(task))
        self.resize(940, 660)

    async def prepare(self) -> None:
        self._holder.show_notice(self.tr("Looking…"), icon="hourglass")
        with self.showing_progress():
            preview = self._preview = await self.shell.jobs.call(erasing.preview, self._user)
        self.subtitle.setText(self.tr("Database: {0}").format(", ".join(preview.databases)))
        self.banner.say(preview.refusal or " ".join(preview.notes), "warning")
        self.list.show_rows(preview.rows)
        self._export.setVisible(bool(self.list.ticked))
        self.erase.setVisible(not preview.refusal)
        if preview.rows:
            self._holder.show_content()
            self.list.select(self.list.rows[1])
            self._pick(self.list.rows[1])
        else:
            self._holder.show_notice(self.tr("Nothing of theirs was found"), icon="check-circle")

    async def proceed(self) -> None:
        preview, rows, erase = self._preview, frozenset(self.list.ticked), self.erase.isChecked()
        assert preview
        lock = await self.shell.jobs.call(erasing.lock_needed, preview.id, rows, erase)
        if (erase and not await self._sure_to_erase()) or not await self.agrees_to(lock):
            self._count()
            return
        self._running = True
        self.cancel.setText(self.tr("Stop"))
        for widget in (self._holder, self.erase, self._export):
            widget.setEnabled(False)
        try:
            with self.showing_progress(), self.shell.changing():
                self._outcome = await self.shell.jobs.call(erasing.apply, preview.id, rows, erase)
        except InspectorError:
            with suppress(InspectorError):
                self._outcome = await self.shell.jobs.call(erasing.outcome_so_far, preview.id)
            raise
        finally:
            self._running = False
            self._leave_deleted_thread()
            self.shell.refresh()
        self._report(erase)

    def advance(self, progress: Progress) -> None:
        super().advance(progress)
        if self._preview is None:
            self._holder.show_notice(self.tr("Looking…"), progress_text(progress), "hourglass")

    def failed(self, error: InspectorError) -> None:
        super().failed(error)
        self._conclude()

    def reject(self) -> None:
        if self._running and self._preview:
            self.cancel.setEnabled(False)
            self.shell.start(self.shell.jobs.call(erasing.stop, self._preview.id))
        else:
            super().reject()

    def _amounts(self, items: int, threads: int) -> str:
        return self.tr("{0} and {1}").format(amount(items, "item"), amount(threads, "thread"))

    def _ticked_amounts(self) -> str:
        rows = [self.list.found[number] for number in self.list.ticked]
        return self._amounts(sum(row.items for row in rows), sum(row.threads for row in rows))

    def _count(self) -> None:
        erase = self.erase.isChecked()
        self.ok.setText((self.tr("Erase {0}") if erase else self.tr("Delete {0}")).format(self._ticked_amounts()))
        # With nothing left in the databases, there may still be undo files to clear.
        self.ok.setEnabled(bool(self._preview and not self._preview.refusal and (self.list.ticked or erase)))

    def _pick(self, number: int | str) -> None:
        where = self.list.found[number].where if isinstance(number, int) else None
        self.shell.tasks.cancel(self.list)
        self._lines.set_rows(())
        if where is None or isinstance(where, str | tuple):
            self._reading.setCurrentWidget(self._lines)
            if where is not None:
                self.shell.start(self._show_lines(where), self.list, self._unreadable)
        else:
            self._reading.setCurrentWidget(self._reader)
            self._reader.show_entry(where)

    async def _show_lines(self, what: tuple[str, ...] | str) -> None:
        lines = await self.shell.clicks.call(erasing.first_lines, what, self.shell.state.revealed.value)
        self._lines.set_rows([Remark(visible_name(name), text, "text") for name, text in lines])

    def _unreadable(self, error: InspectorError) -> None:
        self._lines.set_rows([Remark(self.tr("Can't be read"), str(error), "bad")])

    async def _sure_to_erase(self) -> bool:
        text = self.tr("No copy is kept of the {0}, and earlier undo files lose all of {1}. This can't be undone.")
        text = text.format(self._ticked_amounts(), visible_name(self._user))
        return await confirm(self, self.tr("Erase for good?"), text, self.tr("Erase for good"), "danger")

    def _leave_deleted_thread(self) -> None:
        state, rows = self.shell.state, (self.list.found[number] for number in self.list.ticked)
        if self._outcome.threads and state.thread_id.value in {row.where for row in rows}:
            state.subject.set(None)
            state.moment.set(None)

    def _report(self, erased: bool) -> None:
        outcome = self._outcome
        said = self.tr("Erased {0}.") if erased else self.tr("Deleted {0}.")
        said = said.format(self._amounts(outcome.items, outcome.threads))
        announce(self.shell, said, outcome.undo_id)
        if outcome.done < outcome.total:
            said += " " + self.tr("The rest had changed, or was not reached; erase this user again.")
        if outcome.scrubbed:
            said += " " + self.tr("Undo files that were cleared of their data: {0}.").format(len(outcome.scrubbed))
        self.banner.say(said, "good" if outcome.done == outcome.total else "warning")
        remarks = [Remark(entry.label, skip_reason(entry.reason), "warning") for entry in outcome.skipped]
        doubt = self.tr("Its undo file may still hold some of their data")
        remarks += (Remark(self.tr("Change {0}").format(it), doubt, "warning") for it in outcome.unscrubbed)
        left = (row.trace for number, row in enumerate(self.list.found) if number not in self.list.ticked)
        remarks += (Remark(trace.label, self.tr("Left: {0}").format(trace.why)) for trace in left if trace)
        self.results.set_rows(remarks)
        self._results_card.setVisible(bool(remarks))
        self._conclude()

    def _conclude(self) -> None:
        for widget in (self._holder, self.erase, self._export):
            widget.hide()
        self._undo.setVisible(bool(self._outcome.undo_id))
        self._forget.setVisible(bool(self._outcome.unscrubbed))
        self.offer_only_close()
        self.fit_height(420 if self.results.rows else 0)

    async def _forget_doubtful(self) -> None:
        text = self.tr("The changes that they record can then no longer be undone.")
        if await confirm(self, self.tr("Delete those undo files?"), text, self.tr("Delete them"), "danger"):
            await self.shell.jobs.call(forget_changes, tuple(self._outcome.unscrubbed))
            self._forget.hide()
            self.banner.say(self.tr("Those undo files are deleted."), "good")
            self.shell.refresh()

    def _open_undo(self) -> None:
        assert self._outcome.undo_id
        self.finish()
        UndoDialog(self.shell, self._outcome.undo_id).present()
