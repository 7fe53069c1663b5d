from collections import deque

import click

from inspector.api.export import export_to
from inspector.cli.connecting import with_sources
from inspector.cli.output import print_json, warn
from inspector.cli.terminal import waiting
from inspector.model.cleanup import counted
from inspector.model.errors import BadInputError
from inspector.model.store import parse_namespace
from inspector.model.subjects import Moment
from inspector.model.text import printable
from inspector.sources.opened import Sources


@click.command("export")
@with_sources()
@click.option("--namespace", metavar="NS", help="This namespace and those below it; '' is the whole Store.")
@click.option("--thread", "thread_id", metavar="T", help="This thread's files.")
@click.option("--at", metavar="ID", help="At this checkpoint of the thread.")
@click.option("--to", required=True, metavar="PATH", help="A new or empty folder, or a new file that ends in .jsonl.")
def command(
    sources: Sources, as_json: bool, namespace: str | None, thread_id: str | None, at: str | None, to: str
) -> None:
    """Export a namespace, or a thread's files."""
    if (namespace is None) == (thread_id is None) or (at and thread_id is None):
        raise BadInputError("Choose what to export with either --namespace, or --thread and optionally --at.")
    what = parse_namespace(namespace or "") if thread_id is None else Moment(thread_id, at)
    with waiting("Exporting..."):
        result = deque(export_to(sources, what, to, to.lower().endswith(".jsonl")), maxlen=1)[0]
    warn([*result.problems, *(f"{stored!r} was written as {written!r}." for stored, written in result.renamed)])
    if as_json:
        renamed = [{"name": stored, "file": written} for stored, written in result.renamed]
        print_json({"exported": result.count, "to": result.to, "renamed": renamed})
    else:
        noun = "item" if thread_id is None else "file"
        click.echo(printable(f"Exported {counted(result.count, noun)} to {result.to}."))
