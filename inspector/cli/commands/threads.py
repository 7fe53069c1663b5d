import click

from inspector.api.threads import list_threads, thread_openings
from inspector.cli.connecting import with_sources
from inspector.cli.options import limit_option
from inspector.cli.output import print_json, warn
from inspector.cli.terminal import print_table
from inspector.model.thread_list import Opening
from inspector.sources.opened import Sources

_UNKNOWN = Opening(None, {})


@click.command("threads")
@with_sources()
@limit_option
def command(sources: Sources, as_json: bool, limit: int | None) -> None:
    """List the threads, newest first."""
    threads = list_threads(sources, limit=limit).rows
    if as_json:
        fields = ("thread_id", "head", "checkpoints", "updated_at")
        print_json([{field: getattr(thread, field) for field in fields} for thread in threads])
        return
    openings = thread_openings(sources, [thread.thread_id for thread in threads])
    warn(dict.fromkeys(opening.problem for opening in openings.values() if opening.problem))
    rows = (
        (it.thread_id, it.updated_at, it.checkpoints, _title(openings.get(it.thread_id, _UNKNOWN))) for it in threads
    )
    print_table(("thread", "last activity", "checkpoints", "title"), rows, empty="No threads.")


def _title(opening: Opening) -> str | None:
    return "(unreadable)" if opening.problem else opening.title
