"""Give vectors to many items, as one change."""

from contextlib import suppress

from PySide6.QtWidgets import QCheckBox

from inspector.api.cleanup import embedding
from inspector.model.cleanup import ChosenItems, MatchingItems, Outcome, WholeNamespace, in_words
from inspector.model.errors import InspectorError
from inspector.model.recall import EmbedderError
from inspector.model.store import item_label
from inspector.model.text import one_line
from inspector.ui.cleanup.job_dialog import JobDialog, Remark, RemarkList
from inspector.ui.cleanup.undo_dialog import announce
from inspector.ui.cleanup.words import amount, skip_reason
from inspector.ui.recall.embedder_choice import EmbedderChoice
from inspector.ui.shell import Shell
from inspector.ui.widgets.controls import button
from inspector.ui.widgets.notices import Placeholder


class EmbedDialog(JobDialog):
    def __init__(self, shell: Shell, selection: WholeNamespace | ChosenItems | MatchingItems) -> None:
        super().__init__(shell)
        self.name(self.tr("Embed memories"), self.tr("Embed"))
        self._selection, self._choice, self._running = selection, EmbedderChoice.of(shell), False
        self.rows = RemarkList(self.tr("Items to embed"))
        self._holder = Placeholder(self.rows)
        self._all = QCheckBox(self.tr("Also check those that seem current"))
        self._embedder = button(self.tr("Embedder…"), lambda: self.work(self._choose()))
        self.body.addWidget(self._holder, 1)
        self.buttons.insertWidget(0, self._all)
        self.buttons.insertWidget(0, self._embedder)
        self._all.toggled.connect(lambda: self.work(self.prepare()))
        self.resize(860, 520)

    async def prepare(self) -> None:
        self.ok.setEnabled(False)
        self.banner.say("")
        if (embedder := await self._choice.known()) is None:
            offer = self.tr("Choose the embedder…"), lambda: self.work(self._choose())
            self._holder.show_notice(self.tr("This needs your agent's embedder"), icon="magic-wand", offer=offer)
            return
        self._holder.show_notice(self.tr("Looking…"), icon="hourglass")
        everything, jobs = self._all.isChecked(), self.shell.jobs
        with self.showing_progress():
            preview = await self._choice.use(
                embedder, lambda it: jobs.call(embedding.preview, self._selection, it, everything), self
            )
        lines = [self.tr("Database: {0}\nChosen: {1}").format(preview.database, in_words(self._selection))]
        if preview.count:
            said = self.tr("{0} is given {1} characters of text. Only vectors are written.")
            lines.append(said.format(embedder.label, f"{preview.characters:,}"))
        self.subtitle.setText("\n".join(lines))
        self.banner.say(preview.refusal or "\n".join(preview.notes), "warning" if preview.refusal else "accent")
        rows = [
            Remark(item_label(it.namespace, it.key), f"{it.why} · {one_line(', '.join(it.fields))}")
            for it in preview.rows
        ]
        more = [Remark(self.tr("and {0} more").format(f"{preview.count - len(rows):,}"))]
        self.rows.set_rows(rows + more if preview.count > len(rows) else rows)
        if preview.count:
            self._holder.show_content()
        else:
            self._holder.show_notice(self.tr("No item needs a vector"), icon="check-circle")
        self.ok.setText(self.tr("Embed {0}").format(amount(preview.count, "item")) if rows else self.tr("Embed"))
        self.ok.setEnabled(bool(preview.count) and not preview.refusal)

    async def proceed(self) -> None:
        outcome, unchanged = Outcome(), 0
        self._set_running(True)
        try:
            with self.showing_progress(), self.shell.changing():
                await self.shell.jobs.call(embedding.apply)
        finally:
            self._set_running(False)
            with suppress(InspectorError):
                outcome, unchanged = await self.shell.jobs.call(embedding.outcome_so_far)
            said = self.tr("Embedded {0}.").format(amount(outcome.done, "item"))
            if unchanged:
                said += " " + self.tr("Already right: {0}.").format(f"{unchanged:,}")
            if outcome.undo_id or unchanged:
                self.shell.refresh()
                announce(self.shell, said, outcome.undo_id)
        if outcome.done + unchanged == outcome.total:
            self.finish()
            return
        if untouched := outcome.total - outcome.done - unchanged - len(outcome.skipped):
            said += " " + self.tr("Stopped before the other {0}.").format(f"{untouched:,}")
        self.banner.say(said, "warning")
        self.rows.set_rows([Remark(entry.label, skip_reason(entry.reason), "warning") for entry in outcome.skipped])
        for widget in (self._all, self._embedder):
            widget.hide()
        self.offer_only_close()

    def failed(self, error: InspectorError) -> None:
        self.bar.hide()
        offer = self.tr("Try again"), lambda: self.work(self.prepare())
        if isinstance(error, EmbedderError) and (hosts := error.refused):
            offer = self.tr("Allow it…"), lambda: self.work(self._choose(hosts[0]))
        self._holder.show_notice(self.tr("Can't embed"), str(error), "warning-circle", offer, "bad")

    def reject(self) -> None:
        if self._running:
            self.cancel.setEnabled(False)
            self.shell.start(self.shell.jobs.call(embedding.stop))
        else:
            super().reject()

    async def _choose(self, host: str | None = None) -> None:
        await self._choice.choose(host)
        await self.prepare()

    def _set_running(self, running: bool) -> None:
        self._running = running
        self.cancel.setText(self.tr("Stop") if running else self.tr("Cancel"))
        self.cancel.setEnabled(True)
        for widget in (self._all, self._embedder):
            widget.setEnabled(not running)
