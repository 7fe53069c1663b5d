"""What the commands that change data share: preview, confirm, apply, report."""

import sys
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain

import click

from inspector.api.cleanup import deleting
from inspector.cli.connecting import Command
from inspector.cli.output import print_json, say, warn
from inspector.cli.terminal import print_table, waiting
from inspector.model.cleanup import COPIES_NOTE, SKIP_REASONS, ChangeTotals, Preview, Selection, Skipped, Ticks, counted
from inspector.model.errors import InspectorError, SourceError
from inspector.model.store import dotted
from inspector.model.text import one_line, printable, size_text
from inspector.sources.opened import Sources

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


def run_deletion(sources: Sources, selection: Selection, *, as_json: bool, yes: bool, erase: bool) -> None:
    with waiting("Finding what would be deleted..."):
        preview = deque(deleting.preview(sources, selection), maxlen=1)[0]
    warn(preview.notes)
    what = f"{counted(preview.count, preview.noun)} ({size_text(preview.size)}) from {preview.database}"
    if not yes and not as_json:
        _list(sources, preview)
    if preview.refusal and (yes or on_terminal()):
        raise SourceError(preview.refusal)
    if lock := deleting.lock_needed(sources, preview.id, Ticks(), erase):
        warn([lock.warning])
    question = f"Erase {what}, with no undo?" if erase else f"Delete {what}?"
    confirmed = yes or (preview.count > 0 and on_terminal() and ask(question))
    ticks = Ticks(default=confirmed)
    result = follow(deleting.apply(sources, preview.id, ticks, erase), preview.noun)
    if as_json:
        print_json(
            {"matched": preview.count, "deleted": result.done, "skipped": result.skipped, "undo": result.undo_id}
        )
    elif confirmed:
        done = f"{'Erased' if erase else 'Deleted'} {counted(result.done, preview.noun)} from {preview.database}."
        undoing = f" To put them back, run `undo` with --id {result.undo_id}" if result.undo_id else ""
        click.echo(printable(done + undoing))
    elif preview.count:
        click.echo(printable(f"Nothing was deleted. With --yes, this deletes {what}."))
    if result.done and (erase or preview.noun == "item"):
        _say_copies(sources, preview, erase)


def follow(steps: Iterator[ChangeTotals], noun: str) -> ChangeTotals:
    """Run a change to its end, with a bar on a terminal, and report what it skipped."""
    skipped: list[Skipped] = []
    progress = next(steps)
    with ExitStack() as stack:
        hidden = not sys.stderr.isatty() or not progress.total
        bar = stack.enter_context(click.progressbar(length=progress.total, file=sys.stderr, hidden=hidden))
        try:
            for latest in steps:
                bar.update(latest.done + latest.skipped - progress.done - progress.skipped)
                progress = latest
                skipped += latest.newly_skipped
        except KeyboardInterrupt:
            raise InspectorError(
                f"Stopped after {counted(progress.done, noun)}; `changes` shows what it did."
            ) from None
    _say_some([f"Skipped {one_line(entry.label)}: {SKIP_REASONS[entry.reason]}." for entry in skipped])
    return progress


def _list(sources: Sources, preview: Preview) -> None:
    rows = deleting.preview_rows(sources, preview.id).rows
    nothing = printable(f"No {preview.noun}s in {preview.database} match ({preview.description}).")
    if preview.noun == "thread":
        print_table(("thread", "bytes", "last active"), (row[1:4] for row in rows), nothing)
    else:
        lines = ((dotted(row.namespace or ()), *row[1:]) for row in rows)
        print_table(("namespace", "key", "bytes", "updated", "expires"), lines, nothing, grouped=True)


def _say_copies(sources: Sources, preview: Preview, erased: bool) -> None:
    if preview.noun == "item":
        say(f"Note: {COPIES_NOTE}")
    try:
        with waiting("Looking for copies..."):
            found = list(chain.from_iterable(deleting.surviving_copies(sources, preview.id, erased)))
    except InspectorError as error:
        warn([f"The search for surviving copies failed. {error}"])
        return
    copies = [copy for copy in found if not copy.doubtful]
    holders = [f"thread {copy.thread_id}" if copy.thread_id else f"change {copy.change_id}" for copy in copies]
    _say_some([one_line(f"{c.label} survives in {at}: {c.how}.", 400) for c, at in zip(copies, holders, strict=True)])
    if doubtful := len(found) - len(copies):
        say(
            f"Not named: {counted(doubtful, 'thread')} that loaded a file from a path that fits, since nothing decides"
            " whose file it was."
        )
    if any(copy.change_id for copy in copies):
        say("`changes --forget ID` deletes an undo file.")


def _say_some(lines: list[str]) -> None:
    for line in lines[:_LINES_SHOWN]:
        say(line)
    if len(lines) > _LINES_SHOWN:
        say(f"... and {len(lines) - _LINES_SHOWN:,} more.")
