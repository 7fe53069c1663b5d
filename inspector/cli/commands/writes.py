import click

from inspector.api.writes import list_writes
from inspector.cli.connecting import with_sources
from inspector.cli.output import print_json, warn
from inspector.cli.write_rows import print_writes, write_json
from inspector.model.store import parse_namespace
from inspector.sources.opened import Sources


@click.command("writes")
@with_sources()
@click.option("--thread", metavar="T", help="Only this thread.")
@click.option("--namespace", metavar="NS", help="Only writes to this Store namespace and those below it.")
@click.option("--key", metavar="K", help="Only writes to this Store key.")
@click.option("--path", metavar="P", help="Only calls on this path, as the agent sees it.")
@click.option("--limit", type=click.IntRange(min=0), help="At most this many.")
def command(
    sources: Sources,
    as_json: bool,
    thread: str | None,
    namespace: str | None,
    key: str | None,
    path: str | None,
    limit: int | None,
) -> None:
    """List writes, oldest first, with where each landed and how that is known."""
    already_shown = len(sources.warnings)
    writes = list_writes(sources, thread, None if namespace is None else parse_namespace(namespace), key, path)[:limit]
    warn(sources.warnings[already_shown:])
    if as_json:
        print_json([write_json(write) for write in writes])
    else:
        print_writes(writes)
