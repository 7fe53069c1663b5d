"""Colours and fonts, light and dark."""

import tomllib
from functools import cache
from string import Template
from typing import Literal, get_args

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontDatabase, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from inspector.settings.folders import resource

Surface = Literal["base", "panel", "bar", "raised", "hover", "selection", "rule", "border", "on_accent"]
Tone = Literal["text", "muted", "faint", "accent", "state", "store", "disk", "good", "bad", "warning"]
Scheme = Literal["light", "dark"]

ROW_HEIGHT = 24
_SOFT = 0.15
# With no desktop to ask, Qt's own fixed font may not be monospaced.
_MONOSPACED = ("JetBrains Mono", "Cascadia Mono", "Menlo", "DejaVu Sans Mono", "Liberation Mono")

_PALETTE: dict[QPalette.ColorRole, Surface | Tone] = {
    QPalette.ColorRole.Window: "panel",
    QPalette.ColorRole.WindowText: "text",
    QPalette.ColorRole.Base: "base",
    QPalette.ColorRole.AlternateBase: "panel",
    QPalette.ColorRole.Text: "text",
    QPalette.ColorRole.PlaceholderText: "faint",
    QPalette.ColorRole.Button: "raised",
    QPalette.ColorRole.ButtonText: "text",
    QPalette.ColorRole.Highlight: "selection",
    QPalette.ColorRole.HighlightedText: "text",
    QPalette.ColorRole.Accent: "accent",
    QPalette.ColorRole.Link: "accent",
    QPalette.ColorRole.ToolTipBase: "raised",
    QPalette.ColorRole.ToolTipText: "text",
    QPalette.ColorRole.Light: "raised",
    QPalette.ColorRole.Mid: "border",
    QPalette.ColorRole.Dark: "rule",
}


class Theme(QObject):
    """Ask for a colour each time you paint, or else connect to `changed`."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.scheme: Scheme = "light"
        self.chosen: Scheme | None = None
        self.style_sheet = ""
        self._colours: dict[str, QColor] = {}
        self._listening = False

    def colour(self, name: Surface | Tone) -> QColor:
        return self._colours[name]

    def tint(self, name: Tone, strength: float = _SOFT) -> QColor:
        """A translucent version, for backgrounds."""
        colour = QColor(self._colours[name])
        colour.setAlphaF(strength)
        return colour

    def choose(self, scheme: Scheme | None) -> None:
        """None follows the system."""
        self.chosen = scheme
        if not self._listening:
            self._listening = True
            QApplication.setFont(font())
            QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply)
        self._apply()

    def _apply(self) -> None:
        system_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        scheme = self.chosen or ("dark" if system_dark else "light")
        if self._colours and scheme == self.scheme:
            return
        self.scheme = scheme
        named = tomllib.loads(resource("themes", "colours.toml").read_text(encoding="utf-8"))[scheme]
        self._colours = {name: QColor(value) for name, value in named.items()}
        palette = QPalette(self.colour("raised"), self.colour("panel"))
        for role, name in _PALETTE.items():
            palette.setColor(role, self.colour(name))
        for role in (QPalette.ColorRole.Text, QPalette.ColorRole.WindowText, QPalette.ColorRole.ButtonText):
            palette.setColor(QPalette.ColorGroup.Disabled, role, self.colour("faint"))
        QApplication.setPalette(palette)
        self.style_sheet = self._style_sheet(named)
        self.changed.emit()

    def _style_sheet(self, named: dict[str, str]) -> str:
        soft = {f"{tone}_soft": self.tint(tone).name(QColor.NameFormat.HexArgb) for tone in get_args(Tone)}
        sheet = resource("themes", "window.qss").read_text(encoding="utf-8") + "".join(
            f'QLabel[tone="{tone}"] {{ color: ${tone}; }}'
            f'QLabel[look="chip"][tone="{tone}"], QFrame[tint="{tone}"] {{ background: ${tone}_soft; }}'
            for tone in get_args(Tone)
        )
        return Template(sheet).substitute(named | soft, folder=resource("themes").as_posix())


theme = Theme()


@cache
def font(size: int = 13, *, bold: bool = False, mono: bool = False) -> QFont:
    """Shared: copy it before you change it. Inter and JetBrains Mono are used where they are installed."""
    kind = QFontDatabase.SystemFont.FixedFont if mono else QFontDatabase.SystemFont.GeneralFont
    chosen = QFontDatabase.systemFont(kind)
    chosen.setFamilies([*(_MONOSPACED if mono else ["Inter"]), chosen.family()])
    chosen.setPixelSize(size)
    chosen.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    if mono:
        # Ligatures would draw `!=` or `->` as something that isn't in the file.
        chosen.setFeature(QFont.Tag("calt"), 0)
    return chosen
