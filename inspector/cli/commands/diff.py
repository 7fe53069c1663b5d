import sys

import click

from inspector.api.public import Inspector
from inspector.cli.connecting import with_inspector
from inspector.cli.output import print_json, say, warn
from inspector.cli.progress_bar import progress_bar
from inspector.model.errors import BadInputError
from inspector.model.secrets import MASK
from inspector.model.text import printable

_COLOURS = {"+": "green", "-": "red", "@": "cyan"}
_LEFT_OUT = "The Store and the disk are not compared; `writes` lists what a thread wrote there."


@click.command("diff")
@with_inspector()
@click.option("--thread", required=True, metavar="T", help="The thread to start from.")
@click.option("--from", "start", metavar="ID", help="The earlier checkpoint. With --to-thread: by default, now.")
@click.option("--to", "end", metavar="ID", help="The later checkpoint; by default, now.")
@click.option("--to-thread", metavar="T2", help="Compare with this other thread.")
@click.option("--path", metavar="P", help="Only this file or folder.")
@click.option("--find-renames", is_flag=True, help="Show a moved file as one rename, with what changed in it.")
@click.option("--all-places", is_flag=True, help="Add what the thread changed in the Store and on disk.")
@click.option("--reveal", is_flag=True, help="On a terminal, show secrets too.")
def command(
    memory: Inspector,
    as_json: bool,
    thread: str,
    start: str | None,
    end: str | None,
    to_thread: str | None,
    path: str | None,
    find_renames: bool,
    all_places: bool,
    reveal: bool,
) -> None:
    """Show how a thread's files differ between steps.

    Sent to a file or a pipe, it is a patch that `git apply` accepts, and reproduces the exact bytes. On a terminal,
    secrets are masked, control characters are spelled out, and binary data is left out.
    """
    if start is None and to_thread is None:
        raise BadInputError("There is nothing to compare with; give --from ID (see `history`) or --to-thread.")
    terminal = sys.stdout.isatty()
    for_reading, masked = terminal and not as_json, terminal and not reveal
    with progress_bar("Comparing..."):
        found = memory.diff(
            thread,
            start,
            end,
            to_thread=to_thread,
            path=path,
            for_reading=for_reading,
            masked=masked,
            find_renames=find_renames,
            all_places=all_places,
        )
    warn(found.warnings)
    warn(f"{file.path}: {file.problem}" for file in found if file.problem)
    text = "".join(file.patch or "" for file in found)
    if as_json:
        print_json(found)
    elif not terminal:
        click.echo(text.encode(), nl=False)
    else:
        _print_for_reading(text)
    if all_places and not as_json:
        if not found:
            say("No files differ.")
        elif terminal and to_thread is None:
            say("The Store and the disk keep no history, so their texts are rebuilt from the thread's calls.")
    elif not as_json and (terminal or not found):
        say(_LEFT_OUT if found else f"No State files differ. {_LEFT_OUT}")
    if terminal and not reveal and MASK in text:
        say("Secrets are masked; add --reveal to see them.")


def _print_for_reading(patch: str) -> None:
    in_heading = False
    for line in printable(patch).split("\n")[:-1]:
        in_heading = line.startswith("diff ") or (in_heading and not line.startswith("@@"))
        click.secho(line, bold=in_heading or None, fg=None if in_heading else _COLOURS.get(line[:1]))
