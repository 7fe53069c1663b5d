"""The Memories page's second row: a question, an item to be like, or near-duplicates. It ranks the page's table."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QDoubleSpinBox, QSpinBox, QWidget

from inspector.api import recall_tables
from inspector.api.embedders import stop_embedder
from inspector.api.recall_tables import RankedTable
from inspector.model.address import StoreAddress
from inspector.model.cleanup import MatchingItems
from inspector.model.item_filter import ItemFilter
from inspector.model.item_table import ItemTable
from inspector.model.recall import Embedder, EmbedderError
from inspector.model.vectors import DEFAULT_LIMIT, LARGEST_LIMIT, NEARLY_THE_SAME
from inspector.ui.recall import embed_items, why_no_recall
from inspector.ui.recall.embedder_choice import EmbedderChoice
from inspector.ui.widgets.controls import Segments, button, field
from inspector.ui.widgets.labels import ElidedLabel, Label, literal, tooltip
from inspector.ui.widgets.layout import column, row
from inspector.ui.widgets.notices import Banner, Offer
from inspector.ui.words import counted

if TYPE_CHECKING:
    from inspector.ui.memories.page import MemoriesPage


class MeaningBar(QWidget):
    def __init__(self, page: "MemoriesPage") -> None:
        super().__init__()
        self._page, self._shell, self._choice = page, page.shell, EmbedderChoice.of(page.shell)
        self._like: StoreAddress | None = None
        self._explain = self._embedder_ran = False
        self.toggle = button(self.tr("By meaning"), self._toggled, "flat", "intersect")
        self.toggle.setCheckable(True)
        titles = {
            "question": self.tr("Question"),
            "like": self.tr("More like this"),
            "same": self.tr("Near-duplicates"),
        }
        self.modes = Segments(titles)
        self.question = field(
            self.tr("Question to recall for"), self.tr("What would the agent recall for… (Enter)"), "magnifying-glass"
        )
        self._about = ElidedLabel(tone="muted", middle=True)
        self.limit = QSpinBox(minimum=1, maximum=LARGEST_LIMIT, value=DEFAULT_LIMIT)
        self.likeness = QDoubleSpinBox(minimum=0.5, maximum=1, singleStep=0.01)
        self.limit.setKeyboardTracking(False)
        self.likeness.setKeyboardTracking(False)
        self.likeness.setValue(NEARLY_THE_SAME)
        self.limit.setAccessibleName(self.tr("Limit"))
        self.likeness.setAccessibleName(self.tr("Likeness"))
        self._amount = Label(tone="muted")
        self._embedder = button("", lambda: self._shell.start(self._choice.choose(), self._choice), "flat", "gear")
        self.summary = Banner()
        asking = row(
            self.modes, (self.question, 1), (self._about, 1), self._amount, self.limit, self.likeness, self._embedder
        )
        self.setLayout(column(asking, self.summary, spacing=6))
        page.tools.insertWidget(1, self.toggle)
        page.above.addWidget(self)
        self.modes.chosen.connect(self._mode_chosen)
        self.question.returnPressed.connect(self._search)
        self.question.textChanged.connect(lambda text: None if text else self._search())
        for signal in (self.limit.valueChanged, self.likeness.valueChanged, self._choice.changed):
            signal.connect(lambda *_: self._search())
        page.state.opened.changed.connect(self._follow_store)
        self._follow_store()

    def ask(self) -> None:
        self._open("question")
        self.question.setFocus()
        self.question.selectAll()

    def more_like(self, address: StoreAddress) -> None:
        self._like = address
        self._open("like")

    def _follow_store(self) -> None:
        reason = why_no_recall(self._shell)
        self.toggle.setEnabled(not reason)
        self.toggle.setToolTip(tooltip(reason or self.tr("What store.search would return, and what it would miss")))
        self.toggle.setChecked(False)
        self._like, self._embedder_ran = None, False
        self.question.clear()
        self.hide()

    def _toggled(self) -> None:
        if self.toggle.isChecked():
            self.ask()
            return
        self.hide()
        self._shell.tasks.cancel(self)
        self._page.rank_by(None)
        if self._embedder_ran:  # A local model holds much memory.
            self._embedder_ran = False
            self._shell.start(self._shell.jobs.call(stop_embedder), background=True)

    def _open(self, mode: str) -> None:
        self.toggle.setChecked(True)
        self.modes.select(mode)
        self.show()
        self._search()

    def _mode_chosen(self, mode: str) -> None:
        if mode == "like":
            self._like = self._page.details.item.address if self._page.details.item else None
        self.ask() if mode == "question" else self._search()

    def _search(self, *, explain: bool = False) -> None:
        if not self.toggle.isChecked():
            return
        mode, self._explain = self.modes.current, explain
        for widget, shown in (
            (self.question, mode == "question"),
            (self._embedder, mode == "question"),
            (self._about, mode != "question"),
            (self.limit, mode != "same"),
            (self.likeness, mode == "same"),
        ):
            widget.setVisible(shown)
        self._amount.setText(self.tr("Likeness") if mode == "same" else self.tr("Limit"))
        self.summary.say("")
        self._shell.tasks.cancel(self)
        if mode == "same":
            self._about.setText(self.tr("Items of one namespace whose vectors are nearly the same"))
            self._rank_by(self._near_duplicates)
        elif mode == "like":
            self._about.setText(self._like.label if self._like else self.tr("Select a memory, then click this again"))
            self._rank_by(partial(self._more_like, self._like) if self._like else None)
        else:
            self._shell.start(self._ask(self.question.text()), self)

    async def _ask(self, question: str) -> None:
        self._embedder.setText(self.tr("Choose the embedder…"))
        if embedder := await self._choice.known():
            self._embedder.setText(literal(embedder.label, 40))
        elif question.strip():
            self._shell.start(self._choice.choose(), self._choice)
        self._rank_by(partial(self._recall, question, embedder) if embedder and question.strip() else None)

    def _rank_by(self, ranking: Callable[[ItemFilter], Awaitable[ItemTable]] | None) -> None:
        if ranking or self._page.items.is_ranked:
            self._page.rank_by(ranking)

    async def _recall(self, question: str, embedder: Embedder, wanted: ItemFilter) -> ItemTable:
        jobs, limit, reveal = self._shell.jobs, self.limit.value(), self._shell.state.revealed.value
        self._embedder_ran = True
        try:
            found = await self._choice.use(
                embedder,
                lambda it: jobs.call(recall_tables.recall_table, question, it, wanted, limit, self._explain, reveal),
                self.window(),
            )
        except EmbedderError as error:
            if hosts := error.refused:
                offer = self.tr("Allow it…"), lambda: self._shell.start(self._choice.choose(hosts[0]), self._choice)
                self.summary.say(self.tr("The embedder needs {0}.").format(hosts[0]), "warning", offer)
            raise
        self._summarise_recall(found, wanted)
        return found.table

    def _summarise_recall(self, found: RankedTable, wanted: ItemFilter) -> None:
        said = [counted(found.found, self.tr("The agent gets {0} item."), self.tr("The agent gets {0} items."))]
        offer: Offer | None = None
        if found.without_vector is None:
            offer = self.tr("Show what it misses"), lambda: self._search(explain=True)
        elif any(row.left_out for row in found.table.rows):
            said.append(self.tr("It doesn't get those below the line."))
        if found.without_vector:
            said.append(self.tr("Without a vector, and so never returned: {0}.").format(f"{found.without_vector:,}"))
            offer = self.tr("Embed…"), lambda: embed_items(self._shell, MatchingItems(wanted))
        if found.check and not found.check.warning:
            said.append(self.tr("The embedder matches the stored vectors."))
        self._say(" ".join(said), found, offer)

    async def _more_like(self, address: StoreAddress, wanted: ItemFilter) -> ItemTable:
        reveal = self._shell.state.revealed.value
        found = await self._shell.jobs.call(recall_tables.more_like_table, address, wanted, self.limit.value(), reveal)
        return found.table

    async def _near_duplicates(self, wanted: ItemFilter) -> ItemTable:
        reveal = self._shell.state.revealed.value
        found = await self._shell.jobs.call(recall_tables.duplicates_table, wanted, self.likeness.value(), reveal)
        said = counted(found.found, self.tr("{0} group."), self.tr("{0} groups."))
        meaning = self.tr("A score is the likeness to the first item of its group.")
        self._say(f"{said} {meaning}" if found.found else self.tr("None are this alike; try a lower likeness."), found)
        return found.table

    def _say(self, text: str, found: RankedTable, offer: Offer | None = None) -> None:
        self.summary.say("\n".join((text, *found.notes)), "warning" if found.notes else "accent", offer)
