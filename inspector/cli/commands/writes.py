import click

from inspector.api.writes import list_writes
from inspector.cli.connecting import with_sources
from inspector.cli.options import limit_option
from inspector.cli.output import print_json
from inspector.cli.terminal import waiting
from inspector.cli.write_rows import print_writes
from inspector.model.store import parse_namespace
from inspector.model.write_json import write_json
from inspector.sources.opened import Sources


@click.command("writes")
@with_sources()
@click.option("--thread", metavar="T", help="Only this thread.")
@click.option("--namespace", metavar="NS", help="Only writes to this Store namespace and those below it.")
@click.option("--key", metavar="K", help="Only writes to this Store key.")
@click.option("--path", metavar="P", help="Only calls on this path, as the agent sees it.")
@limit_option
def command(
    sources: Sources,
    as_json: bool,
    thread: str | None,
    namespace: str | None,
    key: str | None,
    path: str | None,
    limit: int | None,
) -> None:
    """List writes, with where each landed.

    They come oldest first. The evidence says how the place is known: `recorded` in the checkpoint, `matched` to
    exactly one item or file, `routed` by a known route, or `unknown`.
    """
    labels = None if namespace is None else parse_namespace(namespace)
    with waiting("Reading the threads' writes..."):
        writes = list_writes(sources, thread, labels, key, path)[:limit]
    if as_json:
        print_json([write_json(write) for write in writes])
    else:
        print_writes(writes)
