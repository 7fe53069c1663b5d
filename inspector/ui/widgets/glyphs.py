"""The characters that the window has shown, so that a missing font can be named."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QFontMetrics

from inspector.ui.theme import font

_LONGEST_LOOK = 20_000


class ShownCharacters(QObject):
    grew = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.all = set(map(chr, range(128)))

    def add(self, text: str) -> None:
        """Quick enough for painting."""
        if not text.isascii() and not self.all.issuperset(start := text[:_LONGEST_LOOK]):
            self.all.update(start)
            self.grew.emit()


shown_characters = ShownCharacters()


def can_draw(text: str) -> bool:
    """With any font of this computer."""
    metrics = QFontMetrics(font())
    return all(metrics.inFontUcs4(ord(character)) for character in text)
