"""An editable route table, for any panel or dialog.

table = RouteTable(routes, narrow=True)   # `narrow` suits a sidebar
table.changed.connect(...)                # fires only for the user's edits
table.routes()                            # raises BadInputError, which the table also shows
"""

from collections.abc import Iterable

from PySide6.QtWidgets import QComboBox

from inspector.model.address import PLACES, Place
from inspector.model.errors import BadInputError
from inspector.model.routes import DEFAULT_PREFIX, Route, make_route
from inspector.ui.connect.form_rows import FormRow, FormRows
from inspector.ui.icons import PLACE_ICONS, icon
from inspector.ui.theme import font
from inspector.ui.widgets.controls import button, field, icon_button
from inspector.ui.widgets.labels import Label
from inspector.ui.widgets.layout import STRETCH, column, row
from inspector.ui.widgets.notices import IconLabel
from inspector.ui.words import place_name


class RouteRow(FormRow):
    def __init__(self, route: Route, narrow: bool) -> None:
        super().__init__()
        self._narrow = narrow
        self.prefix = field(self.tr("Path prefix"), "/memories/")
        self.prefix.setText(route.prefix)
        self.place = QComboBox()
        self.place.setAccessibleName(self.tr("Leads to"))
        for place in PLACES:
            self.place.addItem(icon(PLACE_ICONS[place], place), place_name(place))
        self.place.setCurrentIndex(PLACES.index(route.backend))
        self.detail = field("")
        self._place = route.backend
        # A namespace is no folder, so each place keeps what was typed for it.
        self._details: dict[Place, str] = {route.backend: route.target.partition(":")[2]}
        for editor in (self.prefix, self.detail):
            editor.setFont(font(12, mono=True))
            editor.textEdited.connect(self.changed)
        self.place.currentIndexChanged.connect(self._switch_place)
        remove = icon_button("x", self.tr("Remove this route"), self.removed.emit)
        start = row((self.prefix, 2), IconLabel("arrow-right", "faint", 12), self.place, spacing=5)
        if narrow:
            start.addWidget(remove)
            self.setLayout(column(start, row(self.detail, margins=(14, 0, 31, 0)), spacing=3))
        else:
            start.addWidget(self.detail, 3)
            start.addWidget(remove)
            self.setLayout(start)
        self._show_place()

    def route(self) -> Route | None:
        """None while the row is blank."""
        prefix, detail = self.prefix.text().strip(), self.detail.text().strip()
        if not prefix and not detail:
            return None
        if self._place == "store" and not detail:
            raise BadInputError(
                self.tr("The route {0} needs a namespace, such as {1}.").format(prefix, "users.{user_id}")
            )
        return make_route(prefix, f"{self._place}:{detail}")

    def _switch_place(self, index: int) -> None:
        self._details[self._place] = self.detail.text()
        self._place = PLACES[index]
        self._show_place()
        self.changed.emit()

    def _show_place(self) -> None:
        name, hint = {
            "state": (self.tr("Detail"), self.tr("the thread's own files")),
            "store": (self.tr("Namespace"), "users.{user_id}.memories"),
            "disk": (self.tr("Folder"), self.tr("the workspace, or a folder")),
        }[self._place]
        self.detail.setAccessibleName(name)
        self.detail.setPlaceholderText(hint)
        self.detail.setText(self._details.get(self._place, ""))
        self.detail.setCursorPosition(0)
        self.detail.setEnabled(self._place != "state")
        self.detail.setVisible(self._place != "state" or not self._narrow)


class RouteEditor(FormRows[RouteRow]):
    def __init__(self, routes: Iterable[Route] = (), *, narrow: bool = False) -> None:
        super().__init__()
        self.setAccessibleName(self.tr("Routes"))
        self._narrow = narrow
        self._problem = Label(look="small", wrap=True)
        add = button(self.tr("Add a route"), self._add_blank, "flat", "plus")
        self.setLayout(column(self.lines, row(add, STRETCH), self._problem, spacing=4))
        self.changed.connect(self._check)
        self.set_routes(routes)

    def routes(self) -> tuple[Route, ...]:
        routes = tuple(filter(None, (line.route() for line in self.rows)))
        prefixes = [route.prefix for route in routes]
        if repeated := next((prefix for prefix in prefixes if prefixes.count(prefix) > 1), None):
            raise BadInputError(self.tr("Two routes have the prefix {0}; remove one of them.").format(repeated))
        return routes

    def set_routes(self, routes: Iterable[Route]) -> None:
        self.clear()
        for route in routes:
            self.append(RouteRow(route, self._narrow))
        self._check()

    def _add_blank(self) -> None:
        blank = Route("", "store") if self.rows else Route(DEFAULT_PREFIX, "state")
        self.append(RouteRow(blank, self._narrow)).prefix.setFocus()
        self.changed.emit()

    def _check(self) -> None:
        try:
            problem = next(filter(None, (route.warning for route in self.routes())), "")
            self._problem.set_tone("warning")
        except BadInputError as error:
            problem = str(error)
            self._problem.set_tone("bad")
        self._problem.setText(problem)
        self._problem.setVisible(bool(problem))
