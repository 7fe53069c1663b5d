import click

from inspector.api.threads import thread_state
from inspector.cli.connecting import with_sources
from inspector.cli.options import at_option, thread_option
from inspector.cli.output import print_json, warn
from inspector.formats.plain import pretty_json
from inspector.model.text import printable
from inspector.sources.opened import Sources


@click.command("state")
@with_sources()
@thread_option
@at_option
@click.option("--reveal", is_flag=True, help="Show secrets and .env contents instead of masking them.")
def command(sources: Sources, as_json: bool, thread_id: str, at: str | None, reveal: bool) -> None:
    """Print a thread's whole state, messages included.

    Objects become plain records that name their class.
    """
    state = thread_state(sources, thread_id, at, reveal=reveal)
    warn(state.problems)
    if as_json:
        print_json(state.values)
    else:
        click.echo(printable(pretty_json(state.values)))
