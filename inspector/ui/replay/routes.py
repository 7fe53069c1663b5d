"""The route table: what was given and what was learned, to correct and keep."""

from dataclasses import replace

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QCheckBox, QGridLayout

from inspector.api.writes import keep_routes, route_table
from inspector.model.errors import BadInputError, InspectorError
from inspector.model.progress import Progress, reporting_to
from inspector.model.replay import LearnedRoute, RouteTable
from inspector.model.routes import Route, make_route
from inspector.model.store import dotted
from inspector.ui.shell import Shell
from inspector.ui.theme import font
from inspector.ui.widgets.controls import button, field
from inspector.ui.widgets.dialogs import Dialog, accepted
from inspector.ui.widgets.labels import ElidedLabel, Label
from inspector.ui.widgets.layout import STRETCH, column, row, scrolling, surface
from inspector.ui.widgets.notices import Banner
from inspector.ui.words import counted


async def ask_for_routes(shell: Shell) -> None:
    dialog = RoutesDialog(shell)
    dialog.learn()
    try:
        if not await accepted(dialog):
            return
    finally:
        shell.tasks.cancel(RoutesDialog)
    shell.start(_keep(shell, dialog.routes))


async def _keep(shell: Shell, routes: list[Route]) -> None:
    await shell.clicks.call(keep_routes, routes)
    shell.refresh()


class _Line:
    def __init__(self, names: tuple[str, str, str], route: Route | None, note: str) -> None:
        self.keep = QCheckBox()
        self.keep.setAccessibleName(names[0])
        self.prefix = field(names[1], "/memories/")
        self.target = field(names[2], "store:users.{user_id}.memories")
        self.note = ElidedLabel(note, "small", "muted")
        for edit, text in ((self.prefix, route and route.prefix), (self.target, route and route.target)):
            edit.setFont(font(12, mono=True))
            edit.setText(text or "")
            edit.setCursorPosition(0)
            edit.textEdited.connect(lambda: self.keep.setChecked(True))


class RoutesDialog(Dialog):
    def __init__(self, shell: Shell) -> None:
        body = column()
        title = QCoreApplication.translate("RoutesDialog", "Routes")
        super().__init__(shell.window, title, body, QCoreApplication.translate("RoutesDialog", "Keep routes"))
        self._shell = shell
        self.routes: list[Route] = []
        self._lines: list[_Line] = []
        self._grid = QGridLayout()
        self._progress = Label(look="small", tone="muted")
        self._everything = button(self.tr("Learn from all threads"), lambda: self.learn(everything=True), "link")
        self._add = button(self.tr("Add a route"), self._add_blank, icon_name="plus")
        self._problem = Banner()
        about = self.tr(
            "No database records an agent's routes, so these are learned from writes whose landing is known. "
            "Correct them, and tick those to keep for these sources. A route leads to state, disk, disk:PATH or "
            "store:NAMESPACE, and {user_id} is filled in for each thread."
        )
        body.addWidget(Label(about, "small", "muted", wrap=True))
        body.addWidget(scrolling(surface(column(self._grid, STRETCH))), 1)
        body.addLayout(row(self._add, STRETCH, self._progress, self._everything))
        body.addWidget(self._problem)
        self.resize(720, 480)

    def learn(self, *, everything: bool = False) -> None:
        def advance(progress: Progress) -> None:
            self._progress.setText(self.tr("Reading threads: {0}…").format(f"{progress.done:,}"))

        async def read() -> None:
            jobs = self._shell.jobs
            with reporting_to(advance):
                table = await (jobs.call(route_table, None) if everything else jobs.call(route_table))
            self._show(table)

        for widget in (self.ok, self._add):
            widget.setEnabled(False)
        self._everything.hide()
        self._shell.start(read(), RoutesDialog, lambda error: self._problem.say(str(error), "bad"))

    def accept(self) -> None:
        try:
            self.routes = self._chosen()
        except InspectorError as error:
            self._problem.say(str(error), "bad")
        else:
            super().accept()

    def _chosen(self) -> list[Route]:
        lines = [line for line in self._lines if line.keep.isChecked() and line.keep.isEnabled()]
        routes = [make_route(line.prefix.text(), line.target.text()) for line in lines]
        for number, route in enumerate(routes):
            if route.warning:
                raise BadInputError(route.warning)
            if any(route.prefix == other.prefix for other in routes[:number]):
                raise BadInputError(self.tr("{0} has two routes; tick only one.").format(route.prefix))
        return routes

    def _show(self, table: RouteTable) -> None:
        while item := self._grid.takeAt(0):
            if widget := item.widget():
                widget.deleteLater()
        self._lines = []
        for place, title in enumerate((self.tr("KEEP"), self.tr("PREFIX"), self.tr("LEADS TO"))):
            self._grid.addWidget(Label(title, "section"), 0, place)
            self._grid.setColumnStretch(place, (0, 1, 2)[place])
        opened = self._shell.state.opened.value
        for learned in table.routes:
            route = learned.route
            if opened and not learned.given and (route.root,) == opened.workspaces:
                route = replace(route, root=None)
            fixed = opened is not None and learned.given and route in opened.connection.routes
            line = self._add_line(route, self._evidence(learned, fixed))
            line.note.set_tone("warning" if learned.contested else "muted")
            line.keep.setChecked(learned.given or not (learned.contested or route.target == "store"))
            for part in (line.keep, line.prefix, line.target):
                part.setEnabled(not fixed)
        read = counted(table.threads_read, self.tr("Learned from {0} thread"), self.tr("Learned from {0} threads"))
        self._progress.setText(read)
        self._everything.setVisible(table.threads_read < table.threads_total)
        for control in (self.ok, self._add):
            control.setEnabled(True)

    def _evidence(self, learned: LearnedRoute, fixed: bool) -> str:
        parts = [self.tr("Given with the connection") if fixed else self.tr("Kept") if learned.given else ""]
        if learned.contested:
            parts.append(self.tr("Writes disagree"))
        if learned.writes:
            parts.append(counted(learned.writes, self.tr("{0} write"), self.tr("{0} writes")))
            parts.append(counted(learned.threads, self.tr("{0} thread"), self.tr("{0} threads")))
        return " · ".join(filter(None, [*parts, ", ".join(map(dotted, learned.namespaces))]))

    def _add_blank(self) -> None:
        self._add_line(None, "").prefix.setFocus()

    def _add_line(self, route: Route | None, note: str) -> _Line:
        number = len(self._lines) + 1
        names = self.tr("Keep route {0}"), self.tr("Prefix {0}"), self.tr("Target {0}")
        line = _Line((names[0].format(number), names[1].format(number), names[2].format(number)), route, note)
        self._lines.append(line)
        for place, widget in enumerate((line.keep, line.prefix, line.target)):
            self._grid.addWidget(widget, 2 * number - 1, place)
        self._grid.addWidget(line.note, 2 * number, 1, 1, 2)
        return line
