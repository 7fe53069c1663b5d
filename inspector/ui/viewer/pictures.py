"""An image, drawn to fit."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QBrush, QImage, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QWidget

from inspector.model.content import Picture
from inspector.ui.theme import font, theme
from inspector.ui.viewer.decoding import FORMAT, fitted


class PictureView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(self.tr("Image"))
        self.picture: Picture | None = None
        self._pixmap = QPixmap()

    def show_picture(self, picture: Picture) -> None:
        self.picture = picture
        self._pixmap = QPixmap.fromImage(QImage(picture.pixels, *picture.size, FORMAT).copy())
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.picture is None:
            return
        room = self.rect().adjusted(12, 12, -12, -30)
        place = QRect(room.topLeft(), fitted(self._pixmap.size(), room.size()))
        place.moveCenter(room.center())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.fillRect(place, QBrush(theme.colour("border"), Qt.BrushStyle.DiagCrossPattern))
            painter.drawPixmap(place, self._pixmap)
            painter.setFont(font(12))
            painter.setPen(theme.colour("faint"))
            caption = self.tr("{0} × {1} pixels").format(*self.picture.full_size)
            painter.drawText(QRect(0, place.bottom() + 4, self.width(), 22), Qt.AlignmentFlag.AlignCenter, caption)
