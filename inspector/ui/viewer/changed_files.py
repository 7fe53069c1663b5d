"""The files that differ between two moments."""

from PySide6.QtCore import QCoreApplication, QRect
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QFrame

from inspector.model.diff import ChangedFile, DiffKind, TreeDiff
from inspector.model.text import visible_name
from inspector.ui.theme import Tone, font
from inspector.ui.widgets.labels import ElidedLabel, Label
from inspector.ui.widgets.layout import column, row
from inspector.ui.widgets.notices import Banner
from inspector.ui.widgets.rows import RowList, paint_text

_LETTERS: dict[DiffKind, tuple[str, Tone]] = {
    "added": ("A", "good"),
    "modified": ("M", "muted"),
    "deleted": ("D", "bad"),
    "renamed": ("R", "accent"),
}
_UNREADABLE: tuple[str, Tone] = ("?", "warning")


def left_out() -> str:
    return QCoreApplication.translate(
        "ChangedFiles", "The Store and the disk are not compared. An entry's History shows its changes there."
    )


class ChangedFiles(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("surface", "panel")
        self.setMinimumWidth(140)
        self.summary = ElidedLabel(look="small", tone="muted")
        self.files = _Files(self.tr("Changed files"), tone="state")
        self.problems = Banner()
        scope = row(Label(left_out(), "small", "faint", wrap=True), margins=(12, 5, 8, 7))
        self.setLayout(
            column(row(self.summary, margins=(12, 7, 8, 5)), (self.files, 1), self.problems, scope, spacing=0)
        )

    def show_tree(self, tree: TreeDiff) -> None:
        changed, same = f"{len(tree.files):,}", f"{tree.unchanged:,}"
        self.summary.setText(self.tr("{0} changed · {1} the same").format(changed, same))
        self.files.set_rows(tree.files)
        self.problems.show_problems(tree.problems)


class _Files(RowList[ChangedFile]):
    picks_for_menu = True  # Its menu is the viewer's.

    def key(self, row: ChangedFile) -> str:
        return row.path

    def describe(self, row: ChangedFile) -> str:
        words = {"added": self.tr("added"), "modified": self.tr("modified"), "deleted": self.tr("deleted")}
        words["renamed"] = self.tr("renamed from {0}").format(visible_name(row.old_path or ""))
        counts = f" +{row.counts.added} −{row.counts.removed}" if row.counts else ""
        return f"{visible_name(row.path)} {words[row.change]}{counts} {row.problem or ''}".rstrip()

    def paint_row(self, painter: QPainter, rect: QRect, row: ChangedFile, selected: bool) -> None:
        letter, tone = _UNREADABLE if row.problem else _LETTERS[row.change]
        paint_text(painter, rect, letter, tone, font(11, bold=True))
        rest = rect.adjusted(18, 0, 0, 0)
        added, removed = row.counts or (0, 0)
        parts: list[tuple[str, int, Tone]] = [("−", removed, "bad"), ("+", added, "good")]
        for sign, count, colour in parts:
            if count:
                rest.adjust(0, 0, -5 - paint_text(painter, rest, f"{sign}{count:,}", colour, font(11), right=True), 0)
        paint_text(painter, rest, visible_name(row.path.removeprefix("/")), middle=True)
