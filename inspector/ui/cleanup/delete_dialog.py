"""Preview, confirm, delete, and say what was skipped and where copies survive."""

import asyncio
from contextlib import suppress

from PySide6.QtWidgets import QCheckBox, QWidget

from inspector.api.cleanup import deleting
from inspector.api.cleanup.history import forget_changes
from inspector.model.cleanup import ChosenItems, ChosenThreads, Outcome, Preview, Selection, noun_of
from inspector.model.errors import InspectorError, SourceError
from inspector.model.progress import Progress
from inspector.model.text import short_id
from inspector.ui.cleanup.job_dialog import JobDialog, Remark, RemarkList
from inspector.ui.cleanup.preview_pane import PreviewPane
from inspector.ui.cleanup.undo_dialog import UndoDialog, announce
from inspector.ui.cleanup.words import amount, skip_reason
from inspector.ui.shell import Shell
from inspector.ui.widgets.controls import button
from inspector.ui.widgets.dialogs import confirm
from inspector.ui.widgets.labels import Label
from inspector.ui.widgets.layout import column, surface
from inspector.ui.widgets.notices import Placeholder


class DeleteDialog(JobDialog):
    def __init__(self, shell: Shell, selection: Selection) -> None:
        super().__init__(shell, "danger")
        of_threads = noun_of(selection) == "thread"
        self.name(self.tr("Delete threads") if of_threads else self.tr("Delete from the Store"), self.tr("Delete"))
        self._selection = selection
        self._preview: Preview | None = None
        self._outcome = Outcome()
        self._running = False
        self._remarks: list[Remark] = []
        self._older_changes: dict[str, None] = {}
        self._holding_threads: dict[str, None] = {}
        self._doubtful_threads: dict[str, None] = {}
        self._pane = PreviewPane(shell)
        self.list = self._pane.list
        self._pane.ticks_changed.connect(self._count)
        self.results = RemarkList(self.tr("Results"))
        self._holder = Placeholder(self._pane)
        self._results_card = surface(column(self.results, margins=(1, 4)), "card")
        self._note = Label(look="small", tone="muted", wrap=True)
        self.erase = QCheckBox(self.tr("Erase for good, with no undo"))
        self.erase.toggled.connect(self._count)
        self._undo = button(self.tr("Undo…"), self._open_undo, icon_name="arrow-counter-clockwise")
        self._forget = button(self.tr("Delete those undo files"), lambda: self.work(self._forget_older()))
        self._delete_threads = button(self.tr("Delete those threads…"), self._preview_holding_threads)
        self._review_threads = button(self.tr("Review those in doubt…"), self._preview_doubtful_threads)
        widget: QWidget
        for widget, weight in ((self._holder, 1), (self._note, 0), (self._results_card, 1)):
            self.body.addWidget(widget, weight)
        for widget in (self._review_threads, self._delete_threads, self._forget, self._undo, self.erase):
            self.buttons.insertWidget(0, widget)
            widget.hide()
        for widget in (self._note, self._results_card):
            widget.hide()
        self.resize(900, 620)

    async def prepare(self) -> None:
        self._holder.show_notice(self.tr("Looking…"), icon="hourglass")
        with self.showing_progress():
            preview = self._preview = await self.shell.jobs.call(deleting.preview, self._selection)
        self.subtitle.setText(self.tr("Database: {0}\nChosen: {1}").format(preview.database, preview.description))
        doubtful = isinstance(self._selection, ChosenItems | ChosenThreads) and self._selection.doubtful
        doubt = [self.tr("The data doesn't decide that these should go, so none is ticked.")] if doubtful else []
        self.banner.say(preview.refusal or " ".join((*doubt, *preview.notes)), "warning")
        if not preview.count:
            self._holder.show_notice(self.tr("Nothing matches"), icon="check-circle")
            self.offer_only_close()
            return
        await self._pane.show_preview(preview, ticked=not doubtful)
        self._holder.show_content()
        self.erase.setVisible(not preview.refusal)
        self._count()

    async def proceed(self) -> None:
        preview, ticks, erase = self._preview, self.list.ticks, self.erase.isChecked()
        assert preview
        lock = None
        if preview.noun == "thread":
            lock = await self.shell.jobs.call(deleting.lock_needed, preview.id, ticks, erase)
        if (erase and not await self._sure_to_erase(preview)) or not await self.agrees_to(lock):
            self._count()
            return
        self._running = True
        self.cancel.setText(self.tr("Stop"))
        for widget in (self.erase, self._pane):
            widget.setEnabled(False)
        try:
            with self.showing_progress(), self.shell.changing():
                self._outcome = await self.shell.jobs.call(deleting.apply, preview.id, ticks, erase)
            await self._leave_deleted_thread(preview)
        except InspectorError:
            with suppress(InspectorError):
                self._outcome = await self.shell.jobs.call(deleting.outcome_so_far, preview.id)
            raise
        finally:
            self._running = False
            self.shell.refresh()
        await self._report(preview, erase)
        try:
            with self.showing_progress():
                await self._find_copies(preview, erase)
        except SourceError as error:
            self.bar.hide()
            self._remarks.append(Remark(self.tr("The search for copies failed"), str(error), "warning"))
            self._show_remarks()

    def advance(self, progress: Progress) -> None:
        super().advance(progress)
        if self._preview is None:
            self._holder.show_notice(self.tr("Looking…"), amount(progress.done, noun_of(self._selection)), "hourglass")

    def failed(self, error: InspectorError) -> None:
        super().failed(error)
        if self._preview is None:
            self._holder.hide()
            self.fit_height()
        self.erase.hide()
        self._undo.setVisible(bool(self._outcome.undo_id))
        self.offer_only_close()

    def reject(self) -> None:
        if self._running and self._preview:
            self.cancel.setEnabled(False)
            self.shell.start(self.shell.jobs.call(deleting.stop, self._preview.id))
        else:
            super().reject()

    def _count(self) -> None:
        assert self._preview
        count = self.list.ticked[0]
        what = amount(count, self._preview.noun)
        self.ok.setText((self.tr("Erase {0}") if self.erase.isChecked() else self.tr("Delete {0}")).format(what))
        self.ok.setEnabled(count > 0 and not self._preview.refusal)

    async def _sure_to_erase(self, preview: Preview) -> bool:
        text = self.tr("No copy is kept of the {0} in {1}. This can't be undone.")
        what = amount(self.list.ticked[0], preview.noun)
        title, ok_text = self.tr("Erase for good?"), self.tr("Erase for good")
        return await confirm(self, title, text.format(what, preview.database), ok_text, "danger")

    async def _leave_deleted_thread(self, preview: Preview) -> None:
        state = self.shell.state
        thread_id = state.thread_id.value
        if preview.noun != "thread" or thread_id is None:
            return
        if await self.shell.jobs.call(deleting.was_deleted, preview.id, thread_id):
            state.subject.set(None)
            state.moment.set(None)

    async def _report(self, preview: Preview, erased: bool) -> None:
        outcome = self._outcome
        self._remarks += (Remark(entry.label, skip_reason(entry.reason), "warning") for entry in outcome.skipped)
        said = (self.tr("Erased {0}.") if erased else self.tr("Deleted {0}.")).format(
            amount(outcome.done, preview.noun)
        )
        if outcome.skipped:
            said += " " + self.tr("Skipped {0} that had changed or gone.").format(f"{len(outcome.skipped):,}")
        if untouched := outcome.total - outcome.done - len(outcome.skipped):
            said += " " + self.tr("Stopped before the other {0}.").format(f"{untouched:,}")
        announce(self.shell, said, outcome.undo_id)
        await asyncio.sleep(0.01)  # Laying out the window and the dialog in one turn would stall.
        self.banner.say(said, "good" if outcome.done == outcome.total else "warning")
        for widget in (self._holder, self.erase):
            widget.hide()
        self._undo.setVisible(outcome.undo_id is not None)
        if preview.noun == "item" and outcome.done:
            self._note.setText(
                self.tr(
                    "A deleted memory stays in the state, and so in the prompt, of every thread that had loaded or"
                    " read it, until that thread is deleted. Backups keep it too."
                )
            )
            self._note.show()
        self.offer_only_close()
        self._show_remarks()

    async def _find_copies(self, preview: Preview, erased: bool) -> None:
        async for copies in self.shell.jobs.stream(deleting.surviving_copies, preview.id, erased):
            self._doubtful_threads |= {it.thread_id: None for it in copies if it.doubtful and it.thread_id}
            for copy in (it for it in copies if not it.doubtful):
                holder = self.tr("Thread {0} {1}") if copy.thread_id else self.tr("Change {0}: {1}")
                name = short_id(copy.thread_id) if copy.thread_id else copy.change_id
                self._remarks.append(Remark(copy.label, holder.format(name, copy.how)))
                if copy.thread_id:
                    self._holding_threads[copy.thread_id] = None
                    self._delete_threads.show()
                if copy.change_id:
                    self._older_changes[copy.change_id] = None
                    self._forget.show()
            self._show_remarks()

    def _show_remarks(self) -> None:
        remarks = list(self._remarks)
        if self._doubtful_threads:
            subject = self.tr("In doubt: {0}").format(amount(len(self._doubtful_threads), "thread"))
            remarks.append(
                Remark(subject, self.tr("The path fits, but nothing decides whose file was loaded"), "warning")
            )
            self._review_threads.show()
        self.results.set_rows(remarks)
        self._results_card.setVisible(bool(remarks))
        self.fit_height(480 if remarks else 0)

    async def _forget_older(self) -> None:
        text = self.tr("The changes that they record can then no longer be undone.")
        if await confirm(self, self.tr("Delete those undo files?"), text, self.tr("Delete them"), "danger"):
            await self.shell.jobs.call(forget_changes, tuple(self._older_changes))
            self._forget.hide()
            self.banner.say(self.tr("Those undo files are deleted."), "good")
            self.shell.refresh()

    def _preview_holding_threads(self) -> None:
        if not self._doubtful_threads:
            self.finish()
        DeleteDialog(self.shell, ChosenThreads(tuple(self._holding_threads))).present()

    def _preview_doubtful_threads(self) -> None:
        if not self._holding_threads:
            self.finish()
        DeleteDialog(self.shell, ChosenThreads(tuple(self._doubtful_threads), doubtful=True)).present()

    def _open_undo(self) -> None:
        assert self._outcome.undo_id
        self.finish()
        UndoDialog(self.shell, self._outcome.undo_id).present()
