"""Compare two namespaces, two Stores, or a Store and an export."""

from collections import Counter

from inspector.api.compare_stores import compare_stores
from inspector.model.address import StoreAddress
from inspector.model.cleanup import ChosenItems
from inspector.model.copying import CopyRequest, StorePart, rebased
from inspector.model.credentials import CredentialError
from inspector.model.errors import InspectorError
from inspector.model.store import Namespace
from inspector.ui.cleanup.job_dialog import JobDialog
from inspector.ui.copying.copy_dialog import CopyDialog
from inspector.ui.copying.items_and_diff import ItemsAndDiff, ListedItem
from inspector.ui.copying.store_choice import StoreChoice
from inspector.ui.shell import Shell
from inspector.ui.theme import Tone
from inspector.ui.widgets.controls import button
from inspector.ui.widgets.labels import Label

_MOST_LISTED = 20_000


class CompareDialog(JobDialog):
    def __init__(self, shell: Shell, namespace: Namespace, other: Namespace | None = None) -> None:
        super().__init__(shell)
        self.name(self.tr("Compare items"), self.tr("Compare"))
        self.cancel.setText(self.tr("Close"))
        self._ready = other is not None
        self.first = StoreChoice(shell, self.tr("First"), self.tr("the whole Store"))
        self.second = StoreChoice(shell, self.tr("Second"), self.tr("the same"))
        self.first.show_part(StorePart(namespace))
        self.second.show_part(StorePart(other or namespace))
        self.second.address.setPlaceholderText(self.tr("This Store, or a .jsonl export, a file or a URL"))
        self.subtitle.setText(self.tr("Only values are compared, not times, TTLs or vectors."))
        self._summary = Label(wrap=True, selectable=True)
        self.items = ItemsAndDiff(shell, self.tr("Differences"), (self.tr("First"), self.tr("Second")))
        self._take = button(self.tr("Copy the second's to the first…"), self._copy_back, icon_name="arrow-up")
        for widget in (self.first, self.second, self._summary):
            self.body.addWidget(widget)
        self.body.addWidget(self.items, 1)
        self.buttons.insertWidget(0, self._take)
        self.finished.connect(self.items.stop)
        for side in (self.first, self.second):
            side.changed.connect(self._start_over)
        self.resize(1000, 0)
        self._start_over()

    async def prepare(self) -> None:
        self.second.address.setFocus()
        if self._ready:
            await self.proceed()

    async def proceed(self) -> None:
        self.banner.say("")
        first = await self.first.part()
        second = await self.second.part(first.namespace)
        with self.showing_progress():
            found = await self.shell.jobs.call(compare_stores, first, second)
        looks: dict[str, tuple[str, Tone]] = {
            "modified": (self.tr("Modified"), "warning"),
            "added": (self.tr("Only in the second"), "good"),
            "deleted": (self.tr("Only in the first"), "bad"),
        }
        counts, shown = Counter(row.change for row in found.differences), found.differences[:_MOST_LISTED]
        parts = [f"{looks[change][0]}: {count:,}" for change, count in sorted(counts.items())]
        parts = [*(parts or [self.tr("No items differ")]), self.tr("The same: {0}").format(f"{found.same:,}")]
        if len(shown) < len(found.differences):
            parts.append(self.tr("The first {0} are listed").format(f"{len(shown):,}"))
        self._summary.setText("  ·  ".join(parts))
        self._summary.show()
        self.banner.say("\n".join(found.warnings), "warning")
        for widget in (self.items, self._take):
            widget.setVisible(bool(shown))
        self.items.show_items([ListedItem(row.namespace, row.key, *looks[row.change]) for row in shown], first, second)
        self.items.list.setFocus()
        self.ok.setEnabled(True)
        self.fit_height(720 if shown else 0)

    def failed(self, error: InspectorError) -> None:
        self._start_over(cancel=False)
        super().failed(error)
        if isinstance(error, CredentialError):
            self.first.ask_for(error)
            self.second.ask_for(error)

    def _start_over(self, *, cancel: bool = True) -> None:
        if cancel:
            self.shell.tasks.cancel(self)
        self.items.stop()
        self.banner.say("")
        for widget in (self.items, self._summary, self._take, self.bar):
            widget.hide()
        self.ok.setEnabled(True)
        self.fit_height()

    def _copy_back(self) -> None:
        """Preview copying the highlighted items over, as when an export has what was lost."""
        first, second = self.items.sides
        rows = self.items.list.selected
        chosen = tuple(StoreAddress(rebased(it.namespace, first.namespace, second.namespace), it.key) for it in rows)
        if chosen:
            dialog = CopyDialog(self.shell, CopyRequest(second, first, ChosenItems(chosen), overwrite=True), ready=True)
            dialog.accepted.connect(self.accept)
            dialog.present()
