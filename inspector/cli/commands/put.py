from typing import BinaryIO

import click

from inspector.api.cleanup.editing import EditPlan
from inspector.api.public import Inspector
from inspector.cli.changing import ask, on_terminal, yes_option
from inspector.cli.connecting import with_inspector
from inspector.cli.embedder_options import asking_if_unprotected, embedder_options
from inspector.cli.output import print_json, say, warn
from inspector.cli.progress_bar import progress_bar
from inspector.model.editing import RacedError
from inspector.model.errors import BadInputError, SourceError
from inspector.model.recall import Embedder
from inspector.model.text import printable


@click.command("put")
@with_inspector()
@click.option("--namespace", required=True, metavar="NS", help="The item's namespace, such as users.alice.memories.")
@click.option("--key", required=True, metavar="K", help="The item's key, such as /preferences.md.")
@click.option("--file", type=click.File("rb"), help="New contents for a memory file; - is standard input.")
@click.option("--value", type=click.File("rb"), help="A file with the whole new value, as a JSON object.")
@click.option("--ttl", metavar="AGE", help="Expire this long from now, such as 7d; or `none` to clear the TTL.")
@embedder_options
@yes_option
def command(
    memory: Inspector,
    as_json: bool,
    namespace: str,
    key: str,
    file: BinaryIO | None,
    value: BinaryIO | None,
    ttl: str | None,
    embedder: Embedder | None,
    yes: bool,
) -> None:
    """Add or edit a Store item or its TTL, with undo.

    With --embedder the new contents get their vectors. Without it, each vector whose text is unchanged is kept.
    """
    if (file and value) or not (file or value or ttl):
        raise BadInputError("Give the new contents with either --file or --value, or a TTL with --ttl.")
    contents, whole = (given.read() if given else None for given in (file, value))

    def make_plan(embedder: Embedder | None) -> EditPlan:
        with progress_bar("Making the preview..."):
            return memory.put(namespace, key, file=contents, value=whole, ttl=ttl, embedder=embedder)

    try:
        plan = asking_if_unprotected(make_plan, embedder) if embedder else make_plan(None)
        warn(plan.notes)
        if not yes and (patch := plan.patch):
            say(patch.rstrip("\n"))
        if plan.refusal and (yes or on_terminal()):
            raise SourceError(plan.refusal)
        what = f"{plan.label} in {plan.database}"
        if yes or (on_terminal() and ask(f"Change {what}?")):
            plan.apply()
    except RacedError as raced:
        say(raced.patch.rstrip("\n"))
        raise
    if as_json:
        print_json(plan)
    elif plan.undo_id:
        click.echo(printable(f"Changed {what}. To take that back, run `undo` with --id {plan.undo_id}"))
    else:
        click.echo(printable(f"Nothing was changed. With --yes, this changes {what}."))
