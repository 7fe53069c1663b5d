import click

from inspector.api.cleanup.copying import CopyPlan
from inspector.api.public import Inspector
from inspector.cli.changing import ask, on_terminal, yes_option
from inspector.cli.connecting import with_inspector
from inspector.cli.output import print_json, say, warn
from inspector.cli.progress_bar import progress_bar
from inspector.cli.terminal import print_table
from inspector.model.cleanup import counted
from inspector.model.copying import COPIED, CopyRow, Fate
from inspector.model.errors import InspectorError, SourceError
from inspector.model.store import dotted
from inspector.model.text import one_line, printable, size_text

_LINES_SHOWN = 20
_FATES: dict[Fate, str] = {
    "new": "new",
    "replaced": "replaces the target's",
    "finished": "finishes an earlier move",
    "there": "the target has it already",
    "taken": "the target has another value, which --overwrite replaces",
    "unfit": "the target can't hold it",
    "changed": "written on one side since the preview",
}


@click.command("copy")
@with_inspector()
@click.option("--namespace", required=True, metavar="NS", help="Copy this and all below it. '' is the whole Store.")
@click.option("--to-namespace", metavar="NS2", help="What NS is called in the target. By default, the same.")
@click.option("--into", metavar="SOURCE", help="The target Store. By default, the one that is copied from.")
@click.option("--move", is_flag=True, help="Delete each original once its copy is safe.")
@click.option("--overwrite", is_flag=True, help="Replace items that the target has under the same name.")
@yes_option
def command(
    memory: Inspector,
    as_json: bool,
    namespace: str,
    to_namespace: str | None,
    into: str | None,
    move: bool,
    overwrite: bool,
    yes: bool,
) -> None:
    """Copy, move or import Store items, with undo.

    Values, times, TTLs and vectors are kept, and the preview says where they can't be. To import, give a .jsonl
    export as the SOURCE.
    """
    with progress_bar("Finding what would be copied..."):
        plan = memory.copy(namespace, to_namespace, into=into, move=move, overwrite=overwrite)
    verb, past = ("move", "moved") if move else ("copy", "copied")
    place = f"from {plan.source} into {plan.database}" if into else f"in {plan.database}"
    what = f"{counted(plan.count, 'item')} ({size_text(plan.size)}) {place}"
    if replaced := plan.counts.get("replaced"):
        what += f", replacing {replaced:,}"
    if not yes and not as_json:
        _list(plan)
    warn(plan.notes)
    if plan.refusal and (yes or on_terminal()):
        raise SourceError(plan.refusal)
    if confirmed := yes or (plan.count > 0 and on_terminal() and ask(f"{verb.capitalize()} {what}?")):
        try:
            with progress_bar("Moving..." if move else "Copying..."):
                plan.apply()
        except KeyboardInterrupt:
            done = counted(plan.outcome.copied, "item")
            raise InspectorError(f"Stopped after {done}; run it again for the rest, or see `changes`.") from None
    result = plan.outcome
    if yes or as_json:
        _say_skipped([row for row in plan.rows if row.fate in ("taken", "unfit")])
    _say_skipped(result.changed)
    if as_json:
        print_json(plan)
    elif confirmed:
        done = f"{past.capitalize()} {counted(result.copied, 'item')} {place}, and skipped {result.skipped:,}."
        undoing = f" To take that back, run `undo` on the target with --id {result.undo_id}" if result.undo_id else ""
        click.echo(printable(done + undoing))
    elif plan.matched:
        skipping = f", and skip {plan.matched - plan.count:,}" if plan.matched > plan.count else ""
        click.echo(printable(f"Nothing was {past}. With --yes, this would {verb} {what}{skipping}."))


def _fate(row: CopyRow) -> str:
    words = f"{_FATES[row.fate]}. {row.reason}".strip(". ")
    return words if row.fate in COPIED else f"skipped: {words}"


def _list(plan: CopyPlan) -> None:
    lines = ((dotted(row.namespace), row.key, dotted(row.to_namespace), _fate(row)) for row in plan.rows)
    print_table(
        ("namespace", "key", "where", "result"), lines, printable(f"No items in {plan.source} match."), grouped=True
    )
    if more := plan.matched - len(plan.rows):
        click.echo(f"... and {more:,} more.")


def _say_skipped(rows: list[CopyRow]) -> None:
    for row in rows[:_LINES_SHOWN]:
        say(f"{one_line(row.label)} is {_fate(row)}.")
    if len(rows) > _LINES_SHOWN:
        say("... and more.")
