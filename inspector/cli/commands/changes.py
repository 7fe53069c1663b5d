import click

from inspector.api.cleanup.history import forget_changes, keep_undo_files, list_changes
from inspector.cli.connecting import with_sources
from inspector.cli.output import print_json, warn
from inspector.cli.terminal import print_table
from inspector.sources.opened import Sources

_FIELDS = ("id", "made_at", "action", "description", "database", "count", "status")


@click.command("changes")
@with_sources(required=False)
@click.option("--forget", multiple=True, metavar="ID", help="Delete this change's undo file. Repeatable.")
@click.option("--keep-days", type=int, metavar="N", help="From now on keep undo files this long, instead of 30 days.")
def command(sources: Sources, as_json: bool, forget: tuple[str, ...], keep_days: int | None) -> None:
    """List the changes made through the inspector.

    With sources, only the changes to those. `undo` takes one back by its id.
    """
    forget_changes(sources, forget)
    if keep_days is not None:
        keep_undo_files(sources, keep_days)
    history = list_changes(sources)
    warn(history.problems)
    changes = [change for change in history.changes if change.here or not sources.connection.sources]
    if as_json:
        print_json([{name: getattr(change, name) for name in _FIELDS} for change in changes])
    else:
        rows = ((change.id, change.made_at, change.status, change.summary, change.database) for change in changes)
        empty = f"No changes in the last {history.keep_days} days."
        print_table(("id", "when", "status", "change", "database"), rows, empty)
