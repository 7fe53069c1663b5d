"""The Context tab's panel. A thread's own rows come first, and then what the Store and the disk add."""

from dataclasses import replace

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QMenu

from inspector.api.context import context_outline, skill_change, whole_part
from inspector.model.context import ContextPart, ModelContext, tell_notes, tell_tokens
from inspector.model.subjects import Comparison, Entry, Given, Moment, Subject
from inspector.model.writes import Version
from inspector.ui.context.rows import ContextList, ContextRow, rows_of
from inspector.ui.context.token_bar import TokenBar
from inspector.ui.shell import Shell
from inspector.ui.state import Selection
from inspector.ui.tabs.thread_tab import ThreadTab
from inspector.ui.widgets.controls import icon_button, pop_up
from inspector.ui.widgets.labels import ElidedLabel, Label
from inspector.ui.widgets.layout import column, row


class ContextPanel(ThreadTab[ContextRow]):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell, ContextList(), "brain")
        self._context: ModelContext | None = None
        self._moment: Moment | None = None
        """That of the context on show. None for a sandbox run's."""
        self._request = 0
        self._chosen_request: int | None = None
        self._with_replaced = False
        self._heading = ElidedLabel(look="small", tone="faint")
        self._total = Label(look="small", tone="muted", wrap=True)
        self._notes = Label(look="small", tone="faint", wrap=True)
        self._bar = TokenBar()
        self._earlier = icon_button("caret-left", self.tr("The request before"), lambda: self._turn(-1))
        self._later = icon_button("caret-right", self.tr("The request after"), lambda: self._turn(1))
        self._json = icon_button("brackets-curly", self.tr("Open the whole request as JSON"), self._open_json)
        heading = row((self._heading, 1), self._earlier, self._later, self._json, spacing=0)
        self.arrange(
            column(heading, self._total, self._bar, margins=(12, 6, 12, 4), spacing=4),
            column(self._notes, margins=(12, 4, 12, 6)),
        )
        self.list.picked.connect(self._picked)
        self.list.opened.connect(self._picked)
        self.list.menu_wanted.connect(self._show_menu)
        self.state.selection.add(self.list, self._selection)
        for value in (self.state.moment, self.state.revealed, self.state.run_writes):
            value.changed.connect(self.refresh)
        self.state.call_id.changed.connect(self._follow_run)
        self.state.overlay.changed.connect(self._follow_run)

    async def load(self) -> None:
        if self.state.run_writes.value is None:
            await super().load()
        else:
            await self._read_request()

    async def read(self, moment: Moment) -> None:
        context = await self.shell.clicks.call(context_outline, moment, self.state.revealed.value, False)
        same_thread = self._moment and self._moment.thread_id == moment.thread_id
        self._show(_with_links(context, self._context) if same_thread and self._context else context, moment)
        agent = self.tr("Main agent") if context.agent is None else self.tr("Subagent {0}").format(context.agent)
        when = self.tr("as sent from this step") if context.sent else self.tr("as the next call would start")
        self._heading.setText(f"{agent} · {when}")
        self.shell.tasks.repeat(self._link, (self, "links"), self.shell.show_error)

    async def _link(self) -> None:
        wanted = self._moment, self.state.revealed.value
        if moment := wanted[0]:
            context = await self.shell.jobs.call(context_outline, moment, wanted[1], True)
            if wanted == (self._moment, self.state.revealed.value) and moment == self.state.moment.value:
                self._show(context, moment)

    def _change_thread(self) -> None:
        self.shell.tasks.cancel((self, "links"))
        super()._change_thread()

    async def _read_request(self) -> None:
        from inspector.api.run_context import request_outline

        wanted = self._chosen_request, self.state.call_id.value, self.state.revealed.value
        if not (found := await self.shell.jobs.call(request_outline, *wanted)):
            self._moment = None
            self.problems.hide()
            detail = self.tr("Each request appears once it is answered. A recorded program's are not watched.")
            self.holder.show_notice(self.tr("No request yet"), detail, self.icon_name)
            return
        context, self._request, count = found
        self._show(context, None)
        self._earlier.setEnabled(self._request > 0)
        self._later.setEnabled(self._request < count - 1)
        heading = self.tr("Exact request {0} of {1}").format(self._request + 1, count)
        self._heading.setText(" · ".join(filter(None, (heading, context.agent))))

    def _show(self, context: ModelContext, moment: Moment | None) -> None:
        self._context, self._moment = context, moment
        self.show_rows(list(rows_of(context, with_replaced=self._with_replaced)), context.problems)
        self._bar.show_context(context)
        self._total.setText(tell_tokens(context))
        self._notes.setText("\n".join(tell_notes(context)))
        self._notes.setVisible(bool(self._notes.text()))
        for button in (self._earlier, self._later, self._json):
            button.setVisible(moment is None)
        if not context.parts:
            detail = self.tr("The state has no messages, memory files or skills at this step.")
            self.holder.show_notice(self.tr("Nothing for a model yet"), detail, self.icon_name)

    def _follow_run(self) -> None:
        self._chosen_request = None
        if self.state.run_writes.value is not None:
            self.refresh()

    def _turn(self, by: int) -> None:
        self._chosen_request = max(self._request + by, 0)
        self.reload()

    def _picked(self, line: ContextRow) -> None:
        if line.kind == "fold" and self._context:
            self._with_replaced = not self._with_replaced
            self._show(self._context, self._moment)
        else:
            self.shell.start(self._open(line), (self, "part"))

    async def _open(self, line: ContextRow) -> None:
        """The entry, or its diff if it has changed. A row with no entry opens as the model got it."""
        origin, address = line.origin, line.address
        subject: Subject
        if address is None:
            subject = Entry(await self._as_given(line))
        elif not (origin and origin.stale):
            subject = Entry(address)
        elif line.part.kind == "skill":
            subject = await self.shell.clicks.call(skill_change, await self._whole(line), address)
        else:
            subject = Comparison(await self._as_given(line, as_stored=True), address)
        self.shell.go(self._moment, subject)

    async def _open_as_given(self, line: ContextRow) -> None:
        self.shell.go(self._moment, Entry(await self._as_given(line)))

    async def _as_given(self, line: ContextRow, *, as_stored: bool = False) -> Given:
        if item := line.item:
            name, text, note = item.address.key, item.text, self.tr("as the tool gave it back")
        else:
            part = await self._whole(line)
            text = part.loaded if as_stored and part.loaded is not None else part.text
            name = part.name if line.is_file else f"{part.name}.{'json' if part.kind == 'tools' else 'md'}"
            note = self.tr("as the thread loaded it") if as_stored else self.tr("as the model got it")
        return Given(None, name, Version(text.encode(errors="backslashreplace")), note)

    async def _whole(self, line: ContextRow) -> ContextPart:
        """A row holds only the start of its text."""
        revealed = self.state.revealed.value
        if self._moment:
            return await self.shell.clicks.call(
                whole_part, self._moment, revealed, line.number, line.kind == "replaced"
            )
        from inspector.api.run_context import request_part

        return await self.shell.jobs.call(request_part, self._request, revealed, line.number)

    def _open_json(self) -> None:
        from inspector.api.run_context import request_json

        async def show() -> None:
            data = await self.shell.jobs.call(request_json, self._request, self.state.revealed.value)
            self.shell.go(subject=Entry(Given(None, "request.json", Version(data))))

        self.shell.start(show(), (self, "part"))

    def _selection(self) -> Selection:
        return Selection(entries=tuple(address for line in self.list.selected if (address := line.address)))

    def _show_menu(self, position: QPoint) -> None:
        if (line := self.list.current) is None or line.kind == "fold":
            return
        menu = QMenu(self)
        menu.addAction(
            self.tr("Open as the model got it"), lambda: self.shell.start(self._open_as_given(line), (self, "part"))
        )
        if address := line.address:
            menu.addAction(self.tr("Open the entry as it is now"), lambda: self.shell.go(self._moment, Entry(address)))
            menu.addSeparator()
            self.shell.fill_menu(menu, Selection(entries=(address,)))
        pop_up(menu, position)


def _with_links(context: ModelContext, earlier: ModelContext) -> ModelContext:
    """Parts that were at the step before keep their links, which would otherwise blink at each step."""
    linked = {replace(it, origin=None, recalled=()): it for it in earlier.parts if it.origin or it.recalled}
    return replace(context, parts=tuple(linked.get(part, part) for part in context.parts)) if linked else context
