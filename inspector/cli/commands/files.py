import click

from inspector.api.threads import thread_files
from inspector.cli.connecting import with_sources
from inspector.cli.options import at_option, limit_option, thread_option
from inspector.cli.output import print_json, warn
from inspector.cli.terminal import print_table
from inspector.sources.opened import Sources


@click.command("files")
@with_sources()
@thread_option
@at_option
@limit_option
def command(sources: Sources, as_json: bool, thread_id: str, at: str | None, limit: int | None) -> None:
    """List the files in a thread's state."""
    snapshot = thread_files(sources, thread_id, at)
    files = [snapshot.files[path] for path in sorted(snapshot.files)[:limit]]
    pending = {change.path for change in snapshot.pending}
    warn([*snapshot.problems, *(f"{file.path} can't be read. {file.problem}" for file in files if file.problem)])
    if snapshot.node and files:
        warn([f"These are the files of the node {snapshot.node!r} at its last run. The graph around it keeps none."])
    if as_json:
        print_json(
            [
                {"path": file.path, "size": file.size, "sha256": file.sha256}
                | ({"pending": True} if file.path in pending else {})
                | ({"problem": file.problem} if file.problem else {})
                for file in files
            ]
        )
    else:
        rows = (
            (it.path, it.size, "unreadable" if it.problem else "pending" if it.path in pending else "") for it in files
        )
        empty = "No files could be rebuilt." if snapshot.problems else "No files in this thread's state."
        print_table(("path", "bytes", ""), rows, empty)
