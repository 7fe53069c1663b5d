"""Saved rules, and deleting or compacting threads."""

from collections.abc import Sequence

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter

from inspector.api.cleanup.overview import availability, save_rules, saved_rules
from inspector.model.cleanup import ByRules, IdleThreads
from inspector.model.cleanup_rule import CleanupRule, age_text, parse_rule
from inspector.model.errors import BadInputError, InspectorError
from inspector.model.store import visible_namespace
from inspector.ui.cleanup.compact_button import enable_if_compactable, preview_compaction
from inspector.ui.cleanup.dialogs import preview_deletion
from inspector.ui.cleanup.overview import preview_by_age
from inspector.ui.panel import Panel
from inspector.ui.shell import Shell
from inspector.ui.theme import ROW_HEIGHT, font
from inspector.ui.widgets.controls import button, field, icon_button
from inspector.ui.widgets.labels import Label
from inspector.ui.widgets.layout import STRETCH, column, row, surface
from inspector.ui.widgets.notices import Banner
from inspector.ui.widgets.rows import RowList, paint_text

_RULES_IN_VIEW = 4


class RuleList(RowList[CleanupRule]):
    def key(self, row: CleanupRule) -> CleanupRule:
        return row

    def describe(self, row: CleanupRule) -> str:
        return f"{visible_namespace(row.pattern)} {self._after(row)}"

    def paint_row(self, painter: QPainter, rect: QRect, row: CleanupRule, selected: bool) -> None:
        taken = paint_text(painter, rect, self._after(row), "muted", font(12), right=True)
        paint_text(
            painter, rect.adjusted(0, 0, -taken - 8, 0), visible_namespace(row.pattern), "text", font(12, mono=True)
        )

    def _after(self, rule: CleanupRule) -> str:
        return self.tr("after {0}").format(age_text(rule.age))


class RulesPanel(Panel):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.list = RuleList(self.tr("Saved rules"))
        self.list.selectionModel().selectionChanged.connect(self._enable)
        self._card = surface(column(self.list, margins=(1, 3)), "card")
        self.pattern = field(self.tr("Namespace of the rule"), "users.*.episodic")
        self.age = field(self.tr("Age of the rule"), "7d")
        self.age.setFixedWidth(56)
        for typed in (self.pattern, self.age):
            typed.returnPressed.connect(self._add)
        self._remove = button(self.tr("Remove"), self._remove_selected, "link")
        self._apply = button(
            self.tr("Apply the rules…"), lambda: preview_deletion(shell, ByRules(tuple(self.list.rows)))
        )
        self._problem = Banner()
        adding = row((self.pattern, 1), self.age, icon_button("plus", self.tr("Save the rule"), self._add), spacing=4)
        cron = Label(self.tr("From cron: purge --saved-rules --yes"), "small", "faint", selectable=True)
        title = row(Label(self.tr("RULES"), "section"), STRETCH, self._remove)
        about = self.tr("A rule deletes what is under a namespace and was not updated for that long.")
        heading = column(title, Label(about, "small", "muted", wrap=True), spacing=2)
        self._rules = surface(column(heading, self._card, adding, self._problem, self._apply, cron, spacing=6))
        self.idle = field(self.tr("Idle for"), "90d")
        self.idle.setText("90d")
        self.idle.setFixedWidth(56)
        self.idle.returnPressed.connect(self._preview_idle)
        idle = row(
            Label(self.tr("Idle for")), self.idle, (button(self.tr("Delete idle threads…"), self._preview_idle), 1)
        )
        self._threads = surface(idle)
        self._no_threads = Label(look="small", tone="muted", wrap=True)
        self._compact = button(self.tr("Compact threads…"), lambda: preview_compaction(shell), icon_name="arrows-in")
        self._about_compacting = Label(look="small", tone="muted", wrap=True)
        compacting = self._compact, self._about_compacting
        threads = column(Label(self.tr("THREADS"), "section"), self._threads, self._no_threads, *compacting, spacing=6)
        self.setLayout(column(self._rules, threads, margins=12, spacing=16))
        self._show_rules(())

    async def load(self) -> None:
        available = await self.shell.clicks.call(availability)
        self._threads.setVisible(not available.threads)
        self._no_threads.setText(available.threads or "")
        self._no_threads.setVisible(bool(available.threads))
        reason = await enable_if_compactable(self.shell, self._compact)
        self._about_compacting.setText(reason or self.tr("Keeps each thread's state, and drops its earlier steps."))
        self._about_compacting.setVisible(reason is None or reason != available.threads)
        self._rules.setVisible(not available.store)
        if not available.store:
            self._show_rules(await self.shell.clicks.call(saved_rules))
        self._problem.say("")

    def failed(self, error: InspectorError) -> None:
        self._problem.say(str(error), "bad")

    def _show_rules(self, rules: Sequence[CleanupRule]) -> None:
        self.list.set_rows(rules)
        self.list.setFixedHeight(ROW_HEIGHT * min(len(rules), _RULES_IN_VIEW))
        self._card.setVisible(bool(rules))
        self._enable()

    def _enable(self) -> None:
        self._remove.setEnabled(bool(self.list.selected))
        self._apply.setEnabled(bool(self.list.rows))

    def _add(self) -> None:
        async def add() -> None:
            await self._save([*self.list.rows, parse_rule(f"{self.pattern.text()}={self.age.text()}")])
            self.pattern.clear()
            self.age.clear()

        self.shell.start(add(), on_error=self.failed)

    def _remove_selected(self) -> None:
        going, opened = self.list.selected[0], self.state.opened.value
        if opened and going in opened.connection.cleanup_rules:
            self.failed(BadInputError(self.tr("That rule belongs to the connection; remove it in its settings.")))
        else:
            self.shell.start(self._save([rule for rule in self.list.rows if rule != going]), on_error=self.failed)

    async def _save(self, rules: Sequence[CleanupRule]) -> None:
        await self.shell.clicks.call(save_rules, rules)
        await self.load()

    def _preview_idle(self) -> None:
        preview_by_age(self.shell, self.idle, IdleThreads)
