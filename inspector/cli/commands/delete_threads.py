import click

from inspector.cli.changing import deleting_options, run_deletion
from inspector.cli.connecting import with_sources
from inspector.model.cleanup import ChosenThreads, IdleThreads
from inspector.model.cleanup_rule import parse_age
from inspector.model.errors import BadInputError
from inspector.sources.opened import Sources


@click.command("delete-threads")
@with_sources()
@click.option("--thread", "thread_ids", multiple=True, metavar="T", help="Delete this thread. Repeatable.")
@click.option("--idle", metavar="AGE", help="Delete threads with no activity for this long, such as 90d.")
@deleting_options
def command(
    sources: Sources, as_json: bool, thread_ids: tuple[str, ...], idle: str | None, yes: bool, erase: bool
) -> None:
    """Delete whole threads, with undo."""
    if bool(thread_ids) == (idle is not None):
        raise BadInputError("Choose the threads to delete with either --thread or --idle.")
    selection = ChosenThreads(thread_ids) if idle is None else IdleThreads(parse_age(idle))
    run_deletion(sources, selection, as_json=as_json, yes=yes, erase=erase)
