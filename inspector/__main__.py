"""Picks the window or the terminal."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from inspector.model.launch import Launch


def _open_window(launch: "Launch") -> int:
    from inspector.ui.startup.app import run

    return run(launch)


def main() -> None:
    from inspector import cli

    # The terminal layer may not import the window, so it is handed a way to open one.
    cli.main(prog_name="memory-inspector", obj=_open_window)


if __name__ == "__main__":
    main()
