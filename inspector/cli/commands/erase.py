import click

from inspector.api.cleanup.erasing import ErasurePlan
from inspector.api.public import Inspector
from inspector.cli.changing import ask, deleting_options, on_terminal, say_skipped, say_some
from inspector.cli.connecting import with_inspector
from inspector.cli.output import print_json, say, warn
from inspector.cli.progress_bar import progress_bar
from inspector.cli.terminal import print_table
from inspector.model.cleanup import counted
from inspector.model.errors import InspectorError, SourceError
from inspector.model.store import visible_namespace
from inspector.model.text import one_line, printable, size_text, visible_name


@click.command("erase")
@with_inspector()
@click.option("--user", required=True, metavar="U", help="Their whole id, as `users` lists it.")
@click.option("--export-to", metavar="FOLDER", help="First write all of their data to this new folder.")
@deleting_options
def command(memory: Inspector, as_json: bool, user: str, export_to: str | None, yes: bool, erase: bool) -> None:
    """Delete a user's threads and memories, with undo.

    What may be theirs, or holds their words, is listed and left.
    """
    with progress_bar("Finding what is theirs..."):
        plan = memory.erase(user)
    if not yes and not as_json:
        _list(plan)
    warn(plan.notes)
    say_some([one_line(f"Left: {it.kind} {it.label}. {it.why}.", 400) for it in (*plan.unsure, *plan.elsewhere)])
    if plan.refusal and (yes or on_terminal()):
        raise SourceError(plan.refusal)
    if lock := plan.long_lock(erase=erase):
        warn([lock.warning])
    what = _amount(len(plan.items), len(plan.threads), user)
    question = f"Erase {what}, with no undo?" if erase else f"Delete {what}?"
    # Erasing for good has work to do even when nothing is left: the undo files of an earlier erasure.
    if confirmed := yes or ((erase or bool(plan.rows)) and on_terminal() and ask(question)):
        if export_to is not None and plan.rows:
            with progress_bar("Exporting..."):
                exported = memory.export(export_to, user=user)
            if exported.problems:
                warn(exported.problems)
                raise InspectorError("Some of their data could not be exported, so nothing was deleted.")
            say(f"Exported their data to {exported.to}.")
        _apply(plan, erase)
    if as_json:
        print_json(plan)
    elif confirmed:
        done = plan.outcome
        undoing = f" To put them back, run `undo` with --id {done.undo_id}" if done.undo_id else ""
        click.echo(printable(f"{'Erased' if erase else 'Deleted'} {_amount(done.items, done.threads, user)}.{undoing}"))
    elif plan.rows:
        click.echo(printable(f"Nothing was deleted. With --yes, this deletes {what}."))


def _amount(items: int, threads: int, user: str) -> str:
    return f"{counted(items, 'item')} and {counted(threads, 'thread')} of {visible_name(user)}"


def _list(plan: ErasurePlan) -> None:
    rows = (
        ("namespace", visible_namespace(row.namespace), row.items, size_text(row.size + row.vector_size))
        if row.namespace
        else ("thread", row.where, None, size_text(row.size))
        for row in plan.rows
    )
    print_table(("what", "name", "items", "size"), rows, "There is nothing of theirs to delete.")


def _apply(plan: ErasurePlan, erase: bool) -> None:
    try:
        with progress_bar("Deleting..."):
            outcome = plan.apply(erase=erase)
    except KeyboardInterrupt:
        raise InspectorError("Stopped part of the way; run it again to finish it.") from None
    say_skipped(outcome)
    if outcome.scrubbed:
        say(f"Their rows were taken out of {counted(len(outcome.scrubbed), 'earlier undo file')}.")
    warn(
        f"The undo file of {it} may hold some of their data; `changes --forget` deletes it."
        for it in outcome.unscrubbed
    )
