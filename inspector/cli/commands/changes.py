import click

from inspector.api.public import Inspector
from inspector.cli.connecting import with_inspector
from inspector.cli.output import print_json, warn
from inspector.cli.progress_bar import progress_bar
from inspector.cli.terminal import print_table


@click.command("changes")
@with_inspector(required=False)
@click.option("--forget", multiple=True, metavar="ID", help="Delete this change's undo file. Repeatable.")
@click.option("--keep-days", type=int, metavar="N", help="From now on keep undo files this long, instead of 30 days.")
def command(memory: Inspector, as_json: bool, forget: tuple[str, ...], keep_days: int | None) -> None:
    """List the changes made through the inspector.

    With sources, only the changes to those. `undo` takes one back by its id.
    """
    with progress_bar("Reading the undo files..."):
        history = memory.changes(forget=forget, keep_days=keep_days)
    warn(history.problems)
    if as_json:
        print_json(history)
    else:
        rows = (
            (change.id, change.made_at, change.status, change.summary, change.database) for change in history.changes
        )
        empty = f"No changes in the last {history.keep_days} days."
        print_table(("id", "when", "status", "change", "database"), rows, empty)
