"""Tab goes through a window in reading order.

Qt's own order is that in which the widgets were made, which here depends on what was first looked at. It also jumps
from a panel straight to its focus proxy, and so skips the controls before that, or circles among those after it.
"""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget


def move_focus(window: QWidget, *, forward: bool) -> bool:
    """For a window's `focusNextPrevChild`."""
    widgets = list(_within(window))[:: 1 if forward else -1]
    focused = window.focusWidget()
    after = widgets.index(focused) + 1 if focused in widgets else 0
    stop = next(filter(_is_stop, widgets[after:] + widgets[:after]), None)
    if stop:
        stop.setFocus(Qt.FocusReason.TabFocusReason if forward else Qt.FocusReason.BacktabFocusReason)
    return stop is not None


def _is_stop(widget: QWidget) -> bool:
    takes_tab = widget.focusPolicy().value & Qt.FocusPolicy.TabFocus.value
    return bool(takes_tab) and widget.isEnabled() and widget.focusProxy() is None


def _within(parent: QWidget) -> Iterator[QWidget]:
    # `children` would make PySide load every kind of QObject, which stalls.
    children = parent.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
    for child in _in_reading_order([it for it in children if it.isVisible() and not it.isWindow()]):
        yield child
        yield from _within(child)


def _in_reading_order(siblings: list[QWidget]) -> list[QWidget]:
    """Cut into rows, or failing that into columns, and each of those likewise."""
    for down in (True, False) if len(siblings) > 1 else ():
        bands = _bands(siblings, down)
        if len(bands) > 1:
            return [widget for band in bands for widget in _in_reading_order(band)]
    return siblings


def _bands(siblings: list[QWidget], down: bool) -> list[list[QWidget]]:
    def extent(widget: QWidget) -> tuple[int, int]:
        area = widget.geometry()
        return (area.top(), area.bottom()) if down else (area.left(), area.right())

    bands: list[list[QWidget]] = []
    reach = 0
    for (start, end), widget in sorted(((extent(it), it) for it in siblings), key=lambda pair: pair[0]):
        if not bands or start > reach:
            bands.append([])
            reach = end
        bands[-1].append(widget)
        reach = max(reach, end)
    return bands
