"""The list of findings, under a heading for each kind."""

from collections.abc import Hashable, Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from PySide6.QtCore import QCoreApplication, QRect, Qt
from PySide6.QtGui import QFontMetrics, QPainter

from inspector.model.findings import Finding, Severity, in_order
from inspector.model.text import one_line
from inspector.ui.icons import paint_icon
from inspector.ui.theme import Tone, font, theme
from inspector.ui.widgets.rows import RowList, paint_text

MOST_OF_A_KIND = 100
LOOKS: dict[Severity, tuple[str, Tone]] = {
    "error": ("x-circle", "bad"),
    "warning": ("warning", "warning"),
    "note": ("info", "accent"),
}
_HEADING_HEIGHT, _FINDING_HEIGHT, _INDENT = 30, 38, 22


class FindingRow(NamedTuple):
    """A heading stands for `total` findings, of which `finding` is the first."""

    finding: Finding
    total: int = 0


def severity_name(severity: Severity) -> str:
    return {
        "error": QCoreApplication.translate("doctor", "Error"),
        "warning": QCoreApplication.translate("doctor", "Warning"),
        "note": QCoreApplication.translate("doctor", "Note"),
    }[severity]


def rows_of(findings: Iterable[Finding]) -> Iterator[FindingRow]:
    for _, group in groupby(in_order(findings), key=lambda finding: (finding.severity, finding.code)):
        same = list(group)
        yield FindingRow(same[0], len(same))
        yield from map(FindingRow, same[:MOST_OF_A_KIND])


class Findings(RowList[FindingRow]):
    def __init__(self, name: str) -> None:
        super().__init__(name, _FINDING_HEIGHT)

    def size_rows(self) -> None:
        for number, row in enumerate(self.rows):
            if row.total:
                self.setRowHeight(number, _HEADING_HEIGHT)

    def key(self, row: FindingRow) -> Hashable:
        return (row.finding.severity, row.finding.code) if row.total else row.finding.id

    def describe(self, row: FindingRow) -> str:
        finding = row.finding
        if row.total:
            return f"{severity_name(finding.severity)}: {finding.advice.title} ({row.total:,})"
        return self.tr("Dismissed: {0}").format(finding.message) if finding.dismissed else finding.message

    def paint_row(self, painter: QPainter, rect: QRect, row: FindingRow, selected: bool) -> None:
        finding, text_area = row.finding, rect.adjusted(_INDENT, 0, 0, 0)
        if row.total:
            paint_icon(painter, QRect(rect.left(), rect.center().y() - 7, 16, 16), *LOOKS[finding.severity])
            total = f"{row.total:,}"
            count = self.tr("{0} of {1}").format(MOST_OF_A_KIND, total) if row.total > MOST_OF_A_KIND else total
            text_area.setRight(rect.right() - 6 - paint_text(painter, rect, count, "faint", font(12), right=True))
            paint_text(painter, text_area, finding.advice.title, "text", font(bold=True))
            return
        painter.setFont(font(12))
        painter.setPen(theme.colour("faint" if finding.dismissed else "text" if selected else "muted"))
        lines = _two_lines(one_line(self.describe(row), 300), QFontMetrics(font(12)), text_area.width())
        painter.drawText(text_area, Qt.AlignmentFlag.AlignVCenter, lines)


def _two_lines(text: str, metrics: QFontMetrics, width: int) -> str:
    fitted = metrics.elidedText(text, Qt.TextElideMode.ElideRight, width)
    if fitted == text:
        return text
    words = fitted[:-1].rpartition(" ")[0]
    first = words if words and fitted[-2:-1].isascii() else fitted[:-1]  # Chinese breaks anywhere.
    return f"{first}\n{metrics.elidedText(text[len(first) :].lstrip(), Qt.TextElideMode.ElideRight, width)}"
