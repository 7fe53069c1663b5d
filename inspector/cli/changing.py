"""What the commands that change data share: preview, confirm, apply, report."""

import sys
from collections.abc import Callable

import click

from inspector.api.cleanup.plans import DeletionPlan
from inspector.cli.connecting import Command
from inspector.cli.output import print_json, say, warn
from inspector.cli.progress_bar import progress_bar
from inspector.cli.terminal import print_table
from inspector.model.cleanup import (
    COPIES_NOTE,
    SKIP_REASONS,
    Outcome,
    counted,
)
from inspector.model.errors import InspectorError, SourceError
from inspector.model.store import dotted
from inspector.model.text import one_line, printable, size_text

_LINES_SHOWN = 20

yes_option = click.option("--yes", is_flag=True, help="Don't ask. Without this and a terminal, only preview.")


def deleting_options(command: Command) -> Command:
    erase = click.option("--no-undo", "erase", is_flag=True, help="Erase for good: keep no copy in an undo file.")
    return yes_option(erase(command))


def on_terminal() -> bool:
    return bool(sys.stdin and sys.stdin.isatty())


def ask(question: str) -> bool:
    # On standard error alone, since click's own prompt may write to standard output, where the JSON goes.
    click.echo(f"{printable(question)} [y/N] ", nl=False, err=True)
    answer = sys.stdin.readline()
    if not answer.endswith("\n"):
        click.echo(err=True)
    return answer.strip().lower() in ("y", "yes")


def run_deletion(make_plan: Callable[[], DeletionPlan], *, as_json: bool, yes: bool, erase: bool) -> None:
    with progress_bar("Finding what would be deleted..."):
        plan = make_plan()
    warn(plan.notes)
    what = f"{counted(plan.count, plan.noun)} ({size_text(plan.size)}) from {plan.database}"
    if not yes and not as_json:
        _list(plan)
    if plan.refusal and (yes or on_terminal()):
        raise SourceError(plan.refusal)
    if lock := plan.long_lock(erase=erase):
        warn([lock.warning])
    question = f"Erase {what}, with no undo?" if erase else f"Delete {what}?"
    if confirmed := yes or (plan.count > 0 and on_terminal() and ask(question)):
        try:
            with progress_bar("Deleting..."):
                say_skipped(plan.apply(erase=erase))
        except KeyboardInterrupt:
            done = counted(plan.outcome.done, plan.noun)
            raise InspectorError(f"Stopped after {done}; `changes` shows what it did.") from None
    result = plan.outcome
    if as_json:
        print_json(plan)
    elif confirmed:
        done = f"{'Erased' if erase else 'Deleted'} {counted(result.done, plan.noun)} from {plan.database}."
        undoing = f" To put them back, run `undo` with --id {result.undo_id}" if result.undo_id else ""
        click.echo(printable(done + undoing))
    elif plan.count:
        click.echo(printable(f"Nothing was deleted. With --yes, this deletes {what}."))
    if result.done and (erase or plan.noun == "item"):
        _say_copies(plan)


def say_skipped(outcome: Outcome) -> None:
    say_some([f"Skipped {one_line(entry.label)}: {SKIP_REASONS[entry.reason]}." for entry in outcome.skipped])


def _list(plan: DeletionPlan) -> None:
    nothing = printable(f"No {plan.noun}s in {plan.database} match ({plan.description}).")
    if plan.noun == "thread":
        print_table(("thread", "bytes", "last active"), (row[1:4] for row in plan.rows), nothing)
    else:
        lines = ((dotted(row.namespace or ()), *row[1:]) for row in plan.rows)
        print_table(("namespace", "key", "bytes", "updated", "expires"), lines, nothing, grouped=True)


def _say_copies(plan: DeletionPlan) -> None:
    if plan.noun == "item":
        say(f"Note: {COPIES_NOTE}")
    try:
        with progress_bar("Looking for copies..."):
            found = plan.surviving_copies()
    except InspectorError as error:
        warn([f"The search for surviving copies failed. {error}"])
        return
    copies = [copy for copy in found if not copy.doubtful]
    holders = [f"thread {copy.thread_id}" if copy.thread_id else f"change {copy.change_id}" for copy in copies]
    say_some([one_line(f"{c.label} survives in {at}: {c.how}.", 400) for c, at in zip(copies, holders, strict=True)])
    if doubtful := len(found) - len(copies):
        say(
            f"Not named: {counted(doubtful, 'thread')} that loaded a file from a path that fits, since nothing decides"
            " whose file it was."
        )
    if any(copy.change_id for copy in copies):
        say("`changes --forget ID` deletes an undo file.")


def say_some(lines: list[str]) -> None:
    for line in lines[:_LINES_SHOWN]:
        say(line)
    if len(lines) > _LINES_SHOWN:
        say(f"... and {len(lines) - _LINES_SHOWN:,} more.")
