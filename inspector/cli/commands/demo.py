from typing import Any

import click

from inspector.cli.window import open_window, window_options
from inspector.model.connection import Connection
from inspector.model.launch import Launch


@click.command("demo")
@window_options
def command(**window: Any) -> None:
    """Open the window on the demo data.

    A real agent writes it on the first start.
    """
    open_window(Launch(Connection(), demo=True, **window))
