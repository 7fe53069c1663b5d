"""The list of a context's parts, each followed by what belongs to it."""

from collections.abc import Hashable, Iterator
from typing import Literal, NamedTuple

from PySide6.QtCore import QCoreApplication, QRect
from PySide6.QtGui import QPainter

from inspector.model.address import Address
from inspector.model.context import ContextPart, FileOrigin, ModelContext, RecalledItem
from inspector.ui.context.token_bar import KIND_TONES, kind_name
from inspector.ui.icons import PLACE_ICONS, paint_icon
from inspector.ui.theme import Tone, font
from inspector.ui.widgets.rows import RowList, paint_text
from inspector.ui.words import counted, place_name

_LINE = 22
_INDENT = 16
_ICONS = {"system": "gear", "tools": "wrench", "skill": "lightning", "memory": "brain", "summary": "article"}
_ROLE_ICONS = {"human": "user", "ai": "robot", "tool": "arrow-elbow-down-right"}


class ContextRow(NamedTuple):
    """`number` is that of the part or, for a `replaced` row, of the message among those behind the summary."""

    kind: Literal["part", "saved", "recalled", "fold", "replaced"]
    number: int
    part: ContextPart
    item: RecalledItem | None = None
    folded: int = 0
    """For a `fold`: how many messages it opens."""
    is_open: bool = False

    @property
    def origin(self) -> FileOrigin | None:
        """The entry that the row stands for."""
        if item := self.item:
            return FileOrigin(item.address, item.stale, item.deleted, "route" if item.certain else "text")
        return self.part.origin if self.kind == "saved" or self.is_file else None

    @property
    def address(self) -> Address | None:
        return origin.address if (origin := self.origin) and not origin.deleted else None

    @property
    def is_file(self) -> bool:
        return self.kind == "part" and self.part.kind in ("memory", "skill") and self.part.role is None


def rows_of(context: ModelContext, *, with_replaced: bool) -> Iterator[ContextRow]:
    for number, part in enumerate(context.parts):
        yield ContextRow("part", number, part)
        if part.saved_to:
            yield ContextRow("saved", number, part)
        yield from (ContextRow("recalled", number, part, item) for item in part.recalled)
        if part.kind == "summary" and context.replaced:
            yield ContextRow("fold", number, part, folded=len(context.replaced), is_open=with_replaced)
            if with_replaced:
                yield from (ContextRow("replaced", *pair) for pair in enumerate(context.replaced))


class ContextList(RowList[ContextRow]):
    def __init__(self) -> None:
        super().__init__(QCoreApplication.translate("ContextList", "Parts of the context"), _LINE)

    def key(self, row: ContextRow) -> Hashable:
        return row.kind, row.number, row.item and row.item.address

    def describe(self, row: ContextRow) -> str:
        tokens = self.tr("≈{0} tokens").format(f"{row.part.tokens:,}") if row.kind in ("part", "replaced") else ""
        return " · ".join(filter(None, (self._what(row), self._title(row), self._verdict(row)[0], tokens)))

    def tip(self, row: ContextRow) -> str:
        lines, origin = [self.describe(row)], row.origin
        if row.is_file and row.part.kind == "skill":
            lines.append(row.part.text)
        if origin and origin.address:
            lines.append(f"{place_name(origin.address.place)}: {origin.address.label}")
            lines += {
                "text": [self.tr("Inferred from the text: no route or key confirms it.")],
                "path": [self.tr("Inferred: only the path fits.")],
            }.get(origin.basis, [])
        elif origin:
            lines.append(self.tr("Its entry isn't known. Open the Store and the workspace, and give the route."))
        return "\n".join(lines)

    def paint_row(self, painter: QPainter, rect: QRect, row: ContextRow, selected: bool) -> None:
        name, icon_tone = self._icon(row)
        rect = rect.adjusted(0 if row.kind == "part" else _INDENT, 0, 0, 0)
        paint_icon(painter, QRect(rect.left(), rect.top() + 4, 14, 14), name, icon_tone)
        rect.adjust(20, 0, 0, 0)
        if row.kind in ("part", "replaced"):
            rect.adjust(0, 0, -paint_text(painter, rect, f"{row.part.tokens:,}", "faint", font(11), right=True) - 8, 0)
        if taken := paint_text(painter, rect, *self._verdict(row), font(11), right=True):
            rect.adjust(0, 0, -taken - 8, 0)
        is_quiet = row.kind in ("replaced", "saved") or (row.kind == "part" and row.part.role == "tool")
        tone: Tone = "accent" if row.kind == "fold" else "muted" if is_quiet else "text"
        paint_text(painter, rect, self._title(row), tone, font(12), middle=row.kind == "saved" or row.is_file)

    def _icon(self, row: ContextRow) -> tuple[str, Tone]:
        part = row.part
        if row.kind == "fold":
            return "caret-down" if row.is_open else "caret-right", "accent"
        if row.kind in ("saved", "recalled"):
            return (PLACE_ICONS[row.address.place], row.address.place) if row.address else ("file", "faint")
        if part.kind == "message":
            return _ROLE_ICONS.get(part.role or "", "gear"), "faint" if row.kind == "replaced" else "state"
        return _ICONS[part.kind], KIND_TONES[part.kind]

    def _what(self, row: ContextRow) -> str:
        if row.kind == "part":
            files = {"memory": self.tr("Memory file"), "skill": self.tr("Skill")}
            return files[row.part.kind] if row.is_file else row.part.name if row.part.kind == "message" else ""
        return {"recalled": self.tr("Recalled"), "replaced": self.tr("Replaced")}.get(row.kind, "")

    def _title(self, row: ContextRow) -> str:
        part = row.part
        if row.item:
            return row.item.text[:200].replace(row.item.address.key, "").lstrip("[]():- ") or row.item.address.label
        if row.kind == "fold":
            return counted(row.folded, self.tr("In place of {0} message"), self.tr("In place of {0} messages"))
        if row.kind == "saved":
            said = self.tr("Saved to {0}") if part.kind == "summary" else self.tr("Evicted to {0}")
            return said.format(part.saved_to)
        if row.is_file:
            return part.title or part.name
        return part.text if part.kind == "message" else kind_name(part.kind)

    def _verdict(self, row: ContextRow) -> tuple[str, Tone]:
        origin = row.origin
        if origin is None or origin.stale is False:
            return "", "faint"
        if origin.stale is None:
            return self.tr("source unknown") if row.is_file else "", "faint"
        doubt = "?" if origin.basis == "path" else ""
        return (self.tr("deleted") + doubt, "bad") if origin.deleted else (self.tr("changed") + doubt, "warning")
