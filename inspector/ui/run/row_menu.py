"""The context menu of the Run panel's lists. Their rows aren't real entries, so the window's own menu doesn't fit."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QCoreApplication, QPoint
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu

from inspector.ui.icons import icon
from inspector.ui.widgets.controls import pop_up
from inspector.ui.widgets.notices import Offer
from inspector.ui.widgets.rows import RowList

T = TypeVar("T")


def add_row_menu(rows: RowList[T], offer_for: Callable[[T], Offer | None] = lambda _: None) -> None:
    def copy(*chosen: T) -> None:
        QGuiApplication.clipboard().setText("\n".join(map(rows.describe, chosen)))

    def show(position: QPoint) -> None:
        if (current := rows.current) is None:
            return
        menu = QMenu(rows)
        if offer := offer_for(current):
            menu.addAction(icon("eye"), offer[0], offer[1])
        menu.addAction(icon("copy"), QCoreApplication.translate("Run", "Copy"), lambda: copy(current))
        menu.addAction(QCoreApplication.translate("Run", "Copy all"), lambda: copy(*rows.rows))
        pop_up(menu, position)

    rows.menu_wanted.connect(show)
