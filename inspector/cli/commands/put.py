from typing import BinaryIO

import click

from inspector.api.cleanup.editing import apply_edit, edit_patch, open_draft, preview_edit
from inspector.cli.changing import ask, on_terminal, yes_option
from inspector.cli.connecting import with_sources
from inspector.cli.output import print_json, say, warn
from inspector.model.address import StoreAddress
from inspector.model.cleanup_rule import parse_age
from inspector.model.editing import Draft, Edit, Raced
from inspector.model.errors import BadInputError, InspectorError, SourceError
from inspector.model.store import parse_namespace
from inspector.model.text import printable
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
    _run_edit(sources, opened, edit, as_json=as_json, yes=yes)


def _run_edit(sources: Sources, opened: Draft, edit: Edit, *, as_json: bool, yes: bool) -> None:
    preview = preview_edit(sources, edit)
    if isinstance(preview, Raced):
        raise _raced(opened, preview)
    warn(preview.notes)
    if not yes and (new := preview.value):
        say(edit_patch(edit.address.key, new.before, new.after, masked=new.holds_secrets).rstrip("\n"))
    if preview.refusal and (yes or on_terminal()):
        raise SourceError(preview.refusal)
    what = f"{edit.address.label} in {preview.database}"
    saved = apply_edit(sources, preview) if yes or (on_terminal() and ask(f"Change {what}?")) else None
    if isinstance(saved, Raced):
        raise _raced(opened, saved)
    if as_json:
        print_json({"changed": saved is not None, "undo": saved and saved.undo_id})
    elif saved:
        click.echo(printable(f"Changed {what}. To take that back, run `undo` with --id {saved.undo_id}"))
    else:
        click.echo(printable(f"Nothing was changed. With --yes, this changes {what}."))


def _raced(opened: Draft, raced: Raced) -> InspectorError:
    masked = opened.holds_secrets or raced.current.holds_secrets
    say(edit_patch(opened.address.key, opened.data, raced.current.data, masked=masked).rstrip("\n"))
    return InspectorError(f"{opened.address.label} was changed meanwhile, as above, so nothing was written; try again.")
