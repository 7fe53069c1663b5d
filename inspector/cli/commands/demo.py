from pathlib import Path
from typing import Any

import click

from inspector.cli.output import say
from inspector.cli.progress_bar import progress_bar
from inspector.cli.window import open_window, window_options
from inspector.model.connection import Connection
from inspector.model.launch import Launch


@click.command("demo")
@click.option("--to", type=Path, metavar="FOLDER", help="Open no window: write the demo to this new folder.")
@window_options
def command(to: Path | None, **window: Any) -> None:
    """Open the window on the demo data.

    A real agent writes it on the first start.
    """
    if to is None:
        open_window(Launch(Connection(), demo=True, **window))
        return
    from inspector.api.demo import write_demo

    with progress_bar("Writing the demo..."):
        write_demo(to)
    say(f"Wrote the demo to {to}.")
