import click

from inspector.api.public import Inspector
from inspector.cli.connecting import with_inspector
from inspector.cli.output import print_json, warn
from inspector.cli.progress_bar import progress_bar
from inspector.cli.terminal import print_table
from inspector.model.text import size_text


@click.command("storage")
@with_inspector()
@click.option("--thread", metavar="T", help="Only this thread.")
@click.option("--namespace", metavar="NS", help="Only this namespace and those below it.")
def command(memory: Inspector, as_json: bool, thread: str | None, namespace: str | None) -> None:
    """Show what takes the space.

    Each place's bytes are listed by kind, by state field, and by part: thread, namespace or folder. The kind `free` is
    what deleted rows have left empty.
    """
    with progress_bar("Measuring..."):
        rows = memory.storage(thread_id=thread, namespace=namespace)
    warn(rows.warnings)
    if as_json:
        print_json(rows)
    else:
        cells = ((row.place, row.by, row.name, size_text(row.bytes)) for row in rows)
        print_table(("place", "by", "name", "size"), cells, empty="No data.")
