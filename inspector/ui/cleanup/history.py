"""Every change made through the inspector, each with its Undo."""

from PySide6.QtCore import QPoint, QRect, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter
from PySide6.QtWidgets import QMenu, QSpinBox

from inspector.api.cleanup.history import forget_changes, keep_undo_files, list_changes
from inspector.model.cleanup import Change
from inspector.model.errors import InspectorError
from inspector.ui.cleanup.undo_dialog import UndoDialog
from inspector.ui.cleanup.words import change_state, change_title
from inspector.ui.panel import Panel
from inspector.ui.shell import Shell
from inspector.ui.theme import font
from inspector.ui.widgets.controls import button, pop_up
from inspector.ui.widgets.dialogs import Dialog, accepted, confirm
from inspector.ui.widgets.labels import Label
from inspector.ui.widgets.layout import STRETCH, column, row
from inspector.ui.widgets.notices import Banner, Placeholder
from inspector.ui.widgets.rows import RowList, paint_pill, paint_text
from inspector.ui.words import clock, distance

_UNDO_WIDTH = 56
_LONGEST_KEEP = 3650


class ChangeList(RowList[Change]):
    undo_clicked = Signal(object)

    def key(self, row: Change) -> str:
        return row.id

    def describe(self, row: Change) -> str:
        return f"{change_title(row)}: {row.description}. {change_state(row)}".strip()

    def tip(self, row: Change) -> str:
        return "\n".join((change_title(row), row.description, row.database, clock(row.made_at), row.id))

    def paint_row(self, painter: QPainter, rect: QRect, row: Change, selected: bool) -> None:
        taken = _UNDO_WIDTH
        if row.can_undo:
            pill = QRect(rect.right() - _UNDO_WIDTH, rect.center().y() - 11, _UNDO_WIDTH, 24)
            paint_pill(painter, pill, "accent")
            painter.setFont(font(12, bold=True))
            painter.setPen(self.palette().accent().color())
            painter.drawText(pill, Qt.AlignmentFlag.AlignCenter, self.tr("Undo"))
        else:
            taken = paint_text(painter, rect, change_state(row), "faint", font(12), right=True)
        top = QRect(rect.left(), rect.top() + 5, rect.width() - taken - 8, 20)
        paint_text(painter, top, change_title(row), "text" if row.can_undo else "muted")
        partly = self.tr("partly undone") if row.undone == "partly" else ""
        about = " · ".join(filter(None, (self.tr("{0} ago").format(distance(row.made_at)), partly, row.description)))
        paint_text(painter, top.translated(0, 18), about, "faint", font(12))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        at = event.position().toPoint()
        on_pill = at.x() > self.viewport().width() - _UNDO_WIDTH - 14 and self.rowAt(at.y()) >= 0
        if on_pill and event.button() == Qt.MouseButton.LeftButton:
            self.undo_clicked.emit(self.rows[self.rowAt(at.y())])


class HistoryPanel(Panel):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.list = ChangeList(self.tr("Changes"), 48)
        self.list.opened.connect(self._undo)
        self.list.undo_clicked.connect(self._undo)
        self.list.menu_wanted.connect(self._show_menu)
        self._holder = Placeholder(self.list)
        self._holder.show_loading()
        self.state.opened.changed.connect(self._holder.expect)
        self._problems = Banner()
        self._keep_days = 0
        self._keep = button("", lambda: shell.start(self._choose_days(), background=True), "link")
        heading = row(Label(self.tr("HISTORY"), "section"), STRETCH, self._keep, margins=(12, 10, 12, 0))
        self.setLayout(column(heading, self._problems, (self._holder, 1), spacing=4))

    async def load(self) -> None:
        history = await self.shell.clicks.call(list_changes)
        self._keep_days = history.keep_days
        self._keep.setText(self.tr("Kept for {0} days").format(history.keep_days))
        self._problems.say(" ".join(history.problems[:3]), "warning")
        self.list.set_rows(history.changes)
        if history.changes:
            self._holder.show_content()
        else:
            detail = self.tr("Whatever you delete or edit is listed here, and can be undone.")
            self._holder.show_notice(self.tr("No changes yet"), detail, "clock-counter-clockwise")

    def failed(self, error: InspectorError) -> None:
        self._holder.show_error(error, self.reload)

    def _undo(self, change: Change) -> None:
        if change.can_undo:
            UndoDialog(self.shell, change.id).present()

    def _show_menu(self, position: QPoint) -> None:
        if change := self.list.current:
            menu = QMenu(self)
            menu.addAction(self.tr("Undo…"), lambda: self._undo(change)).setEnabled(change.can_undo)
            forget = self.tr("Delete its undo file…")
            menu.addAction(forget, lambda: self.shell.start(self._forget(change), background=True))
            pop_up(menu, position)

    async def _forget(self, change: Change) -> None:
        text = self.tr("{0}: {1}\nIt leaves the history, and can no longer be undone.")
        text = text.format(change_title(change), change.description)
        if await confirm(self, self.tr("Delete this undo file?"), text, self.tr("Delete it"), "danger"):
            await self.shell.clicks.call(forget_changes, (change.id,))
            self.reload()

    async def _choose_days(self) -> None:
        days = QSpinBox()
        days.setAccessibleName(self.tr("Days"))
        days.setRange(1, _LONGEST_KEEP)
        days.setValue(self._keep_days)
        about = Label(self.tr("Older ones are deleted at once, and their changes can no longer be undone."), wrap=True)
        body = column(row(days, Label(self.tr("days")), STRETCH), about)
        if await accepted(Dialog(self, self.tr("Keep undo files for"), body, self.tr("Save"))):
            await self.shell.clicks.call(keep_undo_files, days.value())
            self.reload()
