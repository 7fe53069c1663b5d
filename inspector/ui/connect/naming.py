"""How a connection is shown: its name, its sources without their passwords, and its colour."""

from functools import lru_cache
from pathlib import Path

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap

from inspector.model.connection import Connection
from inspector.model.errors import InspectorError
from inspector.settings.addresses import Location, locate
from inspector.ui.icons import icon


@lru_cache(64)  # Lists ask at every repaint, and a path is looked up on disk.
def locations(connection: Connection) -> list[Location]:
    return [location for location in map(try_locate, connection.sources) if location]


def try_locate(source: str) -> Location | None:
    try:
        return locate(source)
    except InspectorError:
        return None


def title_of(connection: Connection, *, brief: bool = False) -> str:
    """Nearly every checkpointer is called `checkpoints.sqlite`, so its folder says more. `brief` gives only that."""
    first = next(iter(locations(connection)), None)
    if connection.name or first is None:
        return connection.name or ""
    path = Path(first.text)
    if not (first.is_local and path.suffix and path.parent.name):
        return first.label
    return path.parent.name if brief else f"{path.parent.name}/{path.name}"


def summary_of(connection: Connection) -> str:
    found = locations(connection)
    names = [_short(location) if not number else location.label for number, location in enumerate(found)]
    return " · ".join([*names, *filter(None, [connection.schema])])


def icon_name_of(connection: Connection) -> str:
    found = locations(connection)
    if any(location.kind == "server" for location in found):
        return "cloud"
    return "hard-drives" if any(it.has_login or it.kind == "variable" for it in found) else "database"


def icon_of(connection: Connection) -> QIcon:
    return swatch(connection.colour_code) if connection.colour_code else icon(icon_name_of(connection))


def swatch(colour: str) -> QIcon:
    pixmap = QPixmap(48, 48)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colour))
        painter.drawEllipse(QRectF(6, 6, 36, 36))
    return QIcon(pixmap)


def from_home(path: str) -> str:
    home = Path.home()
    return str("~" / Path(path).relative_to(home)) if home.name and Path(path).is_relative_to(home) else path


def _short(location: Location) -> str:
    if location.kind == "server":
        return location.with_password(None).text
    return from_home(location.text) if location.is_local else location.label
