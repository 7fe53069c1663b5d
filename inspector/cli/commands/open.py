import os
import re
from typing import Any

import click

from inspector.cli.connecting import add_project, need_sources, with_given_connection
from inspector.cli.window import open_window, window_options
from inspector.model.connection import Connection
from inspector.model.errors import BadInputError
from inspector.model.launch import Launch


class _Open(click.Command):
    """Whatever names no command comes here, so this is where a mistyped one is noticed."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        group = ctx.parent.command if ctx.parent else None
        if args and isinstance(group, click.Group):
            _refuse_mistyped(args, group.list_commands(ctx))
        return super().parse_args(ctx, args)


def _refuse_mistyped(args: list[str], commands: list[str]) -> None:
    word = args[1] if args[0] == "--json" and args[1:] else args[0]
    if not re.fullmatch(r"[A-Za-z][\w-]*", word) or os.path.lexists(word):
        return
    if word in commands:
        raise BadInputError(f"The command comes first; type `memory-inspector {word} ...`.")
    from difflib import get_close_matches

    near = get_close_matches(word.lower(), commands, 1) or [name for name in commands if name.startswith(word)]
    way_out = f"did you mean `{near[0]}`?" if near else "`memory-inspector --help` lists the commands."
    raise BadInputError(f"There is no command, file or folder {word!r}; {way_out}")


@click.command("open", cls=_Open)
@with_given_connection
@window_options
def command(connection: Connection, project: str | None, **window: Any) -> None:
    """Open the window. This is what happens with no command."""
    if project is not None and (connection.sources or window["screenshot"] or window["thread_id"]):
        # There is nobody to confirm what the project holds, or the user has already said what to open.
        connection, project = add_project(connection, project), None
        need_sources(connection)
    open_window(Launch(connection, project=project, **window))
