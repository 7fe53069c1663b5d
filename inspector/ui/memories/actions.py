"""Below the rows: how many there are, and what can be done with those that are selected."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QMenu, QPushButton

from inspector.model.cleanup import ChosenItems, MatchingItems
from inspector.model.item_filter import ItemFilter
from inspector.ui.cleanup.dialogs import export_items, preview_deletion, preview_ttl
from inspector.ui.copying import copy_items, move_items
from inspector.ui.memories.table import ItemList
from inspector.ui.shell import Shell
from inspector.ui.widgets.controls import button
from inspector.ui.widgets.labels import ElidedLabel, Label
from inspector.ui.widgets.layout import STRETCH, row
from inspector.ui.words import counted

_Action = Callable[[Shell, ChosenItems | MatchingItems], object]


class SelectionBar(QFrame):
    """The actions take the ticked items or, with none ticked, the highlighted one."""

    turned = Signal(int)

    def __init__(self, shell: Shell, items: ItemList) -> None:
        super().__init__()
        self._shell, self._items = shell, items
        self._wanted = ItemFilter()
        self._total: int | None = None
        self._count = ElidedLabel(look="small", tone="muted")
        self._ticked = Label(look="strong", tone="accent")
        self._all = button("", lambda: items.tick_all(True), "link")
        self._none = button(self.tr("Select none"), lambda: items.tick_all(False), "link")
        self._previous = button(self.tr("Previous"), lambda: self.turned.emit(-1), "link")
        self._next = button(self.tr("Next"), lambda: self.turned.emit(1), "link")
        self._actions: list[QPushButton] = []
        self._action_row = row(spacing=2)
        self._ttl = self._add_action(self.tr("Set TTL…"), "timer", preview_ttl)
        self._add_action(self.tr("Move…"), "arrow-right", move_items)
        self._add_action(self.tr("Copy…"), "copy", copy_items)
        self._add_action(self.tr("Export…"), "export", export_items)
        delete = self._add_action(self.tr("Delete…"), "trash", preview_deletion)
        self.setProperty("surface", "panel")
        self.setProperty("edge", "top")
        counts = row(self._count, self._previous, self._next, self._all, self._none, spacing=10)
        actions = row(self._ticked, 6, self._action_row, spacing=2)
        self.setLayout(row(counts, STRETCH, actions, margins=(12, 4, 8, 3)))
        for signal in (items.ticks_changed, items.picked):
            signal.connect(self._update)
        items.delete_wanted.connect(delete.click)
        self.show_count(self._wanted, 0, 0)

    @property
    def chosen(self) -> ChosenItems | MatchingItems | None:
        items = self._items
        if items.all_ticked:
            return MatchingItems(self._wanted, frozenset(items.flipped))
        addresses = sorted(items.flipped, key=lambda it: (it.namespace, it.key)) or [
            it.address for it in items.selected
        ]
        return ChosenItems(tuple(addresses)) if addresses else None

    def show_count(self, wanted: ItemFilter, offset: int, total: int | None, *, next_page: bool = False) -> None:
        """`total` is None while it is being counted."""
        self._wanted, self._total, last = wanted, total, offset + len(self._items.rows)
        if total is None:
            text = self.tr("Over {0} items, counting…").format(f"{last:,}")
        elif offset or next_page:
            text = self.tr("{0} to {1} of {2}").format(f"{offset + 1:,}", f"{last:,}", f"{total:,}")
        else:
            text = counted(total, self.tr("{0} item"), self.tr("{0} items"))
        self._count.setText(text)
        self._previous.setVisible(offset > 0)
        self._next.setVisible(next_page)
        self._update()

    def fill_menu(self, menu: QMenu) -> None:
        for made in self._actions:
            if not made.isHidden():
                menu.addAction(made.icon(), made.text(), made.click)

    def _add_action(self, text: str, icon_name: str, act: _Action) -> QPushButton:
        made = button(text, partial(self._act, act), "flat", icon_name)
        self._actions.append(made)
        self._action_row.addWidget(made)
        return made

    def _act(self, act: _Action) -> None:
        if chosen := self.chosen:
            act(self._shell, chosen)

    def _update(self) -> None:
        items, opened = self._items, self._shell.state.opened.value
        if items.all_ticked and self._total is None:
            ticked = self.tr("All that match")
        else:
            count = (self._total or 0) - len(items.flipped) if items.all_ticked else len(items.flipped)
            ticked = self.tr("{0} selected").format(f"{count:,}") if count > 0 else ""
        self._ticked.setText(ticked)
        self._all.setText(self.tr("Select all"))
        self._all.setVisible(bool(items.rows) and (bool(items.flipped) or not items.all_ticked))
        self._none.setVisible(items.all_ticked or bool(items.flipped))
        self._ttl.setVisible(bool(opened and opened.has_ttl))
        for action in self._actions:
            action.setEnabled(bool(items.rows) and (items.all_ticked or bool(items.flipped or items.selected)))
