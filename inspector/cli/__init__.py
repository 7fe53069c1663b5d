"""The command line. Each module in `commands` holds one `command`, and is imported only when it is used."""

import importlib
import os
import pkgutil
import sys
from typing import Any

import click

from inspector.cli import commands
from inspector.cli.options import SourceOption
from inspector.cli.output import say
from inspector.model.errors import InspectorError
from inspector.system.terminal import is_closed_pipe, prepare_output

_DEFAULT_COMMAND = "open"
_OWN_OPTIONS = ("-h", "--help", "--version")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name.replace("_", "-") for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"{commands.__name__}.{cmd_name.replace('-', '_')}").command
        command.params.sort(key=lambda parameter: isinstance(parameter, SourceOption))
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or args[0] not in (*_OWN_OPTIONS, *self.list_commands(ctx)):
            args = [_DEFAULT_COMMAND, *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        prepare_output()
        try:
            return super().invoke(ctx)
        except InspectorError as error:
            say(f"Error: {error}")
            ctx.exit(2)
        except OSError as error:
            if not is_closed_pipe(error):
                raise
            # The reader, such as `head`, has seen enough. Python would complain again when it flushes at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(0)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="memory-inspector")
def main() -> None:
    """See where a deepagents agent's writes land: thread state, Store or disk.

    With no command, `memory-inspector [SOURCE...]` opens the window. A SOURCE is a SQLite file, a database URL or a
    workspace folder, in any order.
    """
