"""A request's tokens as one bar, divided by the kinds of its parts, with a key below it."""

from typing import NamedTuple

from PySide6.QtCore import QCoreApplication, QRect, QRectF, Qt
from PySide6.QtGui import QBrush, QFontMetrics, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from inspector.model.context import ModelContext, PartKind
from inspector.ui.theme import Tone, font, theme
from inspector.ui.widgets.labels import tooltip
from inspector.ui.widgets.rows import paint_text

KIND_TONES: dict[PartKind, Tone] = {
    "system": "muted",
    "tools": "faint",
    "skill": "disk",
    "memory": "store",
    "summary": "good",
    "message": "state",
}
_BAR, _LINE, _DOT, _GAP, _LEAST = 8, 17, 11, 10, 3


class TokenShare(NamedTuple):
    """A `hatched` share is only what is left of the provider's count."""

    name: str
    tokens: int
    tone: Tone
    hatched: bool = False

    def __str__(self) -> str:
        return f"{self.name} ≈{self.tokens:,}"


def kind_name(kind: PartKind) -> str:
    return {
        "system": QCoreApplication.translate("TokenBar", "System prompt"),
        "tools": QCoreApplication.translate("TokenBar", "Tools"),
        "skill": QCoreApplication.translate("TokenBar", "Skills"),
        "memory": QCoreApplication.translate("TokenBar", "Memory files"),
        "summary": QCoreApplication.translate("TokenBar", "Summary"),
        "message": QCoreApplication.translate("TokenBar", "Messages"),
    }[kind]


class TokenBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.shares: list[TokenShare] = []
        self.setAccessibleName(self.tr("Tokens by part"))

    def show_context(self, context: ModelContext) -> None:
        tokens = context.tokens_by_kind
        shares = [TokenShare(self.tr("Not recorded"), context.other_tokens or 0, "faint", hatched=True)]
        shares += (TokenShare(kind_name(kind), tokens.get(kind, 0), tone) for kind, tone in KIND_TONES.items())
        self.shares = [share for share in shares if share.tokens]
        self.setAccessibleDescription(", ".join(map(str, self.shares)))
        self.setToolTip(tooltip("\n".join(map(str, self.shares))))
        self._fit()
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        total, left = sum(share.tokens for share in self.shares), 0.0
        room = self.width() - _LEAST * len(self.shares)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for share, key in zip(self.shares, self._keys(), strict=True):
                width = _LEAST + room * share.tokens / total
                style = Qt.BrushStyle.Dense4Pattern if share.hatched else Qt.BrushStyle.SolidPattern
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QBrush(theme.colour(share.tone), style))
                painter.drawRoundedRect(QRectF(left, 0, width - 1, _BAR), 2, 2)
                painter.drawRoundedRect(QRectF(key.left(), key.center().y() - 3, 7, 7), 2, 2)
                paint_text(painter, key.adjusted(_DOT, 0, 0, 0), str(share), "muted", font(11))
                left += width

    def _fit(self) -> None:
        self.setFixedHeight(max((key.bottom() + 1 for key in self._keys()), default=0))

    def _keys(self) -> list[QRect]:
        """Where each share's entry in the key goes: side by side, and on a further line when there is no room."""
        metrics, keys, left, top = QFontMetrics(font(11)), [], 0, _BAR + 4
        for share in self.shares:
            width = _DOT + metrics.horizontalAdvance(str(share)) + 2
            if left and left + width > self.width():
                left, top = 0, top + _LINE
            keys.append(QRect(left, top, width, _LINE))
            left += width + _GAP
        return keys
