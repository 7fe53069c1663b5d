"""The list of findings, under a heading for each kind."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import NamedTuple

from PySide6.QtCore import QCoreApplication, QRect, Qt, Signal
from PySide6.QtGui import QFontMetrics, QKeyEvent, QPainter

from inspector.model.findings import MOST_UNFOLDED, Finding, Severity, by_kind
from inspector.model.text import one_line
from inspector.ui.icons import paint_icon
from inspector.ui.theme import Tone, font, theme
from inspector.ui.widgets.rows import RowList, paint_text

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
    is_folded: bool = False


def kind_of(finding: Finding) -> Hashable:
    return finding.severity, finding.code


def severity_name(severity: Severity) -> str:
    return {
        "error": QCoreApplication.translate("doctor", "Error"),
        "warning": QCoreApplication.translate("doctor", "Warning"),
        "note": QCoreApplication.translate("doctor", "Note"),
    }[severity]


def rows_of(findings: Iterable[Finding], folded: Mapping[Hashable, bool]) -> Iterator[FindingRow]:
    """`folded` has the user's choice for each kind that they have opened or closed."""
    for same in by_kind(findings):
        is_folded = folded.get(kind_of(same[0]), len(same) > MOST_UNFOLDED)
        yield FindingRow(same[0], len(same), is_folded)
        yield from () if is_folded else map(FindingRow, same)


class Findings(RowList[FindingRow]):
    folding_wanted = Signal(object, bool)

    def __init__(self, name: str) -> None:
        super().__init__(name, _FINDING_HEIGHT)
        self.clicked.connect(lambda index: self._flip(self.rows[index.row()]))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        row, keys = self.current, Qt.Key
        arrow = keys.Key_Right if row and row.is_folded else keys.Key_Left
        if row and row.total and event.key() in (arrow, keys.Key_Return, keys.Key_Enter, keys.Key_Space):
            self._flip(row)
        else:
            super().keyPressEvent(event)

    def _flip(self, row: FindingRow) -> None:
        if row.total:
            self.folding_wanted.emit(row.finding, not row.is_folded)

    def size_rows(self) -> None:
        for number, row in enumerate(self.rows):
            if row.total:
                self.setRowHeight(number, _HEADING_HEIGHT)

    def key(self, row: FindingRow) -> Hashable:
        return kind_of(row.finding) if row.total else row.finding.identity

    def describe(self, row: FindingRow) -> str:
        finding = row.finding
        if row.total:
            return f"{severity_name(finding.severity)}: {finding.advice.title} ({row.total:,})"
        return self.tr("Dismissed: {0}").format(finding.message) if finding.dismissed else finding.message

    def paint_row(self, painter: QPainter, rect: QRect, row: FindingRow, selected: bool) -> None:
        finding, text_area = row.finding, rect.adjusted(_INDENT, 0, 0, 0)
        if row.total:
            paint_icon(painter, QRect(rect.left(), rect.center().y() - 7, 16, 16), *LOOKS[finding.severity])
            caret = QRect(rect.right() - 12, rect.center().y() - 5, 12, 12)
            paint_icon(painter, caret, "caret-right" if row.is_folded else "caret-down", "faint")
            text_area.setRight(caret.left() - 4)
            taken = paint_text(painter, text_area, f"{row.total:,}", "faint", font(12), right=True)
            text_area.setRight(text_area.right() - 6 - taken)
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
