"""The storage lab: write three files, read them back in nine ways, and compare hashes."""

from collections.abc import Hashable

from PySide6.QtCore import QCoreApplication, QRect
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QProgressBar, QWidget

from inspector.api import run as runs
from inspector.model.errors import InspectorError
from inspector.model.run.lab import LabResult
from inspector.ui.icons import paint_icon
from inspector.ui.run.row_menu import add_row_menu
from inspector.ui.shell import Shell
from inspector.ui.theme import font
from inspector.ui.widgets.dialogs import Dialog
from inspector.ui.widgets.labels import Label
from inspector.ui.widgets.layout import column, row
from inspector.ui.widgets.rows import RowList, paint_text

_COLUMNS = (0.34, 0.29, 0.37)


class LabTable(RowList[LabResult]):
    def __init__(self) -> None:
        super().__init__(QCoreApplication.translate("LabDialog", "Lab results"), 30)

    def key(self, row: LabResult) -> Hashable:
        return row.name

    def describe(self, row: LabResult) -> str:
        verdict = self.tr("as expected") if row.met else self.tr("not as expected")
        return f"{row.title}: {row.problem or row.observed}, {verdict}"

    def paint_row(self, painter: QPainter, rect: QRect, row: LabResult, selected: bool) -> None:
        left = rect.left()
        for share, text in zip(_COLUMNS, (row.title, row.expected, row.problem or row.observed), strict=True):
            cell = QRect(left, rect.top(), int(rect.width() * share) - 24, rect.height())
            paint_text(painter, cell, text, "text" if left == rect.left() else "muted", font(12))
            left += int(rect.width() * share)
        mark = QRect(rect.right() - 16, rect.center().y() - 8, 16, 16)
        paint_icon(painter, mark, "check-circle-fill" if row.met else "x-circle-fill", "good" if row.met else "bad")


class LabDialog(Dialog):
    def __init__(self, parent: QWidget, shell: Shell) -> None:
        table, progress, reads = LabTable(), QProgressBar(), Label(look="mono", tone="muted", selectable=True)
        about = QCoreApplication.translate(
            "LabDialog",
            "For each row, a real agent writes three files to scratch storage, they are read back, and their"
            " SHA-256 hashes are compared. Your data isn't involved.",
        )
        titles = (
            QCoreApplication.translate("LabDialog", "READ WITH"),
            QCoreApplication.translate("LabDialog", "EXPECTED"),
            QCoreApplication.translate("LabDialog", "OBSERVED"),
        )
        weighted = ((Label(title, "section"), int(share * 100)) for title, share in zip(titles, _COLUMNS, strict=True))
        heading = row(*weighted, margins=(12, 0), spacing=0)
        body = column(Label(about, tone="muted", wrap=True), progress, heading, (table, 1), reads, spacing=6)
        title = QCoreApplication.translate("LabDialog", "Storage lab")
        super().__init__(parent, title, body, QCoreApplication.translate("LabDialog", "Close"))
        self._shell, self._table, self._progress, self._reads = shell, table, progress, reads
        self._status = Label(tone="muted")
        self.buttons.insertWidget(0, self._status)
        add_row_menu(table)
        self.cancel.hide()
        self.resize(1120, 580)
        progress.setRange(0, 0)
        progress.setAccessibleName(self.tr("Running"))
        table.picked.connect(self._show_reads)
        self.finished.connect(lambda: shell.tasks.cancel(LabDialog))
        shell.start(self._run(), LabDialog, self._show_error, background=True)

    async def _run(self) -> None:
        titles = [it.title for it in await self._shell.clicks.call(runs.ready_scripts) if it.in_lab]
        self._progress.setRange(0, len(titles))
        self._show_progress(titles)
        async for result in self._shell.jobs.stream(runs.run_lab):
            self._table.set_rows((*self._table.rows, result))
            self._show_progress(titles)
        self._progress.hide()
        if self._table.rows and self._table.current is None:
            self._table.select(self._table.rows[0].name)
            self._show_reads(self._table.rows[0])

    def _show_progress(self, titles: list[str]) -> None:
        done, met = len(self._table.rows), sum(result.met for result in self._table.rows)
        self._progress.setValue(done)
        if done < len(titles):
            self._status.setText(self.tr("Running {0} of {1}: {2}…").format(done + 1, len(titles), titles[done]))
        else:
            self._status.setText(self.tr("{0} of {1} as expected. Pick a row to see its hashes.").format(met, done))

    def _show_reads(self, result: LabResult) -> None:
        line = self.tr("{0} in thread {1}: wrote {2}, read {3}")
        hashes = (
            (it, (it.written or "–")[:12], it.read[:12] if it.read else self.tr("nothing")) for it in result.reads
        )
        self._reads.setText("\n".join(line.format(it.path, it.thread_id, wrote, read) for it, wrote, read in hashes))

    def _show_error(self, error: InspectorError) -> None:
        self._progress.hide()
        self._status.clear()
        self._reads.setText(str(error))
