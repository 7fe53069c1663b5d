"""The Steps tab: a thread's checkpoints by turn, with its branches and subagents."""

from collections.abc import Hashable

from PySide6.QtCore import QCoreApplication, QPoint, QPointF, QRect, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QCheckBox, QMenu

from inspector.analysis.steps import ROUTINE
from inspector.api.thread_tabs import step_page, thread_outline
from inspector.model.browsing import Step, StepRow
from inspector.model.page import PAGE_SIZE
from inspector.model.subjects import Moment
from inspector.model.threads import TOOLS_NODE, is_library_node
from inspector.ui.icons import icon, paint_icon
from inspector.ui.position import fold_all_turns, fold_turn, show_step, show_turn, turn_name, turn_title
from inspector.ui.shell import Shell
from inspector.ui.state import Selection, WindowState
from inspector.ui.tabs.thread_tab import ThreadTab
from inspector.ui.theme import Tone, font, theme
from inspector.ui.widgets.controls import button, field, icon_button, pop_up
from inspector.ui.widgets.labels import Label
from inspector.ui.widgets.layout import column, row, surface
from inspector.ui.widgets.rows import RowList, paint_pill, paint_text
from inspector.ui.words import clock, counted

_LANE = 11
_MOST_LANES = 5
_CARET = 16
_HEADING_HEIGHT, _STEP_HEIGHT, _LINE_HEIGHT = 28, 40, 16


def install(shell: Shell) -> None:
    shell.window.add_tab("steps", QCoreApplication.translate("StepsPanel", "Steps"), lambda: StepsPanel(shell), "Alt+2")


class StepList(RowList[StepRow]):
    fold_wanted = Signal(object)

    def __init__(self, state: WindowState) -> None:
        super().__init__(QCoreApplication.translate("StepsPanel", "Steps"), _STEP_HEIGHT, many=True)
        self._state = state
        self._lanes = 1
        state.branch.changed.connect(self.redraw)
        state.outline.changed.connect(self.redraw)

    def size_rows(self) -> None:
        self._lanes = min(_MOST_LANES, 1 + max((row.track.lane for row in self.rows), default=0))
        for number, line in enumerate(self.rows):
            height = _STEP_HEIGHT + _LINE_HEIGHT * _needs_third_line(line.step)
            self.setRowHeight(number, _HEADING_HEIGHT if line.is_heading else height)

    def key(self, row: StepRow) -> Hashable:
        return (row.turn.id, row.step.checkpoint_id) if row.is_heading else row.step.checkpoint_id

    def describe(self, row: StepRow) -> str:
        if row.is_heading:
            return ", ".join(
                filter(None, (turn_title(row.turn), self._size(row), self.tr("folded") if row.folded else ""))
            )
        step = row.step
        work = "" if self._title(step) == _work(step) else _work(step)
        return ", ".join(filter(None, (self._title(step), self._place(step), *dict(self._badges(step)), work)))

    def tip(self, row: StepRow) -> str:
        if row.is_heading:
            return "\n".join((self.describe(row), self.tr("Click to see what it changed.")))
        return "\n".join(filter(None, (self.describe(row), row.step.note, clock(row.step.at), row.step.checkpoint_id)))

    def paint_row(self, painter: QPainter, rect: QRect, row: StepRow, selected: bool) -> None:
        self._paint_track(painter, rect, row)
        step, area, outline = row.step, rect.adjusted(self._lanes * _LANE + 6, 0, 0, 0), self._state.outline.value
        at = row.turn.id if row.is_heading else step.checkpoint_id
        if outline and len(outline.branches) > 1 and not outline.is_on(at, self._state.branch.value):
            painter.setOpacity(0.65)
        if row.is_heading:
            self._paint_heading(painter, area, row)
            return
        top = QRect(area.left(), area.top() + 3, area.width(), 18)
        bottom = QRect(area.left(), area.top() + 20, area.width(), 17)
        is_code = step.kind in ("results", "failure") or self._title(step) == _work(step)
        is_routine = step.kind in ROUTINE and not _has_own_node(step)
        title_font = font(11, mono=True) if is_code else font(12)
        paint_text(painter, top, self._title(step), "faint" if is_routine else "text", title_font)
        if _needs_third_line(step):
            paint_text(painter, bottom.translated(0, _LINE_HEIGHT), _work(step), "muted", font(11, mono=True))
        for text, tone in self._badges(step):
            bottom.setRight(bottom.right() - paint_text(painter, bottom, text, tone, font(11), right=True) - 8)
        facts = self._place(step), "" if _is_telling(step) else _work(step), clock(step.at, date=False)
        paint_text(painter, bottom, " · ".join(filter(None, facts)), "faint", font(11))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index, caret = self.indexAt(event.position().toPoint()), 12 + self._lanes * _LANE + 6
        on_caret = event.button() == Qt.MouseButton.LeftButton and event.position().x() < caret + _CARET
        if index.isValid() and self.rows[index.row()].is_heading and on_caret:
            self.fold_wanted.emit(self.rows[index.row()])
        else:
            super().mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.current and event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right) and not event.modifiers():
            if self.current.folded == (event.key() == Qt.Key.Key_Right):
                self.fold_wanted.emit(self.current)
        else:
            super().keyPressEvent(event)

    def _size(self, row: StepRow) -> str:
        return counted(row.below or 0, self.tr("{0} step"), self.tr("{0} steps"))

    def _paint_heading(self, painter: QPainter, area: QRect, row: StepRow) -> None:
        paint_pill(painter, area.adjusted(-3, 3, 6, -3), "accent", 0.1)
        caret = QRect(area.left(), area.center().y() - 4, 11, 11)
        paint_icon(painter, caret, "caret-right" if row.folded else "caret-down")
        note = self._size(row) if row.folded else self.tr("Turn {0}").format(row.turn.number)
        taken = paint_text(painter, area, note, "faint", font(11), right=True)
        paint_text(painter, area.adjusted(_CARET, 0, -taken - 6, 0), turn_name(row.turn), "text", font(12, bold=True))

    def _paint_track(self, painter: QPainter, rect: QRect, row: StepRow) -> None:
        def x(lane: int) -> float:
            return rect.left() + 4.5 + min(lane, _MOST_LANES - 1) * _LANE

        track, top, bottom = row.track, rect.top(), rect.bottom() + 1
        dot = QPointF(x(track.lane), top + 13)
        lines = QPainterPath()
        for lane in track.passing:
            lines.moveTo(x(lane), top)
            lines.lineTo(x(lane), bottom)
        for lane in track.joining:
            lines.moveTo(x(lane), top)
            lines.quadTo(QPointF(x(lane), dot.y()), dot)
        if track.continues:
            lines.moveTo(dot)
            lines.lineTo(dot.x(), bottom)
        painter.strokePath(lines, QPen(theme.colour("border"), 1.5))
        if row.folded or not row.is_heading:
            is_filled = row.folded or row.step.changes
            colour = theme.colour("accent" if row.folded else "state" if is_filled else "faint")
            painter.setPen(QPen(colour, 1.5))
            painter.setBrush(colour if is_filled else theme.colour("panel"))
            painter.drawEllipse(dot, 3.5, 3.5)

    def _title(self, row: Step) -> str:
        titles = {
            "input": self.tr("Started"),
            "update": self.tr("State updated from outside"),
            "fork": self.tr("Forked"),
            "quiet": _work(row) if _is_telling(row) else self.tr("No new messages"),
            "calls": self.tr("Decided on {0}").format(row.text),
        }
        return titles.get(row.kind) or row.text or self.tr("Empty message")

    def _place(self, row: Step) -> str:
        step = self.tr("Step {0}").format("?" if row.number is None else row.number)
        return step if row.agent is None else " · ".join((row.agent or self.tr("subagent"), step))

    def _badges(self, row: Step) -> list[tuple[str, Tone]]:
        statuses: dict[str, tuple[str, Tone]] = {
            "waiting": (self.tr("waiting"), "warning"),
            "failed": (self.tr("next step failed"), "bad"),
            "unreadable": (self.tr("not all readable"), "bad"),
        }
        badges = [statuses[row.status]] if row.status else []
        if row.kind == "failure":
            badges.append((self.tr("call failed"), "bad"))
        if row.is_tip:
            badges.append((self.tr("latest") if row.is_head else self.tr("other branch"), "accent"))
        if row.changes:
            badges.append((counted(row.changes, self.tr("{0} file"), self.tr("{0} files")), "state"))
        return badges


def _work(step: Step) -> str:
    """The nodes that ran, and the state fields that they changed."""
    return " → ".join(filter(None, (", ".join(step.nodes), ", ".join(step.channels))))


def _has_own_node(step: Step) -> bool:
    return any(node not in ("model", TOOLS_NODE) and not is_library_node(node) for node in step.nodes)


def _is_telling(step: Step) -> bool:
    """Whether it did more than the agent's loop does at every step."""
    return _has_own_node(step) or not {"messages", "files"}.issuperset(step.channels)


def _needs_third_line(step: Step) -> bool:
    return step.kind != "quiet" and _is_telling(step)


class StepsPanel(ThreadTab[StepRow]):
    def __init__(self, shell: Shell) -> None:
        steps = StepList(shell.state)
        super().__init__(shell, steps, "git-commit")
        self._limit = PAGE_SIZE
        self._shown: Moment | None = None
        self._more = button("", self._show_more, "link")
        self._more.hide()
        self._filter = field(self.tr("Filter steps"), self.tr("Prompt, path, agent or field"), "magnifying-glass")
        self._filter.textChanged.connect(self.reload)
        self._filter.returnPressed.connect(steps.setFocus)
        self._nothing = Label(self.tr("No step matches."), "small", "muted")
        self._nothing.setIndent(6)
        self._nothing.hide()
        fold = icon_button("arrows-in-line-vertical", self.tr("Fold or unfold all turns"), self._fold_all)
        self._everything = QCheckBox(self.tr("Show every checkpoint"))
        self._everything.toggled.connect(self.reload)
        footer = surface(row(self._everything, margins=(12, 6)), edge="top")
        above = column(row((self._filter, 1), fold, spacing=2), self._nothing, margins=(8, 6, 6, 4))
        self.arrange(above, self._more, footer)
        steps.picked.connect(self._picked)
        steps.fold_wanted.connect(self._fold)
        steps.opened.connect(lambda line: self._fold(line) if line.is_heading else None)
        steps.menu_wanted.connect(self._show_menu)
        self.state.selection.add(steps, self._selection)
        self.state.moment.changed.connect(self._follow)
        self.state.folded_turns.changed.connect(self.reload)
        self.state.thread_id.changed.connect(self._filter.clear)

    async def read(self, moment: Moment) -> None:
        if self._shown is None or self._shown.thread_id != moment.thread_id:
            self._limit = PAGE_SIZE
        wanted = self._limit, self._everything.isChecked(), self.state.folded_turns.value, self._filter.text()
        page, problems = await self.shell.clicks.call(step_page, moment, *wanted)
        self.show_rows(page.rows, problems)
        if not problems and (opened := self.state.opened.value) and not opened.keeps_history:
            self.problems.say(self.tr("This saver keeps only each thread's latest checkpoint."))
        self._nothing.setVisible(not page.rows)
        self._more.setText(self.tr("Show more steps"))
        self._more.setVisible(len(page.rows) < page.total)
        if moment != self._shown or len(self.list.selected) < 2:
            self._highlight(moment, scroll=moment != self._shown)
        self._shown = moment

    def _follow(self) -> None:
        """Scrubbing through listed steps needs no reading."""
        moment, shown = self.state.moment.value, self._shown
        is_same_list = moment and shown and moment.thread_id == shown.thread_id and not self.shell.tasks.running(self)
        if moment and is_same_list and self.isVisible() and self._highlight(moment):
            self._shown = moment
        else:
            self.refresh()

    def _highlight(self, moment: Moment, *, scroll: bool = True) -> bool:
        """The moment's step, or else the heading that it is folded into. A heading that led there stays."""
        outline, rows = self.state.outline.value, self.list.rows
        if [self._checkpoint_of(it) for it in self.list.selected] == [moment.checkpoint_id]:
            return True
        steps = (it for it in rows if not it.is_heading)
        at = moment.checkpoint_id
        found = next((it for it in steps if (it.step.checkpoint_id == at if at else it.step.is_head)), None)
        if found is None and outline and (turn := outline.turn_at(at)):
            found = next((it for it in rows if it.folded and it.turn.id == turn.id), None)
        return self.list.select(self.list.key(found) if found else None, scroll=scroll)

    def _checkpoint_of(self, line: StepRow) -> str:
        """A heading stands for the end of its turn."""
        outline = self.state.outline.value
        if not line.is_heading:
            return line.step.checkpoint_id
        return outline.end_of(line.turn, self.state.branch.value) if outline else line.turn.last

    def _show_more(self) -> None:
        self._limit *= 2
        self.reload()

    def _fold(self, line: StepRow) -> None:
        fold_turn(self.state, line.turn)

    def _fold_all(self) -> None:
        fold_all_turns(self.state)

    def _picked(self, line: StepRow) -> None:
        if self._shown:
            self.shell.start(self._go_to(self._shown.thread_id, line), (self, "step"))

    async def _go_to(self, thread_id: str, line: StepRow) -> None:
        """The list may be ahead of the outline, which comes with the thread's writes."""
        outline = self.state.outline.value
        if outline is None or line.step.checkpoint_id not in outline.checkpoints:
            outline = await self.shell.clicks.call(thread_outline, thread_id)
            if thread_id != self.state.thread_id.value:
                return
            self.state.outline.set(outline)
        if line.is_heading:
            show_turn(self.shell, line.turn)
        elif line.step.checkpoint_id in outline.checkpoints:
            show_step(self.shell, outline, line.step.checkpoint_id)

    def _show_menu(self, position: QPoint) -> None:
        menu = QMenu(self)
        if line := self.list.current:
            change = self.tr("What did this turn change?")
            menu.addAction(icon("git-diff"), change, lambda: show_turn(self.shell, line.turn))
            menu.addAction(self.tr("Fold or unfold this turn"), lambda: self._fold(line))
            menu.addSeparator()
        self.shell.fill_menu(menu, self._selection())
        pop_up(menu, position)

    def _selection(self) -> Selection:
        thread_id = self._shown.thread_id if self._shown else ""
        checkpoints = dict.fromkeys(map(self._checkpoint_of, self.list.selected[::-1]))
        return Selection(checkpoints=tuple(Moment(thread_id, it) for it in checkpoints))
