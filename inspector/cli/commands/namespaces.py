import click

from inspector.api.store import list_namespaces
from inspector.cli.connecting import with_sources
from inspector.cli.options import limit_option, namespace_option
from inspector.cli.output import print_json
from inspector.cli.terminal import print_table
from inspector.model.store import dotted, parse_namespace
from inspector.sources.opened import Sources


@click.command("namespaces")
@with_sources()
@namespace_option
@limit_option
def command(sources: Sources, as_json: bool, namespace: str, limit: int | None) -> None:
    """List the Store's namespaces, with their counts."""
    counts = list_namespaces(sources, parse_namespace(namespace))[:limit]
    if as_json:
        print_json([{"namespace": count.namespace, "items": count.items, "expired": count.expired} for count in counts])
    else:
        rows = ((dotted(count.namespace), count.items, count.expired) for count in counts)
        empty = f"No items in or below {namespace!r}." if namespace else "No items."
        print_table(("namespace", "items", "expired"), rows, empty)
