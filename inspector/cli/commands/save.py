import click

from inspector.api.public import Inspector
from inspector.cli.connecting import say_warnings, with_inspector
from inspector.cli.output import print_json, say
from inspector.cli.progress_bar import progress_bar
from inspector.model.connection import COLOURS
from inspector.settings.connections import DEFAULT_NAME


@click.command("save")
@with_inspector(connect=False)
@click.option("--to", "file", default=DEFAULT_NAME, show_default=True, metavar="FILE", help="Where to save it.")
@click.option("--name", help="The name that the window shows.")
@click.option("--colour", "--color", metavar="COLOUR", help=f"{', '.join(COLOURS)} or #rrggbb.")
@click.option("--never-writable", is_flag=True, help="Refuse every clean-up through this connection.")
@click.option("--rule", "rules", multiple=True, metavar="PATTERN=AGE", help="A clean-up rule, repeatable.")
@click.option("--keyring", is_flag=True, help="Put the passwords of the URLs in the system keyring.")
def command(
    memory: Inspector,
    file: str,
    name: str | None,
    colour: str | None,
    never_writable: bool,
    rules: tuple[str, ...],
    keyring: bool,
    as_json: bool,
) -> None:
    """Save the sources and routes in a connection file.

    Any command takes that file as its source.
    """
    with progress_bar("Saving..."):
        path = memory.save(file, name=name, colour=colour, never_writable=never_writable, rules=rules, keyring=keyring)
    say_warnings(memory)
    if as_json:
        print_json({"file": path})
    else:
        say(f"Saved {path}.")
