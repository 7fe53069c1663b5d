"""The arguments that every command takes, and the sources that they open."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from inspector.cli.output import warn
from inspector.model.connection import Connection
from inspector.model.errors import BadInputError
from inspector.model.routes import parse_route
from inspector.sources.opening import open_sources

Command = Callable[..., None]


def with_connection(command: Command) -> Command:
    """Adds SOURCE... and the options that describe them. The command gets a `Connection` first."""

    @click.argument("source", nargs=-1)
    @click.option("--schema", metavar="NAME", help="PostgreSQL schema, where more than one fits.")
    @click.option("--store-table", metavar="NAME", help="Store table, where more than one fits.")
    @click.option(
        "--route",
        multiple=True,
        metavar="PREFIX=TARGET",
        help="A route of the agent, repeatable. TARGET is state, disk, disk:PATH or store:NAMESPACE.",
    )
    @wraps(command)
    def connected(
        source: tuple[str, ...], schema: str | None, store_table: str | None, route: tuple[str, ...], **options: Any
    ) -> None:
        command(Connection(source, schema, tuple(map(parse_route, route)), store_table), **options)

    return connected


def with_sources(*, required: bool = True) -> Callable[[Command], Command]:
    """Adds the common arguments and `--json`. The command gets the open `Sources` first, and `as_json`."""

    def decorate(command: Command) -> Command:
        @with_connection
        @click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
        @wraps(command)
        def opened(connection: Connection, **options: Any) -> None:
            if required and not connection.sources:
                raise BadInputError("No source was given; name a SQLite file, a database URL or a workspace folder.")
            with open_sources(connection) as sources:
                warn(sources.warnings)
                command(sources, **options)

        return opened

    return decorate
