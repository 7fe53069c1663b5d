import click

from inspector.api.public import Inspector
from inspector.cli.connecting import with_inspector
from inspector.cli.options import limit_option, namespace_option
from inspector.cli.output import print_json
from inspector.cli.progress_bar import progress_bar
from inspector.cli.terminal import print_table
from inspector.model.store import dotted


@click.command("namespaces")
@with_inspector()
@namespace_option
@limit_option
def command(memory: Inspector, as_json: bool, namespace: str, limit: int | None) -> None:
    """List the Store's namespaces, with their counts."""
    with progress_bar("Counting the items..."):
        counts = memory.namespaces(namespace)[:limit]
    if as_json:
        print_json(counts)
    else:
        rows = ((dotted(count.namespace), count.items, count.expired) for count in counts)
        empty = f"No items in or below {namespace!r}." if namespace else "No items."
        print_table(("namespace", "items", "expired"), rows, empty)
