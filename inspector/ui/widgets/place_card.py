"""One of the three places, explained in its own colour."""

from PySide6.QtWidgets import QFrame

from inspector.model.address import Place
from inspector.ui.icons import PLACE_ICONS
from inspector.ui.widgets.labels import Label
from inspector.ui.widgets.layout import STRETCH, column, row
from inspector.ui.widgets.notices import IconLabel


class PlaceCard(QFrame):
    def __init__(self, place: Place, title: str, detail: str) -> None:
        super().__init__()
        self.setProperty("tint", place)
        heading = row(IconLabel(PLACE_ICONS[place], place), Label(title, "strong", place), STRETCH, spacing=7)
        self.setLayout(
            column(heading, Label(detail, "small", "muted", wrap=True), STRETCH, margins=(12, 10), spacing=3)
        )
