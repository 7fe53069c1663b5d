import click

from inspector.api.public import Inspector
from inspector.cli.changing import ask, on_terminal, yes_option
from inspector.cli.connecting import with_inspector
from inspector.cli.output import print_json, say, warn
from inspector.cli.progress_bar import progress_bar
from inspector.cli.terminal import print_table
from inspector.model.cleanup import counted
from inspector.model.compaction import Compaction, what_is_lost
from inspector.model.errors import InspectorError, SourceError
from inspector.model.text import one_line, printable, size_text

_SKIPPED_SHOWN = 20


@click.command("compact")
@with_inspector()
@click.option("--thread", "thread_ids", multiple=True, metavar="T", help="Only this thread. Repeatable.")
@click.option("--keep", type=int, default=1, metavar="N", help="Keep at least the newest N checkpoints. Default: 1.")
@click.option("--idle", metavar="AGE", help="Only threads with no activity for this long, such as 7d.")
@yes_option
def command(
    memory: Inspector, as_json: bool, thread_ids: tuple[str, ...], keep: int, idle: str | None, yes: bool
) -> None:
    """Drop the history that agents don't need to go on, with undo."""
    with progress_bar("Finding what can be dropped..."):
        plan = memory.compact(thread_ids, keep=keep, idle=idle)
    found = plan.preview
    if not yes and not as_json:
        _list(found)
    _say_skipped(found, 0)
    if found.threads:
        say(f"Note: {what_is_lost()}")
    if plan.refusal and (yes or on_terminal()):
        raise SourceError(plan.refusal)
    if plan.long_lock:
        warn([plan.long_lock.warning])
    if yes or (found.threads and on_terminal() and ask(f"Compact {_amount(found, plan.database)}?")):
        try:
            with progress_bar("Compacting..."):
                _say_skipped(plan.apply(), len(found.skipped))
        except KeyboardInterrupt:
            raise InspectorError("Stopped part of the way; `changes` shows what it did.") from None
    if as_json:
        print_json(plan)
    elif done := plan.outcome:
        click.echo(printable(f"Compacted {_amount(done, plan.database)}."))
        if done.undo_id:
            click.echo(f"To put the history back, run `undo` with --id {done.undo_id}")
            click.echo("The database keeps the space for new rows; `storage` says how to give it back.")
    elif found.threads:
        click.echo(printable(f"Nothing was changed. With --yes, this compacts {_amount(found, plan.database)}."))


def _amount(compaction: Compaction, database: str) -> str:
    sizes = f", from {size_text(compaction.bytes_before)} to {size_text(compaction.bytes_after)}"
    return f"{counted(len(compaction.threads), 'thread')} in {database}{sizes if compaction.threads else ''}"


def _list(found: Compaction) -> None:
    rows = (
        (
            it.thread_id,
            it.checkpoints_before,
            it.checkpoints_after,
            size_text(it.bytes_before),
            size_text(it.bytes_after),
            ", ".join(it.kept_for),
        )
        for it in found.threads
    )
    headings = "thread", "checkpoints", "kept", "size", "after", "keeps the writes of"
    print_table(headings, rows, "There is nothing to compact.")


def _say_skipped(compaction: Compaction, said: int) -> None:
    skipped = compaction.skipped[said:]
    for thread in skipped[:_SKIPPED_SHOWN]:
        say(f"Skipped {one_line(thread.thread_id)}: {thread.message}.")
    if len(skipped) > _SKIPPED_SHOWN:
        say(f"... and {len(skipped) - _SKIPPED_SHOWN:,} more, which --json lists.")
