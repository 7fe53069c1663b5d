from collections.abc import Iterable, Iterator
from typing import Any

import click

from inspector.api.store import list_items
from inspector.cli.connecting import with_sources
from inspector.cli.options import limit_option, namespace_option
from inspector.cli.output import print_json_list, warn
from inspector.cli.terminal import print_table
from inspector.model.store import Item, ItemQuery, dotted, parse_namespace
from inspector.sources.opened import Sources


@click.command("items")
@with_sources()
@namespace_option
@click.option("--expired", is_flag=True, help="Only items past their time, which agents may still be reading.")
@limit_option
def command(sources: Sources, as_json: bool, namespace: str, expired: bool, limit: int | None) -> None:
    """List the Store's items, expired ones included."""
    items = _warned(list_items(sources, ItemQuery(parse_namespace(namespace), expired_only=expired), limit))
    if as_json:
        print_json_list(map(_document, items))
    else:
        rows = ((dotted(it.namespace), it.key, len(it.data), it.updated_at, it.expires_at, _note(it)) for it in items)
        empty = "No expired items" if expired else "No items"
        empty += f" in or below {namespace!r}; `namespaces` lists those that hold some." if namespace else "."
        print_table(("namespace", "key", "bytes", "updated", "expires", ""), rows, empty, grouped=True)


def _warned(items: Iterable[Item]) -> Iterator[Item]:
    for item in items:
        if item.problem:
            warn([f"{dotted(item.namespace)} {item.key}: {item.problem}"])
        yield item


def _document(item: Item) -> dict[str, Any]:
    fields = ("namespace", "key", "value", "sha256", "updated_at", "expires_at", "expired")
    return {field: getattr(item, field) for field in fields} | ({"problem": item.problem} if item.problem else {})


def _note(item: Item) -> str:
    return ", ".join(note for note, holds in (("expired", item.expired), ("unreadable", item.problem)) if holds)
