"""The Store by lifetime, a level of namespaces at a time, and the ways to choose what to delete from it."""

from collections.abc import Callable
from datetime import timedelta

from PySide6.QtWidgets import QLineEdit

from inspector.api.cleanup.overview import availability, expiry_overview
from inspector.model.cleanup import Expired, NotUpdated, OrphanedVectors, Selection, WholeNamespace
from inspector.model.cleanup_rule import parse_age
from inspector.model.errors import BadInputError, InspectorError
from inspector.model.expiry import ExpiryOverview, Lifetimes
from inspector.model.progress import Progress, reporting_to
from inspector.model.store import Namespace, visible_namespace
from inspector.model.text import size_text
from inspector.ui import state
from inspector.ui.cleanup.chart import ExpiryChart
from inspector.ui.cleanup.dialogs import preview_deletion
from inspector.ui.cleanup.namespace_list import TONES, NamespaceList, amounts
from inspector.ui.cleanup.words import amount
from inspector.ui.panel import Panel
from inspector.ui.shell import Shell
from inspector.ui.widgets.controls import button, field, icon_button
from inspector.ui.widgets.labels import ElidedLabel, Label
from inspector.ui.widgets.layout import STRETCH, column, row, surface
from inspector.ui.widgets.notices import Banner, Placeholder


def preview_by_age(shell: Shell, typed: QLineEdit, selection: Callable[[timedelta], Selection]) -> None:
    try:
        preview_deletion(shell, selection(parse_age(typed.text())))
    except BadInputError as error:
        shell.show_error(error)
        typed.setFocus()


class OverviewPanel(Panel):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._under: Namespace = ()
        self._overview: ExpiryOverview | None = None
        self.list = NamespaceList(self.tr("Namespaces"))
        self.list.selectionModel().selectionChanged.connect(self._show_target)
        self.list.opened.connect(lambda chosen: self.go_to(chosen.namespace) if chosen.has_children else None)
        self.list.menu_wanted.connect(lambda position: shell.show_menu(self._selection(), position))
        self.state.selection.add(self.list, self._selection)
        self.chart = ExpiryChart()
        self._database = ElidedLabel(look="small", tone="muted", middle=True)
        self._up = icon_button("arrow-up", self.tr("Up one level"), lambda: self.go_to(self._under[:-1]))
        self._place = ElidedLabel(look="strong", middle=True)
        self._filter = field(self.tr("Filter namespaces"), icon_name="magnifying-glass")
        self._filter.setFixedWidth(200)
        self._filter.textChanged.connect(self.reload)
        self._more = ElidedLabel(look="small", tone="faint")
        self._counts = [Label(look="display") for _ in TONES]
        self._sizes = [Label(look="small", tone="muted") for _ in TONES]
        self._notice, self._orphans = Banner(), Banner()
        self._target = ElidedLabel(look="small", tone="muted", middle=True)
        self._whole_level = button(self.tr("Clear the selection"), self.list.clearSelection, "link")
        self._expired = button("", lambda: preview_deletion(shell, Expired(self._namespace)), "primary", "trash")
        self.age = field(self.tr("Not updated for"), "30d")
        self.age.setText("30d")
        self.age.setFixedWidth(60)
        self.age.returnPressed.connect(self._preview_old)
        self._everything = button(
            self.tr("Delete the namespace…"), lambda: preview_deletion(shell, WholeNamespace(self._namespace))
        )
        self._arrange()
        self.setFocusProxy(self.list)
        self.state.opened.changed.connect(self._start_afresh)

    def go_to(self, namespace: Namespace, containing: str = "") -> None:
        self._under = namespace
        self._filter.setText(containing)
        self.reload()

    async def load(self) -> None:
        if self._overview is None:
            self._holder.show_loading()
        if reason := (await self.shell.clicks.call(availability)).store:
            self._holder.show_notice(self.tr("The Store can't be cleaned up"), reason, "database")
            return
        with reporting_to(self._counting):
            self._show(await self.shell.jobs.call(expiry_overview, self._under, self._filter.text().strip()))

    def _counting(self, progress: Progress) -> None:
        if self._overview is None and progress.done:
            self._holder.show_notice(progress.stage, f"{progress.done:,}", "hourglass")

    def failed(self, error: InspectorError) -> None:
        self._holder.show_error(error, self.reload)

    @property
    def _chosen(self) -> Lifetimes | None:
        """The selected row, or else the whole level. A namespace's own items stand for the level too."""
        rows = [chosen for chosen in self.list.selected if chosen.namespace != self.list.under]
        return rows[0] if rows else self._overview.total if self._overview else None

    @property
    def _namespace(self) -> Namespace:
        return self._chosen.namespace if self._chosen else ()

    def _arrange(self) -> None:
        tiles = [
            (column(Label(title.upper(), "section"), STRETCH, count, size, STRETCH, spacing=0), 1)
            for title, count, size in zip(self.list.titles, self._counts, self._sizes, strict=True)
        ]
        chart = column(Label(self.tr("WHAT EXPIRES WHEN"), "section"), (self.chart, 1), spacing=2)
        self._chart_card = surface(row(chart, margins=(12, 10)), "card")
        summary = row(
            (surface(row(*tiles, margins=(14, 10), spacing=16), "card"), 1), (self._chart_card, 1), spacing=12
        )
        self._table = Placeholder(self.list)
        table = surface(column(self.list.headings, self._table, margins=1, spacing=0), "card")
        by_age = row(
            Label(self.tr("Not updated for")), self.age, button(self.tr("Delete old items…"), self._preview_old)
        )
        self._holder = Placeholder(
            surface(
                column(
                    row(Label(self.tr("Clean up"), "title"), (self._database, 1), spacing=12),
                    self._notice,
                    summary,
                    self._orphans,
                    row(self._up, (self._place, 1), self._more, self._filter),
                    (table, 1),
                    row(self._target, self._whole_level, STRETCH),
                    row(self._expired, by_age, STRETCH, self._everything, spacing=16),
                    margins=(16, 12),
                    spacing=10,
                )
            )
        )
        self.setLayout(column(self._holder))

    def _start_afresh(self) -> None:
        self._overview = None
        self._holder.show_loading()
        self.list.set_rows(())
        self.go_to(())

    def _show(self, overview: ExpiryOverview) -> None:
        under = overview.total.namespace
        if under != self.list.under:
            self.list.set_rows(())
        self._overview, self.list.under = overview, under
        self._database.setText(overview.database)
        self._place.setText(visible_namespace(under, " › ") or self.tr("All namespaces"))
        self._up.setEnabled(bool(under))
        for count, size, total, tone in zip(self._counts, self._sizes, amounts(overview.total), TONES, strict=True):
            count.setText(f"{total.items:,}")
            count.set_tone(tone if total.items else "faint")
            size.setText(size_text(total.size))
        self.chart.show_schedule(overview.schedule)
        self._chart_card.setVisible(overview.has_ttl)
        opened = self.state.opened.value
        if opened and opened.connection.never_writable:
            self._notice.say(self.tr("This connection is marked as never writable: you can preview, but not delete."))
        else:
            self._notice.say("" if overview.has_ttl else self.tr("This Store has no TTL, so clean it up by age."))
        orphans = self.tr("Left behind by deleted items: {0}.").format(amount(overview.orphans, "orphaned embedding"))
        sweep = self.tr("Delete leftovers…"), lambda: preview_deletion(self.shell, OrphanedVectors(under))
        self._orphans.say(orphans if overview.orphans else "", "warning", sweep)
        more = self.tr("Most expired first; filter to reach the other {0}").format(f"{overview.left_out:,}")
        self._more.setText(more if overview.left_out else "")
        self.list.set_rows(overview.children)
        if overview.children:
            self._table.show_content()
        elif typed := self._filter.text().strip():
            everywhere = (self.tr("Look in all namespaces"), lambda: self.go_to((), typed)) if under else None
            self._table.show_notice(self.tr("No namespace matches"), icon="magnifying-glass", offer=everywhere)
        else:
            self._table.show_notice(self.tr("Nothing is stored here"), icon="database")
        self._show_target()
        self._holder.show_content()

    def _show_target(self) -> None:
        chosen = self._chosen
        if chosen is None or self._overview is None:
            return
        within = self.tr("These act on {0} and all below it. Each shows a preview first.").format(
            visible_namespace(chosen.namespace)
        )
        said = within if chosen.namespace else self.tr("These act on the whole Store. Each shows a preview first.")
        if chosen is self._overview.total and self._filter.text().strip():
            said += " " + self.tr("The filter doesn't narrow them; selecting a row does.")
        self._target.setText(said)
        self._whole_level.setVisible(chosen is not self._overview.total)
        delete = self.tr("Delete {0} expired…").format(f"{chosen.expired.items:,}")
        self._expired.setText(delete if chosen.expired.items else self.tr("Nothing has expired"))
        self._expired.setEnabled(chosen.expired.items > 0)
        self._expired.setVisible(self._overview.has_ttl)
        self._everything.setEnabled(bool(chosen.namespace))

    def _preview_old(self) -> None:
        preview_by_age(self.shell, self.age, lambda age: NotUpdated(age, self._namespace))

    def _selection(self) -> state.Selection:
        """The row of a namespace's own items offers nothing, since a namespace's commands reach all below it too."""
        namespaces = (chosen.namespace for chosen in self.list.selected)
        return state.Selection(namespaces=tuple(it for it in namespaces if it != self.list.under))
