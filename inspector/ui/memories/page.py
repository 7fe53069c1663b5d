"""The Memories page: it reads the table that the tree, the filter and the headings ask for."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtGui import QHideEvent, QKeyEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QMenu

from inspector.api.memories import count_items, item_table
from inspector.api.trees import store_is_huge
from inspector.model.address import StoreAddress
from inspector.model.errors import BadInputError, InspectorError
from inspector.model.item_filter import FieldPath, ItemFilter, ItemOrder, Pattern, field_term
from inspector.model.item_table import ItemRow, ItemTable
from inspector.model.secrets import MASK
from inspector.model.subjects import Entry
from inspector.ui.cleanup.dialogs import edit_item
from inspector.ui.copying import compare_items, import_items
from inspector.ui.icons import icon
from inspector.ui.long_panel import LongPanel
from inspector.ui.memories.actions import SelectionBar
from inspector.ui.memories.columns import Kind, TableColumn
from inspector.ui.memories.details import ItemDetails
from inspector.ui.memories.filter_bar import FilterBar
from inspector.ui.memories.namespaces import NamespacePanel
from inspector.ui.memories.origins import OriginFeed
from inspector.ui.memories.table import ItemList
from inspector.ui.recall.bar import MeaningBar
from inspector.ui.replay import show_write
from inspector.ui.shell import Shell
from inspector.ui.state import Selection
from inspector.ui.widgets.controls import button, icon_button, pop_up
from inspector.ui.widgets.labels import literal
from inspector.ui.widgets.layout import column, row, splitter, surface
from inspector.ui.widgets.notices import Placeholder

# Rows come as the list is scrolled, up to as many as stay quick. Past those, it turns pages.
_LIMITS = (200, 1_000, 3_000)
_SCROLL_PAUSE_MS = 120

Ranking = Callable[[ItemFilter], Awaitable[ItemTable]]
"""A search that gives the table its rows, best first."""


class MemoriesPage(LongPanel):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._wanted: ItemFilter | BadInputError = ItemFilter()
        self._offset, self._limit = 0, _LIMITS[0]
        self._table = ItemTable()
        self._ranking: Ranking | None = None
        self._total: int | None = None
        self._is_stale = True
        self._fields: list[FieldPath] = []
        self._chosen_fields: dict[Pattern, list[FieldPath]] = {}
        self._origins = OriginFeed(shell)
        self.bar, self.namespaces, self.items = FilterBar(), NamespacePanel(shell), ItemList(self._origins)
        self.selection, self.details = SelectionBar(shell, self.items), ItemDetails(shell, self._origins)
        self._columns = icon_button("columns", self.tr("Columns"), self._show_columns_menu)
        add = button(self.tr("Add…"), self._add, icon_name="plus")
        compare = icon_button("git-diff", self.tr("Compare…"), self._compare)
        bring_in = button(self.tr("Import…"), lambda: import_items(shell), "flat", "download-simple")
        self.tools = row((self.bar, 1), self._columns, compare, bring_in, add, spacing=4)
        self.above = column(self.tools, margins=(10, 7, 8, 7), spacing=6)
        top = surface(self.above, "panel", "bottom")
        self._holder = Placeholder(surface(column(self.items.headings, 2, (self.items, 1), spacing=0)))
        self.progress.setFixedHeight(2)
        footer = self.selection.layout()
        assert footer
        footer.addWidget(self.stop_button)
        rows = surface(column(self.progress, (self._holder, 1), self.outdated, self.selection, spacing=0), "base")
        down = splitter("memories_down", Qt.Orientation.Vertical, (rows, 500), (self.details, 290))
        across = splitter("memories", Qt.Orientation.Horizontal, (self.namespaces, 215), (down, 1000))
        across.setStretchFactor(1, 1)
        self._page = Placeholder(surface(column(top, (across, 1), spacing=0)))
        self.setLayout(column(self._page))
        self.setFocusProxy(self.items)
        self._scrolled = QTimer(self, singleShot=True, interval=_SCROLL_PAUSE_MS)
        self._connect()
        self.meaning = MeaningBar(self)

    def _connect(self) -> None:
        items = self.items
        self.bar.changed.connect(self._filter_changed)
        self.bar.left.connect(items.setFocus)
        self.namespaces.chosen.connect(self.bar.set)
        self.selection.turned.connect(self._turn)
        self.details.edit_wanted.connect(lambda: self._edit(self.details.item))
        self.details.conversation_wanted.connect(lambda: self._open_conversation(self.details.item))
        items.picked.connect(self._show_item)
        items.opened.connect(self._edit)
        items.author_clicked.connect(self._open_conversation)
        items.up_wanted.connect(lambda: self.bar.set(self.pattern[:-1]))
        items.menu_wanted.connect(self._show_row_menu)
        items.headings.clicked.connect(self._heading_clicked)
        for signal in (items.verticalScrollBar().valueChanged, items.verticalScrollBar().rangeChanged):
            signal.connect(lambda *_: self._scrolled.start())
        self._scrolled.timeout.connect(self._follow_scroll)
        self.state.selection.add(items, self._highlighted)
        # However slow the table is to read, it must show a change that the user made.
        self.shell.changes_under_way.changed.connect(self._forget_duration)
        self.state.revealed.changed.connect(self.reload)
        self.state.opened.changed.connect(self._forget)

    @property
    def pattern(self) -> Pattern:
        return self._wanted.pattern if isinstance(self._wanted, ItemFilter) else ()

    def go_to(self, pattern: Pattern, where: str = "") -> None:
        self.bar.set(pattern, where)

    def rank_by(self, ranking: Ranking | None) -> None:
        """List what a search finds, in place of all that pass the filter. None goes back to those."""
        self._ranking, self._total, self.items.is_ranked = ranking, None, ranking is not None
        self.items.tick_all(False)
        self._start_over()

    def refresh(self) -> None:
        self._total = None
        super().refresh()

    async def read(self, quietly: bool) -> None:
        opened, wanted = self.state.opened.value, self._wanted
        if not (opened and opened.store):
            detail = self.tr("Memories are the items of a Store. Add its SQLite file or database URL.")
            offer = self.tr("Add a source…"), self.shell.open_wanted.emit
            self._page.show_notice(self.tr("No Store is open"), detail, "database", offer)
            return
        self._page.show_content()
        self.bar.expires.setVisible(opened.has_ttl)
        if isinstance(wanted, BadInputError):
            self._show_nothing()
            self._holder.show_notice(self.tr("Can't use that filter"), str(wanted), "funnel", tone="warning")
            return
        if self._is_stale:
            self._holder.expect()
        if self._ranking:
            self._show(wanted, replace(await self._ranking(wanted), has_more=False))
            return
        order, shell = self.items.order, self.shell
        is_direct = wanted.is_only_pattern and None not in wanted.pattern and order == ItemOrder()
        worker = shell.clicks if is_direct or not await shell.clicks.call(store_is_huge) else shell.jobs
        table = await worker.call(item_table, wanted, order, self._offset, self._limit, self.state.revealed.value)
        if not table.rows and self._offset:
            self._turn(-1)
            return
        self._show(wanted, table)
        if self._total is None:
            self._total = await shell.jobs.call(count_items, wanted)
            self._show_count(wanted)

    def failed(self, error: InspectorError) -> None:
        self._show_nothing()
        self._holder.show_error(error, self.reload)

    def stopped(self) -> None:
        self._show_nothing()
        self._holder.show_notice(self.tr("Stopped"), offer=(self.tr("Try again"), self.reload))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._scrolled.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._origins.stop()

    def event(self, event: QEvent) -> bool:
        # Here, Find is for the table and not for the viewer's text.
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and self._is_find(event):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._is_find(event) or QKeySequence(event.keyCombination()) == QKeySequence("Ctrl+L"):
            typed = self.bar.text if self._is_find(event) else self.bar.namespace
            typed.setFocus()
            typed.selectAll()
        elif event.key() == Qt.Key.Key_Left and self.items.hasFocus():
            self.namespaces.setFocus()
        else:
            super().keyPressEvent(event)

    def _is_find(self, event: QKeyEvent) -> bool:
        return event.matches(QKeySequence.StandardKey.Find) and not self.details.isAncestorOf(self.focusWidget())

    def _show(self, wanted: ItemFilter, table: ItemTable) -> None:
        is_new, self._is_stale, self._table = self._is_stale, False, table
        items, number = self.items, self.items.currentIndex().row()
        if is_new or not self._fields:
            self._fields = self._chosen_fields.get(wanted.pattern, _suggested(table, wanted, items.order))
        self._show_columns()
        if not table.has_more:
            self._total = self._offset + len(table.rows)
            if not self._offset:  # What has gone, or no longer matches, is not selected.
                items.flipped &= {it.address for it in table.rows}
        if table.rows and (is_new or not items.selected):
            items.select(table.rows[0 if is_new else min(max(number, 0), len(table.rows) - 1)].address)
        if is_new:
            items.scrollToTop()
        self._show_item(items.current)
        self._show_count(wanted)
        self._scrolled.start()
        if table.rows:
            self._holder.show_content()
        elif wanted.is_only_pattern and not self._ranking:
            self._holder.show_notice(
                self.tr("No memories here"), icon="brain", offer=(self.tr("Add a memory…"), self._add)
            )
        else:
            offer = self.tr("Clear the filter"), lambda: self.bar.set(text="")
            self._holder.show_notice(self.tr("Nothing matches"), icon="funnel", offer=offer)

    def _show_columns(self) -> None:
        opened = self.state.opened.value
        known: dict[Kind, object] = {
            "author": opened and opened.checkpoints,
            "expires": opened and opened.has_ttl,
            "embedded": any(it.embedded is not None for it in self._table.rows),
        }
        kinds: list[Kind] = ["owner", "size", "updated", *(kind for kind, is_known in known.items() if is_known)]
        self.items.show_table(self._table, self.pattern, self._fields, kinds)

    def _show_count(self, wanted: ItemFilter) -> None:
        next_page = self._table.has_more and self._limit == _LIMITS[-1]
        self.selection.show_count(wanted, self._offset, self._total, next_page=next_page)

    def _show_nothing(self) -> None:
        self._table, self._is_stale = ItemTable(), True
        self.items.set_rows(())
        self.details.show_item(None)
        self.selection.show_count(ItemFilter(), 0, 0)
        self.items.tick_all(False)

    def _show_item(self, item: ItemRow | None) -> None:
        self.details.show_item(item)
        if item and self.isVisible():
            self.state.subject.set(Entry(item.address))

    def _filter_changed(self) -> None:
        before = self._wanted
        try:
            self._wanted = self.bar.wanted
            self.namespaces.reveal(self._wanted.pattern)
        except BadInputError as error:
            self._wanted = error
        if self._wanted != before:
            self._total = None
            self.items.tick_all(False)
            self._start_over()

    def _start_over(self, offset: int = 0) -> None:
        self._offset, self._limit, self._is_stale = offset, _LIMITS[-1 if offset else 0], True
        self.reload()

    def _forget(self) -> None:
        self._chosen_fields, self._total, self.items.order = {}, None, ItemOrder()
        self._show_nothing()
        self.bar.set((), "")
        self.rank_by(None)

    def _turn(self, direction: int) -> None:
        self._start_over(max(self._offset + direction * _LIMITS[-1], 0))

    def _follow_scroll(self) -> None:
        if not self.isVisible() or not (in_view := self.items.visible):
            return
        self._origins.look_up([it.address for it in (*self.items.selected, *in_view)])
        scroll = self.items.verticalScrollBar()
        near_end = scroll.maximum() - scroll.value() < 2 * scroll.pageStep()
        if near_end and self._table.has_more and len(self.items.rows) == self._limit < _LIMITS[-1]:
            self._limit = _LIMITS[_LIMITS.index(self._limit) + 1]
            self.reload()

    def _heading_clicked(self, heading: TableColumn) -> None:
        items = self.items
        if heading.kind == "tick":
            items.tick_all(not (items.all_ticked or items.flipped))
        elif heading.order and not items.is_ranked:
            again = heading.sorts(items.order)
            items.order = replace(items.order, descending=not items.order.descending) if again else heading.order
            items.fit_columns()
            self._start_over()

    def _show_columns_menu(self) -> None:
        menu, items = QMenu(self), self.items
        sort = menu.addMenu(icon("sort-ascending"), self.tr("Sort by"))
        sort.setEnabled(not items.is_ranked)
        for heading in (it for it in items.offered if it.order):
            title = self.tr("Key") if heading.kind == "memory" else literal(heading.long_title)
            action = sort.addAction(title, partial(self._heading_clicked, heading))
            action.setCheckable(True)
            action.setChecked(heading.sorts(items.order))
        fields = [TableColumn("field", field=path) for path in dict.fromkeys((*self._fields, *self._table.fields))]
        for group in (fields, [it for it in items.offered if it.kind not in ("tick", "memory", "field")]):
            menu.addSeparator()
            for heading in group:
                action = menu.addAction(literal(heading.long_title), partial(self._toggle_column, heading))
                action.setCheckable(True)
                action.setChecked(
                    heading.field in self._fields if heading.field else heading.kind not in items.hidden_kinds
                )
        pop_up(menu, self._columns.mapToGlobal(self._columns.rect().bottomLeft()))

    def _toggle_column(self, heading: TableColumn) -> None:
        if heading.field:
            others = [path for path in self._fields if path != heading.field]
            self._fields = others if heading.field in self._fields else [*others, heading.field]
            self._chosen_fields[self.pattern] = self._fields
        else:
            self.items.hidden_kinds ^= {heading.kind}
        self._show_columns()

    def _highlighted(self) -> Selection:
        """Menus act on one row. Ticked rows have actions of their own."""
        items = self.items
        return Selection(
            entries=() if items.all_ticked or items.flipped else tuple(it.address for it in items.selected)
        )

    def _show_row_menu(self, position: QPoint) -> None:
        menu, item = QMenu(self), self.items.current
        for path in self._fields if item else ():
            value = item.fields.get(path, MASK) if item else MASK
            if MASK not in value and value[:1] not in "[{" and value[-1] != "…" and (term := field_term(path, value)):
                text = self.tr("Only {0}").format(literal(f"{path[-1]}={value}"))
                menu.addAction(icon("funnel"), text, partial(self.bar.put_term, term.partition("=")[0], term))
        if item and item.address.namespace != self.pattern:
            menu.addAction(icon("funnel"), self.tr("Only its namespace"), partial(self.bar.set, item.address.namespace))
        menu.addSeparator()
        if (highlighted := self._highlighted()).entries:
            self.shell.fill_menu(menu, highlighted)
        else:
            self.selection.fill_menu(menu)
        pop_up(menu, position)

    def _compare(self) -> None:
        compare_items(self.shell, ItemFilter(self.pattern).scope.namespace)

    def _add(self) -> None:
        item, pattern = self.details.item, self.pattern
        fallback = ItemFilter(pattern).scope.namespace
        edit_item(self.shell, "add", StoreAddress(item.address.namespace if item and pattern else fallback, ""))

    def _edit(self, item: ItemRow | None) -> None:
        if item:
            edit_item(self.shell, "edit", item.address)

    def _open_conversation(self, item: ItemRow | None) -> None:
        if item and (author := self._origins.authors.get(item.address)) and author.write:
            show_write(self.shell, author.write)
            self.shell.window.show_panel("chat")


def _suggested(table: ItemTable, wanted: ItemFilter, order: ItemOrder) -> list[FieldPath]:
    """Those that the data suggests, and those that are filtered or sorted by."""
    tested = [path for path in table.fields if any(path[-len(test.path) :] == test.path for test in wanted.fields)]
    fields = dict.fromkeys((*table.fields[: table.suggested], *tested, *filter(None, [order.field])))
    return list(fields)
