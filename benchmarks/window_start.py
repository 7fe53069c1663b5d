"""Prints a line at the first paint of an empty window (no arguments) or of the inspector's first thread.

Workers import this module again, so it must stay as light as the real entry point.
"""

import os
import sys


def _painted(*_: object) -> None:
    print("painted", flush=True)
    os._exit(0)


def _empty_window() -> None:
    from PySide6.QtWidgets import QApplication, QMainWindow

    application = QApplication([])
    window = type("Empty", (QMainWindow,), {"paintEvent": _painted})()
    window.resize(1440, 900)
    window.show()
    application.exec()


class _WatchForThreads:
    """Patches the list as the window is imported. Any sooner, Qt would load earlier than in the real start."""

    @staticmethod
    def find_spec(name: str, *_: object) -> None:
        if name == "inspector.ui.startup.lifetime":
            from inspector.ui.threads import ThreadList

            ThreadList.paint_row = _painted


def _inspector() -> None:
    from inspector.__main__ import main

    sys.meta_path.insert(0, _WatchForThreads)
    main()


if __name__ == "__main__":
    _inspector() if sys.argv[1:] else _empty_window()
