"""Export a namespace, chosen items, a thread's files or a user's data."""

import re
from pathlib import Path

from inspector.api.export import export_to
from inspector.model.cleanup import OfUser
from inspector.model.errors import BadInputError, InspectorError
from inspector.model.export import Exportable
from inspector.model.progress import Progress
from inspector.model.store import dotted
from inspector.model.subjects import Moment
from inspector.model.text import visible_name
from inspector.ui.cleanup.job_dialog import JobDialog, Remark, RemarkList
from inspector.ui.shell import Shell
from inspector.ui.widgets.controls import Segments, button, field
from inspector.ui.widgets.dialogs import choose_folder
from inspector.ui.widgets.layout import STRETCH, column, row, surface

_LINES = ".jsonl"


class ExportDialog(JobDialog):
    def __init__(self, shell: Shell, what: Exportable) -> None:
        super().__init__(shell)
        self.name(self.tr("Export"), self.tr("Export"))
        self._what = what
        if isinstance(what, Moment):
            name, about = what.thread_id, self.tr("The files of thread {0}.").format(what.thread_id)
        elif isinstance(what, OfUser):
            name, about = what.user, self.tr("All memories and conversations of {0}.").format(visible_name(what.user))
        elif not isinstance(what, tuple):
            name, about = "memories", self.tr("The selected items.")
        else:
            name = dotted(what) or "store"
            about = self.tr("The items in and below {0}.").format(name) if what else self.tr("The whole Store.")
        self.subtitle.setText(about + " " + self.tr("Secrets are not masked, and nothing is overwritten."))
        self._name = "export-" + re.sub(r"[^\w.-]+", "_", name)[:60]
        self.format = Segments({"folder": self.tr("A folder"), "lines": self.tr("JSON Lines")})
        self.format.chosen.connect(self._fit_suffix)
        self.path = field(self.tr("Destination"))
        self.path.setText(str(Path.home() / self._name))
        browse = button(self.tr("Browse…"), lambda: self.work(self._browse()))
        self._form = surface(column(row(self.format, STRETCH), row((self.path, 1), browse)))
        if isinstance(what, OfUser):
            self.format.hide()
        self.results = RemarkList(self.tr("Results"))
        self.body.addWidget(self._form)
        self.body.addWidget(self.results, 1)
        self.results.hide()
        self.resize(640, 200)

    async def prepare(self) -> None:
        self.ok.setEnabled(True)
        self.path.setFocus()

    async def proceed(self) -> None:
        if not self.path.text().strip():
            raise BadInputError(self.tr("No destination was given; type one, or browse."))
        self._form.setEnabled(False)
        with self.showing_progress():
            done = await self.shell.jobs.call(export_to, self._what, self.path.text(), self.format.current == "lines")
        said = self.tr("Exported {0} to {1}.").format(f"{done.count:,}", done.to)
        remarks = [Remark(stored, self.tr("Written as {0}").format(name), "warning") for stored, name in done.renamed]
        remarks += map(Remark, done.problems)
        if not remarks:
            self.shell.notify(said, "good")
            self.finish()
            return
        self.banner.say(said, "warning")
        self.results.set_rows(remarks)
        self.results.show()
        self._form.hide()
        self.offer_only_close()
        self.fit_height(400)

    def advance(self, progress: Progress) -> None:
        super().advance(progress)
        if progress.done:
            self.banner.say(self.tr("Exported {0} so far…").format(f"{progress.done:,}"))

    def failed(self, error: InspectorError) -> None:
        super().failed(error)
        self._form.setEnabled(True)
        self.ok.setEnabled(True)

    def _fit_suffix(self) -> None:
        self.path.setText(self.path.text().removesuffix(_LINES) + (_LINES if self.format.current == "lines" else ""))

    async def _browse(self) -> None:
        if folder := await choose_folder(self, self.tr("Export into")):
            self.path.setText(str(Path(folder, self._name)))
            self._fit_suffix()
