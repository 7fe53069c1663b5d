import click

from inspector.api.cleanup.history import preview_undo, undo
from inspector.cli.changing import ask, follow, on_terminal
from inspector.cli.connecting import with_sources
from inspector.cli.output import print_json, warn
from inspector.model.cleanup import counted
from inspector.sources.opened import Sources


@click.command("undo")
@with_sources()
@click.option("--id", "change_id", required=True, metavar="ID", help="As printed by the change, or by `changes`.")
@click.option("--renew/--no-renew", default=None, help="Start the TTL of expired items afresh, or leave it as it was.")
@click.option("--same-database", is_flag=True, help="Go on although the SQLite file's rows suggest another database.")
def command(sources: Sources, as_json: bool, change_id: str, renew: bool | None, same_database: bool) -> None:
    """Take back a change. Nothing newer is overwritten."""
    preview = preview_undo(sources, change_id)
    if preview.expired and renew is None and not preview.refusal and (same_database or not preview.doubtful):
        again = f"The next sweep would delete {counted(preview.expired, 'expired item')} again"
        if on_terminal() and not as_json:
            renew = ask(f"{again}. Renew them?")
        else:
            warn([f"{again}; they come back as they were, since --renew was not given."])
    result = follow(undo(sources, change_id, bool(renew), same_database), preview.change.noun)
    if as_json:
        print_json({"restored": result.done, "skipped": result.skipped})
    else:
        click.echo(f"Restored {counted(result.done, preview.change.noun)}, and skipped {result.skipped:,}.")
