import click

from inspector.api.cleanup.embedding import EmbedPlan
from inspector.api.public import Inspector
from inspector.cli.changing import ask, on_terminal, say_skipped, yes_option
from inspector.cli.connecting import with_inspector
from inspector.cli.embedder_options import asking_if_unprotected, embedder_options, need_embedder
from inspector.cli.options import namespace_option
from inspector.cli.output import print_json, say, warn
from inspector.cli.progress_bar import progress_bar
from inspector.cli.terminal import print_table
from inspector.model.cleanup import counted
from inspector.model.errors import InspectorError, SourceError
from inspector.model.recall import Embedder
from inspector.model.store import dotted
from inspector.model.text import printable


@click.command("embed")
@with_inspector()
@namespace_option
@click.option("--all", "everything", is_flag=True, help="Also check the vectors that seem current, by embedding again.")
@embedder_options
@yes_option
def command(
    memory: Inspector, as_json: bool, namespace: str, everything: bool, embedder: Embedder | None, yes: bool
) -> None:
    """Give vectors to items that lack them or have changed, with undo.

    Only vectors are written, and never those of another model than the Store's.
    """

    def make_plan(embedder: Embedder) -> EmbedPlan:
        with progress_bar("Finding what would change..."):
            return memory.embed(embedder, namespace, everything=everything)

    plan = asking_if_unprotected(make_plan, need_embedder(embedder))
    warn(plan.notes)
    if not yes and not as_json:
        rows = ((dotted(row.namespace), row.key, row.why, ", ".join(row.fields)) for row in plan.rows)
        print_table(("namespace", "key", "why", "fields"), rows, "No item needs a vector.", grouped=True)
    if plan.refusal and (yes or on_terminal()):
        raise SourceError(plan.refusal)
    what = f"{counted(plan.count, 'item')} ({counted(plan.characters, 'character')}) in {plan.database}"
    if confirmed := yes or (plan.count > 0 and on_terminal() and ask(f"Embed {what}?")):
        try:
            with progress_bar("Embedding..."):
                say_skipped(plan.apply())
        except (KeyboardInterrupt, InspectorError) as error:
            if plan.outcome.undo_id:
                say(_done(plan))
            raise InspectorError(str(error) or "Stopped; run it again for the rest.") from None
    if as_json:
        print_json(plan)
    elif confirmed:
        click.echo(printable(_done(plan)))
    elif plan.count:
        click.echo(printable(f"Nothing was changed. With --yes, this embeds {what}."))


def _done(plan: EmbedPlan) -> str:
    right = f" Already right: {plan.unchanged:,}." if plan.unchanged else ""
    undoing = f" To take that back, run `undo` with --id {plan.outcome.undo_id}" if plan.outcome.undo_id else ""
    return f"Embedded {counted(plan.outcome.done, 'item')} in {plan.database}.{right}{undoing}"
