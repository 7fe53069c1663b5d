from dataclasses import replace

import click

from inspector.api.public import Inspector
from inspector.cli.connecting import with_inspector
from inspector.cli.options import at_option, limit_option, thread_option
from inspector.cli.output import print_json, warn
from inspector.cli.progress_bar import progress_bar
from inspector.cli.terminal import print_table


@click.command("files")
@with_inspector()
@thread_option
@at_option
@limit_option
def command(memory: Inspector, as_json: bool, thread_id: str, at: str | None, limit: int | None) -> None:
    """List the files in a thread's state."""
    with progress_bar("Reading the thread..."):
        snapshot = memory.files(thread_id, at=at)
    files = [snapshot.files[path] for path in sorted(snapshot.files)[:limit]]
    pending = {change.path for change in snapshot.pending}
    warn([*snapshot.problems, *(f"{file.path} can't be read. {file.problem}" for file in files if file.problem)])
    if snapshot.node and files:
        warn([f"These are the files of the node {snapshot.node!r} at its last run. The graph around it keeps none."])
    if as_json:
        print_json(replace(snapshot, files={file.path: file for file in files}))
    else:
        rows = (
            (it.path, it.size, "unreadable" if it.problem else "pending" if it.path in pending else "") for it in files
        )
        empty = "No files could be rebuilt." if snapshot.problems else "No files in this thread's state."
        print_table(("path", "bytes", ""), rows, empty)
