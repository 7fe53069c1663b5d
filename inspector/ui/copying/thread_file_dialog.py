"""Copy a thread's file into the Store, where its route would have put it."""

from collections.abc import Sequence

from PySide6.QtWidgets import QCheckBox, QComboBox

from inspector.api.cleanup.editing import apply_edit
from inspector.api.cleanup.thread_files import preview_thread_file, suggest_place
from inspector.api.diff import compare
from inspector.model.address import StateAddress, StoreAddress
from inspector.model.editing import EditPreview, Raced
from inspector.model.errors import BadInputError, InspectorError
from inspector.model.store import dotted, parse_namespace
from inspector.model.subjects import Given
from inspector.model.text import one_line
from inspector.model.writes import Version
from inspector.ui.cleanup.job_dialog import JobDialog
from inspector.ui.cleanup.undo_dialog import announce
from inspector.ui.shell import Shell
from inspector.ui.viewer.views import DiffView
from inspector.ui.widgets.controls import field
from inspector.ui.widgets.labels import Label
from inspector.ui.widgets.layout import column, row, surface


class ThreadFileDialog(JobDialog):
    def __init__(self, shell: Shell, files: Sequence[StateAddress], prefix: str | None) -> None:
        super().__init__(shell)
        self.name(self.tr("Copy a thread's file into the Store"), self.tr("Preview"))
        self._files, self._prefix = files, prefix
        self._preview: EditPreview | None = None
        self._saving = False
        self.file = QComboBox()
        self.file.setAccessibleName(self.tr("File"))
        self.file.addItems([one_line(self.tr("{0} in thread {1}").format(it.label, it.thread_id)) for it in files])
        self.file.setEnabled(len(files) > 1)
        self.namespace, self.key = field(self.tr("Namespace"), "users.alice.memories"), field(self.tr("Key"))
        self.overwrite = QCheckBox(self.tr("Replace the item that is there"))
        self.diff = DiffView(self.tr("Changes"))
        self._card = surface(column(self.diff, margins=1), "card")
        labels = Label(self.tr("Namespace"), tone="muted"), Label(self.tr("Key"), tone="muted")
        self._form = surface(column(self.file, row(labels[0], self.namespace, labels[1], self.key)))
        self.body.addWidget(self._form)
        self.body.addWidget(self._card, 1)
        self.body.addWidget(self.overwrite)
        self.file.currentIndexChanged.connect(lambda: self.work(self.prepare()))
        for edit in (self.namespace, self.key):
            edit.textEdited.connect(self._edited)
        self.overwrite.toggled.connect(self._allow)
        self.resize(860, 0)
        self._reset()

    async def prepare(self) -> None:
        self._reset()
        with self.showing_progress():
            place, said = await self.shell.jobs.call(suggest_place, self._files[self.file.currentIndex()], self._prefix)
        self.namespace.setText(dotted(place.namespace))
        self.key.setText(place.key)
        self.subtitle.setText(said)
        self.namespace.setFocus()
        if place.namespace:
            await self._show_preview()

    async def proceed(self) -> None:
        if self._preview is None:
            await self._show_preview()
            return
        self._saving = True
        self._form.setEnabled(False)
        try:
            with self.shell.changing():
                saved = await self.shell.jobs.call(apply_edit, self._preview)
        finally:
            self._saving = False
            self._form.setEnabled(True)
        if isinstance(saved, Raced):
            raise BadInputError(self.tr("Not saved: something wrote that item meanwhile. Preview again."))
        self.shell.refresh()
        announce(self.shell, self.tr("Saved {0}.").format(self._preview.edit.address.label), saved.undo_id)
        self.finish()

    def failed(self, error: InspectorError) -> None:
        self._reset()
        super().failed(error)

    def reject(self) -> None:
        if not self._saving:  # Or the user would take a saved copy for a cancelled one.
            super().reject()

    def _edited(self) -> None:
        self.shell.tasks.cancel(self)
        self.subtitle.setText(self.tr("The thread keeps its own file."))
        self._reset()

    def _reset(self) -> None:
        self._preview = None
        self.banner.say("")
        self.overwrite.setChecked(False)
        for widget in (self._card, self.overwrite, self.bar):
            widget.hide()
        self.ok.setText(self.tr("Preview"))
        self.ok.setEnabled(True)
        self.fit_height()

    async def _show_preview(self) -> None:
        file = self._files[self.file.currentIndex()]
        to = StoreAddress(parse_namespace(self.namespace.text().strip()), self.key.text())
        preview = await self.shell.clicks.call(preview_thread_file, file, to)
        assert preview.value
        path = to.key if preview.value.as_file else f"{to.key}.json"
        before = Given(None, path, Version(preview.value.before), self.tr("in the Store now"))
        after = Given(None, path, Version(preview.value.after), self.tr("as it will be saved"))
        reveal = self.shell.state.revealed.value
        self.diff.show_diff(await self.shell.clicks.call(compare, before, after, reveal=reveal, thorough=True))
        notes = (preview.refusal, self.tr("Database: {0}").format(preview.database), *preview.notes)
        self.banner.say("\n".join(filter(None, notes)), "warning" if preview.refusal else "accent")
        self._preview = preview
        self._card.show()
        self.overwrite.setVisible(preview.current.version is not None)
        self.ok.setText(self.tr("Copy into the Store"))
        self._allow()
        self.fit_height(560)

    def _allow(self) -> None:
        if preview := self._preview:
            self.ok.setEnabled(not preview.refusal and (preview.current.version is None or self.overwrite.isChecked()))
