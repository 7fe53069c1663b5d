import click

from inspector.api.public import Inspector
from inspector.cli.connecting import say_warnings, with_inspector
from inspector.cli.output import print_json
from inspector.cli.progress_bar import progress_bar
from inspector.cli.terminal import print_table


@click.command("check")
@with_inspector(connect=False)
def command(memory: Inspector, as_json: bool) -> None:
    """Test the sources, and show what each one holds."""
    with progress_bar("Testing the sources..."):
        places = memory.check()
    say_warnings(memory)
    if as_json:
        print_json(places)
    else:
        print_table(("place", "source", "holds"), ((it.place, it.label, it.detail) for it in places), empty="Nothing.")
