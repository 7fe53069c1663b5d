"""Preview an undo, confirm it, and say what it left alone."""

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QCheckBox

from inspector.api.cleanup.history import preview_undo, undo
from inspector.model.cleanup import LongLock, Noun
from inspector.model.errors import InspectorError
from inspector.ui.cleanup.job_dialog import JobDialog, Remark, RemarkList
from inspector.ui.cleanup.words import amount, change_title, skip_reason
from inspector.ui.shell import Shell
from inspector.ui.widgets.layout import column, surface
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
        self.list = RemarkList(self.tr("What comes back"))
        self.renew = QCheckBox()
        self.body.addWidget(surface(column(self.list, margins=(1, 4)), "card"), 1)
        self.body.addWidget(self.renew)
        self.same_database = QCheckBox(self.tr("I am sure that it is the same database"))
        self.body.addWidget(self.same_database)
        self.renew.hide()
        self.same_database.hide()
        self.resize(720, 440)

    async def prepare(self) -> None:
        self.subtitle.setText(self.tr("Reading the undo file…"))
        with self.showing_progress():
            preview = await self.shell.jobs.call(preview_undo, self._change_id)
        change, self._noun, self._lock = preview.change, preview.change.noun, preview.long_lock
        about = self.tr("Database: {0}\n{1} at {2}: {3}\nAnything that was written since then is left as it is.")
        self.subtitle.setText(
            about.format(change.database, change_title(change), clock(change.made_at), change.description)
        )
        labels = list(preview.first_labels)
        if more := preview.count - len(labels):
            labels.append(self.tr("… and {0} more").format(f"{more:,}"))
        self.list.set_rows([Remark(label) for label in labels])
        renew = self.tr("Renew the {0} that the next sweep would delete again")
        self.renew.setText(renew.format(amount(preview.expired, "item")))
        self.renew.setVisible(preview.expired > 0)
        self.banner.say(
            preview.refusal or ("" if preview.count else self.tr("This change is already undone.")), "warning"
        )
        self.ok.setEnabled(preview.count > 0 and not preview.refusal)
        self.ok.setFocus()
        if preview.doubtful and self.ok.isEnabled():
            doubt = self.tr("To judge by its rows, this file holds a different database than the one that was changed.")
            self.banner.say(doubt, "bad")
            self.ok.setEnabled(False)
            self.same_database.toggled.connect(self.ok.setEnabled)
            self.same_database.show()

    async def proceed(self) -> None:
        if not await self.agrees_to(self._lock):
            self.ok.setEnabled(True)
            return
        self._started = True
        self.renew.setEnabled(False)
        self.same_database.hide()
        options = self.renew.isChecked(), self.same_database.isChecked(), self._lock is not None
        self.cancel.setText(self.tr("Stop"))
        try:
            with self.showing_progress():
                outcome = await self.shell.jobs.call(undo, self._change_id, *options)
        finally:
            self.shell.refresh()
        self._started = False
        said = self.tr("Undid the change to {0}.").format(amount(outcome.done, self._noun))
        if not outcome.skipped:
            self.shell.notify(said, "good")
            self.finish()
            return
        said += " " + self.tr("Skipped {0}.").format(f"{len(outcome.skipped):,}")
        self.shell.notify(said, "warning")
        self.banner.say(said, "warning")
        self.list.set_rows([Remark(entry.label, skip_reason(entry.reason), "warning") for entry in outcome.skipped])
        self.renew.hide()
        self.offer_only_close()

    def failed(self, error: InspectorError) -> None:
        super().failed(error)
        self._started = False
        self.offer_only_close()

    def reject(self) -> None:
        if self._started:
            self.shell.notify(self.tr("The undo was stopped part of the way. Undo again to finish it."), "warning")
        super().reject()
