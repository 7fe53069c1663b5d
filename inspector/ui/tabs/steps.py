"""The Steps tab: a thread's checkpoints, with its branches and subagents."""

from collections.abc import Hashable

from PySide6.QtCore import QCoreApplication, QPointF, QRect
from PySide6.QtGui import QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QCheckBox

from inspector.analysis.steps import ROUTINE
from inspector.api.thread_tabs import step_page
from inspector.model.browsing import Step
from inspector.model.page import PAGE_SIZE
from inspector.model.subjects import Moment
from inspector.ui.shell import Shell
from inspector.ui.state import Selection
from inspector.ui.tabs.thread_tab import ThreadTab
from inspector.ui.theme import Tone, font, theme
from inspector.ui.widgets.controls import button
from inspector.ui.widgets.layout import row, surface
from inspector.ui.widgets.rows import RowList, paint_text
from inspector.ui.words import clock, counted

_LANE = 11
_MOST_LANES = 5


def install(shell: Shell) -> None:
    shell.window.add_tab("steps", QCoreApplication.translate("StepsPanel", "Steps"), lambda: StepsPanel(shell), "Alt+2")


class StepList(RowList[Step]):
    def __init__(self) -> None:
        super().__init__(QCoreApplication.translate("StepsPanel", "Steps"), 40, many=True)
        self._lanes = 1

    def size_rows(self) -> None:
        self._lanes = min(_MOST_LANES, 1 + max((row.track.lane for row in self.rows), default=0))

    def key(self, row: Step) -> Hashable:
        return row.checkpoint_id

    def describe(self, row: Step) -> str:
        return ", ".join([self._title(row), self._place(row), *(text for text, _ in self._badges(row))])

    def tip(self, row: Step) -> str:
        return "\n".join(
            filter(
                None,
                (
                    self.describe(row),
                    row.text if row.kind == "quiet" else None,
                    row.note,
                    clock(row.at),
                    row.checkpoint_id,
                ),
            )
        )

    def paint_row(self, painter: QPainter, rect: QRect, row: Step, selected: bool) -> None:
        self._paint_track(painter, rect, row)
        area = rect.adjusted(self._lanes * _LANE + 6, 0, 0, 0)
        top, bottom = area.adjusted(0, 3, 0, -19), area.adjusted(0, 20, 0, -3)
        title_font = font(11, mono=True) if row.kind in ("results", "failure") else font(12, bold=row.kind == "asked")
        paint_text(painter, top, self._title(row), "faint" if row.kind in ROUTINE else "text", title_font)
        for text, tone in self._badges(row):
            bottom.setRight(bottom.right() - paint_text(painter, bottom, text, tone, font(11), right=True) - 8)
        paint_text(painter, bottom, f"{self._place(row)} · {clock(row.at, date=False)}", "faint", font(11))

    def _paint_track(self, painter: QPainter, rect: QRect, row: Step) -> None:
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
        colour = theme.colour("state" if row.changes else "faint")
        painter.setPen(QPen(colour, 1.5))
        painter.setBrush(colour if row.changes else theme.colour("panel"))
        painter.drawEllipse(dot, 3.5, 3.5)

    def _title(self, row: Step) -> str:
        titles = {
            "input": self.tr("Started"),
            "update": self.tr("State updated from outside"),
            "fork": self.tr("Forked"),
            "quiet": self.tr("No new messages"),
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


class StepsPanel(ThreadTab[Step]):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell, StepList(), "git-commit")
        self._limit = PAGE_SIZE
        self._shown: Moment | None = None
        self._more = button("", self._show_more, "link")
        self._more.hide()
        self._everything = QCheckBox(self.tr("Show every checkpoint"))
        self._everything.toggled.connect(self.reload)
        footer = surface(row(self._everything, margins=(12, 6)), edge="top")
        self.arrange(4, self._more, footer)
        self.list.picked.connect(self._picked)
        self.list.menu_wanted.connect(lambda position: shell.show_menu(self._selection(), position))
        self.state.selection.add(self.list, self._selection)
        self.state.moment.changed.connect(self.reload)

    async def read(self, moment: Moment) -> None:
        if self._shown is None or self._shown.thread_id != moment.thread_id:
            self._limit = PAGE_SIZE
        page, problems = await self.shell.clicks.call(step_page, moment, self._limit, self._everything.isChecked())
        self.show_rows(page.rows, problems)
        if not problems and (opened := self.state.opened.value) and not opened.keeps_history:
            self.problems.say(self.tr("This saver keeps only each thread's latest checkpoint."))
        self._more.setText(self.tr("Show more of the {0} steps").format(f"{page.total:,}"))
        self._more.setVisible(len(page.rows) < page.total)
        if moment != self._shown:
            self.list.select(moment.checkpoint_id or next((it.checkpoint_id for it in page.rows if it.is_head), None))
        self._shown = moment

    def _show_more(self) -> None:
        self._limit *= 2
        self.reload()

    def _picked(self, step: Step) -> None:
        if self._shown:
            self.shell.go(Moment(self._shown.thread_id, step.checkpoint_id))

    def _selection(self) -> Selection:
        thread_id = self._shown.thread_id if self._shown else ""
        return Selection(checkpoints=tuple(Moment(thread_id, it.checkpoint_id) for it in self.list.selected[::-1]))
