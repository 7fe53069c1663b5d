"""The arguments that every command takes, and the sources that they open.

The window starts through here too, and leaves opening to its workers, so what opens is imported late.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from inspector.cli.options import json_option, source_option
from inspector.cli.output import say, warn
from inspector.cli.progress_bar import progress_bar
from inspector.model.connection import Connection
from inspector.model.errors import BadInputError, NotFoundError, SourceError
from inspector.model.routes import parse_route
from inspector.model.store import parse_namespace
from inspector.model.user_pattern import parse_user_pattern

if TYPE_CHECKING:
    from inspector.api.public import Inspector

Command = Callable[..., None]

_WARNINGS_SAID = "inspector.warnings_said"


def with_given_connection(command: Command) -> Command:
    """Adds SOURCE... and the options that describe them. The command gets them as typed, and `project`."""

    @click.argument("source", nargs=-1)
    @source_option("--project", metavar="DIR", help="Find the sources in this project folder.")
    @source_option(
        "--schema", metavar="NAME", help="PostgreSQL schema, in place of the search path, or MongoDB database."
    )
    @source_option("--store-table", metavar="NAME", help="Store table or collection, where more than one fits.")
    @source_option("--api-key-env", metavar="NAME", help="The variable with the Agent Server's API key or token.")
    @source_option(
        "--route",
        multiple=True,
        metavar="PREFIX=TARGET",
        help="A route of the agent, repeatable. TARGET is state, disk, disk:PATH or store:NAMESPACE.",
    )
    @source_option(
        "--user-pattern",
        multiple=True,
        metavar="PATTERN",
        help="Which label of a namespace is the user, such as 'orgs.*.users.{user_id}'; repeatable.",
    )
    @source_option("--no-index", is_flag=True, help="Keep nothing about the threads in the cache folder.")
    @wraps(command)
    def given(source: tuple[str, ...], route: tuple[str, ...], **options: Any) -> None:
        described = {name: options.pop(name) for name in ("schema", "store_table", "api_key_env", "no_index")}
        described["user_patterns"] = tuple(map(parse_user_pattern, options.pop("user_pattern")))
        command(Connection(source, routes=tuple(map(parse_route, route)), **described), **options)

    return given


def with_connection(command: Command) -> Command:
    """The command gets a `Connection` first, with saved connections read and the project's sources added."""

    @with_given_connection
    @wraps(command)
    def connected(connection: Connection, project: str | None, **options: Any) -> None:
        from inspector.settings.connections import expand_saved

        command(expand_saved(connection) if project is None else add_project(connection, project), **options)

    return connected


def with_inspector(*, required: bool = True, connect: bool = True) -> Callable[[Command], Command]:
    """Adds the common arguments and `--json`. The command gets an `Inspector` first, and `as_json`.

    Without `connect`, the sources are opened only if a method needs them.
    """

    def decorate(command: Command) -> Command:
        @with_connection
        @json_option
        @wraps(command)
        def opened(connection: Connection, **options: Any) -> None:
            from inspector.api.public import Inspector

            if required:
                need_sources(connection)
            typed = options.get("namespace")
            wanted = parse_namespace(typed) if isinstance(typed, str) and typed.strip() else ()
            with progress_bar("Opening the sources..."):
                memory = Inspector(connection, lazy=not connect, wanted=wanted)
            with memory:
                say_warnings(memory)
                try:
                    command(memory, **options)
                except NotFoundError:
                    _suggest_thread(memory, options.get("thread_id"))
                    raise
                finally:
                    say_warnings(memory)

        return opened

    return decorate


def say_warnings(memory: "Inspector") -> None:
    """Print those that are new since the last call."""
    kept = click.get_current_context().meta
    warn(memory.warnings[kept.get(_WARNINGS_SAID, 0) :])
    kept[_WARNINGS_SAID] = len(memory.warnings)


def add_project(connection: Connection, folder: str) -> Connection:
    from inspector.api.projects import fill_from_project
    from inspector.settings.connections import expand_saved

    with progress_bar("Looking through the project..."):
        connection, notes = fill_from_project(expand_saved(connection), folder)
    for note in notes:
        say(note)
    return connection


def need_sources(connection: Connection) -> None:
    if connection.sources or any(route.root for route in connection.routes):
        return
    if connection.project:
        raise BadInputError(f"Nothing in {connection.project} can be opened unasked; name a source as well.")
    raise BadInputError("No source was given; name a SQLite file, a database URL or a workspace folder.")


def _suggest_thread(memory: "Inspector", typed: object) -> None:
    """The window shows a long id by its first characters."""
    if isinstance(typed, str) and typed:
        with suppress(SourceError), progress_bar("Looking for a thread like it..."):
            near = [thread.thread_id for thread in memory.threads() if thread.thread_id.startswith(typed)]
            if len(near) == 1 and near != [typed]:
                raise NotFoundError(f"There is no thread {typed!r}; did you mean {near[0]}?")
