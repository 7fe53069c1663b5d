import click

from inspector.api.public import Inspector
from inspector.cli.connecting import with_inspector
from inspector.cli.options import namespace_option
from inspector.cli.output import print_json, warn
from inspector.cli.progress_bar import progress_bar
from inspector.cli.terminal import print_table
from inspector.model.store import dotted
from inspector.model.text import printable


@click.command("compare")
@with_inspector()
@namespace_option
@click.option("--with", "other", metavar="SOURCE", help="The other Store, or an export. By default, the same Store.")
@click.option("--with-namespace", metavar="NS2", help="What NS is called on the other side. By default, the same.")
@click.option("--patch", "patches", is_flag=True, help="Show each item's diff.")
@click.option("--reveal", is_flag=True, help="In the diffs, show secrets too.")
def command(
    memory: Inspector,
    as_json: bool,
    namespace: str,
    other: str | None,
    with_namespace: str | None,
    patches: bool,
    reveal: bool,
) -> None:
    """List the items that differ between two Stores.

    Either may be a namespace or an export. A change is what the --with side has added, modified or deleted. Only
    values count, not times, TTLs or vectors.
    """
    with progress_bar("Comparing..."):
        found = memory.compare(namespace, with_namespace, other=other, patches=patches, reveal=reveal)
    warn(found.warnings)
    if as_json:
        print_json(found)
    elif patches and found:
        click.echo(printable("".join(row.patch or "" for row in found)), nl=False)
    else:
        lines = ((dotted(row.namespace), row.key, row.change) for row in found)
        print_table(("namespace", "key", "change"), lines, "No items differ.", grouped=True)
