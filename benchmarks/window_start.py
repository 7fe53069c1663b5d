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


def _inspector() -> None:
    from inspector.__main__ import main
    from inspector.worker.client import Worker

    ask_ahead = Worker.ask_ahead

    def ask_and_watch(*arguments: object) -> object:
        """Importing the list any earlier would load Qt before the worker is asked, as the real start doesn't."""
        asked = ask_ahead(*arguments)
        from inspector.ui.threads import ThreadList

        ThreadList.paint_row = _painted
        return asked

    Worker.ask_ahead = ask_and_watch
    main()


if __name__ == "__main__":
    _inspector() if sys.argv[1:] else _empty_window()
