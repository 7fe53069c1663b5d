from collections.abc import Iterator
from itertools import islice
from typing import Any

import click

from inspector.api.search import search
from inspector.cli.connecting import with_sources
from inspector.cli.options import limit_option
from inspector.cli.output import print_json, warn
from inspector.cli.terminal import print_table, waiting
from inspector.model.address import PLACES, DiskAddress, Place, StateAddress, StoreAddress
from inspector.model.cleanup_rule import parse_age
from inspector.model.errors import BadInputError
from inspector.model.search import EXPIRIES, Expiry, ItemFilter, Line, Match, Query
from inspector.model.store import dotted, parse_namespace
from inspector.sources.opened import Sources


@click.command("search")
@with_sources()
@click.option("--text", default="", metavar="TEXT", help="What to find in paths, keys and contents.")
@click.option("--in", "places", multiple=True, type=click.Choice(PLACES), help="Only this place; repeatable.")
@click.option("--regex", is_flag=True, help="TEXT is a regular expression.")
@click.option("--match-case", is_flag=True, help="Tell capitals from small letters.")
@click.option("--earlier", is_flag=True, help="Also search earlier versions.")
@click.option("--namespace", default="", metavar="NS", help="Only Store items in this namespace or below it.")
@click.option("--field", "fields", multiple=True, metavar="NAME[=VALUE]", help="Only Store items with this field.")
@click.option("--older-than", metavar="AGE", help="Only Store items not updated for this long, such as 7d.")
@click.option("--newer-than", metavar="AGE", help="Only Store items updated within this long.")
@click.option("--expiry", type=click.Choice(EXPIRIES), help="Only Store items that expired, will, or never will.")
@limit_option
def command(
    sources: Sources,
    as_json: bool,
    text: str,
    places: tuple[Place, ...],
    regex: bool,
    match_case: bool,
    earlier: bool,
    namespace: str,
    fields: tuple[str, ...],
    older_than: str | None,
    newer_than: str | None,
    expiry: Expiry | None,
    limit: int | None,
) -> None:
    """Find text in thread files, the Store and the workspace.

    Give it with --text, since every other word is taken as a source.
    """
    older, newer = (None if age is None else parse_age(age) for age in (older_than, newer_than))
    items = ItemFilter(parse_namespace(namespace), fields, older, newer, expiry)
    query = Query(text, regex, match_case, tuple(dict.fromkeys(places)) or PLACES, earlier, items)
    if not text and not items:
        raise BadInputError("There is nothing to search for; give --text, or a filter for the Store's items.")
    skipped: list[str] = []
    with waiting("Searching..."):
        hits = list(islice(_hits(sources, query, skipped), limit))
    warn(skipped)
    if as_json:
        print_json([_document(match, line) for match, line in hits])
    else:
        rows = (
            (match.address.place, _where(match), match.address.path, line.number, line.text) for match, line in hits
        )
        print_table(("place", "where", "path", "line", "text"), rows, empty="Nothing matches.")


def _hits(sources: Sources, query: Query, skipped: list[str]) -> Iterator[tuple[Match, Line]]:
    for found in search(sources, query):
        skipped += found.skipped
        yield from ((match, line) for match in found.matches for line in match.lines)


def _where(match: Match) -> str:
    address = match.address
    if isinstance(address, StoreAddress):
        where = dotted(address.namespace)
    else:
        where = address.root if isinstance(address, DiskAddress) else address.thread_id
    return f"{where} ({match.note})" if match.note else where


def _document(match: Match, line: Line) -> dict[str, Any]:
    address = match.address
    item = address if isinstance(address, StoreAddress) else None
    return {
        "place": address.place,
        "thread_id": match.thread_id,
        "namespace": item.namespace if item else None,
        "key": item.key if item else None,
        "path": match.path if item else address.path,
        "line": line.number,
        "text": line.text,
        "checkpoint_id": address.checkpoint_id if isinstance(address, StateAddress) else None,
        "note": match.note or None,
    }
