"""Writes in order, in one lane for each place. It needs no shell, so any panel can show one."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from itertools import groupby

from PySide6.QtCore import QEvent, QLineF, QPointF, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap, QWheelEvent
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from inspector.model.address import PLACES
from inspector.model.writes import Write
from inspector.ui.icons import PLACE_ICONS, paint_icon
from inspector.ui.replay.marks import Shape, paint_mark, shape_of
from inspector.ui.replay.wording import lane_name, lane_tone, summary
from inspector.ui.theme import font, theme
from inspector.ui.widgets.labels import tooltip
from inspector.ui.widgets.rows import paint_text

_RULER, _FOOT, _LANES_HEIGHT, _MARGIN = 26, 18, 68, 14
_LEFT = 136
_FEWEST_SLOTS = 12
_DENSE_PIXELS = 7
_KEY_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_PageUp: -10, Qt.Key.Key_PageDown: 10}


class Lanes(QWidget):
    """`set_writes`, `set_position` and `set_highlighted` draw; `picked` carries the number of the user's choice."""

    picked = Signal(int)
    redrawn = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.writes: Sequence[Write] = ()
        self.position: int | None = None
        self.first = 0.0
        """The number of the write at the left edge."""
        self.span: float | None = None
        """How many writes fit in the width. None shows them all."""
        self._is_on_write = True
        self._highlighted: Collection[int] = ()
        self._lanes: list[str | None] = list(PLACES)
        self._message = ""
        self._backdrop: QPixmap | None = None
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        theme.changed.connect(self._redraw)

    def set_writes(self, writes: Sequence[Write], message: str = "") -> None:
        """Zoom and scroll stay. `message` is shown while there are no writes."""
        self.writes, self._message = writes, message
        others = {write.backend for write in writes} - set(PLACES)
        self._lanes = [*PLACES, *([None] if None in others else others)]
        self.span = self.span if writes else None
        self._scroll_to(self.first)

    def set_position(self, position: int | None, *, on_write: bool = True) -> None:
        """Unless it is `on_write`, the playhead stands between this write and the next."""
        moved = position != self.position
        self.position, self._is_on_write = position, on_write
        if position is not None and 0 <= position < len(self.writes):
            self.setAccessibleDescription(summary(self.writes[position]))
            if moved and not self.first <= position + 0.5 <= self.first + self._slots:
                self._scroll_to(position - self._slots * (0.1 if position > self.first else 0.9))
        self.update()

    def set_highlighted(self, numbers: Collection[int]) -> None:
        self._highlighted = numbers
        self._redraw()

    def zoom(self, factor: float, around: float | None = None) -> None:
        around = around if around is not None else self.first if self.position is None else self.position + 0.5
        share, span = (around - self.first) / self._slots, max(self._slots / factor, _FEWEST_SLOTS)
        self.span = span if span < len(self.writes) else None
        self._scroll_to(around - min(max(share, 0), 1) * self._slots)

    def centre_of(self, number: int) -> QPointF:
        return QPointF(self._x(number), self._y(self._lane_of(self.writes[number].backend)))

    def stretch_of(self, start: int, end: int) -> tuple[float, float]:
        """The left and right edges of these writes, as far as they are in view."""
        return max(self._x(start - 0.5), _LEFT), min(self._x(end - 0.5), self.width() - _MARGIN)

    def sizeHint(self) -> QSize:
        return QSize(240, _RULER + _LANES_HEIGHT + _FOOT)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            over_writes = self.writes and event.x() >= _LEFT
            text = summary(self.writes[self._number_at(event.x())]) if over_writes else ""
            QToolTip.showText(event.globalPos(), tooltip(text), self)
            return True
        if event.type() == QEvent.Type.Resize:
            self._backdrop = None
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.writes and event.position().x() >= _LEFT:
            self.picked.emit(self._number_at(event.position().x()))
        else:
            event.ignore()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.writes and (number := self._number_at(event.position().x())) != self.position:
            self.picked.emit(number)

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn = event.angleDelta()
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom(1.5 ** (turn.y() / 120), self.first + (event.position().x() - _LEFT) / self._pitch)
        elif self.span:
            self._scroll_to(self.first - (turn.x() or turn.y()) / 120 * self._slots / 8)
        else:
            event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, last = Qt.Key(event.key()), len(self.writes) - 1
        if key in (Qt.Key.Key_Plus, Qt.Key.Key_Equal, Qt.Key.Key_Minus):
            self.zoom(0.5 if key == Qt.Key.Key_Minus else 2)
        elif key in (Qt.Key.Key_Home, Qt.Key.Key_End) and self.writes:
            self.picked.emit(0 if key == Qt.Key.Key_Home else last)
        elif key in _KEY_STEPS and self.writes:
            by = _KEY_STEPS[key]
            start = (-1 if by > 0 else last + 1) if self.position is None else self.position
            between = self.position is not None and not self._is_on_write and by < 0
            self.picked.emit(max(0, min(start + by + between, last)))
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._backdrop is None or self._backdrop.devicePixelRatio() != self.devicePixelRatioF():
            self._backdrop = self._draw_backdrop()
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._backdrop)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.hasFocus():
                painter.fillRect(0, 0, 2, self.height(), theme.tint("accent", 0.6))
            if self.position is not None and self.position < len(self.writes):
                painter.setClipRect(_LEFT - 8, 0, self.width(), self.height())
                self._draw_playhead(painter, self.position)

    @property
    def _slots(self) -> float:
        return self.span or max(len(self.writes), _FEWEST_SLOTS)

    @property
    def _pitch(self) -> float:
        return max(self.width() - _LEFT - _MARGIN, 1) / self._slots

    def _x(self, number: float) -> float:
        return _LEFT + (number + 0.5 - self.first) * self._pitch

    def _y(self, lane: int) -> float:
        return _RULER + round((lane + 0.5) * _LANES_HEIGHT / len(self._lanes))

    def _lane_of(self, backend: str | None) -> int:
        return self._lanes.index(backend) if backend in PLACES else len(PLACES)

    def _number_at(self, x: float) -> int:
        return max(0, min(int(self.first + (x - _LEFT) / self._pitch), len(self.writes) - 1))

    def _scroll_to(self, first: float) -> None:
        self.first = max(0, min(first, len(self.writes) - self._slots))
        self._redraw()

    def _redraw(self) -> None:
        self._backdrop = None
        self.update()
        self.redrawn.emit()

    def _step_label(self, number: int) -> str:
        step = self.writes[number].step
        return str(number + 1 if step is None else step)

    def _draw_backdrop(self) -> QPixmap:
        """All but the playhead, so that a scrub step costs the same however many writes there are."""
        pixmap = QPixmap(self.size() * self.devicePixelRatioF())
        pixmap.setDevicePixelRatio(self.devicePixelRatioF())
        pixmap.fill(theme.colour("base"))
        numbers = range(int(self.first), min(int(self.first + self._slots) + 1, len(self.writes)))
        with QPainter(pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._draw_lanes(painter)
            painter.setClipRect(_LEFT - 8, 0, self.width(), self.height())
            self._draw_subagents(painter, numbers)
            self._draw_ruler(painter, numbers)
            self._draw_marks(painter, numbers)
            width = self.width() - _LEFT - _MARGIN
            if self.span:
                start, length = (it / len(self.writes) * width for it in (self.first, self.span))
                painter.fillRect(QRectF(_LEFT + start, self.height() - 3, max(length, 6), 2), theme.colour("faint"))
            if not self.writes:
                paint_text(painter, QRect(_LEFT, 4, width, 18), self._message, "muted", font(12))
        return pixmap

    def _draw_lanes(self, painter: QPainter) -> None:
        counts = Counter(write.backend if write.backend in PLACES else "rest" for write in self.writes)
        if self.writes:
            title = self.tr("Write") if self.writes[0].step is None else self.tr("Checkpoint step")
            paint_text(painter, QRect(14, 4, _LEFT - 20, 18), title, "faint", font(12))
        for lane, backend in enumerate(self._lanes):
            y, tone = int(self._y(lane)), lane_tone(backend)
            icon_name = next((name for place, name in PLACE_ICONS.items() if place == backend), "question")
            paint_icon(painter, QRect(14, y - 7, 15, 15), icon_name, tone)
            label, count = QRect(36, y - 9, 92, 18), counts[backend if backend in PLACES else "rest"]
            taken = paint_text(painter, label, f"{count:,}", "muted", font(12), right=True)
            paint_text(painter, label.adjusted(0, 0, -taken - 4, 0), lane_name(backend), tone, font(13, bold=True))
            painter.fillRect(_LEFT, y - 1, self.width() - _LEFT - _MARGIN, 2, theme.tint(tone, 0.25))

    def _draw_subagents(self, painter: QPainter, numbers: range) -> None:
        for name, group in groupby(numbers, key=lambda number: self.writes[number].subagent):
            run = list(group)
            band = QRectF(self._x(run[0] - 0.45), _RULER, (len(run) - 0.1) * self._pitch, _LANES_HEIGHT + _FOOT - 4)
            if name is None or band.width() < 2:
                continue
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.tint("muted", 0.1))
            painter.drawRoundedRect(band, 5, 5)
            painter.setFont(font(11))
            long = self.tr("subagent: {0}").format(name)
            text = long if painter.fontMetrics().horizontalAdvance(long) < band.width() - 8 else name
            inset = max(3, int(band.width() - painter.fontMetrics().horizontalAdvance(text)) // 2 - 1)
            if band.width() > 30:
                area = band.toRect().adjusted(inset, _LANES_HEIGHT - 4, 0, -2)
                paint_text(painter, area, text, "muted", font(11))

    def _draw_ruler(self, painter: QPainter, numbers: range) -> None:
        painter.setFont(font(11))
        every = max(1, int(40 / self._pitch + 0.999))
        shown = None
        for number in numbers[-numbers.start % every :: every]:
            x, label = round(self._x(number)), self._step_label(number)
            painter.fillRect(x, _RULER - 5, 1, 4, theme.colour("border"))
            if label != shown:
                painter.setPen(theme.colour("faint"))
                painter.drawText(QRect(x - 20, 4, 41, 16), Qt.AlignmentFlag.AlignCenter, label)
                shown = label

    def _draw_marks(self, painter: QPainter, numbers: range) -> None:
        pitch = self._pitch
        if pitch < _DENSE_PIXELS:
            self._draw_ticks(painter, numbers)
            return
        for number in numbers:
            write, centre = self.writes[number], self.centre_of(number)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour("base"))
            painter.drawEllipse(centre, min(7.0, pitch / 2), min(7.0, pitch / 2))
            if number in self._highlighted:
                painter.setBrush(theme.tint("warning", 0.35))
                painter.drawEllipse(centre, 10, 10)
            paint_mark(painter, centre, shape_of(write), lane_tone(write.backend), min(5.0, pitch / 2 - 0.5))

    def _draw_ticks(self, painter: QPainter, numbers: range) -> None:
        """Where there is no room for marks. All those that look alike are drawn at once."""
        start, pitch = self._x(0), self._pitch
        alike: dict[tuple[str | None, Shape], set[int]] = defaultdict(set)
        for number in numbers:
            write = self.writes[number]
            alike[write.backend, shape_of(write)].add(int(start + number * pitch))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, on=False)
        for (backend, shape), places in alike.items():
            trouble, y = shape in ("cross", "lost"), int(self._y(self._lane_of(backend)))
            top, height = (y - 10, 4) if trouble else (y - 5, 10)
            width = max(2 if trouble else 1, int(pitch) - 1)
            painter.setBrush(
                theme.tint("bad" if trouble else lane_tone(backend), 1 if trouble or shape == "dot" else 0.5)
            )
            painter.drawRects([QRect(x, top, width, height) for x in places])

    def _draw_playhead(self, painter: QPainter, position: int) -> None:
        x = round(self._x(position if self._is_on_write else position + 0.5))
        veil = theme.colour("base").toRgb()
        veil.setAlphaF(0.5)
        painter.fillRect(x + 1, _RULER, self.width(), _LANES_HEIGHT, veil)
        painter.setPen(QPen(theme.colour("text" if self._is_on_write else "faint"), 1))
        painter.drawLine(QLineF(x + 0.5, 18, x + 0.5, self.height() - 6))
        if not self._is_on_write or position < 0:
            return
        write, centre = self.writes[position], QPointF(x + 0.5, self.centre_of(position).y())
        painter.setPen(QPen(theme.colour("text"), 1.4))
        painter.setBrush(theme.colour("base"))
        painter.drawEllipse(centre, 8, 8)
        paint_mark(painter, centre, shape_of(write), lane_tone(write.backend))
        painter.setFont(font(11, bold=True))
        label = self._step_label(position)
        width = painter.fontMetrics().horizontalAdvance(label) + 14
        tag = QRectF(max(_LEFT - 8, min(x + 0.5 - width / 2, self.width() - width - 1)), 3, width, 17)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour("text"))
        painter.drawRoundedRect(tag, 4, 4)
        painter.setPen(theme.colour("base"))
        painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, label)
