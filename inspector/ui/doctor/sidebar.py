"""The examination, its progress and its findings."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import replace

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QCheckBox, QMenu

from inspector.api.doctor import dismiss, examine
from inspector.model.errors import InspectorError
from inspector.model.findings import Finding
from inspector.model.progress import Progress
from inspector.ui.doctor.coverage import CoveragePanel
from inspector.ui.doctor.details import FindingDetails
from inspector.ui.doctor.findings import FindingRow, Findings, kind_of, rows_of
from inspector.ui.long_panel import LongPanel, progress_text
from inspector.ui.shell import Shell
from inspector.ui.widgets.controls import icon_button
from inspector.ui.widgets.labels import ElidedLabel, Label, tooltip
from inspector.ui.widgets.layout import column, row, splitter, surface
from inspector.ui.widgets.notices import Banner, Placeholder
from inspector.ui.words import counted


class DoctorSidebar(LongPanel):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._examined = self.state.opened.value
        self._findings: list[Finding] = []
        self._summary = ElidedLabel(look="small", tone="muted")
        self._skipped = Banner()
        self._list = Findings(self.tr("Findings"))
        self._holder = Placeholder(self._list)
        self._details = FindingDetails(shell)
        self._coverage = CoveragePanel()
        self._is_complete = False
        self._wanted: Hashable = None
        self._folded: dict[Hashable, bool] = {}
        self._with_dismissed = QCheckBox()
        self._with_dismissed.hide()
        again = icon_button("arrow-clockwise", self.tr("Check again"), self.reload)
        heading = row(Label(self.tr("Doctor"), "title"), (self._summary, 1), self.stop_button, again)
        top = column(heading, self._with_dismissed, margins=(12, 8, 8, 2), spacing=4)
        self._below = surface(column(self._details, self._coverage))
        self._below.hide()
        parts = splitter("doctor", Qt.Orientation.Vertical, (self._holder, 280), (self._below, 340))
        self.setLayout(column(top, self.progress, (parts, 1), self.outdated, self._skipped, spacing=0))
        self.setFocusProxy(self._list)
        self._list.picked.connect(self._open)
        self._list.opened.connect(self._open)
        self._list.folding_wanted.connect(self._fold)
        self._list.menu_wanted.connect(self._show_menu)
        self._with_dismissed.toggled.connect(self._show_all)
        self._details.dismissal_wanted.connect(lambda: self._toggle([*filter(None, [self._details.finding])]))

    def turn_to(self, finding: Finding) -> None:
        """Open it now, or when the examination that is starting has come to it."""
        self._wanted = finding.identity
        self._fold(finding, False)

    def reload(self) -> None:
        if self._examined is not self.state.opened.value:
            self._examined, self._findings = self.state.opened.value, []
            self._is_complete = False
            self._show()
            self._summary.setText("")
            self._skipped.say("")
            self._holder.expect()
        super().reload()

    async def read(self, quietly: bool) -> None:
        if self.state.opened.value is None:
            return
        findings: list[Finding] = []
        early: list[Finding] = []  # shown until the whole examination confirms or drops them
        skipped: list[str] = []
        coverage = None
        if not quietly:
            self._findings, self._is_complete = [], False
            self._show()
            self._skipped.say("")
            self._holder.show_notice(self.tr("Checking…"), icon="hourglass")
            async for report in self.shell.jobs.stream(examine, first_look=True):
                early += report.findings
            self._findings = early
            self._show()
        async for report in self.shell.jobs.stream(examine):
            findings += report.findings
            skipped += report.skipped
            coverage = report.coverage
            if report.findings and not quietly:
                found = {finding.identity for finding in report.findings}
                early = [finding for finding in early if finding.identity not in found]
                self._findings = findings + early
                self._show()
        self._findings, self._is_complete = findings, True
        if coverage:
            self._coverage.show_coverage(coverage, skipped)
        self._show_all()
        said = self.tr("Not checked ({0}): {1}").format(len(skipped), skipped[0][:200]) if skipped else ""
        self._skipped.say(said, "warning")
        self._skipped.message.setToolTip(tooltip("\n".join(skipped[:20])))

    def failed(self, error: InspectorError) -> None:
        self._summary.setText("")
        if self._list.rows:
            self._skipped.say(str(error), "bad", (self.tr("Try again"), self.reload))
        else:
            self._holder.show_error(error, self.reload)

    def stopped(self) -> None:
        self._summary.setText(self.tr("Stopped before the end"))
        if not self._list.rows:
            self._holder.show_notice(self.tr("Stopped"), offer=(self.tr("Check again"), self.reload))

    def advance(self, progress: Progress) -> None:
        super().advance(progress)
        if not self._is_complete:
            self._summary.setText(progress_text(progress))

    def _show(self) -> None:
        shown = (
            self._findings if self._with_dismissed.isChecked() else [it for it in self._findings if not it.dismissed]
        )
        self._list.set_rows(list(rows_of(shown, self._folded)))
        if shown:
            self._holder.show_content()
        open_id = self._wanted or (self._details.finding and self._details.finding.identity)
        if self._wanted:
            self._list.select(self._wanted)
        self._show_below(next((it for it in shown if it.identity == open_id), None) if open_id else None)

    def _fold(self, finding: Finding, folded: bool) -> None:
        self._folded[kind_of(finding)] = folded
        self._show()

    def _show_below(self, finding: Finding | None) -> None:
        """The open finding or, if nothing is grave, what was checked."""
        is_quiet = self._is_complete and all(it.severity == "note" or it.dismissed for it in self._findings)
        self._details.show_finding(finding)
        self._coverage.setVisible(is_quiet and finding is None)
        self._below.setVisible(is_quiet or finding is not None)

    def _show_all(self) -> None:
        self._show()
        counts = Counter(finding.severity for finding in self._findings if not finding.dismissed)
        words = [
            (counts["error"], self.tr("{0} error"), self.tr("{0} errors")),
            (counts["warning"], self.tr("{0} warning"), self.tr("{0} warnings")),
            (counts["note"], self.tr("{0} note"), self.tr("{0} notes")),
        ]
        self._summary.setText(", ".join(counted(*parts) for parts in words if parts[0]))
        dismissed = len(self._findings) - counts.total()
        self._with_dismissed.setText(self.tr("Show dismissed ({0})").format(dismissed))
        self._with_dismissed.setVisible(bool(dismissed))
        if not self._list.rows:
            if dismissed:
                title = self.tr("Nothing else is wrong in what was checked")
            else:
                title = self.tr("Nothing is wrong in what was checked")
            self._holder.show_notice(title, icon="check-circle", tone="good")

    def _open(self, row: FindingRow) -> None:
        self._wanted = None
        self._show_below(row.finding)
        for lead in row.finding.evidence[:1]:
            self.shell.go(lead.moment, lead.subject)

    def _show_menu(self, position: QPoint) -> None:
        if (current := self._list.current) is None:
            return
        finding = current.finding
        alike = [it for it in self._findings if (it.code, it.dismissed) == (finding.code, finding.dismissed)]
        menu = QMenu(self)
        if not current.total:
            one = self.tr("Bring back") if finding.dismissed else self.tr("Dismiss for good")
            menu.addAction(one, lambda: self._toggle([finding]))
        every = (
            self.tr("Bring back all {0} of this kind") if finding.dismissed else self.tr("Dismiss all {0} of this kind")
        )
        menu.addAction(every.format(len(alike)), lambda: self._toggle(alike))
        menu.aboutToHide.connect(menu.deleteLater)
        menu.popup(position)

    def _toggle(self, findings: list[Finding]) -> None:
        async def save() -> None:
            dismissed, ids = not findings[0].dismissed, {finding.identity for finding in findings}
            await self.shell.clicks.call(dismiss, [replace(it, evidence=()) for it in findings], dismissed)
            self._findings[:] = [
                replace(it, dismissed=dismissed) if it.identity in ids else it for it in self._findings
            ]
            self._show_all()

        if findings:
            self.shell.start(save())
