"""The tree of namespaces, in which `*` stands for any label."""

from collections.abc import Hashable

from PySide6.QtCore import QCoreApplication, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter

from inspector.api.memories import namespace_tree
from inspector.api.trees import store_is_huge
from inspector.model.errors import InspectorError
from inspector.model.item_filter import Pattern, pattern_labels
from inspector.model.item_table import NamespaceRow
from inspector.model.page import PAGE_SIZE
from inspector.model.store import visible_namespace
from inspector.model.text import visible_name
from inspector.ui.icons import paint_icon
from inspector.ui.panel import Panel
from inspector.ui.shell import Shell
from inspector.ui.state import Selection
from inspector.ui.theme import font
from inspector.ui.widgets.layout import column
from inspector.ui.widgets.notices import Placeholder
from inspector.ui.widgets.rows import RowList, paint_text
from inspector.ui.words import counted

_INDENT = 12


class NamespaceTree(RowList[NamespaceRow]):
    picks_for_menu = True
    toggled = Signal(object)

    def __init__(self) -> None:
        super().__init__(QCoreApplication.translate("NamespaceTree", "Namespace tree"), tone="store")
        self.opened.connect(self.toggled)

    def key(self, row: NamespaceRow) -> Hashable:
        return (row.pattern, "more") if row.left_out else row.pattern

    def describe(self, row: NamespaceRow) -> str:
        if row.left_out:
            return self._caption(row)
        name = visible_namespace(pattern_labels(row.pattern)) or self._caption(row)
        expired = ", " + self.tr("{0} expired").format(f"{row.expired:,}") if row.expired else ""
        items = counted(row.items, self.tr("{0} item"), self.tr("{0} items"))
        return f"{name}: {items}{expired}"

    def keyboardSearch(self, typed: str) -> None:
        """By the label that a row shows, and not by its whole name."""
        at = self.currentIndex().row() + 1
        rows = (*self.rows[at:], *self.rows[:at])
        if found := next((row for row in rows if self._caption(row).lower().startswith(typed.lower())), None):
            self._go(found)

    def paint_row(self, painter: QPainter, rect: QRect, row: NamespaceRow, selected: bool) -> None:
        area = rect.adjusted(_left_of(row), 0, 0, 0)
        if row.left_out:
            paint_text(painter, area.adjusted(14, 0, 0, 0), self._caption(row), "accent", font(12))
            return
        if row.has_children and row.pattern:
            caret = QRect(area.left(), area.center().y() - 4, 11, 11)
            paint_icon(painter, caret, "caret-down" if row.open else "caret-right")
        is_any = row.pattern[-1:] == (None,)
        glyph = QRect(area.left() + 14 * bool(row.pattern), area.center().y() - 6, 14, 14)
        paint_icon(
            painter, glyph, "asterisk-bold" if is_any else "folder-simple-fill" if row.pattern else "database", "store"
        )
        area.setLeft(glyph.right() + 6)
        area.setRight(area.right() - paint_text(painter, area, f"{row.items:,}", "faint", font(11), right=True) - 6)
        paint_text(painter, area, self._caption(row), "store" if is_any else "text", font(bold=selected), middle=True)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A click opens a branch and shows its items. Only its caret, or a second click, closes it."""
        at = event.position().toPoint()
        row = self.rows[self.rowAt(at.y())] if self.rowAt(at.y()) >= 0 else None
        if row is None or event.button() != Qt.MouseButton.LeftButton:
            event.ignore()
        elif row.left_out or (row.has_children and row.pattern and at.x() < _left_of(row) + 26):
            self.toggled.emit(row)
        else:
            again = row in self.selected
            super().mousePressEvent(event)
            if again or not row.open:
                self.toggled.emit(row)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The first click of the two has already opened the branch."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        row, key = self.current, event.key()
        if row is None or event.modifiers() or key not in (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Backspace):
            super().keyPressEvent(event)
        elif key == Qt.Key.Key_Right and row.open:
            self._go(self.rows[self.currentIndex().row() + 1])
        elif key == Qt.Key.Key_Right or (key == Qt.Key.Key_Left and row.open and row.pattern):
            self.toggled.emit(row)
        elif row.pattern:
            parent = row.pattern if row.left_out else row.pattern[:-1]
            self._go(next(it for it in self.rows if it.pattern == parent))

    def _go(self, row: NamespaceRow) -> None:
        self.select(self.key(row))
        self.picked.emit(row)

    def _caption(self, row: NamespaceRow) -> str:
        if row.left_out:
            return self.tr("Show next {0} of {1}").format(min(row.left_out, PAGE_SIZE), f"{row.left_out:,}")
        if not row.pattern:
            return self.tr("All memories")
        return self.tr("any") if (label := row.pattern[-1]) is None else visible_name(label)


def _left_of(row: NamespaceRow) -> int:
    return max(len(row.pattern) - (not row.left_out), 0) * _INDENT - 2


class NamespacePanel(Panel):
    chosen = Signal(object)

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.tree = NamespaceTree()
        self._holder = Placeholder(self.tree)
        self._opened: dict[Pattern, int] | None = None
        self._pattern: Pattern = ()
        self._to_reveal = False
        self._reading = 0
        self.setProperty("surface", "panel")
        self.setLayout(column(self._holder, margins=(0, 6, 0, 0)))
        self.setFocusProxy(self.tree)
        self.setMinimumWidth(150)
        self.tree.picked.connect(self._picked)
        self.tree.toggled.connect(self._toggle)
        self.tree.menu_wanted.connect(self._show_menu)
        self.state.selection.add(self.tree, self._selection)
        self.state.opened.changed.connect(self._forget)

    def reveal(self, pattern: Pattern) -> None:
        """Highlight its row, if it has one."""
        self._pattern = pattern
        if not self.tree.select(pattern):
            self._to_reveal = True
            self.reload()

    def refresh(self) -> None:
        self._reading += 1
        super().refresh()

    async def load(self) -> None:
        if not (self.state.opened.value and self.state.opened.value.store):
            return
        if not self.tree.rows:
            self._holder.expect()
        worker = self.shell.jobs if await self.shell.clicks.call(store_is_huge) else self.shell.clicks
        if self._opened is None:
            self._opened = (await worker.call(namespace_tree, None, self._reading))[1]
        if self._to_reveal:
            above = (self._pattern[:depth] for depth in range(len(self._pattern)))
            self._opened, self._to_reveal = dict.fromkeys(above, PAGE_SIZE) | self._opened, False
        self.tree.set_rows((await worker.call(namespace_tree, self._opened, self._reading))[0])
        self._holder.show_content()
        self.tree.select(self._pattern)

    def failed(self, error: InspectorError) -> None:
        self._holder.show_error(error, self.refresh)

    def _forget(self) -> None:
        self._opened, self._pattern = None, ()
        self.tree.set_rows(())

    def _picked(self, row: NamespaceRow) -> None:
        if not row.left_out and row.pattern != self._pattern:
            self._pattern = row.pattern
            self.chosen.emit(row.pattern)

    def _toggle(self, row: NamespaceRow) -> None:
        if self._opened is None or not (row.left_out or (row.has_children and row.pattern)):
            return
        if row.open:
            self._opened.pop(row.pattern, None)
        else:
            self._opened[row.pattern] = self._opened.get(row.pattern, 0) + PAGE_SIZE
        self.reload()

    def _selection(self) -> Selection:
        """Only a row that is one namespace: the entries of a menu know no `*`."""
        patterns = (row.pattern for row in self.tree.selected if row.pattern and not row.left_out)
        return Selection(namespaces=tuple(tuple(map(str, it)) for it in patterns if None not in it))

    def _show_menu(self, position: QPoint) -> None:
        self.shell.show_menu(self._selection(), position)
