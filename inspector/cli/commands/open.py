from typing import Any

import click

from inspector.cli.connecting import with_connection
from inspector.cli.window import open_window, window_options
from inspector.model.connection import Connection
from inspector.model.launch import Launch


@click.command("open")
@with_connection
@window_options
def command(connection: Connection, **window: Any) -> None:
    """Open the window. This is what happens with no command."""
    open_window(Launch(connection, **window))
