"""A list of items, each with a word for what becomes of it, and the diff of the one that is picked."""

from typing import NamedTuple

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QFrame

from inspector.api.compare_stores import item_diff
from inspector.model.copying import ItemDifference, StorePart
from inspector.model.store import Namespace, item_label
from inspector.ui.shell import Shell
from inspector.ui.theme import Tone, font
from inspector.ui.viewer.views import DiffView
from inspector.ui.widgets.controls import field
from inspector.ui.widgets.layout import column, splitter, surface
from inspector.ui.widgets.notices import Placeholder
from inspector.ui.widgets.rows import RowList, paint_text

_WORD_WIDTH = 130


class ListedItem(NamedTuple):
    """`namespace` is as on the diff's first side, and `label` what the row shows, if that is something else."""

    namespace: Namespace
    key: str
    word: str
    tone: Tone
    label: str = ""
    remark: str = ""

    @property
    def name(self) -> str:
        return self.label or item_label(self.namespace, self.key)


class _Rows(RowList[ListedItem]):
    def key(self, row: ListedItem) -> tuple[Namespace, str]:
        return row.namespace, row.key

    def describe(self, row: ListedItem) -> str:
        return f"{row.word}: {row.name} {row.remark}".strip()

    def paint_row(self, painter: QPainter, rect: QRect, row: ListedItem, selected: bool) -> None:
        paint_text(
            painter, QRect(rect.left(), rect.top(), _WORD_WIDTH - 8, rect.height()), row.word, row.tone, font(12)
        )
        rest = rect.adjusted(_WORD_WIDTH, 0, 0, 0)
        taken = paint_text(painter, rest, row.name, middle=True)
        paint_text(painter, rest.adjusted(taken + 10, 0, 0, 0), row.remark, "muted", font(12))


class ItemsAndDiff(QFrame):
    def __init__(self, shell: Shell, name: str, titles: tuple[str, str]) -> None:
        super().__init__()
        self._shell = shell
        self._all: list[ListedItem] = []
        self.sides = StorePart(), StorePart()
        self.list = _Rows(name, many=True)
        self.diff = DiffView(self.tr("Changes"), titles)
        self._filter = field(self.tr("Filter the list"), self.tr("Filter by name or by what happens"), "funnel")
        self._holder = Placeholder(self.diff)
        above = surface(
            column(self._filter, (surface(column(self.list, margins=(1, 4)), "card"), 1), margins=(0, 0, 0, 4))
        )
        below = surface(column(surface(column(self._holder, margins=1), "card"), margins=(0, 4, 0, 0)))
        self.setLayout(column(splitter("", Qt.Orientation.Vertical, (above, 240), (below, 220))))
        self.list.picked.connect(self._show)
        self._filter.textChanged.connect(self._narrow)

    def show_items(self, rows: list[ListedItem], first: StorePart, second: StorePart) -> None:
        self._all, self.sides = rows, (first, second)
        self._narrow()

    def stop(self) -> None:
        self._shell.tasks.cancel(self)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter in the filter must not answer the dialog."""
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Down):
            self.list.setFocus()
        else:
            super().keyPressEvent(event)

    def _narrow(self) -> None:
        rows = self._all
        for word in self._filter.text().casefold().split():
            rows = [row for row in rows if word in f"{row.word} {'.'.join(row.namespace)} {row.key}".casefold()]
        self.list.set_rows(rows)
        if not rows:
            self.stop()
            self._holder.show_notice(self.tr("Nothing matches"), icon="funnel")
            return
        row = next(iter(self.list.selected), rows[0])
        self.list.select(self.list.key(row))
        self._show(row)

    def _show(self, row: ListedItem) -> None:
        self._holder.expect()
        self._shell.start(self._load(row), self, self._holder.show_error)

    async def _load(self, row: ListedItem) -> None:
        name, reveal = ItemDifference(row.namespace, row.key, "modified"), self._shell.state.revealed.value
        # The worker that made the list has the other Store open already.
        self.diff.show_diff(await self._shell.jobs.call(item_diff, *self.sides, name, reveal=reveal))
        self._holder.show_content()
