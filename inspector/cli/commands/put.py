from typing import BinaryIO

import click

from inspector.api.cleanup.editing import open_draft
from inspector.cli.changing import run_edit, yes_option
from inspector.cli.connecting import with_sources
from inspector.model.address import StoreAddress
from inspector.model.cleanup_rule import parse_age
from inspector.model.editing import Edit
from inspector.model.errors import BadInputError
from inspector.model.store import parse_namespace
from inspector.sources.opened import Sources


@click.command("put")
@with_sources()
@click.option("--namespace", required=True, metavar="NS", help="The item's namespace, such as users.alice.memories.")
@click.option("--key", required=True, metavar="K", help="The item's key, such as /preferences.md.")
@click.option("--file", type=click.File("rb"), help="New contents for a memory file; - is standard input.")
@click.option("--value", type=click.File("rb"), help="A file with the whole new value, as a JSON object.")
@click.option("--ttl", metavar="AGE", help="Expire this long from now, such as 7d; or `none` to clear the TTL.")
@yes_option
def command(
    sources: Sources,
    as_json: bool,
    namespace: str,
    key: str,
    file: BinaryIO | None,
    value: BinaryIO | None,
    ttl: str | None,
    yes: bool,
) -> None:
    """Add or edit a Store item or its TTL, with undo."""
    if (file and value) or not (file or value or ttl):
        raise BadInputError("Give the new contents with either --file or --value, or a TTL with --ttl.")
    opened = open_draft(sources, StoreAddress(parse_namespace(namespace), key))
    given = file or value
    edit = Edit(
        opened.address,
        opened.version,
        given.read() if given else None,
        is_file=value is None,
        ttl="keep" if ttl is None else "clear" if ttl == "none" else parse_age(ttl),
    )
    run_edit(sources, opened, edit, as_json=as_json, yes=yes)
