import click

from inspector.api.public import Inspector
from inspector.cli.changing import ask, on_terminal, say_skipped
from inspector.cli.connecting import with_inspector
from inspector.cli.output import print_json, warn
from inspector.cli.progress_bar import progress_bar
from inspector.model.cleanup import counted
from inspector.model.errors import InspectorError


@click.command("undo")
@with_inspector()
@click.option("--id", "change_id", required=True, metavar="ID", help="As printed by the change, or by `changes`.")
@click.option("--renew/--no-renew", default=None, help="Start the TTL of expired items afresh, or leave it as it was.")
@click.option("--same-database", is_flag=True, help="Go on although the SQLite file's rows suggest another database.")
@click.option("--with", "other", metavar="SOURCE", help="A move's other Store, if it has moved or needs a password.")
@click.option("--yes", is_flag=True, help="Don't ask, even if a large thread locks SQLite for longer than agents wait.")
def command(
    memory: Inspector,
    as_json: bool,
    change_id: str,
    renew: bool | None,
    same_database: bool,
    other: str | None,
    yes: bool,
) -> None:
    """Take back a change. Nothing newer is overwritten."""
    with progress_bar("Reading the undo file..."):
        plan = memory.undo(change_id)
    possible = not plan.refusal and (same_database or not plan.doubtful)
    may_lock = yes
    if plan.long_lock and possible:
        warn([plan.long_lock.warning])
        if not yes and on_terminal() and not (may_lock := ask("Go on?")):
            raise InspectorError("Nothing was restored.")
    if plan.expired and renew is None and possible:
        again = f"The next sweep would delete {counted(plan.expired, 'expired item')} again"
        if on_terminal() and not as_json and not yes:
            renew = ask(f"{again}. Renew them?")
        else:
            warn([f"{again}; they come back as they were, since --renew was not given."])
    try:
        with progress_bar("Restoring..."):
            result = plan.apply(renew=bool(renew), same_database=same_database, may_lock=may_lock, other=other)
    except KeyboardInterrupt:
        raise InspectorError("Stopped part of the way; run it again to finish it.") from None
    say_skipped(result)
    if as_json:
        print_json(plan)
    else:
        click.echo(f"Restored {counted(result.done, plan.change.noun)}, and skipped {len(result.skipped):,}.")
