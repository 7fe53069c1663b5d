import click

from inspector.api.public import Inspector
from inspector.cli.connecting import with_inspector
from inspector.cli.options import at_option, thread_option
from inspector.cli.output import print_json, warn
from inspector.cli.progress_bar import progress_bar
from inspector.formats.plain import pretty_json
from inspector.model.text import printable


@click.command("state")
@with_inspector()
@thread_option
@at_option
@click.option("--reveal", is_flag=True, help="Show secrets and .env contents instead of masking them.")
def command(memory: Inspector, as_json: bool, thread_id: str, at: str | None, reveal: bool) -> None:
    """Print a thread's whole state, messages included.

    Objects become plain records that name their class.
    """
    with progress_bar("Reading the thread..."):
        state = memory.state(thread_id, at=at, reveal=reveal)
    warn(state.problems)
    if as_json:
        print_json(state)
    else:
        click.echo(printable(pretty_json(state.values)))
