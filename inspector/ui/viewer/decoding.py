"""Decoding of images. It runs in a worker, where a hostile one can neither stall nor crash the window."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QBuffer, QByteArray, QSize, Qt
from PySide6.QtGui import QImage, QImageReader

from inspector.api.content import read_bytes
from inspector.model.content import Picture
from inspector.model.errors import SourceError
from inspector.model.language import tr
from inspector.model.subjects import Side
from inspector.model.text import size_text

if TYPE_CHECKING:
    from inspector.sources.opened import Sources

IMAGE_BYTES = 30_000_000
IMAGE_PIXELS = 26_000_000

_LARGEST = QSize(1600, 1200)
FORMAT = QImage.Format.Format_ARGB32_Premultiplied
_PIXEL_FORMATS = (b"png", b"jpeg", b"gif", b"webp", b"bmp", b"ico")  # SVG can name files to load


def decode_picture(sources: "Sources", side: Side) -> Picture:
    """This isn't in `api` because it needs Qt."""
    data = read_bytes(sources, side, IMAGE_BYTES + 1)
    if len(data) > IMAGE_BYTES:
        raise SourceError(
            tr("Images of over {0} are not shown; save it to open it elsewhere.").format(size_text(IMAGE_BYTES))
        )
    buffer = QBuffer()
    buffer.setData(QByteArray(data))
    reader = QImageReader(buffer)
    reader.setAutoTransform(True)
    QImageReader.setAllocationLimit(IMAGE_PIXELS * 4 // 2**20 + 1)
    known = bytes(reader.format().data()) in _PIXEL_FORMATS
    size = reader.size() if known else QSize()
    if size.width() * size.height() > IMAGE_PIXELS:
        raise SourceError(
            tr(
                "It is {0:,} × {1:,} pixels, and images of over {2} megapixels are not shown;"
                " save it to open it elsewhere."
            ).format(size.width(), size.height(), IMAGE_PIXELS // 10**6)
        )
    image = reader.read() if known else QImage()
    if image.isNull():
        raise SourceError(tr("It is damaged, or of a kind that can't be shown; Source has its bytes."))
    full = image.size()
    if full.boundedTo(_LARGEST) != full:
        image = image.scaled(fitted(full, _LARGEST), mode=Qt.TransformationMode.SmoothTransformation)
    image = image.convertToFormat(FORMAT)
    return Picture(bytes(image.constBits()), (image.width(), image.height()), (full.width(), full.height()))


def fitted(size: QSize, room: QSize) -> QSize:
    return size.scaled(size.boundedTo(room), Qt.AspectRatioMode.KeepAspectRatio).expandedTo(QSize(1, 1))
