"""Shortcuts that macOS keeps for itself. They are written as Qt does, whose Ctrl is the Cmd key there."""

import re

from inspector.system import MACOS

_ON_A_MAC = {
    r"Ctrl\+Shift\+(\d)": r"Ctrl+Alt+\1",  # 3, 4 and 5 take screenshots
    r"Alt\+(\d)": r"Meta+Alt+\1",  # Option and a digit types a character, and Control and a digit changes the desktop
    r"Alt\+(Left|Right|Up)": r"Ctrl+Alt+\1",  # Option and an arrow moves by words
    r"F5": "Ctrl+Shift+R",  # the key starts dictation
}


def own_shortcut(keys: str, macos: bool = MACOS) -> str:
    for taken, instead in _ON_A_MAC.items() if macos else ():
        if found := re.fullmatch(taken, keys):
            return found.expand(instead)
    return keys
