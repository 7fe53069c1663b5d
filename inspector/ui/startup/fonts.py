"""Naming the package of a font that the text on screen needs. Qt would only draw empty boxes."""

import asyncio

from PySide6.QtCore import QCoreApplication

from inspector.model.errors import InspectorError
from inspector.system import LINUX
from inspector.system.fonts import LATIN_PACKAGE, font_package
from inspector.ui.shell import Shell
from inspector.ui.widgets.glyphs import can_draw, shown_characters

_IN_ENGLISH = "No font has the characters of this language. On Debian or Ubuntu: sudo apt install {0}"
_PAUSE_SECONDS = 0.5


def check_any_font() -> None:
    if LINUX and not can_draw("a"):
        raise InspectorError(f"There is no font for the window; on Debian or Ubuntu: sudo apt install {LATIN_PACKAGE}")


async def name_missing_fonts(shell: Shell) -> None:
    """Each package once, and never in the place of another message."""
    grew = asyncio.Event()
    looked_at: set[str] = set()
    named: set[str] = set()
    shown_characters.grew.connect(wake := grew.set)
    try:
        while LINUX:
            grew.clear()
            await asyncio.sleep(_PAUSE_SECONDS)
            missing = set()
            for character in shown_characters.all - looked_at:
                looked_at.add(character)
                if (package := font_package(character)) and package not in named and not can_draw(character):
                    named.add(package)
                    missing.add(package)
                await asyncio.sleep(0)
            while missing and not shell.window.banner.isHidden():
                await asyncio.sleep(_PAUSE_SECONDS)
            if missing:
                said = QCoreApplication.translate(
                    "fonts",
                    "Some text shows as empty boxes, since no font has its characters. On Debian or Ubuntu:"
                    " sudo apt install {0}. Then start Memory Inspector again.",
                )
                shell.notify((said if can_draw(said) else _IN_ENGLISH).format(" ".join(sorted(missing))), "warning")
            await grew.wait()
    finally:
        shown_characters.grew.disconnect(wake)
