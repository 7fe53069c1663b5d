"""What differs between two moments: files in all three places, and the state's other fields."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

from PySide6.QtCore import QRect
from PySide6.QtGui import QFontMetrics, QPainter
from PySide6.QtWidgets import QFrame

from inspector.api.diff import compare_trees, unplaced_warning
from inspector.api.fields import field_between
from inspector.model.address import StateAddress
from inspector.model.diff import ChangedFile, DiffKind, TreeDiff
from inspector.model.subjects import Comparison, Given, Subject, TreeComparison
from inspector.model.text import one_line, visible_name
from inspector.model.writes import UNKNOWN, Write
from inspector.ui.icons import PLACE_ICONS, paint_icon
from inspector.ui.shell import Shell
from inspector.ui.state import WindowState
from inspector.ui.theme import ROW_HEIGHT, Tone, font
from inspector.ui.widgets.labels import ElidedLabel, Label, shortened
from inspector.ui.widgets.layout import column
from inspector.ui.widgets.notices import Banner
from inspector.ui.widgets.rows import RowList, paint_text
from inspector.ui.words import place_name

_LETTERS: dict[DiffKind, tuple[str, Tone]] = {
    "added": ("A", "good"),
    "modified": ("M", "muted"),
    "deleted": ("D", "bad"),
    "renamed": ("R", "accent"),
}
_IN_DOUBT: tuple[str, Tone] = ("?", "warning")
_NOTE_HEIGHT = 14


def writes_between(state: WindowState, trees: TreeComparison) -> Sequence[Write] | None:
    """Those of the timeline's writes that can bear on a comparison, so that nothing is placed again for it."""
    thread_id, found, outline = trees.after.thread_id, state.thread_writes.value, state.outline.value
    if not trees.before.thread_id == thread_id == state.thread_id.value:
        return None
    writes = [it for it in found.writes if it.backend != "state"] if found else []
    ends = [outline.checkpoints.get(it.checkpoint_id or outline.head) for it in (trees.before, trees.after) if outline]
    if outline is None or ends[0] is None or ends[1] is None:
        return writes
    # Checkpoint ids sort by time.
    shared = max(outline.line(ends[0].main).keys() & outline.line(ends[1].main).keys(), default="")
    if trees.before.checkpoint_id and trees.after.checkpoint_id:
        latest = max(trees.before.checkpoint_id, trees.after.checkpoint_id)
        writes = [it for it in writes if (it.checkpoint_id or "") <= latest]
    recent = [it for it in writes if it.shown_at is None or it.shown_at > shared]
    # Only the earlier writes tell what a deleted folder held.
    return writes if any(it.tool == "delete" for it in recent) else recent


class ChangedFiles(QFrame):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self.tree: TreeDiff | None = None
        self._trees: TreeComparison | None = None
        self._picked: Hashable = None
        self._is_stale = False
        self.setProperty("surface", "panel")
        self.setMinimumWidth(140)
        self.title = ElidedLabel(look="strong")
        self.summary = ElidedLabel(look="small", tone="muted")
        self.files = _Files(self.tr("Changed files"))
        self.files.picked.connect(self._keep)
        self.problems = Banner()
        self.caveats = Label(look="small", tone="faint", wrap=True)
        self.caveats.setContentsMargins(12, 5, 8, 7)
        heading = column(self.title, self.summary, margins=(12, 7, 8, 5), spacing=1)
        self.setLayout(column(heading, (self.files, 1), self.problems, self.caveats, spacing=0))

    def forget(self) -> None:
        """The sources, or what is known of the thread's writes, may have changed."""
        self._is_stale = True

    def is_of(self, subject: Subject | None) -> bool:
        return subject is not None and subject == self._trees

    async def read(self, trees: TreeComparison) -> TreeDiff:
        if self.tree is None or self._is_stale or trees != self._trees:
            writes, self._is_stale = writes_between(self._shell.state, trees), False
            is_new, self._trees = trees != self._trees, None  # A read that is cancelled must be made again.
            self.tree = await self._shell.clicks.call(compare_trees, trees, all_places=True, writes=writes)
            self._trees = trees
            if is_new and self._picked == ("field", "messages", None):
                self._picked = None  # Nearly every step has them, so they would hide its files.
            self._show(trees, self.tree)
        return self.tree

    async def chosen(self) -> Comparison:
        """The highlighted row's two versions."""
        tree, file = self.tree, next(iter(self.files.selected), self.files.rows[0])
        assert tree
        self.files.select(self.files.key(file))
        if file.place == "field":
            trees, reveal = TreeComparison(tree.before, tree.after), self._shell.state.revealed.value
            return await self._shell.clicks.call(field_between, trees, file.path, reveal=reveal)
        if file.versions:
            before = Given(file.address, file.old_path or file.path, file.versions[0], tree.before_note)
            return Comparison(before, replace(before, path=file.path, version=file.versions[1], note=tree.after_note))
        return Comparison(
            StateAddress(tree.before.thread_id, file.old_path or file.path, tree.before.checkpoint_id),
            StateAddress(tree.after.thread_id, file.path, tree.after.checkpoint_id),
        )

    def step(self, direction: int) -> bool:
        """Highlight the next row or the previous, if there is one."""
        files = self.files
        number = files.currentIndex().row() + direction
        if found := 0 <= number < len(files.rows):
            self._keep(files.rows[number])
            files.select(self._picked)
        return found

    def _keep(self, file: ChangedFile) -> None:
        """What the user picked stays open from one step to the next, where that changes it too."""
        self._picked = self.files.key(file)

    def _show(self, trees: TreeComparison, tree: TreeDiff) -> None:
        self.title.setText(trees.title or f"{tree.before_note} → {tree.after_note}")
        changed, same = f"{len(tree.files):,}", f"{tree.unchanged:,}"
        self.summary.setText(self.tr("{0} changed · {1} the same").format(changed, same))
        self.files.set_rows(tree.files)
        if tree.files and not self.files.select(self._picked):
            self.files.select(self.files.key(tree.files[0]))
        self.problems.show_problems(tree.problems)
        self.caveats.setText(" ".join(self._caveats(trees, tree)))
        self.caveats.setVisible(bool(self.caveats.text()))

    def _caveats(self, trees: TreeComparison, tree: TreeDiff) -> list[str]:
        state = self._shell.state
        if not tree.all_places:
            return [self.tr("Threads share the Store and the disk, so only their State files are compared.")]
        said, found, outline = [], state.thread_writes.value, state.outline.value
        if tree.after.thread_id == state.thread_id.value and (found is None or found.provisional):
            said.append(self.tr("Still finding where the thread's writes landed, so more may appear."))
        elif tree.unplaced:
            said.append(unplaced_warning(tree.unplaced))
        start = outline.checkpoints.get(tree.before.checkpoint_id or "") if outline else None
        if trees.title and tree.unchanged and outline and start and start.parent not in outline.checkpoints:
            said.append(self.tr("Nothing is saved before {0}, so what it held is not listed.").format(tree.before_note))
        return said


class _Files(RowList[ChangedFile]):
    picks_for_menu = True  # Its menu is the viewer's.

    def key(self, row: ChangedFile) -> Hashable:
        return row.place, row.path, row.address

    def describe(self, row: ChangedFile) -> str:
        words = {"added": self.tr("added"), "modified": self.tr("modified"), "deleted": self.tr("deleted")}
        change = self.tr("written") if _is_new_or_not(row) else words.get(row.change, self.tr("renamed"))
        counts = row.counts and f"+{row.counts.added} −{row.counts.removed}"
        what = " ".join(filter(None, (visible_name(row.path), change, counts, row.problem)))
        place = (
            self.tr("state field") if row.place == "field" else "" if row.place == "state" else place_name(row.place)
        )
        return ", ".join(filter(None, (what, place, self._note(row))))

    def size_rows(self) -> None:
        for number, file in enumerate(self.rows):
            self.setRowHeight(number, ROW_HEIGHT + _NOTE_HEIGHT * bool(self._note(file)))

    def paint_row(self, painter: QPainter, rect: QRect, row: ChangedFile, selected: bool) -> None:
        top = QRect(rect.left(), rect.top(), rect.width(), ROW_HEIGHT)
        letter, tone = _IN_DOUBT if row.problem or _is_new_or_not(row) else _LETTERS[row.change]
        paint_text(painter, top, letter, tone, font(11, bold=True))
        glyph = QRect(top.left() + 14, top.center().y() - 5, 13, 13)
        if row.place == "field":
            paint_icon(painter, glyph, "brackets-curly", "state")
        else:
            paint_icon(painter, glyph, PLACE_ICONS[row.place], row.place)
        rest = top.adjusted(32, 0, 0, 0)
        in_doubt = row.versions and UNKNOWN in row.versions
        note_area = rest.translated(0, _NOTE_HEIGHT + 1)
        paint_text(painter, note_area, self._note(row), "warning" if in_doubt else "faint", font(11), middle=True)
        added, removed = row.counts or (0, 0)
        parts: list[tuple[str, int, Tone]] = [("−", removed, "bad"), ("+", added, "good")]
        for sign, count, colour in parts:
            if count:
                rest.adjust(0, 0, -5 - paint_text(painter, rest, f"{sign}{count:,}", colour, font(11), right=True), 0)
        name = one_line(visible_name(row.path.removeprefix("/")), 300)
        paint_text(painter, rest, shortened(name, QFontMetrics(font()), rest.width(), middle=True))

    def _note(self, row: ChangedFile) -> str:
        before, after = (it.certainty for it in row.versions) if row.versions else ("known", "known")
        notes = (
            row.old_path and self.tr("from {0}").format(visible_name(row.old_path)),
            {"rebuilt": self.tr("before is rebuilt"), "unknown": self.tr("before is unknown")}.get(before),
            after == "unknown" and self.tr("after is unknown"),
        )
        return " · ".join(it for it in notes if isinstance(it, str) and it)


def _is_new_or_not(file: ChangedFile) -> bool:
    """Nothing tells whether it was there before."""
    return file.change == "modified" and file.versions is not None and file.versions[0] == UNKNOWN
