"""Preview an undo, confirm it, and say what it left alone."""

import asyncio

from PySide6.QtCore import QCoreApplication, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox

from inspector.api.cleanup.history import preview_undo, undo
from inspector.model.cleanup import LongLock, Noun, UndoPreview
from inspector.model.errors import InspectorError
from inspector.ui.cleanup.job_dialog import JobDialog, Remark, RemarkList
from inspector.ui.cleanup.preview_pane import TYPING_PAUSE_SECONDS
from inspector.ui.cleanup.undo_list import UndoList
from inspector.ui.cleanup.words import amount, change_title, skip_reason
from inspector.ui.shell import Shell
from inspector.ui.widgets.controls import button, field
from inspector.ui.widgets.labels import ElidedLabel, Label
from inspector.ui.widgets.layout import column, row, surface
from inspector.ui.words import clock


def announce(shell: Shell, text: str, undo_id: str | None) -> None:
    """Tell the whole window of a change, with its Undo."""
    label = QCoreApplication.translate("cleanup", "Undo…")
    shell.notify(text, "good", (label, lambda: UndoDialog(shell, undo_id).present()) if undo_id else None)


class UndoDialog(JobDialog):
    def __init__(self, shell: Shell, change_id: str) -> None:
        super().__init__(shell)
        self.name(self.tr("Undo a change"), self.tr("Undo"))
        self._change_id = change_id
        self._noun: Noun = "item"
        self._started = False
        self._lock: LongLock | None = None
        self._count = 0
        self._allowed = False
        self.list = UndoList(self.tr("What comes back"))
        self.results = RemarkList(self.tr("Results"))
        self.renew = QCheckBox()
        self._filter = field(self.tr("Filter the preview"), self.tr("Filter by words"), "funnel")
        self._tally = ElidedLabel(look="small", tone="muted")
        self._unlisted = Label(look="small", tone="muted")
        self._only = button(self.tr("Tick only these"), self.list.tick_only_shown, "link")
        tick_all = button(self.tr("Tick all"), lambda: self._tick(True), "link")
        untick_all = button(self.tr("Untick all"), lambda: self._tick(False), "link")
        card = surface(column(self.list, margins=(1, 4)), "card")
        ticks = row(self._tally, (self._unlisted, 1), self._only, tick_all, untick_all)
        self._choosing = surface(column(self._filter, (card, 1), ticks))
        self.body.addWidget(self._choosing, 1)
        self.body.addWidget(self.results, 1)
        self.results.hide()
        self._only.hide()
        self.list.ticks_changed.connect(self._show_tally)
        self._filter.textChanged.connect(lambda text: shell.start(self._narrow(text), self.list, self.failed))
        self.finished.connect(lambda: shell.tasks.cancel(self.list))
        self.body.addWidget(self.renew)
        self.same_database = QCheckBox(self.tr("I am sure that it is the same database"))
        self.body.addWidget(self.same_database)
        self.renew.hide()
        self.same_database.hide()
        self.resize(820, 520)

    async def prepare(self) -> None:
        self.subtitle.setText(self.tr("Reading the undo file…"))
        with self.showing_progress():
            preview = await self.shell.jobs.call(preview_undo, self._change_id, "", self.shell.state.revealed.value)
        change, self._noun, self._lock = preview.change, preview.change.noun, preview.long_lock
        about = self.tr("Database: {0}\n{1} at {2}: {3}\nAnything that was written since then is left as it is.")
        self.subtitle.setText(
            about.format(change.database, change_title(change), clock(change.made_at), change.description)
        )
        self._count = preview.count
        self._show_rows(preview)
        renew = self.tr("Renew the {0} that the next sweep would delete again")
        self.renew.setText(renew.format(amount(preview.expired, "item")))
        self.renew.setVisible(preview.expired > 0)
        self.banner.say(
            preview.refusal or ("" if preview.count else self.tr("This change is already undone.")), "warning"
        )
        self._allow(not preview.refusal)
        self.ok.setFocus()
        if preview.doubtful and self.ok.isEnabled():
            doubt = self.tr("To judge by its rows, this file holds a different database than the one that was changed.")
            self.banner.say(doubt, "bad")
            self._allow(False)
            self.same_database.toggled.connect(self._allow)
            self.same_database.show()

    async def proceed(self) -> None:
        if not await self.agrees_to(self._lock):
            self.ok.setEnabled(True)
            return
        self._started = True
        self.renew.setEnabled(False)
        self._choosing.setEnabled(False)
        self.same_database.hide()
        options = self.renew.isChecked(), self.same_database.isChecked(), self._lock is not None
        self.cancel.setText(self.tr("Stop"))
        try:
            with self.showing_progress(), self.shell.changing():
                outcome = await self.shell.jobs.call(undo, self._change_id, *options, self.list.choice)
        finally:
            self.shell.refresh()
        self._started = False
        said = self.tr("Undid the change to {0}.").format(amount(outcome.done, self._noun))
        if not outcome.skipped or outcome.done == self._ticked:  # Then it skipped only what an earlier undo did.
            self.shell.notify(said, "good")
            self.finish()
            return
        said += " " + self.tr("Skipped {0}.").format(f"{len(outcome.skipped):,}")
        self.shell.notify(said, "warning")
        self.banner.say(said, "warning")
        self._choosing.hide()
        self.results.show()
        self.results.set_rows([Remark(entry.label, skip_reason(entry.reason), "warning") for entry in outcome.skipped])
        self.renew.hide()
        self.offer_only_close()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter in the filter must not answer the dialog."""
        if self._filter.hasFocus() and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Down):
            self.list.setFocus()
        else:
            super().keyPressEvent(event)

    async def _narrow(self, text: str) -> None:
        await asyncio.sleep(TYPING_PAUSE_SECONDS)
        preview = await self.shell.jobs.call(preview_undo, self._change_id, text, self.shell.state.revealed.value)
        self._show_rows(preview)
        self._only.setVisible(bool(text.strip() and preview.rows))

    def _tick(self, ticked: bool) -> None:
        (self.list.tick_shown if self._filter.text().strip() else self.list.tick_all)(ticked)

    def _show_rows(self, preview: UndoPreview) -> None:
        self.list.set_rows(preview.rows)
        more = preview.found - len(preview.rows)
        self._unlisted.setText(
            self.tr("{0} more are not listed; filter to find them.").format(f"{more:,}") if more else ""
        )

    def _allow(self, allowed: bool) -> None:
        self._allowed = allowed
        self._show_tally()

    @property
    def _ticked(self) -> int:
        choice = self.list.choice
        return self._count - len(choice.flipped) if choice.default else len(choice.flipped)

    def _show_tally(self) -> None:
        count = self._ticked
        self._tally.setText(self.tr("{0} of {1} ticked").format(f"{count:,}", f"{self._count:,}"))
        self.ok.setText(
            self.tr("Undo") if count == self._count else self.tr("Undo for {0}").format(amount(count, self._noun))
        )
        self.ok.setEnabled(self._allowed and count > 0)

    def failed(self, error: InspectorError) -> None:
        super().failed(error)
        self._started = False
        self.offer_only_close()

    def reject(self) -> None:
        if self._started:
            self.shell.notify(self.tr("The undo was stopped part of the way. Undo again to finish it."), "warning")
        super().reject()
