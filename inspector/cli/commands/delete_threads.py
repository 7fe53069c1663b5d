import click

from inspector.api.public import Inspector
from inspector.cli.changing import deleting_options, run_deletion
from inspector.cli.connecting import with_inspector
from inspector.model.errors import BadInputError


@click.command("delete-threads")
@with_inspector()
@click.option("--thread", "thread_ids", multiple=True, metavar="T", help="Delete this thread. Repeatable.")
@click.option("--idle", metavar="AGE", help="Delete threads with no activity for this long, such as 90d.")
@deleting_options
def command(
    memory: Inspector, as_json: bool, thread_ids: tuple[str, ...], idle: str | None, yes: bool, erase: bool
) -> None:
    """Delete whole threads, with undo."""
    if bool(thread_ids) == (idle is not None):
        raise BadInputError("Choose the threads to delete with either --thread or --idle.")
    run_deletion(lambda: memory.delete_threads(thread_ids, idle=idle), as_json=as_json, yes=yes, erase=erase)
