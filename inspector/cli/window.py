"""The options of the commands that open the window."""

import click

from inspector.cli.connecting import Command
from inspector.model.launch import PAGES, Launch


def window_options(command: Command) -> Command:
    for option in (
        click.option("--theme", type=click.Choice(["light", "dark"]), help="Instead of following the system."),
        click.option("--screenshot", metavar="FILE.png", help="Save the window once it has loaded, and exit."),
        click.option("--thread", "thread_id", metavar="T", help="Start on this thread."),
        click.option("--page", type=click.Choice(PAGES), help="Start on this page."),
    ):
        command = option(command)
    return command


def open_window(launch: Launch) -> None:
    context = click.get_current_context()
    context.exit(context.obj(launch))
