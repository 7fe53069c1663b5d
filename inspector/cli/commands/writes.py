import click

from inspector.api.public import Inspector
from inspector.cli.connecting import with_inspector
from inspector.cli.options import limit_option
from inspector.cli.output import print_json
from inspector.cli.progress_bar import progress_bar
from inspector.cli.write_rows import print_writes


@click.command("writes")
@with_inspector()
@click.option("--thread", metavar="T", help="Only this thread.")
@click.option("--namespace", metavar="NS", help="Only writes to this Store namespace and those below it.")
@click.option("--key", metavar="K", help="Only writes to this Store key.")
@click.option("--path", metavar="P", help="Only calls on this path, as the agent sees it.")
@limit_option
def command(
    memory: Inspector,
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
    with progress_bar("Reading the threads' writes..."):
        writes = memory.writes(thread, namespace=namespace, key=key, path=path)[:limit]
    if as_json:
        print_json(writes)
    else:
        print_writes(writes)
