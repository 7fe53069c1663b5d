import click

from inspector.api.public import Inspector
from inspector.cli.connecting import with_inspector
from inspector.cli.options import at_option
from inspector.cli.output import print_json, warn
from inspector.cli.progress_bar import progress_bar
from inspector.cli.terminal import print_table
from inspector.cli.write_rows import writer
from inspector.model.rows import BlamedLine


@click.command("blame")
@with_inspector()
@click.option("--thread", "thread_id", metavar="T", help="The thread whose state holds the file.")
@at_option
@click.option("--path", metavar="P", help="The file's path. Without --thread, in the workspace.")
@click.option("--namespace", metavar="NS", help="The namespace that holds the item.")
@click.option("--key", metavar="K", help="The item's key.")
@click.option("--reveal", is_flag=True, help="Show secrets instead of masking them.")
def command(
    memory: Inspector,
    as_json: bool,
    thread_id: str | None,
    at: str | None,
    path: str | None,
    namespace: str | None,
    key: str | None,
    reveal: bool,
) -> None:
    """Show the write that last set each line.

    Give --thread and --path for a thread's file, --namespace and --key for a Store item, or --path alone for a file
    in the workspace. A record is shown a field to a line. A line is `(outside)` if it was set outside any recorded
    run, `(inspector)` if through this program, and `(unknown)` if the data doesn't decide.
    """
    with progress_bar("Tracing the writes..."):
        lines = memory.blame(path, thread_id=thread_id, at=at, namespace=namespace, key=key, reveal=reveal)
    warn(lines.warnings)
    if as_json:
        print_json(lines)
    else:
        print_table(("thread", "step", "set by", "when", "line", "content"), map(_row, lines), empty="No lines.")


def _row(line: BlamedLine) -> tuple[object, ...]:
    if write := line.write:
        return write.thread_id, write.step, writer(write), line.at, line.line, line.text
    return None, None, f"({line.set_by})", line.at, line.line, line.text
