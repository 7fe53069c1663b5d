from collections.abc import Iterable, Iterator

import click

from inspector.api.public import Inspector
from inspector.cli.connecting import with_inspector
from inspector.cli.options import limit_option, namespace_option
from inspector.cli.output import print_json_list, warn
from inspector.cli.progress_bar import progress_bar
from inspector.cli.terminal import print_table
from inspector.model.store import Item, dotted


@click.command("items")
@with_inspector()
@namespace_option
@click.option("--expired", is_flag=True, help="Only items past their time, which agents may still be reading.")
@limit_option
def command(memory: Inspector, as_json: bool, namespace: str, expired: bool, limit: int | None) -> None:
    """List the Store's items, expired ones included."""
    with progress_bar("Reading the items..."):
        items = _warned(memory.items(namespace, expired=expired, limit=limit))
    if as_json:
        print_json_list(items, "Reading the items...")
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


def _note(item: Item) -> str:
    return ", ".join(note for note, holds in (("expired", item.expired), ("unreadable", item.problem)) if holds)
