"""Set or clear the TTL of many items, as one change."""

from contextlib import suppress
from datetime import timedelta
from functools import partial

from PySide6.QtWidgets import QRadioButton

from inspector.api.cleanup import deleting
from inspector.model.cleanup import ItemSelection, Outcome, Preview
from inspector.model.cleanup_rule import age_text, parse_age
from inspector.model.editing import Ttl
from inspector.model.errors import BadInputError, InspectorError
from inspector.ui.cleanup.job_dialog import JobDialog, Remark, RemarkList
from inspector.ui.cleanup.preview_pane import PreviewPane
from inspector.ui.cleanup.undo_dialog import announce
from inspector.ui.cleanup.words import amount, skip_reason
from inspector.ui.shell import Shell
from inspector.ui.widgets.controls import button, field
from inspector.ui.widgets.labels import Label
from inspector.ui.widgets.layout import STRETCH, column, row, surface
from inspector.ui.widgets.notices import Placeholder

_USUAL_AGES = ("1d", "7d", "30d", "90d")


class TtlDialog(JobDialog):
    def __init__(self, shell: Shell, selection: ItemSelection) -> None:
        super().__init__(shell)
        self.name(self.tr("Set or clear a TTL"), self.tr("Set the TTL"))
        self._selection = selection
        self._preview: Preview | None = None
        self._running = False
        self._set, self._clear = QRadioButton(self.tr("Expire in")), QRadioButton(self.tr("Never expire"))
        self._set.setChecked(True)
        self.age = field(self.tr("Time to live"), self.tr("such as 7d"))
        self.age.setFixedWidth(100)
        usual = row(*(button(age, partial(self.age.setText, age), "flat") for age in _USUAL_AGES), spacing=0)
        self._meaning = Label(look="small", tone="muted", wrap=True)
        self._form = surface(
            column(row(self._set, self.age, usual, 16, self._clear, STRETCH), self._meaning, spacing=6)
        )
        self.pane = PreviewPane(shell)
        self._holder = Placeholder(self.pane)
        self.results = RemarkList(self.tr("Results"))
        self.body.addWidget(self._form)
        self.body.addWidget(self._holder, 1)
        self.body.addWidget(self.results, 1)
        self.results.hide()
        self.age.textChanged.connect(lambda: self._set.setChecked(True))
        for signal in (self.age.textChanged, self._set.toggled, self.pane.ticks_changed):
            signal.connect(self._explain)
        self.age.setFocus()
        self.resize(900, 640)

    async def prepare(self) -> None:
        self._holder.show_notice(self.tr("Looking…"), icon="hourglass")
        with self.showing_progress():
            preview = await self.shell.jobs.call(deleting.preview, self._selection, "ttl")
        self.subtitle.setText(self.tr("Database: {0}\nChosen: {1}").format(preview.database, preview.description))
        self.banner.say(preview.refusal or " ".join(preview.notes), "warning")
        if not preview.count:
            self._holder.show_notice(self.tr("Nothing matches"), icon="check-circle")
            self.offer_only_close()
            return
        await self.pane.show_preview(preview, ticked=True)
        self._preview = preview
        self._holder.show_content()
        self._explain()

    async def proceed(self) -> None:
        assert self._preview
        preview, ttl, outcome = self._preview, self._ttl(), Outcome()
        self._set_running(True)
        try:
            with self.showing_progress(), self.shell.changing():
                outcome = await self.shell.jobs.call(deleting.apply_ttl, preview.id, self.pane.list.ticks, ttl)
        except InspectorError:
            with suppress(InspectorError):
                outcome = await self.shell.jobs.call(deleting.outcome_so_far, preview.id)
            raise
        finally:
            self._set_running(False)
            said = self.tr("Changed the TTL of {0}.").format(amount(outcome.done, "item"))
            if outcome.done:
                self._preview = None
                self.shell.refresh()
                announce(self.shell, said, outcome.undo_id)
        if outcome.done == outcome.total:
            self.finish()
            return
        if outcome.skipped:
            said += " " + self.tr("Skipped {0} that had changed or gone.").format(f"{len(outcome.skipped):,}")
        if untouched := outcome.total - outcome.done - len(outcome.skipped):
            said += " " + self.tr("Stopped before the other {0}.").format(f"{untouched:,}")
        self.banner.say(said, "warning")
        self.results.set_rows([Remark(entry.label, skip_reason(entry.reason), "warning") for entry in outcome.skipped])
        self.results.show()
        self._form.hide()
        self._holder.hide()
        self.offer_only_close()

    def failed(self, error: InspectorError) -> None:
        super().failed(error)
        if self._preview:
            self._explain()
        else:
            self._form.hide()
            self._holder.hide()
            self.offer_only_close()
            self.fit_height()

    def reject(self) -> None:
        if self._running and self._preview:
            self.cancel.setEnabled(False)
            self.shell.start(self.shell.jobs.call(deleting.stop, self._preview.id))
        else:
            super().reject()

    def _set_running(self, running: bool) -> None:
        self._running = running
        self.cancel.setText(self.tr("Stop") if running else self.tr("Cancel"))
        for widget in (self._form, self.pane):
            widget.setEnabled(not running)

    def _ttl(self) -> Ttl:
        return "clear" if self._clear.isChecked() else parse_age(self.age.text())

    def _explain(self) -> None:
        count = self.pane.list.ticked[0]
        try:
            ttl: Ttl | None = self._ttl()
        except BadInputError as error:
            ttl, meaning = None, str(error) if self.age.text() else self.tr("Type a time, or pick one.")
        else:
            if not isinstance(ttl, timedelta):
                meaning = self.tr("They will stay until they are deleted, even those that have expired.")
            else:
                meaning = self.tr("They will expire {0} from now, even those that have expired.").format(age_text(ttl))
        self._meaning.setText(meaning)
        action = self.tr("Clear the TTL of {0}") if self._clear.isChecked() else self.tr("Set the TTL of {0}")
        self.ok.setText(action.format(amount(count, "item")))
        self.ok.setEnabled(bool(ttl and count and self._preview and not self._preview.refusal))
