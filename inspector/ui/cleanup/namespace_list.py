"""Namespaces, with what has expired, will soon, will later, and never will."""

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter

from inspector.model.expiry import Amount, Lifetimes
from inspector.model.store import Namespace, visible_namespace
from inspector.model.text import size_text
from inspector.ui.cleanup.columns import Headings, cells
from inspector.ui.icons import paint_icon
from inspector.ui.theme import Tone, font
from inspector.ui.widgets.rows import RowList, paint_text

TONES: tuple[Tone, ...] = ("bad", "warning", "good", "text")

_WIDTHS = (16, 0, 128, 128, 128, 128, 14)
_SIZE_WIDTH = 54


def amounts(row: Lifetimes) -> tuple[Amount, ...]:
    return row.expired, row.soon, row.live, row.no_ttl


class NamespaceList(RowList[Lifetimes]):
    def __init__(self, name: str) -> None:
        super().__init__(name, 26, "store")
        self.under: Namespace = ()
        self.titles = self.tr("Expired"), self.tr("Within 7 days"), self.tr("Will expire"), self.tr("No TTL")
        self.headings = Headings(self)
        self.headings.set_columns([title.upper() for title in ("", self.tr("Namespace"), *self.titles, "")], _WIDTHS)

    def key(self, row: Lifetimes) -> Namespace:
        return row.namespace

    def describe(self, row: Lifetimes) -> str:
        pairs = zip(self.titles, amounts(row), strict=True)
        return f"{self._name(row)}: " + ", ".join(f"{title} {amount.items:,}" for title, amount in pairs)

    def tip(self, row: Lifetimes) -> str:
        hint = "\n" + self.tr("Double-click to look inside.") if row.has_children else ""
        return visible_namespace(row.namespace) + hint

    def paint_row(self, painter: QPainter, rect: QRect, row: Lifetimes, selected: bool) -> None:
        mark, name, *figures, arrow = cells(rect, _WIDTHS)
        own = row.namespace == self.under
        paint_icon(painter, mark, "files" if own else "folder-fill", "muted" if own else "store")
        paint_text(painter, name, self._name(row), "muted" if own else "text", middle=True)
        for cell, amount, tone in zip(figures, amounts(row), TONES, strict=True):
            if amount.items:
                paint_text(painter, cell.adjusted(0, 0, -_SIZE_WIDTH, 0), f"{amount.items:,}", tone, right=True)
            paint_text(painter, cell, size_text(amount.size) if amount.items else "–", "faint", font(12), right=True)
        if row.has_children:
            paint_icon(painter, arrow, "caret-right", "faint")

    def _name(self, row: Lifetimes) -> str:
        below = row.namespace[len(self.under) :]
        return visible_namespace(below, " › ") if below else self.tr("Items directly here")
