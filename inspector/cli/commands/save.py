from dataclasses import replace
from pathlib import Path

import click

from inspector.api.connections import remember_secrets
from inspector.cli.connecting import need_sources, with_connection
from inspector.cli.options import json_option
from inspector.cli.output import print_json, say, warn
from inspector.model.cleanup_rule import parse_rule
from inspector.model.connection import COLOURS, Connection
from inspector.settings.addresses import expand_path, locate
from inspector.settings.connections import DEFAULT_NAME, check_colour, combine, save_connection
from inspector.sources.opening import open_sources


@click.command("save")
@with_connection
@click.option("--to", "file", default=DEFAULT_NAME, show_default=True, metavar="FILE", help="Where to save it.")
@click.option("--name", help="The name that the window shows.")
@click.option("--colour", "--color", metavar="COLOUR", help=f"{', '.join(COLOURS)} or #rrggbb.")
@click.option("--never-writable", is_flag=True, help="Refuse every clean-up through this connection.")
@click.option("--rule", "rules", multiple=True, metavar="PATTERN=AGE", help="A clean-up rule, repeatable.")
@click.option("--keyring", is_flag=True, help="Put the passwords of the URLs in the system keyring.")
@json_option
def command(
    connection: Connection,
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
    need_sources(connection)
    check_colour(colour)
    described = Connection(name=name, colour=colour, never_writable=never_writable)
    connection = combine(connection, replace(described, cleanup_rules=tuple(map(parse_rule, rules))))
    if keyring:
        with open_sources(connection) as sources:
            remember_secrets(sources, connection)
    elif any(locate(source).password for source in connection.sources):
        warn(["The password is left out; give it by PGPASSWORD or ~/.pgpass, or save again with --keyring."])
    path = Path(expand_path(file))
    save_connection(connection, path)
    if as_json:
        print_json({"file": str(path)})
    else:
        say(f"Saved {path}.")
