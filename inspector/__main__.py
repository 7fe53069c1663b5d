"""Picks the window or the terminal."""

import io
import sys
from typing import TYPE_CHECKING

from inspector.system.garbage import collect_rarely, skip_last_collection

if TYPE_CHECKING:
    from inspector.model.launch import Launch


def main() -> None:
    collect_rarely()
    started = None
    if any(sign in "".join(sys.argv[1:2]) for sign in "./:"):
        # A path or a URL, not a command, so the window will open. Its first threads wait for this worker's imports.
        from inspector.worker.process import start_process

        started = start_process()

    def open_window(launch: "Launch") -> int:
        from inspector.ui.startup.app import run

        return run(launch, started)

    from inspector import cli

    # The terminal layer may not import the window, so it is handed a way to open one.
    # On Windows, click would expand even a quoted `prefs.*` or `%NAME%`.
    try:
        cli.main(prog_name="memory-inspector", obj=open_window, windows_expand_args=False)
    finally:
        if "PySide6" not in sys.modules:  # Qt's objects must go before their application does.
            skip_last_collection()


def main_without_console() -> None:
    """For a shortcut. Windows opens no console for it, and so gives it no streams: a failure goes in a dialog."""
    if sys.stderr is not None:
        main()
        return
    sys.stdout, sys.stderr = io.StringIO(), (said := io.StringIO())
    try:
        main()
    except SystemExit as ending:
        if ending.code:
            from inspector.ui.startup.no_console import show_failure

            show_failure(said.getvalue().strip()[-2000:])
        raise


if __name__ == "__main__":
    main()
