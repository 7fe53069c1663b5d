"""One finding in full: what happened, the evidence, why it happens, and the fix."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from inspector.model.cleanup import WholeNamespace
from inspector.model.findings import Finding
from inspector.ui.cleanup import preview_deletion
from inspector.ui.copying import copy_into_store, stranded_files
from inspector.ui.doctor.findings import LOOKS, severity_name
from inspector.ui.links import Leads
from inspector.ui.recall import embed_items
from inspector.ui.shell import Shell
from inspector.ui.widgets.controls import button
from inspector.ui.widgets.labels import ElidedLabel, Label
from inspector.ui.widgets.layout import STRETCH, column, row, scrolling, surface


class FindingDetails(QFrame):
    dismissal_wanted = Signal()

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self.finding: Finding | None = None
        self._severity = Label(look="chip")
        self._thread = ElidedLabel(look="small", tone="muted")
        self._message = Label(wrap=True, selectable=True)
        self._evidence_heading = Label(self.tr("EVIDENCE"), "section")
        self._evidence = Leads(lambda lead: shell.go(lead.moment, lead.subject))
        self._why, self._fix = (Label(look="small", tone="muted", wrap=True, selectable=True) for _ in range(2))
        self._fix.set_tone("text")
        self._clean = button(self.tr("Clean up…"), self._clean_up, icon_name="trash")
        self._copy = button(self.tr("Copy into the Store…"), self._copy_into_store, icon_name="database")
        self._embed = button(self.tr("Embed…"), self._embed_items, icon_name="magic-wand")
        self._dismiss = button("", self.dismissal_wanted.emit, icon_name="eye-slash")
        for label in (self._message, self._why, self._fix):
            label.setMinimumWidth(40)
        body = column(
            row(self._severity, (self._thread, 1)),
            self._message,
            *(4, self._evidence_heading, self._evidence),
            *(4, Label(self.tr("WHY IT HAPPENS"), "section"), self._why),
            *(4, Label(self.tr("THE FIX"), "section"), self._fix),
            STRETCH,
            margins=(12, 10),
            spacing=4,
        )
        self._scroll = scrolling(surface(body, "base"))
        buttons = surface(
            row(self._clean, self._copy, self._embed, STRETCH, self._dismiss, margins=(12, 6)), "base", "top"
        )
        self.setLayout(column((self._scroll, 1), buttons, spacing=0))
        self.hide()

    def show_finding(self, finding: Finding | None) -> None:
        if finding != self.finding:
            self._scroll.verticalScrollBar().setValue(0)
        self.finding = finding
        self.setVisible(finding is not None)
        if finding is None:
            return
        advice = finding.advice
        self._severity.setText(severity_name(finding.severity))
        self._severity.set_tone(LOOKS[finding.severity][1])
        titles = (lead.thread_title for lead in finding.evidence if lead.thread_id == finding.thread_id)
        thread = next(titles, None) or finding.thread_id
        self._thread.setText(self.tr("In thread “{0}”").format(thread) if thread else "")
        self._message.setText(finding.message[:1000])
        self._evidence_heading.setVisible(bool(finding.evidence))
        self._evidence.show_leads(finding.evidence)
        self._why.setText(advice.explanation)
        self._fix.setText(advice.fix)
        self._clean.setVisible(finding.removable is not None)
        self._copy.setVisible(bool(stranded_files(self._shell, finding)))
        self._embed.setVisible(finding.code in ("missing-vector", "outdated-vector"))
        self._dismiss.setText(self.tr("Bring back") if finding.dismissed else self.tr("Dismiss for good"))

    def _copy_into_store(self) -> None:
        if self.finding:
            copy_into_store(self._shell, stranded_files(self._shell, self.finding), self.finding.fields.get("prefix"))

    def _embed_items(self) -> None:
        if self.finding:
            embed_items(self._shell, WholeNamespace(self.finding.namespace or ()))

    def _clean_up(self) -> None:
        if self.finding and self.finding.removable:
            preview_deletion(self._shell, self.finding.removable)
