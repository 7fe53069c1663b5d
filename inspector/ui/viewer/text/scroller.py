"""Scrolling over rows whose heights are known only once they are laid out."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea, QAbstractSlider

from inspector.ui.viewer.text.pieces import LINE_HEIGHT

Position = tuple[int, int]  # a row, and one of the lines that it wraps into

_STEPS = 512  # of the scroll bar, for each row
_WHEEL_UNITS_PER_LINE = 40


class Scroller(QAbstractScrollArea):
    """Subclasses give `row_count` and `row_height`, in lines, and call `rows_changed`."""

    def __init__(self) -> None:
        super().__init__()
        self.top: Position = (0, 0)
        self.top_margin = 4
        self._last_top: Position = (0, 0)
        self._wheel_lines = 0.0
        self._placing = False
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # A bar that came and went would wrap the text anew at each step of a replay.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().actionTriggered.connect(self._bar_used)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def row_count(self) -> int:
        raise NotImplementedError

    def row_height(self, row: int) -> int:
        raise NotImplementedError

    def resized(self) -> None:
        raise NotImplementedError

    @property
    def page(self) -> int:
        return max(1, (self.viewport().height() - self.top_margin) // LINE_HEIGHT)

    def rows_changed(self, top: Position) -> None:
        count = self.row_count()
        self._last_top = self.moved((count, 0), -self.page)
        bar = self.verticalScrollBar()
        self._placing = True
        bar.setRange(0, self._value(self._last_top))
        bar.setPageStep(max(1, count * _STEPS - bar.maximum()))
        bar.setEnabled(bar.maximum() > 0)
        self.scroll_to(top)

    def scroll_to(self, position: Position) -> None:
        row, line = min(position, self._last_top)
        self.top = row, min(line, self.row_height(row) - 1) if line else 0
        self._placing = True
        self.verticalScrollBar().setValue(self._value(self.top))
        self._placing = False
        self.viewport().update()

    def scroll_by(self, lines: int) -> None:
        self.scroll_to(self.moved(self.top, lines))

    def is_in_view(self, position: Position) -> bool:
        return self.top <= position < self.moved(self.top, self.page)

    def moved(self, position: Position, lines: int) -> Position:
        row, line = position[0], position[1] + lines
        while line < 0 and row > 0:
            row -= 1
            line += self.row_height(row)
        while row < self.row_count() and line >= self.row_height(row):
            line -= self.row_height(row)
            row += 1
        return row, max(line, 0)

    def rows_in_view(self) -> Iterator[tuple[int, int, int]]:
        """Each row's number, top and height in pixels."""
        row, y = self.top[0], self.top_margin - self.top[1] * LINE_HEIGHT
        while row < self.row_count() and y < self.viewport().height():
            height = self.row_height(row) * LINE_HEIGHT
            yield row, y, height
            row, y = row + 1, y + height

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        if not self._placing:
            row, part = divmod(self.verticalScrollBar().value(), _STEPS)
            self.top = row, part * self.row_height(row) // _STEPS if part else 0
            self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized()

    def wheelEvent(self, event: QWheelEvent) -> None:
        pixels = event.pixelDelta().y()
        self._wheel_lines -= pixels / LINE_HEIGHT if pixels else event.angleDelta().y() / _WHEEL_UNITS_PER_LINE
        lines = int(self._wheel_lines)
        self._wheel_lines -= lines
        self.scroll_by(lines)
        event.setAccepted(self._last_top != (0, 0))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        page = max(1, self.page - 1)
        steps = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1, Qt.Key.Key_PageUp: -page, Qt.Key.Key_PageDown: page}
        key = Qt.Key(event.key())
        if key in steps:
            self.scroll_by(steps[key])
        elif key in (Qt.Key.Key_Home, Qt.Key.Key_End):
            self.scroll_to((0, 0) if key == Qt.Key.Key_Home else self._last_top)
        else:
            event.ignore()

    def _value(self, position: Position) -> int:
        row, line = position
        return row * _STEPS + (-(-line * _STEPS // self.row_height(row)) if line else 0)

    def _bar_used(self, action: int) -> None:
        """The bar's own page is the last screenful, which may hold more or fewer rows than this one."""
        actions = QAbstractSlider.SliderAction
        lines = {actions.SliderPageStepAdd.value: self.page, actions.SliderPageStepSub.value: -self.page}.get(action)
        if lines:
            self.verticalScrollBar().setSliderPosition(self._value(min(self.moved(self.top, lines), self._last_top)))
