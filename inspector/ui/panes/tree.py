"""The rows of one pane."""

from collections.abc import Hashable, Mapping, Sequence
from functools import lru_cache

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter

from inspector.model.address import Address, Place, StoreAddress
from inspector.model.overlay import Patch
from inspector.model.page import PAGE_SIZE
from inspector.model.text import size_text, visible_name
from inspector.model.tree import Node
from inspector.ui.icons import paint_icon
from inspector.ui.panes.names import telling_name
from inspector.ui.theme import Tone, font
from inspector.ui.widgets.rows import RowList, fit_text, paint_pill, paint_text
from inspector.ui.words import clock, counted, distance

_INDENT, _NARROW = 12, 260
_LONGEST_KEY_BESIDE_TEXT = 12
_LARGEST_PREVIEWED = 20_000
_CAPTIONS = ("overflow", "earlier", "more", "problem")
_ICONS = {"file": "file-text", "value": "brackets-curly", "link": "link", "special": "question"}
_MARKS: dict[str, tuple[str, Tone]] = {
    "added": ("A", "good"),
    "modified": ("M", "warning"),
    "deleted": ("D", "bad"),
    "unknown": ("?", "faint"),
}
_NO_MARK: tuple[str, Tone] = ("", "faint")


@lru_cache(maxsize=256)
def _record_line(key: str, data: bytes) -> str:
    from inspector.analysis.activity import record_line

    return record_line(key, data)


def node_key(node: Node) -> Hashable:
    return (node.id, node.kind) if node.kind in _CAPTIONS else node.id


class NodeList(RowList[Node]):
    picks_for_menu = True
    toggled = Signal(object)
    """A folder, or a "show more" caption, was clicked or keyed."""

    def __init__(self, name: str, place: Place) -> None:
        super().__init__(name, tone=place, many=True)
        self._place = place
        self.sandboxed = False
        self.patches: Mapping[Address, Patch] = {}
        self._neighbours: dict[Hashable, tuple[str, ...]] = {}
        self.opened.connect(self._toggle)

    def key(self, row: Node) -> Hashable:
        return node_key(row)

    def describe(self, row: Node) -> str:
        return ", ".join(filter(None, (self._caption(row), *self._facts(row), self._preview(row))))

    def tip(self, row: Node) -> str:
        if row.kind == "overflow":
            return self.tr("Large tool results and old messages that the agent moved out of its context by itself.")
        name = self._caption(row) if isinstance(row.id, tuple) else visible_name(row.id.path)
        return "\n".join(filter(None, (name, self._preview(row), *self._facts(row))))

    def paint_row(self, painter: QPainter, rect: QRect, row: Node, selected: bool) -> None:
        if row.patched and self.sandboxed and row.change and not selected:
            paint_pill(painter, rect.adjusted(-7, 1, 7, -1), self._place, 0.1)
        area = rect.adjusted(row.depth * (_INDENT if rect.width() > _NARROW else _INDENT // 2) - 2, 0, 2, 0)
        if row.kind in _CAPTIONS:
            tone: Tone = "bad" if row.kind == "problem" else "faint" if row.kind == "overflow" else "accent"
            caption_font = font(11, bold=row.kind == "overflow")
            paint_text(
                painter,
                area.adjusted(2 if row.kind == "overflow" else 16, 0, 0, 0),
                self._caption(row),
                tone,
                caption_font,
            )
            return
        middle = area.center().y()
        glyph = QRect(area.left() + 15, middle - 6, 15, 15)
        faded = row.overflow or row.lifetime == "expired" or row.change == "deleted"
        if row.kind == "folder":
            paint_icon(painter, QRect(area.left(), middle - 4, 11, 11), "caret-down" if row.open else "caret-right")
            paint_icon(painter, glyph, "folder-simple-fill", "faint" if faded else self._place)
        elif row.note and row.kind != "link":
            paint_icon(painter, glyph, "warning", "bad")
        else:
            paint_icon(painter, glyph, _ICONS[row.kind], "faint" if faded else "muted")
        area.setLeft(glyph.right() + 7)
        area.setRight(self._paint_facts(painter, area, row))
        name_font = font(bold=selected)
        if row.change == "deleted":
            name_font = type(name_font)(name_font)
            name_font.setStrikeOut(True)
        if preview := self._preview(row):
            if len(row.name) <= _LONGEST_KEY_BESIDE_TEXT:
                area.setLeft(area.left() + 7 + paint_text(painter, area, self._caption(row), "muted", name_font))
            paint_text(painter, area, preview, "faint" if faded else "text", name_font)
            return
        name = telling_name(self._caption(row), self._neighbours.get(row.id, ()), name_font, area.width())
        paint_text(painter, area, name, "faint" if faded else "text", name_font, middle=True)

    def set_rows(self, rows: Sequence[Node]) -> None:
        if rows != self.rows:
            self._neighbours.clear()
            last: list[Node | None] = []  # the latest row at each depth
            for row in (it for it in rows if it.kind not in _CAPTIONS):
                last = [*last, *[None] * (row.depth + 1)][: row.depth + 1]
                if (before := last[row.depth]) and len(row.name) > _LONGEST_KEY_BESIDE_TEXT:
                    self._neighbours[row.id] = (before.name,)
                    self._neighbours[before.id] = (*self._neighbours.get(before.id, ()), row.name)
                last[row.depth] = row
        super().set_rows(rows)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        index = self.indexAt(event.position().toPoint())
        if index.isValid() and event.button() == Qt.MouseButton.LeftButton and not event.modifiers():
            self._toggle(self.rows[index.row()])

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The first click of the two has already opened the folder."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        node, key, number = self.current, event.key(), self.currentIndex().row()
        if node is None or key not in (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Backspace) or event.modifiers():
            super().keyPressEvent(event)
        elif node.kind == "folder" and key == (Qt.Key.Key_Left if node.open else Qt.Key.Key_Right):
            self.toggled.emit(node)
        elif key != Qt.Key.Key_Right and node.depth:
            self.select(next(row.id for row in reversed(self.rows[:number]) if row.depth < node.depth))
        elif key == Qt.Key.Key_Right and any(row.depth > node.depth for row in self.rows[number + 1 : number + 2]):
            super().keyPressEvent(QKeyEvent(event.type(), Qt.Key.Key_Down, event.modifiers()))

    def _toggle(self, node: Node) -> None:
        if node.kind in ("folder", "more", "earlier"):
            self.toggled.emit(node)

    def _paint_facts(self, painter: QPainter, area: QRect, row: Node) -> int:
        """From the right, leaving the name at least some room. Returns where the name must end."""
        letter, tone = _MARKS.get("unknown" if row.unknown else row.change or "", _NO_MARK)
        paint_text(painter, area, letter, tone, font(11, bold=True), right=True)
        facts: list[tuple[str, Tone]] = []
        if row.entries is not None or (row.size is not None and not row.preview):
            facts.append((f"{row.entries:,}" if row.entries is not None else size_text(row.size or 0), "faint"))
        if row.patched and self.sandboxed and row.change:
            facts.append((self.tr("sandbox"), self._place))
        elif row.expired_count:
            facts.append((self.tr("{0} expired").format(f"{row.expired_count:,}"), "bad"))
        elif row.lifetime == "expired":
            facts.append((self.tr("expired"), "bad"))
        elif row.lifetime == "expiring":
            facts.append((self.tr("{0} left").format(distance(row.expires_at)), "good"))
        name = (self._preview(row) or self._caption(row))[:24]
        while facts:
            # A warning may cut a long name; a size or the time left may not.
            is_urgent = len(facts) == 1 and facts[0][1] not in ("faint", "good")
            needed = fit_text(name[:10] if is_urgent else name, font(bold=True), 1_000)[1] + 15
            if needed + sum(fit_text(text, font(11), 1_000)[1] + 8 for text, _ in facts) <= area.width():
                break
            del facts[0]
        right = area.right() - (15 if letter or facts else 0)
        for text, fact_tone in facts:
            room = QRect(area.left(), area.top(), right - area.left(), area.height())
            right -= paint_text(painter, room, text, fact_tone, font(11), right=True) + 8
        return right

    def _preview(self, row: Node) -> str:
        """A record's text as it is shown now, which in a replay or a run is not the Store's."""
        if not isinstance(row.id, StoreAddress) or (patch := self.patches.get(row.id)) is None:
            return row.preview
        data = patch.version.data
        is_record = row.kind == "value" or not row.id.key.startswith("/")
        return _record_line(row.id.key, data) if is_record and data and len(data) <= _LARGEST_PREVIEWED else ""

    def _caption(self, row: Node) -> str:
        count = min(row.entries or 0, PAGE_SIZE)
        if row.kind == "more":
            return self.tr("Show next {0} of {1}").format(count, f"{row.entries:,}")
        if row.kind == "earlier":
            return self.tr("Show previous {0}").format(count)
        if row.kind == "overflow":
            return self.tr("MOVED OUT OF THE CONTEXT")
        return row.name if row.kind == "problem" else visible_name(row.name)

    def _facts(self, row: Node) -> list[str]:
        if row.kind in _CAPTIONS:
            return []
        changes = {"added": self.tr("added"), "modified": self.tr("modified"), "deleted": self.tr("deleted")}
        lifetimes = {
            "expired": self.tr("expired {0}, but agents can still read it").format(clock(row.expires_at)),
            "expiring": self.tr("expires {0}").format(clock(row.expires_at)),
            "no_ttl": self.tr("no TTL: never expires"),
        }
        facts = [
            row.entries is not None and counted(row.entries, self.tr("{0} entry"), self.tr("{0} entries")),
            row.expired_count and self.tr("{0} expired").format(row.expired_count),
            row.size is not None and size_text(row.size),
            changes.get(row.change or ""),
            row.patched and self.sandboxed and row.change and self.tr("in the sandbox only"),
            row.unknown and self.tr("its contents at this moment can't be known"),
            lifetimes.get(row.lifetime or ""),
            self.tr("link to {0}").format(row.note) if row.kind == "link" else row.note,
        ]
        return [fact for fact in facts if isinstance(fact, str)]
