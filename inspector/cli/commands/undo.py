import click

from inspector.api.cleanup.history import preview_undo, undo
from inspector.cli.changing import ask, follow, on_terminal
from inspector.cli.connecting import with_sources
from inspector.cli.output import print_json, warn
from inspector.model.cleanup import counted
from inspector.model.errors import InspectorError
from inspector.sources.opened import Sources


@click.command("undo")
@with_sources()
@click.option("--id", "change_id", required=True, metavar="ID", help="As printed by the change, or by `changes`.")
@click.option("--renew/--no-renew", default=None, help="Start the TTL of expired items afresh, or leave it as it was.")
@click.option("--same-database", is_flag=True, help="Go on although the SQLite file's rows suggest another database.")
@click.option("--yes", is_flag=True, help="Don't ask, even if a large thread locks SQLite for longer than agents wait.")
def command(
    sources: Sources, as_json: bool, change_id: str, renew: bool | None, same_database: bool, yes: bool
) -> None:
    """Take back a change. Nothing newer is overwritten."""
    preview = preview_undo(sources, change_id)
    possible = not preview.refusal and (same_database or not preview.doubtful)
    may_lock = yes
    if preview.long_lock and possible:
        warn([preview.long_lock.warning])
        if not yes and on_terminal() and not (may_lock := ask("Go on?")):
            raise InspectorError("Nothing was restored.")
    if preview.expired and renew is None and possible:
        again = f"The next sweep would delete {counted(preview.expired, 'expired item')} again"
        if on_terminal() and not as_json and not yes:
            renew = ask(f"{again}. Renew them?")
        else:
            warn([f"{again}; they come back as they were, since --renew was not given."])
    result = follow(undo(sources, change_id, bool(renew), same_database, may_lock), preview.change.noun)
    if as_json:
        print_json({"restored": result.done, "skipped": result.skipped})
    else:
        click.echo(f"Restored {counted(result.done, preview.change.noun)}, and skipped {result.skipped:,}.")
