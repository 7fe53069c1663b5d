"""Tab order for rows that are added after their form was built."""

from collections.abc import Sequence
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget


def insert_before(later: QWidget, widgets: Sequence[QWidget]) -> None:
    """Qt puts new widgets last in their window, so they are moved to just before `later`."""
    previous = later.previousInFocusChain()
    while previous and previous is not later and previous.focusPolicy() == Qt.FocusPolicy.NoFocus:
        previous = previous.previousInFocusChain()
    before = [previous] if previous and previous is not later and previous not in widgets else []
    for first, second in pairwise([*before, *widgets, later]):
        QWidget.setTabOrder(first, second)
