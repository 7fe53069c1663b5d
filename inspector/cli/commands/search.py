from typing import Any

import click

from inspector.api.public import Inspector
from inspector.cli.connecting import with_inspector
from inspector.cli.options import limit_option
from inspector.cli.output import print_json, warn
from inspector.cli.progress_bar import progress_bar
from inspector.cli.terminal import print_table
from inspector.model.address import DiskAddress, StoreAddress
from inspector.model.errors import BadInputError
from inspector.model.rows import SearchHit
from inspector.model.search import EXPIRIES, SEARCH_PLACES
from inspector.model.store import dotted

_NARROWING = ("text", "namespace", "fields", "expiry")


@click.command("search")
@with_inspector()
@click.option("--text", default="", metavar="TEXT", help="What to find in paths, keys and contents.")
@click.option(
    "--in",
    "places",
    multiple=True,
    type=click.Choice(SEARCH_PLACES),
    help="Only this place; repeatable. Conversations are searched only if named.",
)
@click.option("--regex", is_flag=True, help="TEXT is a regular expression.")
@click.option("--match-case", is_flag=True, help="Tell capitals from small letters.")
@click.option("--earlier", is_flag=True, help="Also search earlier versions.")
@click.option("--namespace", default="", metavar="NS", help="Only Store items in this namespace or below it.")
@click.option("--field", "fields", multiple=True, metavar="NAME[=VALUE]", help="Only Store items with this field.")
@click.option("--older-than", metavar="AGE", help="Only Store items not updated for this long, such as 7d.")
@click.option("--newer-than", metavar="AGE", help="Only Store items updated within this long.")
@click.option("--expiry", type=click.Choice(EXPIRIES), help="Only Store items that expired, will, or never will.")
@limit_option
def command(memory: Inspector, as_json: bool, **query: Any) -> None:
    """Find text in thread files, the Store and the workspace.

    Give it with --text, since every other word is taken as a source.
    """
    if not any(query[name] for name in _NARROWING) and (query["older_than"], query["newer_than"]) == (None, None):
        raise BadInputError("There is nothing to search for; give --text, or a filter for the Store's items.")
    with progress_bar("Searching..."):
        hits = memory.search(**query)
    warn(hits.warnings)
    if as_json:
        print_json(hits)
    else:
        rows = ((hit.place, _where(hit), hit.address.path, hit.line, hit.text) for hit in hits)
        print_table(("place", "where", "path", "line", "text"), rows, empty="Nothing matches.")


def _where(hit: SearchHit) -> str:
    address = hit.address
    if isinstance(address, StoreAddress):
        where = dotted(address.namespace)
    else:
        where = address.root if isinstance(address, DiskAddress) else address.thread_id
    return f"{where} ({hit.note})" if hit.note else where
