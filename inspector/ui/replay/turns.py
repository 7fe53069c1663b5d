"""The strip above the lanes, which heads each turn's writes with its prompt."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from PySide6.QtCore import QEvent, QRect, Qt
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QMenu, QToolTip, QWidget

from inspector.model.outline import ThreadTurn
from inspector.ui.icons import icon, paint_icon
from inspector.ui.position import fold_all_turns, fold_turn, show_turn, turn_name, turn_title
from inspector.ui.replay.lanes import Lanes
from inspector.ui.replay.player import Player
from inspector.ui.shell import Shell
from inspector.ui.theme import font, theme
from inspector.ui.widgets.controls import pop_up
from inspector.ui.widgets.labels import tooltip
from inspector.ui.widgets.rows import paint_pill, paint_text
from inspector.ui.words import counted

_HEIGHT, _CARET, _NARROWEST = 20, 18, 5


class _Span(NamedTuple):
    turn: ThreadTurn
    start: int
    end: int


class TurnStrip(QWidget):
    """A click on a turn shows what it changed, and one on its caret folds it."""

    def __init__(self, shell: Shell, player: Player, lanes: Lanes) -> None:
        super().__init__()
        self._shell = shell
        self._player = player
        self._lanes = lanes
        self._spans: list[_Span] = []
        self.current: ThreadTurn | None = None
        self.setAccessibleName(self.tr("Turns"))
        self.setFixedHeight(_HEIGHT)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        lanes.redrawn.connect(self.update)
        theme.changed.connect(self.update)
        player.listed.connect(self._divide)
        player.moved.connect(self._follow)
        self._divide()

    def boxes(self) -> Iterator[tuple[ThreadTurn, QRect]]:
        """Those in view that are wide enough to draw."""
        for turn, start, end in self._spans:
            left, right = self._lanes.stretch_of(start, end)
            if right - left >= _NARROWEST:
                yield turn, QRect(round(left) + 1, 3, round(right - left) - 2, _HEIGHT - 3)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            found = self._at(event.x())
            QToolTip.showText(event.globalPos(), tooltip(self._tip(found[0]) if found else ""), self)
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        x = round(event.position().x())
        if event.button() != Qt.MouseButton.LeftButton or (found := self._at(x)) is None:
            event.ignore()
            return
        turn, box = found
        is_folded = turn.id in self._shell.state.folded_turns.value
        if x < box.left() + _CARET and (is_folded or box.width() >= 2 * _CARET):
            fold_turn(self._shell.state, turn)
        else:
            show_turn(self._shell, turn)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        state, menu = self._shell.state, QMenu(self)
        if found := self._at(event.x()):
            turn = found[0]
            change = self.tr("What did this turn change?")
            menu.addAction(icon("git-diff"), change, lambda: show_turn(self._shell, turn))
            menu.addAction(self.tr("Fold or unfold this turn"), lambda: fold_turn(state, turn))
        menu.addAction(self.tr("Fold or unfold all turns"), lambda: fold_all_turns(state))
        pop_up(menu, event.globalPos())

    def paintEvent(self, event: QPaintEvent) -> None:
        folded = self._shell.state.folded_turns.value
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colour("base"))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self._spans:
                paint_text(painter, QRect(14, 3, 110, _HEIGHT - 3), self.tr("Turn"), "faint", font(12))
            for turn, box in self.boxes():
                is_current = turn == self.current
                paint_pill(painter, box, "accent" if is_current else "muted", 0.2 if is_current else 0.1)
                if box.width() >= (_CARET if turn.id in folded else 2 * _CARET):
                    caret = "caret-right" if turn.id in folded else "caret-down"
                    paint_icon(painter, QRect(box.left() + 4, box.center().y() - 4, 11, 11), caret)
                if box.width() >= 2 * _CARET:
                    text, area = f"{turn.number}  {turn_name(turn)}", box.adjusted(_CARET, 0, -3, 0)
                    paint_text(painter, area, text, "text" if is_current else "muted", font(12))

    def _at(self, x: int) -> tuple[ThreadTurn, QRect] | None:
        return next((it for it in self.boxes() if it[1].left() - 1 <= x <= it[1].right() + 1), None)

    def _tip(self, turn: ThreadTurn) -> str:
        size = self._player.turn_sizes[turn.id]
        is_folded = turn.id in self._shell.state.folded_turns.value
        writes = counted(size, self.tr("{0} write"), self.tr("{0} writes"))
        writes = self.tr("{0}, folded into the last").format(writes) if is_folded and size > 1 else writes
        return "\n".join((turn_title(turn), writes, self.tr("Click to see what it changed.")))

    def _divide(self) -> None:
        self._spans, start = [], 0
        for turn, writes in groupby(map(self._player.turn_of, self._player.shown)):
            end = start + len(list(writes))
            self._spans += [_Span(turn, start, end)] if turn else []
            start = end
        self._follow()
        self.update()

    def _follow(self) -> None:
        outline, moment = self._player.outline, self._shell.state.moment.value
        current = outline.turn_at(moment.checkpoint_id) if outline and moment else None
        if current != self.current:
            self.current = current
            self.setAccessibleDescription(turn_title(current) if current else "")
            self.update()
