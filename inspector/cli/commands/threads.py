import click

from inspector.api.public import Inspector
from inspector.cli.connecting import with_inspector
from inspector.cli.options import limit_option
from inspector.cli.output import print_json, warn
from inspector.cli.progress_bar import progress_bar
from inspector.cli.terminal import print_table


@click.command("threads")
@with_inspector()
@click.option("--user", metavar="ID", help="Only the threads that `users` puts under this user.")
@limit_option
def command(memory: Inspector, as_json: bool, user: str | None, limit: int | None) -> None:
    """List the threads, newest first."""
    with progress_bar("Listing the threads..."):
        threads = memory.threads(limit=limit, user=user)
        starts = {} if as_json else memory.thread_starts([thread.thread_id for thread in threads])
    warn(dict.fromkeys(start.problem for start in starts.values() if start.problem))
    if as_json:
        print_json(threads)
    else:
        titles = {thread_id: "(unreadable)" if it.problem else it.title for thread_id, it in starts.items()}
        rows = ((it.thread_id, it.updated_at, it.checkpoints, titles.get(it.thread_id)) for it in threads)
        empty = "No threads." if user is None else f"No thread is known to be of {user!r}; `users` lists the users."
        print_table(("thread", "last activity", "checkpoints", "title"), rows, empty=empty)
