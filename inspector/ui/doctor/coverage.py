"""What the doctor checked and what it couldn't, shown when it finds nothing grave."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout

from inspector.model.coverage import tell_coverage
from inspector.model.findings import Coverage
from inspector.ui.theme import Tone
from inspector.ui.widgets.labels import Label
from inspector.ui.widgets.layout import STRETCH, column, row, scrolling, surface
from inspector.ui.widgets.notices import IconLabel

_MOST_SKIPPED = 20


class CoveragePanel(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self._scroll = scrolling(QFrame())
        self.setLayout(column(self._scroll))
        self.hide()

    def show_coverage(self, coverage: Coverage, skipped: Sequence[str]) -> None:
        read, checked, unchecked = tell_coverage(coverage)
        unchecked = [*(line[:300] for line in skipped[:_MOST_SKIPPED]), *unchecked]
        body = column(
            Label(read, "small", wrap=True),
            *(4, Label(self.tr("NOT CHECKED"), "section")),
            *(_line(it, "info", "muted") for it in unchecked),
            *(4, Label(self.tr("CHECKED FOR"), "section")),
            *(_line(it, "check-circle", "good") for it in checked),
            STRETCH,
            margins=(12, 10),
            spacing=4,
        )
        self._scroll.setWidget(surface(body, "base"))


def _line(text: str, icon: str, tone: Tone) -> QHBoxLayout:
    mark, label = IconLabel(icon, tone, 14), Label(text, "small", "muted", wrap=True, selectable=True)
    label.setMinimumWidth(40)
    line = row(mark, (label, 1), spacing=6)
    line.setAlignment(mark, Qt.AlignmentFlag.AlignTop)
    return line
