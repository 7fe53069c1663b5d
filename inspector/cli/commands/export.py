import click

from inspector.api.public import Inspector
from inspector.cli.connecting import with_inspector
from inspector.cli.output import print_json, warn
from inspector.cli.progress_bar import progress_bar
from inspector.model.cleanup import counted
from inspector.model.errors import BadInputError
from inspector.model.text import printable


@click.command("export")
@with_inspector()
@click.option("--namespace", metavar="NS", help="This namespace and those below it; '' is the whole Store.")
@click.option("--thread", "thread_id", metavar="T", help="This thread's files.")
@click.option("--at", metavar="ID", help="At this checkpoint of the thread.")
@click.option("--user", metavar="U", help="All of this user's items and conversations, to a folder.")
@click.option("--to", required=True, metavar="PATH", help="A new or empty folder, or a new file that ends in .jsonl.")
def command(
    memory: Inspector,
    as_json: bool,
    namespace: str | None,
    thread_id: str | None,
    at: str | None,
    user: str | None,
    to: str,
) -> None:
    """Export a namespace, a thread's files, or a user's data."""
    if sum(it is not None for it in (namespace, thread_id, user)) != 1 or (at and thread_id is None):
        raise BadInputError("Choose what to export with one of --namespace, --user, or --thread and optionally --at.")
    with progress_bar("Exporting..."):
        result = memory.export(to, namespace=namespace, thread_id=thread_id, at=at, user=user)
    warn([*result.problems, *(f"{stored!r} was written as {written!r}." for stored, written in result.renamed)])
    if as_json:
        print_json(result)
    else:
        noun = "file" if namespace is None else "item"
        click.echo(printable(f"Exported {counted(result.count, noun)} to {result.to}."))
