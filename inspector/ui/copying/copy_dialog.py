"""Copy, move or import items: say where, preview, confirm."""

from contextlib import suppress
from dataclasses import replace
from typing import get_args

from PySide6.QtWidgets import QCheckBox

from inspector.api.cleanup import copying
from inspector.model.copying import CopyOutcome, CopyPreview, CopyRequest, CopyRow, Fate
from inspector.model.credentials import CredentialError
from inspector.model.errors import BadInputError, InspectorError
from inspector.model.store import visible_namespace
from inspector.model.text import size_text
from inspector.ui.cleanup.job_dialog import JobDialog
from inspector.ui.cleanup.undo_dialog import announce
from inspector.ui.cleanup.words import amount
from inspector.ui.copying.items_and_diff import ItemsAndDiff, ListedItem
from inspector.ui.copying.store_choice import StoreChoice
from inspector.ui.shell import Shell
from inspector.ui.theme import Tone
from inspector.ui.widgets.labels import Label
from inspector.ui.widgets.layout import column, surface

_LISTED_FIRST: tuple[Fate, ...] = ("replaced", "unfit", "taken", "finished", "new", "there", "changed")


class CopyDialog(JobDialog):
    """`importing` lets the user choose the source. With `ready`, the request is previewed at once."""

    def __init__(self, shell: Shell, request: CopyRequest, *, importing: bool = False, ready: bool = False) -> None:
        super().__init__(shell)
        self._request, self._importing, self._ready = request, importing, ready
        self._preview: CopyPreview | None = None
        self._running = False
        title = (
            self.tr("Import items") if importing else self.tr("Move items") if request.move else self.tr("Copy items")
        )
        self.name(title, self.tr("Preview"))
        self.source = StoreChoice(shell, self.tr("From"), self.tr("the whole Store"))
        self.target = StoreChoice(shell, self.tr("To"), self.tr("the same"))
        self.source.show_part(request.source)
        self.target.show_part(request.target)
        (self.target if importing else self.source).fix_store()
        if importing:
            self.source.address.setPlaceholderText(self.tr("A .jsonl export, or another Store's file or URL"))
        self.source.namespace.setEnabled(request.chosen is None)
        self.overwrite = QCheckBox(self.tr("Replace items that the target has under the same name"))
        self.overwrite.setChecked(request.overwrite)
        self._form = surface(column(self.source, self.target, self.overwrite))
        self._summary = Label(wrap=True, selectable=True)
        self.items = ItemsAndDiff(shell, self.tr("Items"), (self.tr("In the target"), self.tr("In the source")))
        self.body.addWidget(self._form)
        self.body.addWidget(self._summary)
        self.body.addWidget(self.items, 1)
        self.finished.connect(self.items.stop)
        for side in (self.source, self.target):
            side.changed.connect(self._start_over)
        self.overwrite.toggled.connect(self._preview_again)
        self.resize(940, 0)
        self._start_over()

    async def prepare(self) -> None:
        if self._ready:
            await self._show_preview()
        elif self._importing:
            self.source.address.setFocus()
        else:
            (self.target.namespace if self._request.source.namespace else self.target.address).setFocus()

    async def proceed(self) -> None:
        await (self._apply(self._preview) if self._preview else self._show_preview())

    def failed(self, error: InspectorError) -> None:
        self._reset()
        super().failed(error)
        if isinstance(error, CredentialError):
            self.source.ask_for(error)
            self.target.ask_for(error)

    def reject(self) -> None:
        if self._running and self._preview:
            self.cancel.setEnabled(False)
            self.shell.start(self.shell.jobs.call(copying.stop_copy, self._preview.id))
        else:
            super().reject()

    def _start_over(self) -> None:
        """What was previewed is no longer what the form says."""
        self.shell.tasks.cancel(self)
        self.banner.say("")
        self._reset()

    def _reset(self) -> None:
        self._preview = None
        if self._request.move:
            about = self.tr("Each original is deleted only once its copy is safe. To rename, change the namespace.")
        else:
            about = self.tr("Values, times, TTLs and vectors are kept. The preview says where they can't be.")
        only = self.tr("Only the selected items are taken.") if self._request.chosen else ""
        self.subtitle.setText(f"{about} {only}".strip())
        self.items.stop()
        for widget in (self.items, self._summary, self.bar):
            widget.hide()
        self.ok.setText(self.tr("Preview"))
        self.ok.setEnabled(True)
        self.fit_height()

    def _preview_again(self) -> None:
        was_shown = self._preview is not None
        self._start_over()
        if was_shown:
            self.accept()

    async def _show_preview(self) -> None:
        self.ok.setEnabled(False)
        self.banner.say("")
        source = await self.source.part()
        if self._importing and source.connection is None:
            raise BadInputError(self.tr("Choose the export or the Store to import from."))
        target = await self.target.part(source.namespace)
        request = self._request = replace(
            self._request, source=source, target=target, overwrite=self.overwrite.isChecked()
        )
        with self.showing_progress():
            preview = await self.shell.jobs.call(copying.preview_copy, request)
        if not preview.matched:
            raise BadInputError(self.tr("No items in {0} match; check the namespace.").format(preview.source))
        self._preview = preview
        self.subtitle.setText(self.tr("From: {0}\nTo: {1}").format(preview.source, preview.target))
        self.banner.say("\n".join(filter(None, (preview.refusal, *preview.notes))), "warning")
        counts = (
            f"{self._look(fate)[0]}: {preview.counts[fate]:,}" for fate in get_args(Fate) if preview.counts.get(fate)
        )
        more = self.tr("The first {0} are listed").format(f"{len(preview.rows):,}")
        parts = [*counts, size_text(preview.size), *[more] * (len(preview.rows) < preview.matched)]
        self._list(sorted(preview.rows, key=lambda row: _LISTED_FIRST.index(row.fate)), "  ·  ".join(parts))
        action = (
            self.tr("Import {0}") if self._importing else self.tr("Move {0}") if request.move else self.tr("Copy {0}")
        )
        text = action.format(amount(preview.count, "item"))
        replaced = preview.counts.get("replaced")
        self.ok.setText(self.tr("{0}, replacing {1}").format(text, f"{replaced:,}") if replaced else text)
        self.ok.setEnabled(preview.count > 0 and not preview.refusal)
        self.items.list.setFocus()  # A second Enter must not confirm what has yet to be read.

    async def _apply(self, preview: CopyPreview) -> None:
        outcome = CopyOutcome()
        self._set_running(True)
        try:
            with self.showing_progress(), self.shell.changing():
                outcome = await self.shell.jobs.call(copying.apply_copy, preview.id)
        except InspectorError:
            with suppress(InspectorError):
                outcome = await self.shell.jobs.call(copying.copied_so_far, preview.id)
            raise
        finally:
            self._set_running(False)
            said = self._announce(outcome)
        if outcome.copied >= preview.count and not outcome.changed:
            self.finish()
            return
        if changed := outcome.skipped - (preview.matched - preview.count):
            said += " " + self.tr("Skipped {0} that had changed or gone.").format(
                f"{max(changed, len(outcome.changed)):,}"
            )
        self.banner.say(said + " " + self.tr("Preview again for the rest."), "warning")
        self._reset()
        if outcome.changed:
            self._list(outcome.changed, "")

    def _announce(self, outcome: CopyOutcome) -> str:
        request = self._request
        done = (
            self.tr("Imported {0}.")
            if self._importing
            else self.tr("Moved {0}.")
            if request.move
            else self.tr("Copied {0}.")
        )
        said = done.format(amount(outcome.copied, "item"))
        if outcome.undo_id:
            self.shell.refresh()
            announce(self.shell, said, outcome.undo_id)
        return said

    def _list(self, rows: list[CopyRow], summary: str) -> None:
        def listed(row: CopyRow) -> ListedItem:
            to = f"→ {visible_namespace(row.to_namespace)}" if row.to_namespace != row.namespace else ""
            return ListedItem(row.to_namespace, row.key, *self._look(row.fate), row.label, row.reason or to)

        self._summary.setText(summary)
        self._summary.setVisible(bool(summary))
        self.items.show()
        self.items.show_items([*map(listed, rows)], self._request.target, self._request.source)
        self.fit_height(700)

    def _look(self, fate: Fate) -> tuple[str, Tone]:
        looks: dict[Fate, tuple[str, Tone]] = {
            "new": (self.tr("New"), "good"),
            "replaced": (self.tr("Replaces"), "bad"),
            "finished": (self.tr("Finishes a move"), "good"),
            "there": (self.tr("Skipped, the same"), "muted"),
            "taken": (self.tr("Skipped, differs"), "warning"),
            "unfit": (self.tr("Skipped, won't fit"), "warning"),
            "changed": (self.tr("Changed meanwhile"), "warning"),
        }
        return looks[fate]

    def _set_running(self, running: bool) -> None:
        self._running = running
        self.cancel.setText(self.tr("Stop") if running else self.tr("Cancel"))
        self.cancel.setEnabled(True)
        for widget in (self._form, self.items):
            widget.setEnabled(not running)
